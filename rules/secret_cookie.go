package rules

import "strings"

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
