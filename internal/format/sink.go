package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
)

// Sink hands the doc's edits down. Those of a joined doc go to the records that
// its pieces came from, so it must be called before they are spliced.
func (d *Doc) Sink() {
	for d.edited != nil { // a layer at a time
		var next *source // the list turned round, so that edits reach their parents in order
		for d.edited != nil {
			d.edited, d.edited.next, next = d.edited.next, next, d.edited
		}
		for next != nil {
			src := next
			if next = src.next; src.inner {
				src.sinkToPieces()
			} else {
				src.sinkToParent()
			}
		}
	}
	if d.root.pieces != nil {
		d.root.sinkToPieces()
	}
}

var quoteEscaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

func (s *source) sinkToParent() {
	edits, at := s.settled(), int(s.start)
	cursor := escape.NewCursor(s.parent.text[s.start:s.end], len(s.text))
	for i := range edits {
		e := &edits[i]
		if s.view != nil {
			start, end := s.view.Source(e.Start, e.End)
			e.Start, e.End = at+start, at+max(start, end)
			continue
		}
		e.Start = at + cursor.Seek(e.Start)
		e.End = at + cursor.Seek(e.End)
		if !isMarker(e.Text) {
			e.Text = quoteEscaper.Replace(e.Text)
		}
	}
	if s.edits = nil; s.parent.edits == nil && len(edits) > 1 {
		s.parent.open(edits)
	} else {
		s.parent.edit(edits...)
	}
}

// sinkToPieces puts each replacement in the first piece that its edit touches,
// and cuts the rest of the range out of the pieces after it.
func (s *source) sinkToPieces() {
	edits, at := slices.DeleteFunc(s.settled(), func(e Edit) bool { return e.End <= s.lead && s.lead > 0 }), s.lead
	for i, piece := range s.pieces {
		end := at + len(piece.Text)
		for len(edits) > 0 && edits[0].Start < end && at < end {
			e := &edits[0]
			shift := int(piece.start) - at
			from, to := max(e.Start, at), min(e.End, end)
			if piece.Form == Line && e.End > end && !s.pieces[min(i+1, len(s.pieces)-1)].resumes { // a record keeps its line end
				to = max(from, at+len(strings.TrimRight(piece.Text, "\r\n")))
			}
			piece.src.edit(Edit{from + shift, max(from, to) + shift, e.Text})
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

// lineBreak returns what must follow a piece for it to be a line of its own. A Kafka
// message is a line without its end, and so is what Fluent Bit keeps of a container's.
func (s *Segment) lineBreak() string {
	if s.Form != Line || int(s.end) < len(s.src.text) || strings.HasSuffix(s.Text, "\n") || s.src.parent != nil && s.isSplit() {
		return ""
	}
	return "\n"
}

// isSplit reports whether a line with no end, in a string, is only a part. Runtimes
// split a line at 8 or 16 KiB, and Docker's own records keep the end of every other.
func (s *Segment) isSplit() bool {
	record := s.src.parent.text
	return len(s.Text) > 8000 || strings.HasPrefix(record, `{"log"`) && strings.HasPrefix(strings.TrimLeft(record[s.src.end:], `", `), `stream"`)
}

// settled returns the edits in order, without those that lie inside another.
func (s *source) settled() []Edit {
	if order := func(a, b Edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }; !slices.IsSortedFunc(s.edits, order) {
		slices.SortStableFunc(s.edits, order)
	}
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
	if next, _ := ascii.Trim(s.text, e.End, len(s.text)); strings.HasPrefix(s.text[next:], ",") {
		e.End, _ = ascii.Trim(s.text, next+1, len(s.text))
		return before, e
	}
	for n := len(before) - 1; n >= 0 && before[n].End == e.Start && before[n].Text == ""; n-- {
		e.Start, before = before[n].Start, before[:n]
	}
	if _, end := ascii.Trim(s.text, 0, e.Start); end > 0 && s.text[end-1] == ',' {
		e.Start = end - 1
	}
	return before, e
}
