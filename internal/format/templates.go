package format

import "strings"

// A template is the markup around a section of one role.
type template struct {
	open, close string
	role        role
}

// templates are how chat templates and exports mark roles in a conversation that was logged as one text.
// One that does not open with '<' counts only at the start of a string, or on a line of its own.
var templates = []template{
	{"<|im_start|>system", "<|im_end|>", roleSystem},
	{"<|start_header_id|>system<|end_header_id|>", "<|eot_id|>", roleSystem},
	{"<|start|>system<|message|>", "<|end|>", roleSystem},
	{"<|start|>developer<|message|>", "<|end|>", roleSystem},
	{"<|channel|>analysis<|message|>", "<|end|>", roleReasoning},
	{"<|system|>", "<|", roleSystem},
	{"[THINK]", "[/THINK]", roleReasoning},
	{"Thinking...", doneThinking, roleReasoning},
	{"[Start thinking]", endThinking, roleReasoning},
	{"#+begin_reasoning", "#+end_reasoning", roleReasoning},
	{"```thinking", "```", roleReasoning},
	{":::thinking", ":::", roleReasoning},
	{"--- CONTEXT ENTRY BEGIN ---", "--- USER MESSAGE BEGIN ---", roleMemory},
	{"◁think▷", "◁/think▷", roleReasoning},
	{"<<SYS>>", "<</SYS>>", roleSystem},
	{"<|SYSTEM_TOKEN|>", "<|END_OF_TURN_TOKEN|>", roleSystem},
	{"<|START_THINKING|>", "<|END_THINKING|>", roleReasoning},
	{"<|begin_of_thought|>", "<|end_of_thought|>", roleReasoning},
	{"<|turn>system", "<turn|>", roleSystem},
	{"<|channel>thought", "<channel|>", roleReasoning},
	{"<|start_of_role|>system<|end_of_role|>", "<|end_of_text|>", roleSystem},
	{"<|header_start|>system<|header_end|>", "<|eot|>", roleSystem},
	{"<|im_system|>", "<|im_end|>", roleSystem},
	{"<｜begin▁of▁sentence｜>", firstTurn, roleSystem},
	{"<seed:bos>system", "<seed:eos>", roleSystem},
	{"<extra_id_0>System", "<extra_id_1>", roleSystem},
	{"[|system|]", "[|endofturn|]", roleSystem},
	{"]~!b[]~b]system", "[e~[", roleSystem},
	{"[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]", roleSystem},
	{"<role>system</role>", "<role>", roleSystem},
	{"<role>SYSTEM</role>", "<role>", roleSystem},
	{"<s>[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]", roleSystem},
	{`<message role="system">`, "</message>", roleSystem},
	{"<summary>Thought", "</details>", roleReasoning},
	{"<summary>Thinking", "</details>", roleReasoning},
	{"<summary>Reasoning", "</details>", roleReasoning},
}

// What ends DeepSeek's prompt, and the thoughts of Ollama's and llama.cpp's consoles.
const firstTurn, doneThinking, endThinking = "<｜User｜>", "...done thinking.", "[End thinking]"

// needsClose reports whether other text starts as the template does.
func (t *template) needsClose() bool { return t.close == firstTurn || t.close == doneThinking }

// body returns the start of s, which follows the template's open, as far as its close or its next open.
func (t *template) body(s string) (body string, closed, reopens bool) {
	body, _, reopens = strings.Cut(s, t.open)
	body, _, closed = strings.Cut(body, t.close)
	return body, closed, reopens
}

// templatesByStart lists templates by their second byte.
var templatesByStart = func() (table [256][]*template) {
	for i, t := range templates {
		table[t.open[1]] = append(table[t.open[1]], &templates[i])
	}
	return table
}()

// templateAt returns the template that s opens, or nil.
func templateAt(s string) *template {
	if len(s) < len("<<SYS>>") {
		return nil
	}
	for _, t := range templatesByStart[s[1]] {
		if t.open[0] == s[0] && strings.HasPrefix(s, t.open) {
			return t
		}
	}
	return nil
}

// opensTemplate reports whether s starts with a template's section.
func opensTemplate(s string) bool {
	t := templateAt(s)
	return t != nil && (!t.needsClose() || strings.Contains(s, t.close))
}

// templated labels the section that a template opens at s[at], and what lies between
// start and it. It returns the end of what it labelled.
func (p *Parser) templated(t *template, s string, start, at int, c *context) int {
	if sealed(c.role) && (!c.mayHaveEnded() || isQuote(s, at-1)) || isQuoted(s, at, at+len(t.open)) {
		return start
	}
	inner, from := *c, at+len(t.open)
	if t.close == "</details>" { // the rest of the title stays
		title, _, ok := strings.Cut(s[from:min(len(s), from+48)], "</summary>")
		if from += len(title) + len("</summary>"); !ok {
			return start
		}
	}
	body, closed, _ := t.body(s[from:])
	if !closed && t.needsClose() {
		return start
	}
	if inner.role = t.role; !closed && c.form == Line {
		if body = body[:entryAfter(body)]; from+len(body) == len(s) {
			p.doc.Open = roleNames[t.role]
		}
	}
	p.embedded(start, from, c)
	p.emit(from, from+len(body), &inner)
	return from + len(body)
}
