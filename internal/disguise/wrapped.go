package disguise

import (
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
	"github.com/traceveil/traceveil/internal/swar"
)

const (
	minWrapped   = 12  // a shorter line was not wrapped
	wrapReach    = 200 // how much of each line is joined
	maxWrapLines = 8
)

// onLine joins the line text[start:end] to the next, if it stops in the middle of a token.
func (u *unmasker) onLine(start, end int) {
	if end-start <= minWrapped || start < u.done.wrapped || end == len(u.text) {
		return
	}
	if v, last := unwrapLine(u.text, start, end); v != nil {
		u.views, u.done.wrapped = append(u.views, *v), last
	}
}

// unwrapLine is unwrap for the line text[at:end], if its last token may have been cut.
func unwrapLine(text string, at, end int) (*View, int) {
	line := text[at : end-1]
	line = line[:logline.TrimDecoration(line)]
	if len(line) < minWrapped {
		return nil, 0
	}
	head, wordy := lastToken(line[max(0, len(line)-wrapReach):])
	if head == "" || text[end] != '@' && (wordy || !mayBeCut(head)) {
		return nil, 0
	}
	return unwrap(text, head, at, at+len(line), end)
}

// lastToken returns the token that s ends in, and whether it is only small letters and dots.
func lastToken(s string) (token string, wordy bool) {
	i := len(s) - 1
	for i >= 0 && (ascii.Is(s[i], ascii.Lower) || s[i] == '.') {
		i--
	}
	word := i
	for i >= 0 && inToken(s[i]) {
		i--
	}
	return s[i+1:], i == word
}

// unwrap joins the line text[at:stop], which ends in head, to the lines from next
// that continue it. It returns where the last of them starts, and no view if none does.
func unwrap(text, head string, at, stop, next int) (v *View, last int) {
	var out []byte
	for lines := 0; next < len(text) && lines < maxWrapLines; lines++ {
		start := logline.SkipDecoration(text, next)
		if start < len(text) && (text[start] == '[' || ascii.Is(text[start], ascii.Digit)) {
			start = logline.PrefixOf(text, start).End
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
			v = new(fold(text, max(at, stop-wrapReach), stop))
			out, v.Seam, v.Doubtful = []byte(v.Text), len(v.Text), !sure
		}
		out, last = v.copy(out, text, start, end), next
		if next = ascii.LineEnd(text, next); last+logline.TrimDecoration(text[last:next]) != end {
			break
		}
	}
	if v == nil || v.Seam == 0 {
		return nil, 0
	}
	v.Text = arena.AsString(out)
	return v, last
}

func mayBeCut(head string) bool {
	for i, c := range []byte(head) {
		if c == '@' && i > 0 || (c == '_' || c == '-') && len(head) >= 4 {
			return true
		}
	}
	unit := head[ascii.Span(head, ascii.Digit):]
	return (len(head) > 8 || len(unit) > len("ms")) && isJumble(head) // not "92ms", which ends many a log's line
}

func inToken(c byte) bool { return ascii.Is(c, ascii.Base64|ascii.Bare) || c == '@' }

// continues reports whether tail, which starts a line, is the rest of the token head.
func continues(head, tail, after string, later bool) bool {
	isKey := strings.HasPrefix(after, ":") || len(after) > 1 && after[0] == '=' && after[1] != '=' && !ascii.IsSpace(after[1])
	switch at := strings.IndexByte(head, '@'); {
	case tail == "" || isKey:
		return false
	case later:
		return isJumble(tail)
	case at > 0: // an address that stops before its domain has a dot
		return !strings.Contains(strings.TrimSuffix(head[at:], "."), ".") && ascii.Is(tail[0], ascii.Lower)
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
		digits += swar.Count(ascii.Is(s[i], ascii.Digit))
		capitals += swar.Count(ascii.Is(s[i], ascii.Upper))
		small += swar.Count(ascii.Is(s[i], ascii.Lower))
	}
	return looksRandom(s) || !strings.ContainsAny(s, "./") && small > 0 && (capitals*4 >= len(s) && len(s) >= 8 || digits > 0 && capitals > 1)
}

func looksLikeKey(s string) bool {
	return len(s) >= 16 && ascii.All(s, ascii.Base64) && !ascii.All(s, ascii.Hex) && isJumble(s)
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
