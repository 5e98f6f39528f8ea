// Package disguise reads text as a person or a program would, through escapes, encodings,
// odd characters, spacing and wrapped lines. Each reading maps back to the text's own bytes.
package disguise

import (
	"sort"
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/logline"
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

// put is copy for a text that stands as a whole for the original from start to end.
func (v *View) put(out []byte, text string, start, end int) []byte {
	v.parts = append(v.parts, part{int32(len(out)), int32(start), int32(end), false})
	return append(out, text...)
}

// Uncoloured returns text without its colour codes.
func Uncoloured(text string) View {
	v, out, start := View{parts: make([]part, 0, 1+strings.Count(text, "\x1b"))}, make([]byte, 0, len(text)), 0
	for at := 0; ; {
		n := strings.IndexByte(text[at:], 0x1b)
		if n < 0 {
			v.Text = arena.AsString(v.copy(out, text, start, len(text)))
			return v
		}
		if at += n; logline.ColourCode(text[at:]) == 0 {
			at++
			continue
		}
		out = v.copy(out, text, start, at)
		at += logline.ColourCode(text[at:])
		start = at
	}
}

// Undoubled returns the text of a quoted CSV field, in which two quotes stand for one.
func Undoubled(text string) *View {
	v := new(View)
	var out []byte
	for at := 0; at < len(text); {
		run, _, paired := strings.Cut(text[at:], `""`)
		out = v.copy(out, text, at, at+len(run))
		if at += len(run) + 2; paired {
			out = v.put(out, `"`, at-2, at)
		}
	}
	v.Text = arena.AsString(out)
	return v
}
