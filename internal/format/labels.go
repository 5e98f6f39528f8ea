package format

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/logline"
)

// labels start the sections of ReAct, LangChain and CrewAI logs. A label is
// followed by an optional number and a colon, and its section runs to the next.
// One with a question mark is loose: as common in a prompt's instructions as in a transcript.
var labels = func() map[string]sectionLabel {
	byName := map[string]sectionLabel{}
	for role, names := range map[role]string{
		roleUser:          "Question,Human,User,USER,User message,Task,问题,用户,ユーザー",
		roleSystem:        "System prompt,System Prompt,SYSTEM PROMPT,System message,System,SYSTEM,系统提示,系统提示词,システムプロンプト",
		roleReasoning:     "Thought,THOUGHT,Thoughts,THOUGHTS?,Think?,THINK?,CRITICISM?,Thinking,THINKING,Reasoning,REASONING,Reflection,Reflections,Internal reasoning,Thought summary,思考过程,推理过程,思考,想法,推理",
		roleMetadata:      "Action,ACTION,Using Tool,Using tool,行动,动作",
		roleToolArguments: "Action Input,Tool Input,Tool Args,Tool Call?,Tool call?,Invoking,Code,行动输入,动作输入",
		roleToolResult:    "Observation,OBSERVATION,Tool Output,Tool Result?,Tool result?,观察,观察结果",
		roleAnswer:        "Final Answer,Final answer,FINAL ANSWER,Final Output,Answer,Assistant,ASSISTANT,AI,SPEAK?,最终答案,最终回答",
		roleOther:         "Agent,Previous Trial,NEXT ACTION?",
	} {
		for name := range strings.SplitSeq(names, ",") {
			name, loose := strings.CutSuffix(name, "?")
			byName[name] = sectionLabel{role, loose}
		}
	}
	return byName
}()

type sectionLabel struct {
	role  role
	loose bool
}

// labelNamed looks up what stands before a colon.
func labelNamed(name string) sectionLabel {
	return labels[strings.TrimRight(name, " \u00a00123456789*")]
}

// hasLabels reports whether a string, whose role is given, is a transcript with a prompt or a thought in it.
func hasLabels(s string, role role) bool {
	if strings.HasPrefix(s, "System: ") || strings.HasPrefix(s, frame.FieldOpen) {
		return true
	}
	if role != roleUser && s[0] >= 'R' && s[0] <= 'T' {
		if name, _, ok := strings.Cut(s[:min(len(s), 16)], ":"); ok && hidden(labels[name].role) &&
			(role == roleOther || strings.Contains(s, "\nAnswer:") || strings.Contains(s, "\nFinal Answer:")) {
			return true
		}
	}
	return hasThought(s, role == roleOther)
}

// hasThought looks for the label at the start of a line or, in a log entry, after the logger's prefix.
func hasThought(s string, logged bool) bool {
	for at := 0; ; at++ {
		n := strings.IndexByte(s[at:], 'T')
		if n < 0 {
			return false
		}
		if at += n; !strings.HasPrefix(s[at:], "Thought") && !strings.HasPrefix(s[at:], "THOUGHT") {
			continue
		}
		starts, after := at == 0 || s[at-1] == '\n', s[at+len("Thought"):]
		if !starts && logged {
			prefix := logline.PrefixOf(s, 0).End
			starts, logged = prefix == at, prefix > at
		}
		if starts && strings.HasPrefix(strings.TrimLeft(after[:min(len(after), 6)], " 0123456789"), ":") {
			return true
		}
	}
}

// A heading is a label found in the text.
type heading struct {
	role       role
	start, end int
}

// headingAt reads the label of the line s[from:], which ends s. It is logged if it is known to be an entry's message.
func headingAt(s string, from int, logged bool) (heading, bool) {
	if h, ok := bannerAt(s, from); ok {
		return h, true
	}
	prefix := logline.PrefixOf(s, from)
	at := prefix.End
	if h, ok := tagInPrefix(s, from, at); ok {
		return h, true
	}
	words := skipEmoji(s, at)
	picture := strings.Trim(s[at:words], " \uFE0F")
	at = words
	rest := s[at:min(len(s), at+32)]
	for _, colon := range [...]string{":", "："} {
		name, _, ok := strings.Cut(rest, colon)
		if !ok {
			continue
		}
		if role := labelNamed(name).role; role != noRole {
			end := logline.SkipDecoration(s, at+len(name)+len(colon))
			if name != "System" && name != "SYSTEM" || strings.Count(s[end:], " ") >= 4 {
				return heading{role, from, end}, true
			}
		} else if picture != "" && strings.ContainsAny(picture, picturesOf[name]) && (name != "Memory" || strings.Count(s[at:], " ") > minSentence+2) {
			return heading{roleReasoning, from, at + len(name) + len(colon)}, true
		}
	}
	if h, ok := phraseAt(s, from, at, logged || prefix.Entry != logline.None); ok {
		return h, true
	}
	switch border := s[from:at]; {
	case strings.HasPrefix(rest, "Entering new "): // the first thought has no label
		return heading{roleNarration, from, len(s)}, true
	case strings.Contains(border, "╭"):
		title, _, _ := strings.Cut(strings.ReplaceAll(rest, "─", "\x1b"), "\x1b")
		if role := labels[strings.TrimSpace(title)].role; sealed(role) {
			return heading{role, from, len(s)}, true
		}
		return heading{roleOther, from, from}, true
	case prefix.Entry != logline.None, strings.Contains(border, "╰"), strings.HasPrefix(rest, "Finished chain"), strings.HasPrefix(rest, divider):
		return heading{roleOther, from, from}, true
	}
	return heading{}, false
}

// divider is the shortest rule that parts what a program prints.
const divider = "-----------"

// picturesOf lists the pictures after which Browser Use's labels start a thought.
var picturesOf = map[string]string{"Eval": "👍👎⚠🤷❔", "Memory": "🧠", "Next goal": "🎯"}

// skipEmoji returns the offset after the pictures that s[at:] starts with.
func skipEmoji(s string, at int) int {
	for at < len(s) && s[at] >= 0xE2 {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r != '\uFE0F' && (r < 0x2600 || !unicode.Is(unicode.So, r)) {
			break
		}
		at = logline.SkipDecoration(s, at+size)
	}
	return at
}

// tagInPrefix reads a label such as "[THOUGHT]" at the end of a logger's prefix, s[from:at].
func tagInPrefix(s string, from, at int) (heading, bool) {
	if strings.IndexByte(s[from:at], '[') < 0 {
		return heading{}, false
	}
	open := from + strings.LastIndexByte(s[from:at], '[') + 1
	if open == len(s) || s[open] < 'R' || s[open] > 'T' {
		return heading{}, false
	}
	name, _, ok := strings.Cut(s[open:min(len(s), open+20)], "]")
	role := labels[name].role
	return heading{role, from, open + len(name) + 1}, ok && hidden(role) && !strings.EqualFold(name, "system")
}

// banners are the other ways in which a printed conversation says who speaks.
var banners = []struct{ before, after string }{{"[", "] "}, {"= ", " Message "}}

// bannerAt reads "[system] ", "role: system", Aider's "SYSTEM " under a rule, or LangChain's "=== System Message ===".
func bannerAt(s string, from int) (heading, bool) {
	if from > 8 && s[from-2] == '-' && strings.HasSuffix(s[:from], "\n-------\n") {
		if name, _, ok := strings.Cut(s[from:], " "); ok && ascii.All(name, ascii.Upper) && speakers[strings.ToLower(name)] != noRole {
			return heading{speakers[strings.ToLower(name)], from, from + len(name)}, true
		}
	}
	if name, ok := strings.CutPrefix(s[from+1:], "ole: "); ok && s[from]|0x20 == 'r' { // an indented one is YAML's
		role := speakers[strings.TrimSpace(name)]
		return heading{role, from, len(s)}, role != noRole
	}
	line := strings.TrimLeft(s[from:], " -")
	if strings.HasPrefix(line, "==") {
		line = line[len(line)-len(strings.TrimLeft(line, "="))-1:]
	}
	if c := ascii.At(line, 0); c != '[' && c != '=' {
		return heading{}, false
	}
	for _, b := range banners {
		rest, ok := strings.CutPrefix(line, b.before)
		if !ok {
			continue
		}
		name := rest[:ascii.Span(rest, ascii.Letter)]
		if role := speakers[strings.ToLower(name)]; role != noRole && strings.HasPrefix(rest[len(name):], b.after) &&
			(b.before != "[" || role != roleSystem || strings.Count(rest, " ") >= 5) { // not "[system] started"
			end := len(s) - len(strings.TrimLeft(rest[len(name)+len(b.after):], "= "))
			return heading{role, from, end}, true
		}
	}
	return heading{}, false
}

var speakers = map[string]role{
	"system": roleSystem, "user": roleUser, "human": roleUser, "assistant": roleAnswer, "ai": roleAnswer,
}
