package format

import (
	"encoding/hex"
	"html"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A View is part of a text with a disguise taken off.
type View struct {
	Text string
	// Opaque marks encoded data that is not text. Its Text is empty.
	Opaque bool
	// Seam, if not 0, is the offset in Text at which a wrapped line was joined to
	// the next. Only what lies across it is news.
	Seam int
	// Doubtful marks a seam that joins on what may be an ordinary word. It matters
	// only if nothing was found that ends there.
	Doubtful bool

	start, end int
	parts      []part // nil if all of Text stands for all of the range
}

// A part maps the bytes of a view from at onwards. They are either a copy of the
// original from start, or stand as a whole for start to end.
type part struct {
	at, start, end int32
	copied         bool
}

// Source returns the range of the original text that Text[start:end] came from.
func (v *View) Source(start, end int) (int, int) {
	if v.parts == nil {
		return v.start, v.end
	}
	find := func(at int) (int, int) {
		p := v.parts[sort.Search(len(v.parts), func(i int) bool { return int(v.parts[i].at) > at })-1]
		if p.copied {
			return int(p.start-p.at) + at, int(p.start-p.at) + at + 1
		}
		return int(p.start), int(p.end)
	}
	start, _ = find(start)
	_, end = find(max(end-1, 0))
	return start, end
}

// Encoded reports whether the view was decoded as a whole, from base64 or hex.
func (v *View) Encoded() bool { return v.parts == nil }

// copy appends text[start:end] to out, which is to become the view's text.
func (v *View) copy(out []byte, text string, start, end int) []byte {
	if start < end {
		v.parts = append(v.parts, part{int32(len(out)), int32(start), int32(end), true})
	}
	return append(out, text[start:end]...)
}

// Views appends the readings of text that differ from its bytes: without colour
// codes, escapes and odd widths; decoded from base64 or hex; unwrapped; and with
// spaced-out letters closed up.
func Views(dst []View, text string) []View {
	if len(text) < 8 || len(text) < minEncoded && only(text, wordChar) {
		return dst
	}
	return spacedViews(wrappedViews(encodedViews(foldedViews(dst, text), text), text), text)
}

// foldStarts are the bytes that a sequence to fold can start with.
const foldStarts = "\x1b%\\&\xEF\xE2\xC2\xE3"

var startsFold = func() (table [256]bool) {
	for i := range len(foldStarts) {
		table[foldStarts[i]] = true
	}
	return table
}()

// foldedViews adds a view for each stretch of lines that has something to fold.
func foldedViews(dst []View, text string) []View {
	var next [len(foldStarts)]int // where each start is next found; IndexByte is much faster than a loop
	find := func(from int) int {
		first := len(text)
		for i := range next {
			for next[i] < len(text) && (next[i] < from || text[next[i]] != foldStarts[i] || !folds(text[next[i]:])) {
				at := max(from, next[i]+1)
				if n := strings.IndexByte(text[min(at, len(text)):], foldStarts[i]); n >= 0 {
					next[i] = at + n
				} else {
					next[i] = len(text)
				}
			}
			first = min(first, next[i])
		}
		return first
	}
	const reach = 256 // how far around a sequence a value and its key may lie
	for at := find(0); at < len(text); {
		start := max(0, at-reach)
		start += strings.LastIndexByte(text[start:at], '\n') + 1
		end := at
		for ; at < len(text) && at <= end+reach; at = find(end) {
			end = lineEnd(text[:min(len(text), at+8*reach)], at)
		}
		dst = append(dst, fold(text, start, end))
	}
	return dst
}

func folds(s string) bool {
	_, size := folded(s)
	return size > 0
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
		// Source code is full of \n, which hides nothing unless a word follows.
		if r, size := Escape(s); size > 2 || size == 2 && (s[1] == '"' || s[1] == '/' || (s[1] == 'n' || s[1] == 't') && span(s[2:min(len(s), 5)], wordChar) == 3) {
			return string(r), size
		}
	case '&':
		if end := strings.IndexByte(s[:min(len(s), 9)], ';') + 1; end > 3 && (s[1] == '#' || s[:end] == "&quot;" || s[:end] == "&commat;") {
			return html.UnescapeString(s[:end]), end
		}
	case 0xEF, 0xE2, 0xC2, 0xE3:
		switch r, size := utf8.DecodeRuneInString(s); {
		case r > 0x2212 && r < 0x3000 || r == '→':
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
	v.Text = string(v.copy(out, text, min(start, end), end))
	return v
}

// uncoloured returns text without its colour codes.
func uncoloured(text string) View {
	v, out, start := View{parts: make([]part, 0, 1+strings.Count(text, "\x1b"))}, make([]byte, 0, len(text)), 0
	for at := 0; ; {
		n := strings.IndexByte(text[at:], 0x1b)
		if n < 0 {
			v.Text = string(v.copy(out, text, start, len(text)))
			return v
		}
		if at += n; ColourCode(text[at:]) == 0 {
			at++
			continue
		}
		out = v.copy(out, text, start, at)
		at += ColourCode(text[at:])
		start = at
	}
}

// spacedViews closes up text that is s p e l l e d  o u t. Where it finds a run
// of single characters, it reads the lines that follow that way too.
func spacedViews(dst []View, text string) []View {
	for at := nextSpaced(text, 0); at >= 0; at = nextSpaced(text, at) {
		start := max(0, at-1024)
		start += strings.LastIndexByte(text[start:at], '\n') + 1
		end := min(len(text), at+4096)
		v, out := View{}, make([]byte, 0, end-start)
		for i := start; i < end; i++ {
			single := func(j int) bool { // text[j] stands alone
				return j >= 0 && j < len(text) && !isSpace(text[j]) && (j == 0 || isSpace(text[j-1])) && (j+1 == len(text) || isSpace(text[j+1]))
			}
			if text[i] == ' ' && single(i-1) && single(i+1) {
				out, start = v.copy(out, text, start, i), i+1
			}
		}
		v.Text, at = string(v.copy(out, text, start, end)), end+1024
		dst = append(dst, v)
	}
	return dst
}

func nextSpaced(text string, at int) int {
	for ; at < len(text)-7; at += 6 {
		if isSpaced(load64(text, at)) {
			return at
		}
	}
	return -1
}

// isSpaced reports whether eight bytes are four letters or digits, each beside a space.
func isSpaced(word uint64) bool {
	const even, spaces = 0x00FF00FF00FF00FF, 0x0020002000200020
	if word&even == spaces {
		word >>= 8
	} else if word>>8&even != spaces {
		return false
	}
	// Of all that is printable, only letters and digits mostly have one of these bits.
	return (word|word>>2)&0x0010001000100010 == 0x0010001000100010
}
