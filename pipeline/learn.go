package pipeline

import (
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// learn lets each trace learn from its items, in order, and leaves in every item
// a view of what was known by then. A record is learned from as a whole before
// any of it is sanitized, so the order of its spans does not matter.
func (s *Stream) learn(items []*item) {
	if s.engine.index.Len() > 0 && s.engine.guards() {
		s.engine.each(items, (*worker).survey)
	}
	w := s.engine.workers.Get().(*worker)
	defer s.engine.workers.Put(w)
	for _, it := range items {
		if it.result.Err == nil && it.listTraces() {
			it.survives(func() { s.learnFrom(w, it) })
		}
	}
}

// survey finds the clues to registered skills in each of an item's traces.
func (w *worker) survey(it *item) {
	if !it.listTraces() {
		return
	}
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		w.findClues(it.view(s.Scope), s)
	}
}

// listTraces gives an item a view for each of its traces, and reports whether it has any.
func (it *item) listTraces() bool {
	if it.traces != nil || it.doc == nil || len(it.doc.Segments)+len(it.doc.Calls) == 0 {
		return it.traces != nil
	}
	it.traces, it.first[0].id = it.first[:], it.home
	if named := it.doc.Traces; it.block == nil && (len(named) == 0 || len(named) == 1 && named[0] == it.home) {
		return true
	}
	for i := range it.doc.Segments {
		it.view(it.doc.Segments[i].Scope)
	}
	for _, scope := range it.doc.Calls {
		it.view(scope)
	}
	return true
}

// view returns the view of a segment's trace, which it adds if need be.
func (it *item) view(scope *format.Scope) *traceView {
	if scope == it.latestScope {
		return &it.traces[it.latest]
	}
	return it.findView(scope)
}

func (it *item) findView(scope *format.Scope) *traceView {
	id := it.traceOf(scope)
	if it.latestScope = scope; it.traces[it.latest].id == id {
		return &it.traces[it.latest]
	}
	if it.byID == nil {
		it.byID = map[string]int{it.traces[0].id: 0}
	}
	n, ok := it.byID[id]
	if !ok {
		n, it.byID[id], it.traces = len(it.traces), len(it.traces), append(it.traces, traceView{id: id, View: skill.Blank})
	}
	it.latest = n
	return &it.traces[n]
}

// guards reports whether anything but secrets and personal data may be removed.
func (e *Engine) guards() bool { return e.level != trace.LevelLow || e.policy.Custom() }

func (s *Stream) learnFrom(w *worker, it *item) {
	for i := range it.traces {
		it.traces[i].state = s.memory.borrow(it.traces[i].id)
	}
	s.continueKey(it)
	if w.guards() {
		s.memory.changed = w.followCalls(it) || s.memory.changed
		w.learnSkills(it)
		w.learnWithheld(it)
	}
	for i := range it.traces {
		view := &it.traces[i]
		s.memory.changed = s.memory.changed || view.state.Memory.Changed()
		view.View = view.state.Memory.Snapshot()
		s.memory.update(view.state)
		view.state, view.clues = nil, skill.Clues{}
	}
	s.memory.trim()
}

// originOf says how the text of each role is remembered when it is not published.
func originOf(role trace.Role) skill.Origin {
	switch role {
	case trace.System, trace.Memory, trace.ToolDescription:
		return skill.Prompt
	case trace.Skill:
		return skill.Body
	case trace.Reasoning, trace.Narration:
		return skill.Thought
	case trace.ToolArguments:
		return skill.Work
	}
	return 0
}

func (w *worker) learnWithheld(it *item) {
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		origin := originOf(s.Role)
		if origin == 0 || s.Quoted || len(s.Text) < 16 || !format.IsProse(s.Text[:min(len(s.Text), 256)]) {
			continue
		}
		memory := it.view(s.Scope).state.Memory
		if action := w.decideOn(s, memory.InUse(), false).Action; action == trace.Keep || action == trace.Scrub || action == trace.Guard {
			continue
		}
		memory.Withhold(s.Text, origin)
		if s.Role == trace.System {
			memory.Prompt(s.Text)
		}
	}
}
