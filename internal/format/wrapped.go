package format

import (
	"strings"
	"unicode/utf8"
)

// wrappedViews joins a line that stops in the middle of a token to the next.
func wrappedViews(dst []View, text string) []View {
	const shortest, reach = 12, 200
	for at := 0; ; {
		end := lineEnd(text, at)
		if end == len(text) {
			return dst
		}
		left := trimDecoration(text[at:end])
		length := left
		if at, left = end, at+left; length < shortest || !inToken(text[left-1]) {
			continue
		}
		v, out := View{}, []byte(nil)
		for next, lines := end, 0; next < len(text) && lines < 8; lines++ {
			right, _ := skipLogPrefix(text, skipDecoration(text, next))
			tail := text[right:min(len(text), right+reach)]
			tail = tail[:len(tail)-len(strings.TrimLeftFunc(tail, func(r rune) bool { return r < utf8.RuneSelf && inToken(byte(r)) }))]
			if !continues(text[left-shortest:left], tail, text[right+len(tail):], lines > 0) {
				break
			}
			if lines == 0 {
				start := max(0, left-reach)
				v = fold(text, start+strings.LastIndexByte(text[start:left], '\n')+1, left)
				out, v.Seam = []byte(v.Text), len(v.Text)
			}
			for i := range len(tail) {
				out = v.add(out, tail[i:i+1], right+i, right+i+1)
			}
			stop := lineEnd(text, next)
			if next+trimDecoration(text[next:stop]) != right+len(tail) {
				break
			}
			next = stop
		}
		if v.Seam > 0 {
			v.Text = string(out)
			dst = append(dst, v)
		}
	}
}

func inToken(c byte) bool { return class[c]&(base64Char|bareChar) != 0 || c == '@' }

// continues reports whether tail, which starts a line, is the rest of the token that ends head.
func continues(head, tail, after string, later bool) bool {
	if tail == "" || strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && len(after) > 1 && !isSpace(after[1]) || strings.HasPrefix(after, ":") {
		return false
	}
	token := head[strings.LastIndexFunc(head, func(r rune) bool { return r >= utf8.RuneSelf || !inToken(byte(r)) })+1:]
	if at := strings.IndexByte(token, '@'); at > 0 && !later {
		return !strings.Contains(strings.TrimSuffix(token[at:], "."), ".") && class[tail[0]]&lower != 0
	}
	return tail[0] == '@' && !later && strings.Contains(tail, ".") && !strings.Contains(tail, "/") ||
		len(tail) >= 4 && looksRandom(tail) && (later || len(token) >= 4 && (looksRandom(token) || strings.ContainsAny(token, "_-")))
}

// trimDecoration returns the length of a line without its end, padding, colour codes and border.
func trimDecoration(line string) int {
	for {
		n := len(line)
		switch {
		case n > 0 && isSpace(line[n-1]):
			line = line[:n-1]
		case n >= 3 && line[n-3] == 0xE2 && line[n-2] == 0x94:
			line = line[:n-3]
		case n > 0 && (line[n-1] == 'm' || line[n-1] == 'K'):
			code := strings.LastIndexByte(line[max(0, n-24):], 0x1b)
			if code < 0 || ColourCode(line[max(0, n-24)+code:]) != n-max(0, n-24)-code {
				return n
			}
			line = line[:max(0, n-24)+code]
		default:
			return n
		}
	}
}

// MayContinue reports whether plain text stops in the middle of something: a
// random-looking token, a private key or a drawn box.
func MayContinue(text string) bool {
	text = strings.TrimRight(text, "\r\n")
	line := text[strings.LastIndexByte(text, '\n')+1:]
	if strings.Contains(line, "│") || strings.Contains(line, "╭") || strings.Contains(line, "-----BEGIN ") {
		return true
	}
	token := line[strings.LastIndexAny(line, " \t=:\"")+1:]
	return len(token) >= 12 && only(token, base64Char) && !only(token, hexChar) && looksRandom(token)
}
