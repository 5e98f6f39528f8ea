package format

import "strings"

const (
	minWrapped   = 12  // a shorter line was not wrapped
	wrapReach    = 200 // how much of each line is joined
	maxWrapLines = 8
)

// wrappedViews joins a line that stops in the middle of a token to the next.
func wrappedViews(dst []View, text string) []View {
	for at, end := 0, lineEnd(text, 0); end < len(text); at, end = end, lineEnd(text, end) {
		stop := at + trimDecoration(text[at:end])
		start, wordy := stop, true
		for start > max(at, stop-wrapReach) && inToken(text[start-1]) {
			start--
			wordy = wordy && (class[text[start]]&lower != 0 || text[start] == '.')
		}
		if start == stop || stop-at < minWrapped {
			continue
		}
		if head := text[start:stop]; !strings.HasPrefix(text[end:], "@") && (wordy || !mayBeCut(head)) {
			continue
		}
		if v, next := unwrap(text, text[start:stop], at, stop, end); v.Seam > 0 {
			dst, end = append(dst, v), next
		}
	}
	return dst
}

// unwrap joins the line text[at:stop], which ends in head, to the lines from next
// that continue it. It returns where the last of them starts.
func unwrap(text, head string, at, stop, next int) (v View, last int) {
	var out []byte
	for lines := 0; next < len(text) && lines < maxWrapLines; lines++ {
		start := skipDecoration(text, next)
		if start < len(text) && (text[start] == '[' || class[text[start]]&digit != 0) {
			start, _ = skipLogPrefix(text, start)
		}
		end := start
		for end < min(len(text), start+wrapReach) && inToken(text[end]) {
			end++
		}
		sure := continues(head, text[start:end], text[end:], lines > 0)
		if !sure && (lines > 0 || start == end || !looksLikeKey(head)) {
			break
		}
		if lines == 0 {
			v = fold(text, max(at, stop-wrapReach), stop)
			out, v.Seam, v.Doubtful = []byte(v.Text), len(v.Text), !sure
		}
		out, last = v.copy(out, text, start, end), next
		if next = lineEnd(text, next); last+trimDecoration(text[last:next]) != end {
			break
		}
	}
	if out != nil {
		v.Text = string(out)
	}
	return v, last
}

func mayBeCut(head string) bool {
	return len(head) >= 4 && (strings.IndexByte(head, '_') >= 0 || strings.IndexByte(head, '-') >= 0 || isJumble(head)) || strings.IndexByte(head, '@') > 0
}

func inToken(c byte) bool { return class[c]&(base64Char|bareChar) != 0 || c == '@' }

// continues reports whether tail, which starts a line, is the rest of the token head.
func continues(head, tail, after string, later bool) bool {
	isKey := strings.HasPrefix(after, ":") || len(after) > 1 && after[0] == '=' && after[1] != '=' && !isSpace(after[1])
	switch at := strings.IndexByte(head, '@'); {
	case tail == "" || isKey:
		return false
	case later:
		return isJumble(tail)
	case at > 0: // an address that stops before its domain has a dot
		return !strings.Contains(strings.TrimSuffix(head[at:], "."), ".") && class[tail[0]]&lower != 0
	case tail[0] == '@':
		return strings.Contains(tail, ".") && !strings.Contains(tail, "/")
	}
	return isJumble(tail) && mayBeCut(head)
}

// isJumble reports whether a token is more like part of a key than a word, a path or an identifier.
func isJumble(s string) bool {
	if len(s) < 4 {
		return false
	}
	var digits, capitals, small int
	for i := range len(s) {
		digits, capitals, small = digits+int(class[s[i]]&digit), capitals+int(class[s[i]]&upper/upper), small+int(class[s[i]]&lower/lower)
	}
	return looksRandom(s) || !strings.ContainsAny(s, "./") && small > 0 && (capitals*4 >= len(s) && len(s) >= 8 || digits > 0 && capitals > 1)
}

func looksLikeKey(s string) bool {
	return len(s) >= 16 && only(s, base64Char) && !only(s, hexChar) && isJumble(s)
}

// trimDecoration returns the length of a line without its end, padding, colour codes and border.
func trimDecoration(line string) int {
	for {
		n := len(line)
		for n >= 8 && load64(line, n-8) == 0x2020202020202020 {
			n -= 8
		}
		switch line = line[:n]; {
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
	return looksLikeKey(token)
}
