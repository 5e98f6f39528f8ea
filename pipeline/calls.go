package pipeline

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// A call is a tool call whose result may come in a later record.
type call struct {
	ID    string `json:",omitempty"`
	Tool  string `json:",omitempty"`
	Skill string `json:",omitempty"` // the skill that it loads or reads from
}

const (
	maxCalls   = 64
	maxFolders = 64
	unnamed    = "unnamed"
)

// A ledger finds the calls that the scopes of one item stand for.
type ledger struct {
	calls []*call // one for each of the doc's
	last  *call
}

// followCalls ties each tool result to its call, by id or else by order. The
// result gets the tool's name and, if the call loaded a skill, the role skill.
// It reports whether there is a new call to remember.
func (w *worker) followCalls(it *item) bool {
	l := &w.ledger
	l.enter(it)
	// All arguments come first, since a span's result may stand before the call that it answers.
	l.eachRun(it, func(run []format.Segment, c *call, state *state) {
		for i := range run {
			if run[i].Role == trace.ToolArguments && run[i].Form != format.Key {
				w.noteArgument(c, &run[i], state)
			}
		}
	})
	l.eachRun(it, func(run []format.Segment, c *call, _ *state) { c.label(run) })
	return len(it.doc.Calls) > 0
}

// enter starts the ledger again, with an item's calls.
func (l *ledger) enter(it *item) {
	l.calls, l.last = l.calls[:0], nil
	byID := map[[2]string]*call{} // by trace and id, since an item may have more calls than a trace remembers
	for i, scope := range it.doc.Calls {
		state := it.view(scope).state
		id := [2]string{state.Name, scope.Call}
		c := byID[id]
		if c == nil {
			if c = state.call(scope.Call); scope.Call != "" && i < len(it.doc.Calls)-1 {
				byID[id] = c
			}
		}
		if c.Tool == "" && scope.Tool != "" {
			if c.Tool = strings.Clone(scope.Tool); skill.IsLoader(c.Tool) {
				c.Skill = unnamed
			}
		}
		l.calls, l.last = append(l.calls, c), c
	}
}

// eachRun yields each run of tool text that has one scope, with its call.
func (l *ledger) eachRun(it *item, yield func(run []format.Segment, c *call, state *state)) {
	for rest := it.doc.Segments; len(rest) > 0; {
		if !isToolText(&rest[0]) {
			rest = rest[1:]
			continue
		}
		scope, n := rest[0].Scope, 1
		for n < len(rest) && rest[n].Scope == scope && isToolText(&rest[n]) {
			n++
		}
		state := it.view(scope).state
		if i, ok := it.doc.CallOf(scope); ok {
			l.last = l.calls[i]
		} else if l.last == nil || len(it.traces) > 1 {
			l.last = state.lastCall()
		}
		yield(rest[:n], l.last, state)
		rest = rest[n:]
	}
}

func isToolText(s *format.Segment) bool {
	return s.Role == trace.ToolArguments || s.Role == trace.ToolResult || s.Load && s.Call != ""
}

// label gives a run of the call's text what the call knows.
func (c *call) label(run []format.Segment) {
	if c.Skill == "" && (run[0].Tool != "" || c.Tool == "") {
		return
	}
	scope := *run[0].Scope
	if scope.Skill = c.Skill; scope.Tool == "" && c.Tool != "" {
		scope.Tool, scope.Call = c.Tool, c.ID
	}
	for i := range run {
		s := &run[i]
		if s.Scope = &scope; c.Skill != "" && s.Role != trace.ToolArguments && isSkillText(s) {
			s.Role, s.Load = trace.Skill, true
		}
	}
}

// call returns the remembered call with the given id, or else a new one.
func (s *state) call(id string) *call {
	for i := len(s.Calls) - 1; i >= 0 && id != ""; i-- {
		if c := s.Calls[i]; len(c.ID) == len(id) && c.ID[len(id)-1] == id[len(id)-1] && c.ID == id { // ids start alike
			return c
		}
	}
	if len(s.Calls) == maxCalls {
		s.Calls = slices.Delete(s.Calls, 0, 1)
	}
	s.Calls = append(s.Calls, &call{ID: strings.Clone(id)})
	return s.lastCall()
}

func (s *state) lastCall() *call {
	if len(s.Calls) == 0 {
		return s.call("")
	}
	return s.Calls[len(s.Calls)-1]
}

func (s *state) knowFolder(name string) {
	if name != unnamed && len(s.Folders) < maxFolders && !slices.Contains(s.Folders, name) {
		s.Folders = append(s.Folders, name)
	}
}
