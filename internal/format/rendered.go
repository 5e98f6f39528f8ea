package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// renderings are the ways to log a conversation as one text that mark where the
// user starts, and not where the system prompt before that ends.
var renderings = []struct {
	label, start string   // the label is no part of the prompt
	users        []string // what may start the user's turn
}{
	{"system: ", "", []string{"\nuser: "}},
	{"developer: ", "", []string{"\nuser: "}},
	{"system:\n", "", []string{"\nuser:"}},
	{"# system:", "", []string{"\n# user:"}},
	{"### System:", "", []string{"\n### User:", "\n### Human:", "\n### Instruction:"}},
	{"<system>\n", "", []string{"</system>", "\n<user>\n"}},
	{"", "You are ", []string{"\nUser: ", "\nUSER: ", "\nHuman: ", "\n### Instruction:", "\n### User:",
		"\n### Query:", "\n### Question:", "\nUser question:", "\nUser query:", "\nUser request:"}},
}

var startsRendering = func() (table [256]bool) {
	for _, r := range renderings {
		table[(r.label + r.start)[0]] = true
	}
	return table
}()

// renderedPrompt returns the range of the system prompt that s starts with. It is empty if there is none.
func renderedPrompt(s string) (start, end int) {
	for _, r := range renderings {
		if rest, ok := strings.CutPrefix(s, r.label); ok && strings.HasPrefix(rest, r.start) {
			for _, user := range r.users {
				rest, _, _ = strings.Cut(rest, user)
			}
			if r.label == "" && namesModel(rest) { // people write this label too
				rest, _, _ = strings.Cut(rest, "\nQuestion: ")
			}
			if end = len(r.label) + len(rest); end < len(s) && !isMapping(rest) {
				return len(r.label), end
			}
		}
	}
	return 0, 0
}

// isMapping reports whether s starts with an indented key, as the settings under YAML's "system:" do.
func isMapping(s string) bool {
	l := readYAMLLine(s, 0)
	return l.indent > 0 && l.key != ""
}

// namesModel reports whether the first sentence of s calls someone what only a model is called.
func namesModel(s string) bool {
	s, _, _ = strings.Cut(s[:min(len(s), 160)], ". ")
	return ascii.HasAnyPart(s, "ssistant", " agent", " AI", "chatbot", "language model", "助手", "智能体")
}

// mayHoldPrompt reports whether a persona under this key is a prompt. Notices, requests and
// answers can start alike, so either the key or the persona must point to a model.
func (p *Parser) mayHoldPrompt(field, persona string) bool {
	return field != "" && p.key(field).rule.is&content == 0 && (namesModel(persona) ||
		ascii.HasAnyPart(strings.ToLower(field), "prompt", "sys", "setup", "persona", "instruct", "role", "agent", "character", "context", "desc", "profile"))
}

// personas are how prompts start, and minPersona is longer than a notice that starts alike.
var personas = []string{"You are a ", "You are an ", "You are the ", "你是一个", "你是一名", "你是一位"}

const minPersona = 80

// isPersona reports whether s, of minPersona bytes or more, starts as a system prompt does: "You are a …", or "You are Name, a …".
func isPersona(s string) bool {
	if s[0] != 'Y' && s[0] != "你"[0] {
		return false
	}
	if name, ok := strings.CutPrefix(s, "You are "); ok && ascii.Is(name[0], ascii.Upper) {
		return strings.Contains(name[:32], ", a")
	}
	return ascii.HasAnyPrefix(s, personas...)
}

// rendered labels the system prompt that src.text[start:end] starts with, if it does, and returns where the rest starts.
func (p *Parser) rendered(start, end int, c *context) int {
	from, to := renderedPrompt(c.src.text[start:end])
	if from == to {
		return start
	}
	prompt := *c
	prompt.role = roleSystem
	p.emit(start, start+from, c)
	p.tagged(start+from, start+to, &prompt)
	return start + to
}
