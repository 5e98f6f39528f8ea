package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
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
	skillTools   = wordSet("skill skills load_skill activate_skill invoke_skill use_skill read_skill get_skill skill_view load_skill_resource read_skill_file")
	skillFields  = wordSet("skill skill_name skillName name command")
	readPrograms = wordSet("cat sed head tail less more nl awk grep rg bat tac cut base64 xxd strings type Get-Content gc")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// followCalls ties each tool result to its call, by id or else by order. The
// result gets the tool's name and, if the call loaded a skill, the role skill.
// It reports whether there is a new call to remember.
func (w *worker) followCalls(it *item) bool {
	if len(it.doc.Calls) == 0 && !slices.ContainsFunc(it.doc.Segments, isToolText) {
		return false
	}
	byScope := make(map[*format.Scope]*call, len(it.doc.Calls))
	byID := map[[2]string]*call{}
	var last *call
	for _, scope := range it.doc.Calls {
		view := it.view(scope)
		c := byID[[2]string{view.id, scope.Call}]
		if c == nil || scope.Call == "" {
			c = view.state.call(scope.Call)
			byID[[2]string{view.id, scope.Call}] = c
		}
		if c.Tool == "" {
			c.Tool = strings.Clone(scope.Tool)
		}
		if c.Skill == "" && skillTools[strings.ToLower(c.Tool)] {
			c.Skill = unnamed
		}
		byScope[scope], last = c, c
	}
	for _, role := range [...]trace.Role{trace.ToolArguments, trace.ToolResult} {
		var from, to *format.Scope
		for i := range it.doc.Segments {
			s := &it.doc.Segments[i]
			if !isToolText(*s) {
				continue
			}
			state := it.view(s.Scope).state
			c := cmp.Or(byScope[s.Scope], byID[[2]string{state.Name, s.Call}])
			if c == nil || s.Call == "" && s.Tool == "" {
				if c = last; c == nil || len(it.traces) > 1 {
					c = state.lastCall()
				}
			}
			if last = c; s.Role != role && (role != trace.ToolResult || !s.Load) {
				continue
			}
			if role == trace.ToolArguments {
				w.noteArgument(c, s, state)
			} else if c.Skill != "" && isSkillText(s) {
				named := *s.Scope
				named.Skill, byScope[&named] = c.Skill, c
				s.Role, s.Load, s.Scope = trace.Skill, true, &named
			}
			if s.Tool == "" && c.Tool != "" {
				if s.Scope != from || to.Tool != c.Tool {
					from, to = s.Scope, new(*s.Scope)
					to.Tool, to.Call, byScope[to] = c.Tool, c.ID, c
				}
				s.Scope = to
			}
		}
	}
	return len(it.doc.Calls) > 0
}

func isToolText(s format.Segment) bool {
	return s.Role == trace.ToolArguments || s.Role == trace.ToolResult || s.Load && s.Call != ""
}

// call returns the remembered call with the given id, or else a new one.
func (s *state) call(id string) *call {
	for _, c := range slices.Backward(s.Calls) {
		if id != "" && c.ID == id {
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
	if c.ID == "" && c.Tool == "" && s.Form != format.Key {
		c.Skill = "" // calls that cannot be told apart share an entry
	}
	switch {
	case s.Form == format.Key:
	case skillTools[strings.ToLower(c.Tool)]:
		if skillFields[s.Field] || s.Field == "" {
			c.Skill = w.label(s.Text, unnamed)
		}
	case len(s.Text) < 4096 && (len(state.Folders) > 0 || strings.Contains(s.Text, "kill") || strings.Contains(s.Text, "SKILL")):
		if name := w.skillRead(c.Tool, s.Text, state); name != "" {
			c.Skill = w.label(name, unnamed)
		}
	}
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
func (w *worker) skillName(s *format.Segment, state *state) string {
	name := s.Skill
	if name == "" || name == unnamed {
		name = cmp.Or(format.SkillName(s.Text), state.lastCall().Skill)
	}
	return w.label(name[strings.LastIndexByte(name, ':')+1:], unnamed)
}

func (p *parts) isPublic(skill string) bool { return p.public.matches(skill) }
