package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/shell"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/wordset"
)

var readPrograms = wordset.Of("cat sed head tail less more nl awk grep rg bat tac cut base64 xxd strings type Get-Content gc")

// isSkillText tells what a skill's loader returned from its status and its errors.
func isSkillText(s *format.Segment) bool {
	if s.Form == format.Key || len(s.Text) < 24 || !format.IsProse(s.Text) || strings.HasPrefix(s.Text, "Launching skill:") {
		return false
	}
	body := s.Text[evidence.ShellHeader(s.Text):]
	return body != "" && (len(body) > 300 || strings.Count(body, "\n") > 1 || !evidence.IsErrorLine(s.Text))
}

// noteArgument notices a call that loads a skill or reads one of its files.
func (w *worker) noteArgument(c *call, s *format.Segment, state *state) {
	if c.ID == "" && c.Tool == "" {
		c.Skill = "" // calls that cannot be told apart share an entry
	}
	switch {
	case skill.IsLoader(c.Tool):
		if skill.IsNameField(s.Field) || s.Field == "" {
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
	for _, words := range shell.Commands(text) {
		program, name := words[0].In(text), ""
		for _, word := range words[1:] {
			name = cmp.Or(name, w.skillAt(word.In(text)+"/", state))
		}
		switch {
		case program == "cd":
			entered = name
		case !readPrograms[program] || slices.ContainsFunc(words, func(s shell.Span) bool { return strings.HasPrefix(s.In(text), "<<") }):
		case name != "":
			return name
		case entered != "" && len(words) > 1 && evidence.IsPath(words[len(words)-1].In(text)):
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

func (p *parts) isPublic(name string) bool { return p.public.matches(name) }
