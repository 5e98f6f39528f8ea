package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// dottedPrefixes start keys that the pack lacks, and end outside the token.
var dottedPrefixes = []string{"ya29.", "ya29.c.", "hvs.", "dp.st.", "sl.", "1//"}

// prefixBefore returns where a dotted prefix of the token at start begins, or start.
func prefixBefore(text string, start int) int {
	if oneOf(at(text, start-1), "./") {
		from := skipBack(text, start-1-swar.Count(at(text, start-2) == '/'), start-24, alnum|dot)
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
		s.done.token = dottedEnd(text, end)
		s.report(rulePrefixedKey, prefixBefore(text, start), s.done.token)
	case before == '~' && at(text, start-2) == 'Q' && is(at(text, start-3), digit): // Microsoft Entra
		s.report(rulePrefixedKey, max(start-6, 0), skip(text, end, start+34, keyByte))
	case strings.HasPrefix(token, "eyJ") && hasFold(text, end, ".eyj"), isDiscordToken(text, start, end):
		s.done.token = dottedEnd(text, end)
		s.report(rulePrefixedKey, start, s.done.token)
	case s.findPasswordHash(start), s.findAWSSecret(start):
	case len(token) == len(text) && len(token) >= 43 && privateKeyMembers.has(s.field) && random(token):
		s.report(rulePrivateKey, start, end)
	case len(token) == 16 && isFiscalCode(token), len(token) == 18 && isCURP(token):
		s.report(ruleNationalID, start, end)
	case isVIN(token) && all(token, upper|digit) && hasVINCheck(token) && !all(token, hexDigit) && count(token[:8], upper) >= 3 && !s.namedID(start):
		s.report(ruleVehicleID, start, end)
	case s.findPassportLine(start):
	case len(token) >= 20 && s.isLoneToken(start, end):
		s.report(ruleRandomToken, start, end)
	}
}

// privateKeyMembers hold the secret numbers of a JSON Web Key.
var privateKeyMembers = newWordSet(`d p q dp dq qi k`)

func isDiscordToken(text string, start, end int) bool {
	return oneOf(text[start], "MNO") && end-start >= 24 && end-start <= 28 && at(text, end) == '.' && at(text, end+7) == '.' &&
		skip(text, end+8, end+40, tokenByte) >= end+35 && random(text[start:end])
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
// environment variable, as the first argument of a constructor, as all that a tool printed, or after a short prefix that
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
		at(text, equals) == '(' && len(token) >= 32 && equals < start-1 && is(at(text, end), quote) && is(at(text, skipBack(text, equals, equals-32, alnum)), upper) ||
		s.role == trace.ToolResult && start == 0 && end >= len(text)-2 && len(token) >= 24 && outputFields.has(s.field)
	return placed && !hasIDPrefix(token) && all(body, alnum) && mixed(body) && random(body) && !s.namedID(start)
}

var outputFields = newWordSet(`content text stdout output result`)

// dottedEnd returns the end of the tokens, joined by dots, that go on at i.
func dottedEnd(text string, i int) int {
	return skipBack(text, skipAll(text, i, tokenByte|dot), i, dot)
}
