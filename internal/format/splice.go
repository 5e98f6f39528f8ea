package format

import (
	"slices"
	"strconv"
	"strings"
	"unsafe"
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

	parent *source
	before *source // the one derived before it, so parents come after their children
	at     int     // where raw starts in the parent
	raw    string  // text as the parent spells it
	view   *View   // how text maps to raw, if not by escapes

	pieces []Segment
}

// derive adds a source for text, which parent.text[start:end] spells.
func (d *Doc) derive(parent *source, start, end int, text string) *source {
	d.latest = &source{text: text, parent: parent, before: d.latest, at: start, raw: parent.text[start:end]}
	return d.latest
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

// inert makes replacement text harmless in every quoting that a record can have.
func inert(s string) string {
	if len(s) > 2 && only(s[1:len(s)-1], wordChar) && s[0] == '[' && s[len(s)-1] == ']' {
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
	size, at := len(text), 0
	for _, e := range edits {
		size += len(e.Text) - (e.End - e.Start)
	}
	var out strings.Builder // unlike make, it does not clear its room first
	out.Grow(size)
	for _, e := range edits {
		out.WriteString(text[at:e.Start])
		out.WriteString(e.Text)
		at = e.End
	}
	out.WriteString(text[at:])
	return out.String()
}

// Replace records edits to one of the doc's segments. They must be in order and
// apart. It may change the slice.
func (d *Doc) Replace(s *Segment, edits []Edit) {
	for i := range edits {
		edits[i].Text = inert(edits[i].Text)
	}
	whole := func(before, after string) {
		s.src.edits = append(s.src.edits, Edit{int(s.start), int(s.end), before + inert(Apply(s.Text, edits)) + after})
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
		s.src.edits = slices.Grow(s.src.edits, max(len(edits), 2))
		for _, e := range edits {
			s.src.edits = append(s.src.edits, Edit{int(s.start) + e.Start, int(s.start) + e.End, e.Text})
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
		start, end = src.at, src.at+len(src.raw)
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
	for src := s.src; src.parent != nil; src = src.parent {
		at = src.at
	}
	return at
}

// DropSteps removes each list element for which drop is true, given its range of
// segments and whether it names a tool call. A JSON record that is one step is
// removed whole. It needs [Options.Steps].
func (d *Doc) DropSteps(drop func(from, to int, hasCall bool) bool) {
	if d.root.pieces == nil && len(d.Pieces) == 0 && drop(0, len(d.Segments), len(d.Calls) > 0) {
		d.root.edits = append(d.root.edits, Edit{0, len(d.root.text), ""})
		return
	}
	for _, s := range d.steps {
		if drop(s.from, s.to, s.hasCall) {
			s.src.edits = append(s.src.edits, Edit{s.start, s.end, dropped})
		}
	}
}

// dropped stands for a removed list element until its comma has been found.
const dropped = "\x00"

// Splice returns the record with its edits.
func (d *Doc) Splice() []byte {
	d.Sink()
	out := Apply(d.root.text, d.root.settled()) // always a copy
	if out == "" {
		return []byte{}
	}
	return unsafe.Slice(unsafe.StringData(out), len(out))
}

// Sink hands the doc's edits down. Those of a joined doc go to the records that
// its pieces came from, so it must be called before they are spliced.
func (d *Doc) Sink() {
	for src := d.latest; src != nil; src = src.before {
		if len(src.edits) > 0 {
			src.sinkToParent()
		}
	}
	if d.root.pieces != nil {
		d.root.sinkToPieces()
	}
}

var quoteEscaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

func (s *source) sinkToParent() {
	cursor := escapeCursor{raw: s.raw}
	for _, e := range s.settled() {
		if s.view != nil {
			start, end := s.view.Source(e.Start, e.End)
			s.parent.edits = append(s.parent.edits, Edit{s.at + start, s.at + max(start, end), e.Text})
			continue
		}
		start := cursor.seek(e.Start)
		end, ok := beforeLastSpace(s.raw, s.text[min(e.End, len(s.text)):])
		if !ok {
			end = cursor.seek(e.End)
		}
		s.parent.edits = append(s.parent.edits, Edit{s.at + start, s.at + end, quoteEscaper.Replace(e.Text)})
	}
	s.edits = nil
}

// sinkToPieces puts each replacement in the first piece that its edit touches,
// and cuts the rest of the range out of the pieces after it.
func (s *source) sinkToPieces() {
	edits, at := s.settled(), 0
	for _, piece := range s.pieces {
		end := at + len(piece.Text)
		for len(edits) > 0 && edits[0].Start < end && at < end {
			e := &edits[0]
			shift := int(piece.start) - at
			from, to := max(e.Start, at), min(e.End, end)
			if piece.Form == Line && e.End > end { // a record keeps its line end
				to = max(from, at+len(strings.TrimRight(piece.Text, "\r\n")))
			}
			piece.src.edits = append(piece.src.edits, Edit{from + shift, max(from, to) + shift, e.Text})
			if e.Text = ""; e.End > end {
				break
			}
			edits = edits[1:]
		}
		at = end + len(piece.lineBreak())
		if len(edits) == 0 {
			break
		}
	}
	s.edits = nil
}

// lineBreak returns what must follow a piece for it to be a line of its own. A
// Kafka message is a line without its end.
func (s *Segment) lineBreak() string {
	if s.Form == Line && s.src.parent == nil && int(s.end) == len(s.src.text) && !strings.HasSuffix(s.Text, "\n") {
		return "\n"
	}
	return ""
}

// settled returns the edits in order, without those that lie inside another.
func (s *source) settled() []Edit {
	slices.SortStableFunc(s.edits, func(a, b Edit) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return b.End - a.End
	})
	out, at := s.edits[:0], 0
	for _, e := range s.edits {
		if e.Start < at && e.End <= at {
			continue
		}
		e.Start = max(e.Start, at)
		if e.Text == dropped {
			out, e = s.withComma(out, e)
		}
		out, at = append(out, e), e.End
	}
	return out
}

// withComma widens the removal of a list element to the comma after it or, for
// the last element, to the comma before it and any neighbours that went too.
func (s *source) withComma(before []Edit, e Edit) ([]Edit, Edit) {
	e.Text = ""
	if next, _ := trim(s.text, e.End, len(s.text)); strings.HasPrefix(s.text[next:], ",") {
		e.End, _ = trim(s.text, next+1, len(s.text))
		return before, e
	}
	for n := len(before) - 1; n >= 0 && before[n].End == e.Start && before[n].Text == ""; n-- {
		e.Start, before = before[n].Start, before[:n]
	}
	if _, end := trim(s.text, 0, e.Start); end > 0 && s.text[end-1] == ',' {
		e.Start = end - 1
	}
	return before, e
}
