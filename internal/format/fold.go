package format

import (
	"encoding/hex"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// foldStarts are the bytes that a sequence to fold can start with.
const (
	asciiFoldStarts = "\x1b%\\&"
	foldStarts      = asciiFoldStarts + "\xEF\xE2\xC2\xE3"
)

var startsFold, foldsOrWraps = ascii.Set(foldStarts), ascii.Set(foldStarts + "\n")

// A foldFinder holds, for each of foldStarts, where a sequence to fold next starts with it.
// IndexByte for each is much faster than one loop for all.
type foldFinder struct {
	text string
	next [len(foldStarts)]int
}

// search returns the first sequence to fold that starts with c, from at.
func (f *foldFinder) search(c byte, at int) int {
	for ; at < len(f.text); at++ {
		n := strings.IndexByte(f.text[at:], c)
		if n < 0 {
			break
		}
		at += n
		if _, size := folded(f.text[at:]); size > 0 {
			return at
		}
	}
	return len(f.text)
}

// first returns the first sequence to fold, or len(text).
func (f *foldFinder) first() int {
	first, starts := len(f.text), foldStarts
	if swar.IsASCII(f.text) {
		starts = asciiFoldStarts
	}
	for i := range f.next {
		if f.next[i] = len(f.text); i < len(starts) {
			f.next[i] = f.search(starts[i], 0)
			first = min(first, f.next[i])
		}
	}
	return first
}

// from returns the first sequence to fold from at, which never falls from call to call.
func (f *foldFinder) from(at int) int {
	first := len(f.text)
	for i := range f.next {
		if f.next[i] < at {
			f.next[i] = f.search(foldStarts[i], at)
		}
		first = min(first, f.next[i])
	}
	return first
}

// foldedViews adds a view for each stretch of lines that has something to fold.
func foldedViews(dst []View, text string) []View {
	const reach = 256 // how far around a sequence a value and its key may lie
	f := foldFinder{text: text}
	for at := f.first(); at < len(text); {
		start := max(0, at-reach)
		start += strings.LastIndexByte(text[start:at], '\n') + 1
		end := at
		for ; at < len(text) && at <= end+reach; at = f.from(end) {
			end = LineEnd(text[:min(len(text), at+8*reach)], at)
		}
		dst = append(dst, fold(text, start, end))
	}
	return dst
}

// folded returns what the sequence at the start of s stands for and its length,
// or 0 if it stands for itself.
func folded(s string) (string, int) {
	switch s[0] {
	case 0x1b:
		return "", ColourCode(s)
	case '%':
		if len(s) >= 3 && class[s[1]]&class[s[2]]&hexChar != 0 {
			if b, err := hex.DecodeString(s[1:3]); err == nil && (b[0] >= ' ' || b[0] == '\n') {
				return string(b), 3
			}
		}
	case '\\':
		if strings.HasPrefix(s, `\_`) { // Markdown and LaTeX
			return "_", 2
		}
		if r, size := Escape(s); size > 2 || size == 2 && mayHide(s) {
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
		case r >= 0x2010 && r <= 0x2012, (r == 0x2013 || r == 0x2212) && span(s[size:], digit) >= 2:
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
		return span(s[2:min(len(s), 5)], wordChar) == 3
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
				v.parts, out = append(v.parts, part{int32(len(out)), int32(at), int32(at + size), false}), append(out, plain...)
			}
			start, at = at+size, at+size-1
		}
	}
	v.Text = asString(v.copy(out, text, min(start, end), end))
	return v
}
