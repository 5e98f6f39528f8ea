package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/wordset"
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

var (
	skillTools   = wordset.Of("skill skills load_skill activate_skill invoke_skill use_skill read_skill get_skill skill_view load_skill_resource read_skill_file")
	skillFields  = wordset.Of("skill skill_name skillName name command")
	readPrograms = wordset.Of("cat sed head tail less more nl awk grep rg bat tac cut base64 xxd strings type Get-Content gc")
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
			if c.Tool = strings.Clone(scope.Tool); c.loadsSkills() {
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

func (c *call) loadsSkills() bool {
	return strings.Contains(c.Tool, "kill") && skillTools[strings.ToLower(c.Tool)]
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

// isSkillText tells what a skill's loader returned from its status and its errors.
func isSkillText(s *format.Segment) bool {
	return s.Form != format.Key && len(s.Text) >= 24 && format.IsProse(s.Text) && !strings.HasPrefix(s.Text, "Launching skill:") &&
		len(s.Text) > shellHeader(s.Text) && (len(s.Text)-shellHeader(s.Text) > 300 || strings.Count(s.Text[shellHeader(s.Text):], "\n") > 1 || !isErrorLine(s.Text))
}

// noteArgument notices a call that loads a skill or reads one of its files.
func (w *worker) noteArgument(c *call, s *format.Segment, state *state) {
	if c.ID == "" && c.Tool == "" {
		c.Skill = "" // calls that cannot be told apart share an entry
	}
	switch {
	case c.loadsSkills():
		if skillFields[s.Field] || s.Field == "" {
			c.Skill = w.label(s.Text, unnamed)
		}
	case len(s.Text) < 4096 && state.mayNameSkill(s.Text):
		if name := w.skillRead(c.Tool, s.Text, state); name != "" {
			c.Skill = w.label(name, unnamed)
		}
	}
}

// mayNameSkill leaves the s off "skill", since a search is quicker for a rarer first letter.
func (s *state) mayNameSkill(text string) bool {
	return strings.Contains(text, "kill") || strings.Contains(text, "KILL") ||
		slices.ContainsFunc(s.Folders, func(name string) bool { return strings.Contains(text, name) })
}

// skillRead returns the skill whose file an argument names, if it is to be read.
func (w *worker) skillRead(tool, text string, state *state) string {
	if !strings.ContainsAny(text, " \n") {
		for _, verb := range [...]string{"write", "edit", "glob", "list", "ls", "patch", "create", "delete"} {
			if tool := strings.ToLower(tool); strings.HasPrefix(tool, verb) || strings.HasSuffix(tool, "_"+verb) {
				return ""
			}
		}
		if name := text[strings.LastIndexAny(text, `/\`)+1:]; !strings.Contains(name, ".") {
			return ""
		}
		return w.skillAt(text, state)
	}
	entered := ""
	for _, words := range commands(text) {
		program, name := words[0].in(text), ""
		for _, word := range words[1:] {
			name = cmp.Or(name, w.skillAt(word.in(text)+"/", state))
		}
		switch {
		case program == "cd":
			entered = name
		case !readPrograms[program] || slices.ContainsFunc(words, func(s span) bool { return strings.HasPrefix(s.in(text), "<<") }):
		case name != "":
			return name
		case entered != "" && len(words) > 1 && isPath(words[len(words)-1].in(text)):
			return entered
		}
	}
	return ""
}

// skillAt returns the skill whose folder a path is in, or "".
func (w *worker) skillAt(path string, state *state) string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	for i, part := range slices.Backward(parts) {
		switch {
		case part == "SKILL.md" && i > 0:
			return parts[i-1]
		case part == "SKILL.md":
			return unnamed
		case i > 0 && strings.Contains(parts[i-1], "skill") && (slices.Contains(state.Folders, part) || w.index.Has(part)),
			i > 1 && parts[i-1] == "skills" && strings.HasPrefix(parts[i-2], ".") && len(parts[i-2]) > 2 && part[0] != '.',
			i < len(parts)-1 && strings.Contains(part, "-") && slices.Contains(state.Folders, part):
			return part
		}
	}
	return ""
}

// skillName returns the name of the skill whose body s is, without its plugin's.
func (w *worker) skillName(doc *format.Doc, s *format.Segment, state *state) string {
	name := s.Skill
	if name == "" || name == unnamed {
		name = cmp.Or(format.SkillName(s.Text), nameBefore(doc, s), state.lastCall().Skill)
	}
	return w.label(name[strings.LastIndexByte(name, ':')+1:], unnamed)
}

var nameMember = regexp.MustCompile(`"(?:name|activated_skills)": ?\[?"([^"]+)"`)

// nameBefore returns the name that a record gives a skill beside its body, where no call loaded it.
func nameBefore(doc *format.Doc, s *format.Segment) string {
	start, _ := s.Extent()
	if s.Call != "" || s.Tool != "" || len(doc.Calls) > 0 || start > len(doc.Source()) {
		return ""
	}
	names := nameMember.FindAllStringSubmatch(doc.Source()[max(0, start-256):start], -1)
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1][1]
}

func (p *parts) isPublic(skill string) bool { return p.public.matches(skill) }
