package format

import (
	"sort"
	"strings"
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

// uncoloured returns text without its colour codes.
func uncoloured(text string) View {
	v, out, start := View{parts: make([]part, 0, 1+strings.Count(text, "\x1b"))}, make([]byte, 0, len(text)), 0
	for at := 0; ; {
		n := strings.IndexByte(text[at:], 0x1b)
		if n < 0 {
			v.Text = asString(v.copy(out, text, start, len(text)))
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

// minSpaced is how many bytes must be single characters and the spaces between them.
const minSpaced = 10

// onSpaced closes up text that is s p e l l e d  o u t, and reads the lines that follow that way too.
func (u *unmasker) onSpaced(at int) {
	text, start := u.text, max(0, at-1024)
	start += strings.LastIndexByte(text[start:at], '\n') + 1
	end := min(len(text), at+4096)
	single := func(i int) bool { // text[i] stands alone
		return i >= 0 && i < len(text) && !isSpace(text[i]) && (i == 0 || isSpace(text[i-1])) && (i+1 == len(text) || isSpace(text[i+1]))
	}
	v, out := View{}, make([]byte, 0, end-start)
	for i := start; i < end; i++ {
		if text[i] == ' ' && single(i-1) && single(i+1) {
			out, start = v.copy(out, text, start, i), i+1
		}
	}
	v.Text = asString(v.copy(out, text, start, end))
	u.views, u.done.spaced = append(u.views, v), end
}
