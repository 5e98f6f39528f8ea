package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A tag marks part of a text as something other than the text around it.
type tag struct {
	name string
	role role // none for a retrieved document
}

var tags = []tag{
	{"think", roleReasoning}, {"thinking", roleReasoning}, {"thought", roleReasoning}, {"reasoning", roleReasoning},
	{"THINK", roleReasoning}, {"THINKING", roleReasoning}, {"THOUGHT", roleReasoning}, {"REASONING", roleReasoning}, {"Thought", roleReasoning},
	{"internal_monologue", roleReasoning}, {"inner_thoughts", roleReasoning}, {"explicit_instructions", roleMemory}, {"system-hint", roleMemory},
	{"scratchpad", roleReasoning}, {"inner_monologue", roleReasoning}, {"seed:think", roleReasoning},
	{"thoughts", roleReasoning}, {"thinking-content-7bbeb8e1441453ad999a0bbba8a46d4b", roleReasoning}, // Aider's is a constant
	{"system-reminder", roleMemory}, {"system_reminder", roleMemory}, {"user_instructions", roleMemory}, {"custom_instructions", roleMemory},
	{"user_rules", roleMemory}, {"always_applied_workspace_rules", roleMemory}, {"memories", roleMemory},
	{"important_rules", roleMemory}, {"reminderInstructions", roleMemory}, {"qwen:user-prompt-submit-context", roleMemory},
	{"system", roleSystem}, {"system_prompt", roleSystem}, {"system_instructions", roleSystem},
	{"available_skills", roleSystem}, {"skills_instructions", roleSystem}, {"SKILLS", roleSystem},
	{"skill", roleSkill}, {"activated_skill", roleSkill}, {"skill_content", roleSkill}, {"skill-context", roleSkill}, {"EXTRA_INFO", roleSkill},
	{"tool_call", roleToolArguments}, {"tool_input", roleToolArguments}, {"function_calls", roleToolArguments},
	{"documents", noRole}, {"document", noRole}, {"context", noRole}, {"search_results", noRole}, {"sources", noRole},
}

// tagsByStart lists the indexes of tags by their first byte.
var tagsByStart = func() (table [256][]int) {
	for i, t := range tags {
		table[t.name[0]] = append(table[t.name[0]], i)
	}
	return table
}()

// mayHaveEnded reports whether markup may be what a program logged after a tool's input
// or output, or an answer. In plain text nothing marks their end.
func (c *context) mayHaveEnded() bool { return c.form == Line && !hidden(c.role) }

func isQuote(s string, at int) bool { return strings.IndexByte("\"'`", ascii.At(s, at)) >= 0 }

// isQuoted reports whether the markup s[start:end] is in quotes by itself, as it is in code.
func isQuoted(s string, start, end int) bool {
	return isQuote(s, start-1) && ascii.At(s, end) == s[start-1]
}

// isMentioned reports whether the markup s[start:end] stands in the middle of a sentence.
func isMentioned(s string, start, end int) bool {
	return start > 1 && s[start-1] == ' ' && ascii.Is(s[start-2], ascii.Lower) && ascii.At(s, end) == ' '
}

// tagAt returns the index in tags of the tag that s, which starts with '<', opens
// or closes, and the length of that markup. The index is -1 for any other.
func tagAt(s string) (index, size int, closing bool) {
	name := strings.TrimPrefix(s[1:], "/")
	closing = len(name) < len(s)-1
	if len(name) < len("think>") {
		return -1, 0, false
	}
	for _, i := range tagsByStart[name[0]] {
		if t := &tags[i]; len(name) > len(t.name) && (name[len(t.name)] == '>' || name[len(t.name)] == ' ') && strings.HasPrefix(name, t.name) {
			if size = strings.IndexByte(s[:min(len(s), 600)], '>') + 1; size > 0 {
				return i, size, closing
			}
		}
	}
	return -1, 0, false
}

// applies reports whether the tag means what it says in text of the given role.
// A tool that prints source code may well print the word <think>.
func (t tag) applies(role role, first bool) bool {
	if t.name == "system" && sealed(role) { // XML files have one too
		return false
	}
	switch t.role {
	case noRole:
		return role == roleSystem
	case roleReasoning:
		return !sealed(role) || role == roleToolResult && first
	case roleToolArguments:
		return role == roleAnswer || role == roleOther
	}
	return role != roleToolDescription && role != roleAnswer
}

// isSetting reports whether s starts with an element <system> that is XML's, and no prompt.
func isSetting(s string) bool {
	body, ok := strings.CutPrefix(s, "<system>")
	body, _, _ = strings.Cut(body[:min(len(body), 64)], "<")
	return ok && strings.Count(strings.TrimSpace(body), " ") < minSentence
}

// tagged labels text that may have tags in it.
func (p *Parser) tagged(start, end int, c *context) {
	s := c.src.text[:end]
	spoken := c.role == roleAnswer || c.role == roleNarration || c.role == roleOther
	var unclosed uint64 // tags known to have no closer further on
	for at, origin := start, start; ; at++ {
		n := strings.IndexByte(s[at:], '<')
		if n < 0 {
			break
		}
		at += n
		if t := templateAt(s[at:]); t != nil {
			start = p.templated(t, s, start, at, c)
			at = max(at, start-1)
			continue
		}
		i, size, closing := tagAt(s[at:])
		if i < 0 || at > origin && s[at-1] == '`' || !tags[i].applies(c.role, at == origin) && (!hidden(tags[i].role) || !c.mayHaveEnded() || isQuoted(s, at, at+size) || isSetting(s[at:])) {
			continue
		}
		t, inner := tags[i], *c
		if inner.quoted = t.role == noRole; !inner.quoted {
			inner.role = t.role
		}
		if closing {
			if t.role == roleReasoning && spoken && c.form != Line && start == origin { // the template opened it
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
			mentioned := at > origin+1 && isMentioned(s, at, at+size)
			runsToEnd := t.role == roleReasoning && spoken && !mentioned || at == origin && hidden(t.role)
			if unclosed |= 1 << i; !runsToEnd {
				continue
			}
			length = end - at - size
			p.doc.Open = roleNames[t.role]
		}
		from, to := at+size, at+size+length
		if t.role == roleSkill { // its name is in the tag
			from, to, inner.load = at, min(to+len(t.name)+3, end), true
		}
		p.embedded(start, from, c)
		if t.role == roleToolArguments && p.nested(from, to, rule{}, &inner) {
			from = to
		}
		p.emit(from, to, &inner)
		start, at = to, to-1
	}
	p.embedded(start, end, c)
}
