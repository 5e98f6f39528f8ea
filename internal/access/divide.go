package access

import (
	"slices"

	"github.com/traceveil/traceveil/internal/format"
)

// A side says whose a segment is.
type side int

const (
	neither side = iota // it stands outside anything that names a trace
	ours
	theirs
)

// segments lists all the text of a doc, which may be nil: its segments, and then its pieces.
func segments(doc *format.Doc) []format.Segment {
	if doc == nil {
		return nil
	}
	all := slices.Clip(doc.Segments)
	for _, piece := range doc.Pieces {
		all = append(all, piece.Segment)
	}
	return all
}

// sides places each of a doc's segments. Own holds the traces that are selected.
func (s *selection) sides(doc *format.Doc, own map[string]bool) (sides []side) {
	for _, g := range segments(doc) {
		switch {
		case g.Trace != "" && own[g.Trace] || s.isID(g):
			sides = append(sides, ours)
		case g.Trace != "":
			sides = append(sides, theirs)
		default:
			sides = append(sides, neither)
		}
	}
	return sides
}

// An element is one item of a list, as a range of segments.
type element struct{ from, to int }

// divide returns one side of a doc that is ours at least in part. It reports false if
// the doc is all ours. A part that still has something of the other side comes back empty.
func (s *selection) divide(doc *format.Doc, sides []side, own map[string]bool, selected bool) (part []byte, divided bool) {
	has := func(e element, n side) bool { return slices.Contains(sides[e.from:e.to], n) }
	whole := element{0, len(doc.Segments)}
	var elements []element
	doc.DropSteps(func(from, to int, _ bool) bool {
		if e := (element{from, to}); e != whole && from < to {
			elements = append(elements, e)
		}
		return false
	})
	inOurs := make([]bool, len(sides))
	for _, e := range elements {
		if has(e, ours) && !has(e, theirs) {
			for i := e.from; i < e.to; i++ {
				inOurs[i] = true
			}
		}
	}
	others := neighbours(elements, func(e element) bool { return has(e, ours) })
	isTheirs := func(e element) bool { return !inOurs[e.from] && !has(e, ours) && (others[e] || has(e, theirs)) }
	if !slices.Contains(sides, theirs) && !slices.ContainsFunc(elements, isTheirs) {
		return nil, false
	}
	doc.DropSteps(func(from, to int, _ bool) bool {
		e := element{from, to}
		return e != whole && from < to && (selected && isTheirs(e) || !selected && has(e, ours) && !has(e, theirs))
	})
	part = doc.Splice()
	unwanted := map[bool]side{true: theirs, false: ours}[selected]
	if again, err := s.parser.Parse(string(part)); err != nil || slices.Contains(s.sides(again, own), unwanted) {
		return nil, true
	}
	return part, true
}

// neighbours returns the elements that share a list with one that is picked. Those of
// one list follow each other without a gap, since any key between lists is a segment.
func neighbours(elements []element, picked func(element) bool) map[element]bool {
	found, ends, starts := map[element]bool{}, map[int]bool{}, map[int]bool{}
	for _, e := range elements {
		if ends[e.from] || picked(e) {
			found[e], ends[e.to] = true, true
		}
	}
	for _, e := range slices.Backward(elements) {
		if starts[e.to] || picked(e) {
			found[e], starts[e.from] = true, true
		}
	}
	return found
}
