package pipeline

import (
	"slices"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// Plain text has no records. Its lines are gathered into blocks, and its sections and tables go on from one block to the next.

// Sizes at which plain text is cut into blocks: where nothing seems to continue, and anywhere.
const (
	plainBlock    = 32 << 10
	plainPieces   = 512 // or so many, since each keeps a record waiting
	maxPlainBlock = 1 << 20
)

func (b *block) mayContinue() bool { return disguise.MayContinue(b.pieces[len(b.pieces)-1].Text) }

// endsBefore reports whether plain text is long enough to cut, and can be cut here: not
// inside a quoted field, nor before an indented line, which goes with those above it.
// Where a pipe's read happened to stop is no place to cut, since that differs from run to run.
func (b *block) endsBefore(it *item, next *format.Piece) bool {
	isLong := b.size >= plainBlock && !it.resumes || len(b.pieces) >= plainPieces
	return b.key.IsPlain() && isLong && b.quotes%2 == 0 && next.Text > "!" && !b.mayContinue() &&
		!format.GoesOn(b.pieces[len(b.pieces)-1].Text, next.Text)
}

// isBlank reports whether a record is only brackets, as {} is. Plain text goes on past it.
func isBlank(doc *format.Doc) bool { return ascii.Only(doc.Source(), &brackets) }

var brackets = ascii.Set("{}[]" + ascii.Spaces)

// joinPlain makes the doc of a block that may go on with the section or the table of the one before.
func (s *Stream) joinPlain(parser *format.Parser, b *block) *format.Doc {
	var open format.Section
	if state := s.memory.peek(b.trace); state != nil {
		open = format.Section{Role: state.Open, Until: state.Until}
	}
	doc := parser.Join(b.pieces, open, s.leads[b.trace])
	if open.Role != "" || doc.Open != trace.Other {
		s.memory.setOpen(s.memory.get(b.trace), format.Section{Role: doc.Open, Until: doc.Until})
	}
	s.noteLead(b.trace, doc.Lead())
	return doc
}

// maxLeads bounds the tables that are followed at once.
const maxLeads = 1024

func (s *Stream) noteLead(name, lead string) {
	if lead == "" {
		delete(s.leads, name)
	} else if len(s.leads) < maxLeads || s.leads[name] != "" {
		s.leads[name] = lead
	}
}

// continueSection relates a JSON record to the plain text around it. JSON printed
// under "Observation:" is part of the observation, and lines after JSON that
// stops inside a string are the rest of that string.
func (s *Stream) continueSection(it *item) {
	doc := it.doc
	if len(doc.Pieces) > 0 || isBlank(doc) { // the open block has yet to read its role
		return
	}
	state := s.memory.peek(it.home)
	if state != nil && state.Open != "" {
		unknown := !slices.ContainsFunc(doc.Segments, func(s format.Segment) bool { return s.Role != trace.Other }) &&
			(!doc.IsEntry() || !slices.ContainsFunc(doc.Segments, func(s format.Segment) bool { return s.Field == "msg" || s.Field == "message" }))
		for i := 0; unknown && !state.Cut && i < len(doc.Segments); i++ {
			if doc.Segments[i].Form != format.Key {
				doc.Segments[i].Role = state.Open
			}
		}
		if state.examples++; state.quotes(doc, unknown) {
			return
		}
		s.memory.setOpen(state, format.Section{})
	}
	if doc.Open != "" && doc.Cut {
		state = s.memory.get(it.home)
		s.memory.setOpen(state, format.Section{Role: doc.Open})
		state.Cut = true
	}
}

// maxExamples is how many JSON records in a row a prompt or a thought may quote.
const maxExamples = 32

// quotes reports whether the open section is a prompt or a thought that goes on past a record, as
// it does past an example or a tool's schema. A log entry or a turn ends it, and an action ends a thought.
func (s *state) quotes(doc *format.Doc, unknown bool) bool {
	if s.Cut || s.examples > maxExamples || doc.IsEntry() || doc.IsEvent() || len(doc.Traces) > 0 || hasRole(doc, trace.User, trace.Answer) {
		return false
	}
	return s.Until != "" || s.Open == trace.System || s.Open == trace.Reasoning && unknown
}
