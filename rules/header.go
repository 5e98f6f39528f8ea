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
	if m.start < s.done.value || at(s.text, m.end) != ' ' {
		return
	}
	start := m.end + 1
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

// findSessionCookie finds "session=…;" where no header is named.
func (s *scanner) findSessionCookie(m mention) {
	end := skip(s.text, m.end+1, m.end+longestValue, tokenByte|dot)
	if v := window(s.text, m.end+1, end); at(s.text, end) == ';' && len(v) >= 20 && mixed(v) && !wordy(v) && !isUUID(v) && !hasIDPrefix(v) {
		s.report(ruleCookie, m.end+1, end)
	}
}

// findCookies reports the value of each cookie, and keeps its name.
func (s *scanner) findCookies(start, limit int) {
	text := s.text[:limit]
	for i := start; i < limit; {
		equals := skipAll(text, i, tokenByte|dot)
		if at(text, equals) != '=' || equals == i {
			if v := text[i:equals]; i == start && equals == limit && isToken(v, inline) {
				s.report(ruleCookie, i, equals)
			} else if at(text, equals) == ';' { // a flag such as HttpOnly
				i = skipAll(text, equals+1, blank)
				continue
			}
			return
		}
		from := skipAny(text, equals+1, 1, `"`)
		end := from
		for is(at(text, end), visible) && !oneOf(text[end], ";\"'`\\") {
			end++
		}
		if isSecretCookie(text[i:equals], text[from:end]) {
			s.report(ruleCookie, from, end)
		}
		s.done.cookie = end
		n := strings.IndexByte(window(text, end, end+32), ';')
		if n < 0 {
			return
		}
		i = skipAll(text, end+n+1, blank)
	}
}

// findJarCookie reads a line of a Netscape cookie jar, given the flag before its path.
func (s *scanner) findJarCookie(m mention) {
	text, i := s.text, m.end-1
	var cells [5]string // path, secure, expiry, name, value
	for c := range cells {
		start := skip(text, i, i+8, blank)
		i = skip(text, start, start+longestValue, visible)
		if cells[c] = text[start:i]; start == i || c == 1 && cells[c] != "TRUE" && cells[c] != "FALSE" {
			return
		}
	}
	if all(cells[2], digit) && isSecretCookie(cells[3], cells[4]) {
		s.report(ruleCookie, i-len(cells[4]), skip(text, i, i+longestRow, visible))
	}
}

func isSecretCookie(name, v string) bool {
	return len(v) >= 6 && !plainCookies.has(name) && !isPlaceholder(v) && !isCode(v)
}

// findEncodedPair finds the password in the "ann:x" that base64 is about to make a Basic credential of.
func (s *scanner) findEncodedPair(m mention) {
	text := s.text
	v, ok := readQuoted(text, m.end)
	if text[m.start] == '|' {
		v, ok = echoed(text, m.start)
	}
	if pair := text[v.start:v.end]; ok && isLoginPair(pair) {
		s.report(rulePassword, v.start+strings.IndexByte(pair, ':')+1, v.end)
	}
}
