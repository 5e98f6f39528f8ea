package format

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// A tag marks part of a text as something other than the text around it.
type tag struct {
	name string
	role trace.Role // empty for a retrieved document
}

var tags = []tag{
	{"think", trace.Reasoning}, {"thinking", trace.Reasoning}, {"thought", trace.Reasoning}, {"reasoning", trace.Reasoning},
	{"THINK", trace.Reasoning}, {"THINKING", trace.Reasoning},
	{"scratchpad", trace.Reasoning}, {"inner_monologue", trace.Reasoning}, {"seed:think", trace.Reasoning},
	{"system-reminder", trace.Memory}, {"user_instructions", trace.Memory},
	{"available_skills", trace.System}, {"skills_instructions", trace.System}, {"SKILLS", trace.System},
	{"skill", trace.Skill}, {"activated_skill", trace.Skill}, {"skill_content", trace.Skill}, {"EXTRA_INFO", trace.Skill},
	{"tool_call", trace.ToolArguments}, {"tool_input", trace.ToolArguments}, {"function_calls", trace.ToolArguments},
	{"documents", ""}, {"document", ""}, {"context", ""}, {"search_results", ""}, {"sources", ""},
}

// templates are how chat templates mark roles in a prompt that was logged as one text.
var templates = []struct {
	open, close string
	role        trace.Role
}{
	{"<|im_start|>system", "<|im_end|>", trace.System},
	{"<|start_header_id|>system<|end_header_id|>", "<|eot_id|>", trace.System},
	{"<|start|>system<|message|>", "<|end|>", trace.System},
	{"<|start|>developer<|message|>", "<|end|>", trace.System},
	{"<|channel|>analysis<|message|>", "<|end|>", trace.Reasoning},
	{"<|system|>", "<|", trace.System},
	{"[THINK]", "[/THINK]", trace.Reasoning},
	{"◁think▷", "◁/think▷", trace.Reasoning},
	{"<<SYS>>", "<</SYS>>", trace.System},
}

// template labels the section that starts at s[at], if one does, and what lies
// between start and it. It returns the end of what it labelled.
func (p *Parser) template(s string, start, at int, c *context) int {
	for _, t := range templates {
		if strings.HasPrefix(s[at:], t.open) && !sealed(c.role) {
			body, _, _ := strings.Cut(s[at+len(t.open):], t.close)
			inner, from := *c, at+len(t.open)
			inner.role = t.role
			p.embedded(start, from, c)
			p.emit(from, from+len(body), &inner)
			return from + len(body)
		}
	}
	return start
}

// tagAt returns the index in tags of the tag that s, which starts with '<', opens
// or closes, and the length of that markup. The index is -1 for any other.
func tagAt(s string) (index, size int, closing bool) {
	name := strings.TrimPrefix(s[1:], "/")
	closing = len(name) < len(s)-1
	if len(name) < len("think>") {
		return -1, 0, false
	}
	for i, t := range tags {
		if name[0] == t.name[0] && len(name) > len(t.name) && (name[len(t.name)] == '>' || name[len(t.name)] == ' ') && strings.HasPrefix(name, t.name) {
			if size = strings.IndexByte(s[:min(len(s), 600)], '>') + 1; size > 0 {
				return i, size, closing
			}
		}
	}
	return -1, 0, false
}

// applies reports whether the tag means what it says in text of the given role.
// A tool that prints source code may well print the word <think>.
func (t tag) applies(role trace.Role, first bool) bool {
	switch t.role {
	case "":
		return role == trace.System
	case trace.Reasoning:
		return !sealed(role) || role == trace.ToolResult && first
	case trace.ToolArguments:
		return role == trace.Answer || role == trace.Other
	}
	return role != trace.ToolDescription && role != trace.Answer
}

// tagged labels text that may have tags in it.
func (p *Parser) tagged(start, end int, c *context) {
	s := c.src.text[:end]
	spoken := c.role == trace.Answer || c.role == trace.Narration || c.role == trace.Other
	var unclosed uint32 // tags known to have no closer further on
	for at, origin := start, start; ; at++ {
		n := strings.IndexByte(s[at:], '<')
		if n < 0 {
			break
		}
		if at += n; at+1 < end && (s[at+1] == '|' || s[at+1] == '<') {
			start = p.template(s, start, at, c)
			at = max(at, start-1)
			continue
		}
		i, size, closing := tagAt(s[at:])
		if i < 0 || at > origin && s[at-1] == '`' || !tags[i].applies(c.role, at == origin) {
			continue
		}
		t, inner := tags[i], *c
		if inner.quoted = t.role == ""; !inner.quoted {
			inner.role = t.role
		}
		if closing {
			if t.role == trace.Reasoning && spoken && c.form != Line && start == origin { // the template opened it
				p.emit(start, at, &inner)
				start = at
			}
			continue
		}
		length := -1
		if unclosed&(1<<i) == 0 {
			length = strings.Index(s[at+size:], "</"+t.name+">")
		}
		if length < 0 {
			// In the middle of a sentence, a tag that never closes is being talked about.
			mentioned := at > origin+1 && s[at-1] == ' ' && class[s[at-2]]&lower != 0 && strings.HasPrefix(s[at+size:], " ")
			if unclosed |= 1 << i; !(t.role == trace.Reasoning && spoken && !mentioned) && !(at == origin && hidden(t.role)) {
				continue
			}
			length = end - at - size
			p.doc.Open = t.role
		}
		from, to := at+size, at+size+length
		if t.role == trace.Skill { // its name is in the tag
			from, to, inner.load = at, min(to+len(t.name)+3, end), true
		}
		p.embedded(start, from, c)
		if t.role == trace.ToolArguments && p.nested(from, to, rule{}, &inner) {
			from = to
		}
		p.emit(from, to, &inner)
		start, at = to, to-1
	}
	p.embedded(start, end, c)
}
