package format

import (
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/logline"
)

// titleAt reads a line, s[from:], that is only a heading: Markdown's "## System",
// DSPy's "[[ ## reasoning ## ]]" or AutoGen's "---------- ThoughtEvent (name) ----------".
// Its section is all of one role, where a ReAct thought may run on into an action.
func titleAt(s string, from int, form Form) (heading, bool) {
	line, h := s[from:], heading{roleOther, from, len(s)}
	switch c := line[0]; {
	case c == '[' && strings.HasPrefix(line, frame.FieldOpen):
		name, _, ok := strings.Cut(line[len(frame.FieldOpen):min(len(line), maxWord)], " ## ]]")
		if r := ruleFor(normal(strings.TrimRight(name, "0123456789"))); sealed(r.role) {
			h.role = r.role
		}
		h.end = from + len(frame.FieldOpen) + len(name) + len(" ## ]]")
		return h, ok
	case form != Line || len(line) > maxWord:
	case c == '-' && strings.HasPrefix(line, "---------- "):
		name, _, _ := strings.Cut(line[len("---------- "):], " ")
		if s := shapes[normal(name)]; s != nil && hidden(s.role) {
			h.role = s.role
		}
		return h, strings.HasSuffix(strings.TrimSpace(line), ") ----------")
	case c == '#' || c == '*' || c == '_':
		name, _, _ := strings.Cut(line, " (")
		h.role = titleRole(name)
		return h, h.role != noRole && (c == '#' || strings.HasPrefix(line[1:], "*")) && !strings.Contains(name, ":")
	}
	return h, false
}

var titles = map[string]role{
	"system": roleSystem, "system prompt": roleSystem, "system message": roleSystem,
	"user": roleUser, "human": roleUser, "assistant": roleAnswer, "final answer": roleAnswer,
	"thinking": roleReasoning, "reasoning": roleReasoning, "thought process": roleReasoning, "thought": roleReasoning,
	"thinking process": roleReasoning, "thoughts": roleReasoning, "思考过程": roleReasoning, "系统提示词": roleSystem,
}

// looseTitles also head parts of a prompt, and dumps of a request or a response.
var looseTitles = map[string]role{
	"user message": roleUser, "user prompt": roleUser, "response": roleAnswer, "llm response": roleAnswer, "assistant message": roleAnswer,
}

func titleName(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

func titleRole(text string) role {
	name := titleName(text)
	if name == "think" && text[0] != '#' && text[0] != '*' { // in Markdown it is addressed to the reader
		return roleReasoning
	}
	return max(titles[name], looseTitles[name])
}

// frameAt reads a name that a line, s[from:], sets off: "=== System Prompt 1 ===" or a "[THINK]" at
// its end, or a "[TOOL_CALL]" or a picture at its start. A name that it does not know has no role.
func frameAt(s string, from int) (heading, bool) {
	line := s[from : from+logline.TrimDecoration(s[from:])]
	if len(line) < len("[END]") || len(line) > 2*maxWord {
		return heading{}, false
	}
	if words := skipEmoji(line, 0); words > 0 {
		if strings.HasPrefix(line, "💭") && strings.Count(line, " ") > minSentence { // not a spinner's "Thinking…"
			return heading{roleReasoning, from, from + words}, true
		}
		return heading{}, true
	}
	switch last := line[len(line)-1]; last {
	case '=', '-':
		_, name, _ := strings.Cut(strings.TrimRight(line, "=-"), line[len(line)-3:])
		if name = strings.Trim(name, "=- "); name != "" && line[len(line)-2] == last {
			if word, what, _ := strings.Cut(strings.ToLower(name), " "); word == "end" && (what == "" || titleRole(strings.TrimPrefix(what, "of ")) != noRole) {
				return heading{roleOther, from, from}, true
			}
			return heading{titleRole(name), from, len(s)}, true
		}
	case ']':
		if open := strings.LastIndexByte(line, '['); open >= 0 && isShouted(line[open+1:len(line)-1]) {
			if role := titleRole(line[open:]); open == 0 || role != roleSystem && strings.HasSuffix(line[:open], ": ") {
				return heading{role, from, len(s)}, true
			}
		}
	}
	name, _, ok := strings.Cut(line[1:], "] ")
	return heading{}, ok && line[0] == '[' && isShouted(name)
}

// headsPrompt reports whether the frame s[at:next], which names the system, is over a prompt and not over a
// report on a machine. It must say so, or the text must address someone, or the next frame must be a speaker's.
func headsPrompt(s string, at, next int) bool {
	first, _ := ascii.Trim(s, next, min(len(s), next+maxWord))
	opening, _, _ := strings.Cut(s[first:min(len(s), first+200)], "\n")
	if strings.Contains(strings.ToLower(s[at:next]), "prompt") || strings.Contains(opening, "You ") || strings.Contains(opening, "你") {
		return true
	}
	for s = s[:min(len(s), next+maxPrinted)]; next < len(s); {
		at, next = next, ascii.LineEnd(s, next)
		if f, found := frameAt(s[:next], at); found {
			return f.role == roleUser || f.role == roleAnswer
		} else if strings.Contains(strings.TrimSuffix(s[at:next], "\r\n"), "\r") { // frames may hide in it, and each would look again
			break
		}
	}
	return false
}

func isShouted(name string) bool {
	return name != "" && ascii.All(strings.Trim(strings.ReplaceAll(name, "_", ""), "/"), ascii.Upper)
}
