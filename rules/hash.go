package rules

import "strings"

var hashSchemes = []string{"$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt$", "$P$", "pbkdf2_sha256$", "pbkdf2:sha256:", "scrypt:", "SCRAM-SHA-256$"}

// findPasswordHash finds a hash as crypt(3) writes it, as in /etc/shadow.
func (s *scanner) findPasswordHash(start int) bool {
	if !oneOf(at(s.text, start-1), "$./:+") {
		return false
	}
	before := window(s.text, start-64, start)
	if strings.IndexByte(before, '$') < 0 {
		return false
	}
	for _, scheme := range hashSchemes {
		if n := strings.LastIndex(before, scheme); n >= 0 && all(before[n:], visible) {
			end := start
			for is(at(s.text, end), base64Byte|dot) || at(s.text, end) == '$' || at(s.text, end) == ':' && scheme[0] == 'S' {
				end++
			}
			s.report(rulePassword, start-len(before)+n, end)
			s.done.token = max(s.done.token, end)
			return true
		}
	}
	return false
}

// findEncodedHash finds a hash as LDAP and Apache write it, given its scheme in braces.
func (s *scanner) findEncodedHash(m mention) {
	if end := skip(s.text, m.end, m.end+longestValue, base64Byte); end-m.end >= 24 {
		s.report(rulePassword, m.start, end)
	}
}
