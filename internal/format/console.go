package format

import (
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// The consoles of models and coding agents mark a thought without labels.

// takeConsole reads a thought that the line text[at:next] opens. It returns where to read on, which is at if there is none.
func (t *transcript) takeConsole(at, next int) int {
	line := t.text[at:next]
	if len(line) > maxWord || hidden(t.open.role) {
		return at
	}
	if m := templateAt(line); m != nil && line[0] != '<' && strings.TrimSpace(line[len(m.open):]) == "" {
		if _, closes, _ := m.body(t.text[next:]); closes || m.close == endThinking {
			t.close(next, noRole)
			t.start, t.open, t.until, t.closes = next, opening{role: m.role, titled: true}, m.close, closes
			return next
		}
	}
	end := next
	switch line = line[:logline.TrimDecoration(line)]; {
	case strings.HasSuffix(line, "…") && strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }) == "Thinking…": // Claude Code indents it
		for end < len(t.text) && ascii.IsSpace(t.text[end]) && (end > next || t.text[end] != ' ') { // after an empty line
			end = ascii.LineEnd(t.text, end)
		}
	case line == "thinking" && strings.HasPrefix(strings.TrimLeft(t.text[next:], "\r\n"), "**"): // Codex
		for end < len(t.text) && !isCodexStep(t.text[end:ascii.LineEnd(t.text, end)]) {
			end = ascii.LineEnd(t.text, end)
		}
	default:
		return at
	}
	t.close(next, noRole)
	t.emitRole(next, end, roleReasoning, &t.c)
	t.start = end
	return end
}

func isCodexStep(line string) bool {
	switch strings.TrimSpace(line) {
	case "codex", "exec", "thinking", "tokens used", "file update", "file update:", "user":
		return true
	}
	return logline.PrefixOf(line, 0).Logged || ascii.HasAnyPrefix(line, "tool ", "apply_patch", "Plan update")
}
