package disguise

import (
	"encoding/hex"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
	"github.com/traceveil/traceveil/internal/logline"
)

// startsFold holds the bytes that a sequence to fold can start with.
var startsFold = ascii.Set("\x1b%\\&\xEF\xE2\xC2\xE3")

// foldReach is how far around a sequence to fold a value and its key may lie.
const foldReach = 256

// onFold adds the line of text[at] to a stretch, if a sequence to fold starts there.
func (u *unmasker) onFold(at int) {
	if _, size := folded(u.text[at:]); size == 0 {
		return
	}
	if u.folding.end == 0 || at > u.folding.end+foldReach {
		u.endFolding()
		start := max(0, at-foldReach)
		u.folding.start = start + strings.LastIndexByte(u.text[start:at], '\n') + 1
	}
	u.folding.end = ascii.LineEndWithin(u.text, at, 8*foldReach)
}

// endFolding adds the view of the latest stretch.
func (u *unmasker) endFolding() {
	if u.folding.end > 0 {
		u.views = append(u.views, fold(u.text, u.folding.start, u.folding.end))
	}
}

// folded returns what the sequence at the start of s stands for and its length,
// or 0 if it stands for itself.
func folded(s string) (string, int) {
	switch s[0] {
	case 0x1b:
		return "", logline.ColourCode(s)
	case '%':
		if len(s) >= 3 && ascii.All(s[1:3], ascii.Hex) {
			if b, err := hex.DecodeString(s[1:3]); err == nil && (b[0] >= ' ' || b[0] == '\n') {
				return string(b), 3
			}
		}
	case '\\':
		if strings.HasPrefix(s, `\_`) { // Markdown and LaTeX
			return "_", 2
		}
		if r, size := escape.Read(s); size > 2 || size == 2 && mayHide(s) {
			return string(r), size
		}
	case '&':
		if end := strings.IndexByte(s[:min(len(s), 9)], ';') + 1; end > 3 && (s[1] == '#' || s[:end] == "&quot;" || s[:end] == "&commat;") {
			return html.UnescapeString(s[:end]), end
		}
	case 0xEF, 0xE2, 0xC2, 0xE3:
		if s[0] == 0xE2 && len(s) > 1 && s[1] > 0x88 { // boxes and symbols
			break
		}
		switch r, size := utf8.DecodeRuneInString(s); {
		case r >= 0xFF01 && r <= 0xFF5E && !strings.ContainsRune("，：；！？（）", r):
			return string(width.LookupRune(r).Narrow()), size
		case r == 0xA0 || r == 0x3000 || r == 0x202F || r >= 0x2000 && r <= 0x200A:
			return " ", size
		case r >= 0x2010 && r <= 0x2012, (r == 0x2013 || r == 0x2212) && ascii.Span(s[size:], ascii.Digit) >= 2:
			return "-", size
		case r == 0xAD || r == 0xFEFF || r >= 0x200B && r <= 0x206F && unicode.Is(unicode.Cf, r):
			return "", size
		}
	}
	return "", 0
}

// mayHide reports whether the two-byte escape that s starts with is worth undoing.
// Source code is full of \n, which hides nothing unless a word follows.
func mayHide(s string) bool {
	if s[1] == 'n' || s[1] == 't' {
		return ascii.Span(s[2:min(len(s), 5)], ascii.Word) == 3
	}
	return s[1] == '"' || s[1] == '/'
}

func fold(text string, start, end int) View {
	var v View
	out := make([]byte, 0, end-start)
	for at := start; at < end; at++ {
		if !startsFold[text[at]] {
			continue
		}
		if plain, size := folded(text[at:]); size > 0 {
			if out = v.copy(out, text, start, at); plain != "" {
				out = v.put(out, plain, at, at+size)
			}
			start, at = at+size, at+size-1
		}
	}
	v.Text = arena.AsString(v.copy(out, text, min(start, end), end))
	return v
}

// asLetters reads each byte that is not UTF-8 as the letter with its number, so that it does not hide a name.
func asLetters(text string) View {
	v, out, start := View{}, make([]byte, 0, len(text)+len(text)/8), 0
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			out, start = v.put(v.copy(out, text, start, at), string(rune(text[at])), at, at+1), at+1
		}
	}
	v.Text = arena.AsString(v.copy(out, text, start, len(text)))
	return v
}
