package format

import (
	"iter"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// A home-made stream has no type that says so, but its deltas give it away: a
// model's tokens carry the spaces between words, where a whole value has none at its ends.

// guessed is the event of the blocks of [Doc.Fragments].
const guessed = "guessed"

// maxFragment is the length of the longest string that is taken for a delta.
const maxFragment = 256

// A blank is a string of white space, which is no segment.
type blank struct {
	Segment
	before int // the next segment
}

// IsSpaced reports whether text starts or ends as a delta does, with one space.
func IsSpaced(text string) bool {
	n := len(text)
	return n > 0 && (text[0] == ' ' && (n == 1 || text[1] != ' ') || text[n-1] == ' ' && n > 1 && text[n-2] != ' ')
}

// SuggestsStream is [IsSpaced] without the phrases that only end in a space, which careless log lines do too.
func SuggestsStream(text string) bool {
	return IsSpaced(text) && (text[0] == ' ' || len(text) <= maxToken)
}

// maxToken is the length of a long word, or of two or three short ones.
const maxToken = 20

func mayBeStreamed(role trace.Role) bool {
	return role == trace.Other || role == trace.Answer || role == trace.Narration || role == trace.Reasoning
}

// noteSpacing notes a string, src.text[start:end], that has white space at an end.
func (p *Parser) noteSpacing(start, end int, outer *context, r rule) {
	c := *outer
	if r.is&direct != 0 {
		c.role = r.role
	}
	text := c.src.text[start:end]
	if len(text) > maxFragment || !mayBeStreamed(roleNames[c.role]) {
		return
	}
	if p.doc.Spaced = p.doc.Spaced || SuggestsStream(text); strings.TrimSpace(text) == "" {
		b := blank{before: len(p.doc.Segments)}
		c.describe(&b.Segment, start, end)
		p.doc.blanks = append(p.doc.blanks, b)
	}
}

// Fragments yields, in order, the short strings that may be deltas of a stream that
// no format names. They are segments too, without the white space at their ends.
func (d *Doc) Fragments() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		blanks := d.blanks
		for i := 0; i < len(d.Segments) || len(blanks) > 0; {
			var s Segment
			if len(blanks) > 0 && blanks[0].before == i {
				s, blanks = blanks[0].Segment, blanks[1:]
			} else if s, i = d.Segments[i], i+1; s.Form != Value || len(s.Text) > maxFragment || !mayBeStreamed(s.Role) || !s.widen() {
				continue
			}
			if !yield(Piece{s, Block{Event: guessed, Role: s.Role, Field: s.Field, Thread: s.Thread}}) {
				return
			}
		}
	}
}

// widen takes in the white space around a segment, and reports whether it is then a whole string.
func (s *Segment) widen() bool {
	text, start, end := s.src.text, int(s.start), int(s.end)
	for start > 0 && isSpace(text[start-1]) {
		start--
	}
	end, _ = trim(text, end, len(text))
	s.Text, s.start, s.end = text[start:end], int32(start), int32(end)
	return len(s.Text) == len(text) || start > 0 && end < len(text) && text[start-1] == text[end] && (text[end] == '"' || text[end] == '\'')
}
