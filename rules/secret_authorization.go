package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

var (
	authSchemes = newWordSet(`bearer basic token bot apikey api-key key digest negotiate ntlm oauth jwt ssws splunk dpop`)

	// plainCookies are cookie attributes and preferences.
	plainCookies = newWordSet(`path domain expires max-age samesite priority version lang language locale theme tz
		timezone currency consent`)
)

// findHeader reads the value of an Authorization or Cookie header at i.
func (s *scanner) findHeader(l label, i int) {
	if i < s.done.cookie {
		return
	}
	v, quoted := readQuoted(s.text, skipAny(s.text, i, 1, "[("))
	if !quoted {
		if i >= s.done.line {
			s.done.line = lineEnd(s.text, i, len(s.text))
		}
		v = value{start: i, end: min(s.done.line, i+32*longestValue)}
	}
	if l.topic == aboutAuthorization {
		s.findAuthorization(l, v.start, v.end)
	} else if !l.weak {
		s.findCookies(v.start, v.end)
	}
}

// findAuthorization reports the credential after the scheme, which stays.
func (s *scanner) findAuthorization(l label, start, limit int) {
	text, f := s.text[:limit], inline
	if end := skip(text, start, start+16, tokenByte); at(text, end) == ' ' && (authSchemes.has(text[start:end]) || all(text[start:end], letter) || startsPair(text, end+1)) {
		if authSchemes.has(text[start:end]) {
			f = setting
		}
		start = skip(text, end, end+4, blank)
	}
	start += prefixAt(text, start, "token=")
	start = skipAny(text, start, swar.Count(at(text, start-1) == '='), `"`)
	end := unquotedEnd(text, start, start, false)
	v := text[start:end]
	if startsPair(text, start) && oneOf(at(text, skipAll(text, start, tokenByte|dot)+1), lowers+uppers+digits+`"\`) && !strings.HasSuffix(v, "==") {
		s.findProofs(start, min(limit, start+4*longestValue))
		return
	}
	if l.weak && !isKey(v, f) || isCode(v) {
		return
	}
	if isSecret(label{topic: aboutToken}, v, f) || f == setting && len(v) >= 6 && !isPlaceholder(v) && !isName(v) && (mixed(v) || endsLine(text, end)) {
		s.reportToken(ruleAuthHeader, start, end)
	}
}

// findProofs reports what a header with parameters derives from the secret.
func (s *scanner) findProofs(start, limit int) {
	for _, name := range [...]string{"ignature=", "response="} {
		if n := strings.Index(s.text[start:limit], name); n >= 0 {
			from := skipAny(s.text, start+n+len(name), 2, `\"`)
			if end := skipAll(s.text, from, base64Byte|mailByte); end-from >= 16 {
				s.report(ruleAuthHeader, from, skipBack(s.text, end, from, quote))
			}
		}
	}
}

// findBearer finds a credential after its scheme, where no header is named.
func (s *scanner) findBearer(m mention) {
	start := m.end + prefixAt(s.text, m.end, " ", ", ") // a WebSocket lists it as a protocol
	if m.start < s.done.value || start == m.end {
		return
	}
	start += prefixAt(s.text, start, `" + "`, `' + '`)
	end := skipBack(s.text, skip(s.text, start, start+longestValue, base64Byte|dash|dot), start, dot)
	v := s.text[start:end]
	if basic := m.end-m.start == len("basic"); basic && (len(v) < 12 || len(v)%4 != 0 || !random(v)) {
		return
	}
	if isSecret(label{topic: aboutToken}, v, spoken) {
		s.reportToken(ruleAuthHeader, start, end)
	}
}
