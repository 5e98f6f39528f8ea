package pipeline

import (
	"cmp"
	"slices"

	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// findClues adds what a segment shares with the registered skills to its trace's clues.
func (w *worker) findClues(view *traceView, s *format.Segment) {
	if len(s.Text) < 5 && s.Form == format.Key {
		return
	}
	source := skill.Written
	switch s.Role {
	case trace.User, trace.Blob, trace.ToolDescription, trace.Metadata, trace.Skill:
		return
	case trace.Answer, trace.Narration:
		source = skill.Spoken
	case trace.ToolResult:
		source = skill.Observed
	case trace.System, trace.Memory, trace.Reasoning:
		source = skill.Hidden
	case trace.Other:
		if source = skill.Observed; s.Form != format.Line && len(s.Text) > 40 && isFreeText(s) {
			source = skill.Spoken
		}
	}
	const minOpaque = 300 // a shorter run may be a path with a skill's name in it
	if len(s.Text) < minOpaque || !disguise.IsOpaque(s.Text) {
		w.index.Scan(&view.clues, s.Text, source, w.undisguised)
	}
}

// undisguised yields the readings of a text with its disguises taken off.
func (w *worker) undisguised(text string, yield func(string)) {
	w.views = disguise.Views(w.views[:0], text)
	for i := range w.views {
		if v := &w.views[i]; v.Seam == 0 {
			yield(v.Text)
		}
	}
}

// learnSkills lets each trace learn the skills that an item loads or shows to be in use.
func (w *worker) learnSkills(it *item) {
	for i := range it.doc.Segments {
		if s := &it.doc.Segments[i]; s.Role == trace.User {
			w.hear(it.view(s.Scope), s.Text)
		} else if s.Load && s.Role == trace.Skill && s.Form != format.Key {
			w.load(it, s)
		}
	}
	if w.index.Len() > 0 {
		w.weighClues(it)
	}
	inUse := false
	for i := range it.traces {
		inUse = inUse || it.traces[i].state.Memory.InUse()
	}
	longest := "" // formats often hold a result twice
	for i := 0; inUse && i < len(it.doc.Segments); i++ {
		if s := &it.doc.Segments[i]; s.Role == trace.ToolResult && s.Form != format.Key && (s.Text != longest || len(it.traces) > 1) {
			if it.view(s.Scope).state.Memory.Witness(s.Text); len(s.Text) > len(longest) {
				longest = s.Text
			}
		}
	}
}

// weighClues marks the registered skills that an item shows to be in use.
func (w *worker) weighClues(it *item) {
	for i := range it.traces {
		it.traces[i].state.Memory.Weigh(w.index, &it.traces[i].clues)
	}
	for i := range it.doc.Segments {
		if s := &it.doc.Segments[i]; s.Role == trace.Answer || s.Role == trace.Narration {
			it.view(s.Scope).state.Memory.Reply(w.index, s.Text)
		}
	}
}

func (w *worker) hear(view *traceView, text string) {
	if len(w.index.Recitals(w.signs[:0], text)) > 0 {
		w.index.Scan(&view.clues, text, skill.Observed, w.undisguised) // a harness sent the skill as the user's words
		return
	}
	if view.state.Memory.Hear(text); w.index.Len() > 0 {
		view.state.Memory.Ask(text)
	}
}

func (w *worker) load(it *item, s *format.Segment) {
	state := it.view(s.Scope).state
	name := w.skillName(it.doc, s, state)
	if w.isPublic(name) {
		s.Role, s.Load = trace.ToolResult, false
		return
	}
	state.knowFolder(name)
	state.Memory.Load(w.index, name, s.Text)
}

// A callKey groups the segments of one tool result.
type callKey struct {
	trace, call string
	thread      int
}

// keyOf tells results apart by their tools in a format that gives calls no ids.
func keyOf(s *format.Segment) callKey { return callKey{s.Trace, cmp.Or(s.Call, s.Tool), s.Thread} }

// resultSigns returns the tool results that bear a sign of a skill in use, with the skill's name.
func (w *worker) resultSigns(it *item) (signs map[callKey]string) {
	if !slices.ContainsFunc(it.traces, func(v traceView) bool { return v.InUse() }) {
		return nil
	}
	cleared := "" // formats often hold a result twice
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		if s.Role != trace.ToolResult || !it.view(s.Scope).InUse() || signs[keyOf(s)] != "" || s.Text == cleared && len(it.traces) == 1 {
			continue
		}
		if name, ok := w.bears(it.view(s.Scope), s); !ok && len(s.Text) >= len(cleared) {
			cleared = s.Text
		} else if ok && signs == nil {
			signs = map[callKey]string{keyOf(s): name}
		} else if ok {
			signs[keyOf(s)] = name
		}
	}
	return signs
}

func (w *worker) bears(view *traceView, s *format.Segment) (name string, ok bool) {
	switch {
	case evidence.IsPath(s.Text) || disguise.IsOpaque(s.Text):
		return "", false
	case evidence.IsArithmetic(s):
		return view.Skill(), true
	}
	if name, ok = view.Bears(w.index, s.Text); !ok {
		w.undisguised(s.Text, func(plain string) {
			if !ok {
				name, ok = view.Bears(w.index, plain)
			}
		})
	}
	return name, ok
}
