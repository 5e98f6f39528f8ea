package rules

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// onToken looks at a run of at least 16 letters, digits, '_' and '-', given its
// sixteenth byte.
func (s *scanner) onToken(i int) {
	text, start := s.text, i-15
	if i < s.done.token {
		return
	}
	var has class
	end, capitals := start, 0
	for ; end < len(text) && is(text[end], tokenByte); end++ {
		has |= classes[text[end]]
		capitals += btoi(is(text[end], upper))
	}
	s.done.token = end
	token := text[start:end]
	if has&digit == 0 && (capitals*6 < len(token) || has&dash != 0 && has&lower == 0) && !hasKeyPrefix(token) {
		return // a name
	}
	if len(token) == 36 && token[8] == '-' && token[13] == '-' && token[18] == '-' {
		return // a UUID
	}
	if has&letter == letter && s.inBlob(start, end) {
		return
	}
	if !s.findVendorKey(start, end) && !s.findPrefixedKey(start, end) && has&upper != 0 {
		s.findUnprefixed(start, end)
	}
}

// inBlob reports whether the token is a piece of a long run of base64, where any
// prefix turns up by chance. It gives each run to the rule for private keys.
func (s *scanner) inBlob(start, end int) bool {
	text := s.text
	if start >= s.done.blob {
		from := skipBack(text, start, s.done.blob, base64Byte)
		from += strings.LastIndexByte(text[from:start], '=') + 1
		s.blobStart, s.done.blob = from, skipAll(text, start, base64Byte)
		if s.done.blob-from >= 40 {
			s.findBareKey(from, s.done.blob)
		}
	}
	if end > s.done.blob {
		return false
	}
	if start-s.blobStart > 64 && random(text[start-64:start]) {
		s.done.token = max(end, skipBack(text, s.done.blob, start, alnum)) // its last piece may start a key
		return true
	}
	return end <= s.done.key
}

// findVendorKey tries the pack's rules whose prefix starts a part of the token,
// or stands just before it.
func (s *scanner) findVendorKey(start, end int) bool {
	text, tries := s.text, 0
	from := start
	if oneOf(at(text, start-1), ".:~/+$") {
		from = skipBack(text, start-1, start-24, tokenByte|dot)
	}
	for i := from; i < min(end-12, start+64) && tries < 6; i = skip(text, i, end, alnum) + 1 {
		for _, p := range s.set.pack.prefixes[pairIndex(text, i)] {
			if !p.startsAt(text, i) {
				continue
			}
			tries++
			left := i
			if !p.exact {
				left = min(from, skipBack(text, i, i-48, tokenByte|dot))
			}
			right := skipBack(text, skip(text, i, i+4*longestValue, keyByte), end, dot)
			if a, b := p.rule.match(text[left:right]); a < b && left+b > start {
				return s.reportVendorKey(p.rule, left+a, left+b)
			}
		}
	}
	return false
}

func (s *scanner) reportVendorKey(r *vendorRule, start, end int) bool {
	// The rest of the token goes too: keys grow longer than the pack expects.
	end = skipAll(s.text, end, tokenByte)
	if r.id == "jwt" {
		end = skipBack(s.text, skipAll(s.text, end, tokenByte|dot), end, dot)
	}
	s.done.token = max(s.done.token, end)
	key := s.text[start:end]
	if isMask(key) || isWords(key[min(4, len(key)):]) {
		return true
	}
	if r.id == "aws-access-token" {
		s.awsID = end
	}
	if !s.set.off[ruleVendor.id] {
		s.report(&r.rule, start, end)
	}
	return true
}

// isWords reports whether v is an identifier of several words.
func isWords(v string) bool { return count(v, dash) >= 2 && count(v, digit) <= 2 && wordy(v) }

var (
	// keyPrefixes start keys and little else, so what follows need not look random.
	keyPrefixes = newWordSet(`sk rk whsec ghp gho ghu ghs ghr glpat glrt xoxb xoxp xoxa xoxs xoxr xapp hf npm pypi gsk
		xai pplx tvly nvapi shpat dckr tskey gocspx sbp lsv2 pcsk sntrys sq0csp`)
	// keyParts mark a key anywhere in its prefix, if a generated part follows.
	keyParts = newWordSet(`sk ak secret sec pat live apikey key token tok`)
	// idPrefixes start the ids of API objects.
	idPrefixes = newWordSet(`toolu srvtoolu mcptoolu tooluse tool call msg message req request resp response rs fc ws ctc
		ci ig mcp mcpl mcpr run step thread asst file batch msgbatch chatcmpl cmpl gen conv cntr container vs item
		event evt sess ses session span trace prt part task job user org proj acct cus ch pi pm sub in price prod
		txn order id sha256 sha384 sha512 sha1 h1 pk cursor bdrk vrtx`)
)

func hasIDPrefix(v string) bool {
	n := skipAll(v, 0, alnum)
	return is(at(v, n), dash) && idPrefixes.has(v[:n])
}

func hasKeyPrefix(v string) bool {
	n := skip(v, 0, 8, alnum)
	return is(at(v, n), dash) && keyPrefixes.has(v[:n])
}

// findPrefixedKey finds keys that the pack does not: cut short, too regular, or
// of a vendor that it does not know.
func (s *scanner) findPrefixedKey(start, end int) bool {
	text := s.text
	start = skip(text, start, end, dash)
	token := text[start:end]
	found := isAWSID(token)
	if found {
		s.awsID = end
	}
	found = found || strings.HasPrefix(token, "LTAI") && len(token) <= 24 && mixed(token) || // Alibaba Cloud
		hasFold(token, 32, "-us") && all(token[:32], hexDigit) && all(token[35:], digit) || // Mailchimp
		strings.HasPrefix(token, "pat-") && isUUID(window(token, 8, 64)) // HubSpot
	for i, n := start, 0; n < 3 && !found; n++ {
		next := skip(text, i, min(end, i+13), alnum)
		if next >= end || !is(text[next], dash) {
			break
		}
		part, rest := text[i:next], text[next+1:end]
		switch {
		case n == 0 && keyPrefixes.has(part), n == 1 && (part == "secret" || part == "pat") && i-start <= 7:
			found = longestGenerated(rest) >= 8
		case keyParts.has(part) && !hasIDPrefix(token) && !harmlessKeys.has(window(text, start, i-1)):
			found = longestGenerated(rest) >= 20 || len(rest) >= 24 && random(rest)
		}
		i = next + 1
	}
	if found && !isMask(token) {
		s.report(rulePrefixedKey, start, end)
	}
	return found
}

func isAWSID(token string) bool {
	return len(token) == 20 && (token[:4] == "AKIA" || token[:4] == "ASIA") && all(token, upper|digit)
}

// longestGenerated returns the length of the longest part of v that is no word,
// date or word with a number.
func longestGenerated(v string) (longest int) {
	v = window(v, 0, longestValue)
	for i := 0; i < len(v); i++ {
		part := v[i:skipAll(v, i, alnum)]
		i += len(part)
		if len(part) > longest && isGenerated(part) {
			longest = len(part)
		}
	}
	return longest
}

func isGenerated(part string) bool {
	if len(part) < 12 { // more than a name and a number, as in nistp256
		return mixed(strings.TrimRight(part, digits))
	}
	return !wordy(part) || len(part) >= 16 && mixed(part)
}

// dottedPrefixes start keys that the pack lacks, and end outside the token.
var dottedPrefixes = []string{"ya29.", "ya29.c.", "hvs.", "dp.st.", "1//"}

// prefixBefore returns where a dotted prefix of the token at start begins, or start.
func prefixBefore(text string, start int) int {
	if oneOf(at(text, start-1), "./") {
		from := skipBack(text, start-1-btoi(at(text, start-2) == '/'), start-24, alnum|dot)
		if prefixAt(text, from, dottedPrefixes...) > 0 {
			return from
		}
	}
	return start
}

// findUnprefixed finds credentials that are known by their build or their place.
func (s *scanner) findUnprefixed(start, end int) {
	text, token := s.text, s.text[start:end]
	switch before := at(text, start-1); {
	case before == ':' && len(token) >= 34 && len(token) <= 36 && token[0] == 'A' && start-skipBack(text, start-1, start-13, digit) > 8:
		s.report(rulePrefixedKey, skipBack(text, start-1, start-13, digit), end) // Telegram
	case prefixBefore(text, start) < start && random(token):
		s.report(rulePrefixedKey, prefixBefore(text, start), skipBack(text, skipAll(text, end, tokenByte|dot), end, dot))
	case before == '~' && at(text, start-2) == 'Q' && is(at(text, start-3), digit): // Microsoft Entra
		s.report(rulePrefixedKey, max(start-6, 0), skip(text, end, start+34, keyByte))
	case strings.HasPrefix(token, "eyJ") && hasFold(text, end, ".eyj"), isDiscordToken(text, start, end):
		s.done.token = skipBack(text, skipAll(text, end, tokenByte|dot), end, dot)
		s.report(rulePrefixedKey, start, s.done.token)
	case s.findPasswordHash(start), s.findAWSSecret(start):
	case len(token) == 16 && isFiscalCode(token):
		s.report(ruleNationalID, start, end)
	case len(token) >= 20 && s.isLoneToken(start, end):
		s.report(ruleRandomToken, start, end)
	}
}

func isDiscordToken(text string, start, end int) bool {
	return oneOf(text[start], "MNO") && end-start >= 24 && end-start <= 28 && at(text, end) == '.' && at(text, end+7) == '.' &&
		skip(text, end+8, end+40, tokenByte) >= end+35 && random(text[start:end])
}

var hashSchemes = []string{"$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt$"}

// findPasswordHash finds a hash as crypt(3) writes it, as in /etc/shadow.
func (s *scanner) findPasswordHash(start int) bool {
	if !oneOf(at(s.text, start-1), "$./") {
		return false
	}
	before := window(s.text, start-64, start)
	if strings.IndexByte(before, '$') < 0 {
		return false
	}
	for _, scheme := range hashSchemes {
		if n := strings.LastIndex(before, scheme); n >= 0 && all(before[n:], visible) {
			end := start
			for is(at(s.text, end), base64Byte|dot) || at(s.text, end) == '$' {
				end++
			}
			s.report(rulePassword, start-len(before)+n, end)
			s.done.token = max(s.done.token, end)
			return true
		}
	}
	return false
}

// findAWSSecret finds the 40 bytes of base64 that follow a key id.
func (s *scanner) findAWSSecret(start int) bool {
	if s.awsID == 0 || start > s.awsID+200 || s.done.blob-s.blobStart != 40 || start >= s.done.blob || !random(s.text[s.blobStart:s.done.blob]) {
		return false
	}
	s.report(ruleNamedSecret, s.blobStart, s.done.blob)
	s.awsID = 0
	return true
}

// isLoneToken reports whether a random token stands where ids seldom do: in an
// environment variable, as all that a tool printed, or after a short prefix that
// no known API gives to its ids.
func (s *scanner) isLoneToken(start, end int) bool {
	text, token := s.text, s.text[start:end]
	if len(token) > 128 || !is(at(text, start-1), space|quote|wide) && !oneOf(at(text, start-1), "=(\x00") || oneOf(at(text, end), "+/=") {
		return false
	}
	body := token
	if n := strings.LastIndexByte(window(token, 0, 16), '_'); n >= 2 && all(token[:n], lower|digit|dash) {
		body = token[n+1:]
	}
	equals := skipBack(text, start, start-1, quote) - 1
	placed := len(body) < len(token) && len(body) >= 28 ||
		at(text, equals) == '=' && isEnvName(text[skipBack(text, equals, equals-48, tokenByte):equals]) ||
		s.role == trace.ToolResult && start == 0 && end >= len(text)-2 && len(token) >= 24 && outputFields.has(s.field)
	return placed && !hasIDPrefix(token) && all(body, alnum) && mixed(body) && random(body) && !s.namedID(start)
}

var outputFields = newWordSet(`content text stdout output result`)
