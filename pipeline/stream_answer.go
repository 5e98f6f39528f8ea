package pipeline

import (
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// undecided is a trace's assistant text that is the answer unless a tool call follows.
type undecided struct {
	segments []*format.Segment
	items    []*item // of each segment
	heard    int     // Stream.admitted at the trace's latest record
}

// silence is how much of other traces shows that a trace has had its last word.
const silence = 1 << 20

func (s *Stream) await(name string, it *item, segment *format.Segment) {
	w := s.answers[name]
	if w == nil {
		w = new(undecided)
		s.answers[name] = w
	}
	w.segments, w.items, w.heard = append(w.segments, segment), append(w.items, it), s.admitted
	it.undecided++
}

// noteActivity counts an item as a sign of life from its trace.
func (s *Stream) noteActivity(it *item) {
	s.settleIfSilent(it.home)
	s.admitted += len(it.raw) + 64
	it.admitted = s.admitted
	if w := s.answers[it.home]; w != nil {
		w.heard = s.admitted
	}
}

func (s *Stream) settleIfSilent(name string) {
	if w := s.answers[name]; w != nil && s.admitted-w.heard > silence {
		s.settle(name, trace.Answer)
	}
}

func (s *Stream) isDecided(it *item) bool {
	for i := 0; it.undecided > 0 && i < len(it.doc.Segments); i++ {
		if segment := &it.doc.Segments[i]; segment.Role == trace.Answer {
			s.settleIfSilent(it.traceOf(segment.Scope))
		}
	}
	return it.undecided == 0
}

// follow reads the conversation in an item: assistant text is narration if a tool
// is called before the user speaks again.
func (s *Stream) follow(it *item) {
	var own []*format.Segment // in the latest thread other than 0
	spoken, asked := false, false
	for i := range it.doc.Segments {
		segment := &it.doc.Segments[i]
		role := segment.Role
		if role != trace.Answer && role != trace.User && role != trace.ToolArguments && role != trace.ToolResult {
			continue
		}
		if role == trace.Answer && it.block != nil && it.block.broken { // it goes either way
			continue
		}
		name, verdict := it.traceOf(segment.Scope), trace.Answer
		if role == trace.ToolArguments || role == trace.ToolResult {
			verdict = trace.Narration
		}
		waits := role == trace.Answer && !segment.Final
		if segment.Thread == 0 {
			if spoken, asked = true, asked || role == trace.User; waits {
				s.await(name, it, segment)
			} else {
				s.settle(name, verdict)
			}
			continue
		}
		if len(own) > 0 && own[0].Thread != segment.Thread {
			own = own[:0]
		}
		if waits {
			own = append(own, segment)
			continue
		}
		for _, earlier := range own {
			earlier.Role = verdict
		}
		own = own[:0]
	}
	if asked && it.block == nil { // the record is a whole exchange
		s.settle(it.home, trace.Answer)
	} else if calls := it.doc.Calls; !spoken && len(calls) > 0 && calls[0].Thread == 0 && calls[0].Tool != "" {
		s.settle(it.traceOf(calls[0]), trace.Narration)
	} else if it.doc.Final {
		s.settle(it.home, trace.Answer)
	}
}

func (s *Stream) settle(name string, role trace.Role) {
	w := s.answers[name]
	if w == nil {
		return
	}
	for i, segment := range w.segments {
		segment.Role = role
		w.items[i].undecided--
	}
	delete(s.answers, name)
}

func (s *Stream) settleAll(role trace.Role) {
	for name := range s.answers {
		s.settle(name, role)
	}
}
