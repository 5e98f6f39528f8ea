package rules

import "strings"

var hashSchemes = []string{"$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt$", "$P$", "pbkdf2_sha256$", "pbkdf2:sha256:", "scrypt:", scramScheme}

const scramScheme = "SCRAM-SHA-256$"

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
			end := skipAllOr(s.text, start, base64Byte|dot, "$")
			if scheme == scramScheme {
				end = skipAllOr(s.text, end, base64Byte|dot, "$:")
			}
			s.report(rulePassword, start-len(before)+n, end)
			s.done.token = max(s.done.token, end)
			return true
		}
	}
	return false
}

// findEncodedHash finds a hash as LDAP and Apache write it, given its scheme in braces, or
// one of Windows or Kerberos, given its scheme between dollar signs.
func (s *scanner) findEncodedHash(m mention) {
	if m.start < s.done.value {
		return
	}
	end := skip(s.text, m.end, m.end+longestValue, base64Byte)
	for s.text[m.start] == '$' && is(at(s.text, end), visible) && !is(s.text[end], quote) {
		end++
	}
	if end-m.end >= 24 {
		s.reportToken(rulePassword, m.start, end)
	}
}

// findHexHash finds a password's hash that has no scheme in front, given a token. Those of MySQL and PostgreSQL
// have a mark. That of Windows stands in a dump of accounts, in the answer to a challenge, or after its flag.
func (s *scanner) findHexHash(start, end int) (found bool) {
	const length = 32
	switch text, token := s.text, s.text[start:end]; {
	case len(token) == 40 && at(text, start-1) == '*' && at(text, start-2) != '*' && at(text, end) != '*':
		start, found = start-1, all(token, hexDigit) && present(token)&lower == 0
	case len(token) == len("md5")+length && strings.HasPrefix(token, "md5"):
		found = all(token[len("md5"):], hexDigit)
	case len(token) == length && at(text, start-1) == ':' && all(token, hexDigit):
		if lm := skipBack(text, start-1, start-1-length, hexDigit); start-lm > length {
			start = lm
		}
		found = prefixAt(text, end, ":::", ":0101") > 0 || strings.Contains(window(text, start-len("-hashes ':"), start), "-hashes ")
		end = skip(text, end+prefixAt(text, end, ":0101"), end+4*longestValue, hexDigit)
	}
	if found {
		s.report(rulePassword, start, end)
	}
	return found
}
