package format

import "strings"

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
	{"<system>\n", "", []string{"</system>", "\n<user>\n"}},
	{"", "You are ", []string{"\nUser: ", "\nUSER: ", "\nHuman: ", "\n### Instruction:", "\n### User:",
		"\nQuestion: ", "\n### Query:", "\n### Question:", "\nUser question:", "\nUser query:", "\nUser request:"}},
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
			if end = len(r.label) + len(rest); end < len(s) {
				return len(r.label), end
			}
		}
	}
	return 0, 0
}

// personas are how prompts start, and minPersona is longer than a notice that starts alike.
var personas = []string{"You are a ", "You are an ", "You are the ", "你是一个", "你是一名", "你是一位"}

const minPersona = 80

// isPersona reports whether s, of minPersona bytes or more, starts as a system prompt does: "You are a …", or "You are Name, a …".
func isPersona(s string) bool {
	if s[0] != 'Y' && s[0] != "你"[0] {
		return false
	}
	if name, ok := strings.CutPrefix(s, "You are "); ok && class[name[0]]&upper != 0 {
		return strings.Contains(name[:32], ", a")
	}
	return startsWithAny(s, personas)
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
