package format

import (
	"sort"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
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

// shortText is the length up to which one look at each byte is quicker than a search for each of a few.
const shortText = 96

// Views appends the readings of text that differ from its bytes: without colour
// codes, escapes and odd widths; decoded from base64 or hex; unwrapped; and with
// spaced-out letters closed up.
func Views(dst []View, text string) []View {
	if len(text) < 8 || len(text) < minEncoded && only(text, wordChar) {
		return dst
	}
	if len(text) <= shortText && !ascii.Has(text, &foldsOrWraps) {
		return spacedViews(encodedViews(dst, text), text)
	}
	return spacedViews(wrappedViews(encodedViews(foldedViews(dst, text), text), text), text)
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
		v.Text, at = asString(v.copy(out, text, start, end)), end+1024
		dst = append(dst, v)
	}
	return dst
}

func nextSpaced(text string, at int) int {
	const spaces, even, odd = 0x20202020, 0x00FF00FF, 0xFF00FF00
	for last := len(text) - 8; at <= last; at += 6 {
		// Half of the word rules out nearly all.
		half := uint32(swar.LoadUnchecked(text, at)) ^ spaces
		if uint64(half&even)*uint64(half&odd) == 0 && isSpaced(swar.LoadUnchecked(text, at)) {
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
