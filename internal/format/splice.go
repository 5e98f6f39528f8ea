package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/disguise"
)

// An Edit replaces Text[Start:End] of a segment.
type Edit struct {
	Start, End int
	Text       string
}

// A source is a text that segments are cut from: a record, a string inside
// another source, or pieces joined. Edits sink from source to source until they
// reach a record.
type source struct {
	text  string
	edits []Edit

	parent     *source
	doc        *Doc           // nil for a doc's root
	next       *source        // in the doc's list of those with edits
	start, end int32          // where the parent spells text
	view       *disguise.View // how text maps to that spelling, if not by escapes

	pieces []*Piece
	lead   int     // the length of the text before them, which is only there to be read
	inner  bool    // they are all in one doc
	first  [1]Edit // room for edits, since most sources have no more
}

// open readies a source for its first edits, which go in the given room.
func (s *source) open(room []Edit) {
	if s.edits = room; s.doc != nil {
		s.next, s.doc.edited = s.doc.edited, s
	}
}

func (s *source) edit(edits ...Edit) {
	if s.edits == nil {
		s.open(s.first[:0])
	}
	if len(edits) > cap(s.edits)-len(s.edits) {
		s.edits = slices.Grow(s.edits, max(len(edits), len(s.edits), 3))
	}
	s.edits = append(s.edits, edits...)
}

// derive adds a source for text, which parent.text[start:end] spells.
func (p *Parser) derive(parent *source, start, end int, text string) *source {
	s := p.room.sources.New()
	s.text, s.parent, s.doc, s.start, s.end = text, parent, p.doc, int32(start), int32(end)
	return s
}

type keyUse struct {
	src    *source
	object int32
	text   string
}

// A step is an element of a list, and the segments inside it.
type step struct {
	src        *source
	start, end int
	from, to   int
	hasCall    bool
}

func isMarker(s string) bool {
	return len(s) > 2 && s[0] == '[' && s[len(s)-1] == ']' && ascii.All(s[1:len(s)-1], ascii.Word)
}

// inert makes replacement text harmless in every quoting that a record can have.
func inert(s string) string {
	if isMarker(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < ' ':
			return ' '
		case r == '"' || r == '\'' || r == '\\':
			return '’'
		}
		return r
	}, s)
}

// Apply returns text with the edits made. They must be in order and apart.
func Apply(text string, edits []Edit) string {
	return arena.AsString(applyIn(new(arena.Slab[byte]), text, edits))
}

func applyIn(room *arena.Slab[byte], text string, edits []Edit) []byte {
	size, at := len(text), 0
	for _, e := range edits {
		size += len(e.Text) - (e.End - e.Start)
	}
	out := room.Make(size)[:0]
	for _, e := range edits {
		out, at = append(append(out, text[at:e.Start]...), e.Text...), e.End
	}
	return append(out, text[at:]...)
}

// Replace records edits to one of the doc's segments. They must be in order and
// apart. It may change the slice.
func (d *Doc) Replace(s *Segment, edits []Edit) {
	for i := range edits {
		edits[i].Text = inert(edits[i].Text)
	}
	whole := func(before, after string) {
		s.src.edit(Edit{int(s.start), int(s.end), before + inert(Apply(s.Text, edits)) + after})
	}
	switch {
	case s.Form == Number:
		whole(`"`, `"`)
	case s.Form == typed:
		whole(`"stringValue":"`, `"`)
	case s.Form == Tokens && s.Text[0] == '{':
		whole(`{"withheld":"`, `"}`)
	case s.Form == Tokens || s.Form == Numbers:
		whole(`["`, `"]`)
	default:
		if s.Form == Key {
			edits[len(edits)-1].Text += d.keySuffix(s, edits)
		}
		s.src.edit(edits...)
		for i := len(s.src.edits) - len(edits); i < len(s.src.edits); i++ {
			s.src.edits[i].Start += int(s.start)
			s.src.edits[i].End += int(s.start)
		}
	}
}

// keySuffix keeps apart the keys of one object that would become the same.
func (d *Doc) keySuffix(s *Segment, edits []Edit) string {
	if d.keys == nil {
		d.keys = map[keyUse]int{}
	}
	use := keyUse{s.src, s.object, Apply(s.Text, edits)}
	if d.keys[use]++; d.keys[use] > 1 {
		return "#" + strconv.Itoa(d.keys[use])
	}
	return ""
}

// Extent returns the bytes of the record that hold the segment. For text inside
// an escaped string that is the whole string, and for joined text its first piece.
func (s *Segment) Extent() (start, end int) {
	start, end = int(s.start), int(s.end)
	src := s.src
	for ; src.parent != nil; src = src.parent {
		start, end = int(src.start), int(src.end)
	}
	if src.pieces != nil {
		return src.pieces[0].Extent()
	}
	return start, end
}

// Offset returns where Text[at] is in [Doc.Source]. For text inside an escaped
// string, it returns where that string starts.
func (s *Segment) Offset(at int) int {
	at += int(s.start)
	src := s.src
	for ; src.parent != nil; src = src.parent {
		at = int(src.start)
	}
	if src.inner {
		return src.pieces[0].Offset(0)
	}
	return max(0, at-src.lead)
}

// DropSteps removes each list element for which drop is true, given its range of
// segments and whether it names a tool call. A JSON record that is one step is
// removed whole. It needs [Options.Steps].
func (d *Doc) DropSteps(drop func(from, to int, hasCall bool) bool) {
	if d.root.pieces == nil && len(d.Pieces) == 0 && drop(0, len(d.Segments), len(d.Calls) > 0) {
		d.root.edit(Edit{0, len(d.root.text), ""})
		return
	}
	for _, s := range d.steps {
		if drop(s.from, s.to, s.hasCall) {
			s.src.edit(Edit{s.start, s.end, dropped})
		}
	}
}

// dropped stands for a removed list element until its comma has been found.
const dropped = "\x00"

// Splice returns the record with its edits.
func (d *Doc) Splice() []byte { return d.SpliceIn(new(arena.Slab[byte])) }

// SpliceIn is Splice into the given room.
func (d *Doc) SpliceIn(room *arena.Slab[byte]) []byte {
	d.Sink()
	return applyIn(room, d.root.text, d.root.settled())
}
