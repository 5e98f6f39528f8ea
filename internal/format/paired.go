package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
	"github.com/traceveil/traceveil/internal/swar"
)

// Programs set off a heading in many ways that prompts, documents and settings use too. So
// one of these ends a prompt or a thought only if that began with the same style.

// rules are what a console draws before a title.
var rules = []string{"──", "━━", "══", "┏━", "┌─", "►", ">>>", "<<<", "===", "---", "~~~"}

// pairedAt reads such a heading on the line s[from:next]. One whose name says nothing has no role.
func pairedAt(s string, from, next int) (h heading, style string) {
	line := s[from+logline.ColourCode(s[from:next]) : next]
	if h, style = speakerAt(s[:next], from); style != "" || len(line) > 8*maxWord || line == "" {
		return h, style
	}
	h = heading{start: from, end: next}
	switch c := line[0]; {
	case ascii.Is(c, ascii.Upper) && len(line) <= maxWord && ascii.HasAnyPrefix(s[next:], "====", "----", "────"):
		if h.end = ascii.LineEndWithin(s, next, 8*maxWord); titleName(s[next:h.end]) != "" {
			return h, ""
		}
		style = "underlined"
	case c == '[' && strings.HasSuffix(strings.TrimSpace(line), "]") && !strings.ContainsAny(line[1:], `"',[`):
		style = "bracketed"
	case !ascii.Is(c, ascii.Letter|ascii.Digit):
		for _, rule := range rules {
			if strings.HasPrefix(line, rule) && titleName(line) != "" {
				style = rule
			}
		}
	}
	if style == "" {
		return h, ""
	}
	name, _, _ := strings.Cut(line, " (")
	if h.role = pairedRole(name); hidden(h.role) && !headsText(name, style, h.role, s[h.end:min(len(s), h.end+4*maxWord)]) {
		h.role = noRole
	}
	return h, style
}

// pairedRole is titleRole for a title that may have a word more, as in "Full system prompt" or "BEGIN REASONING".
func pairedRole(title string) role {
	name := titleName(title)
	words := strings.Fields(name)
	switch role := titleRole(title); {
	case role != noRole || len(words) < 2 || len(words) > 3:
		return role
	case words[0] == "end" || words[len(words)-1] == "end":
		return roleOther
	case words[0] == "user":
		return roleUser
	}
	return phraseEnding(strings.TrimSuffix(name, " start"), true)
}

// headsText reports whether the title of a prompt or a thought stands over one. A spinner's does not, nor that of settings or a chapter.
func headsText(title, style string, role role, text string) bool {
	opening, _, _ := strings.Cut(strings.TrimLeft(text, ascii.Spaces), "\n")
	switch {
	case strings.Contains(title, "...") || strings.Contains(title, "…"), strings.Contains(opening[:min(len(opening), 40)], "="):
		return false
	case role == roleReasoning && strings.Count(opening, " ") < 2 && swar.IsASCII(opening) && !strings.HasPrefix(opening, "**"):
		return false
	case titleName(title) == "system":
		return isInstruction(opening)
	default:
		return style != "underlined" || role == roleSystem || strings.ToUpper(title) == title
	}
}

// isInstruction tells the start of a prompt from a notice of the system's.
func isInstruction(text string) bool {
	return strings.Contains(text, "You ") || strings.Contains(text, "你") || len(text) >= minPersona && IsProse(text)
}

// speakerAt reads "[user]: " or, in a numbered list of messages, "[0] user: ", "0. user: " or "Message 0 (user): ".
func speakerAt(s string, from int) (heading, string) {
	line, style := s[from:], "[]:"
	if rest := strings.TrimPrefix(strings.TrimPrefix(line, "Message "), "["); ascii.Is(ascii.At(rest, 0), ascii.Digit) {
		rest = rest[ascii.Span(rest[:min(len(rest), 3)], ascii.Digit):]
		if !ascii.HasAnyPrefix(rest, "] ", ". ", " (") {
			return heading{}, ""
		}
		line, style = rest[len("] "):], "numbered"
	} else if line = strings.TrimPrefix(line, "["); len(line) == len(s)-from {
		return heading{}, ""
	}
	name := line[:ascii.Span(line[:min(len(line), 12)], ascii.Letter)]
	text, ok := strings.CutPrefix(strings.TrimLeft(line[len(name):], "])"), ": ")
	if role := speakers[strings.ToLower(name)]; ok && role != noRole && (role != roleSystem || isInstruction(text)) {
		return heading{role, from, len(s) - len(text)}, style
	}
	return heading{}, ""
}

// pairedOn returns the paired heading on the line text[at:next], if it starts a section.
func (t *transcript) pairedOn(at, next int) (heading, opening, bool) {
	h, style := pairedAt(t.text, at, next)
	o := opening{role: h.role, style: style, titled: hidden(h.role)}
	switch {
	case style == "":
		return h, o, false
	case !hidden(t.open.role):
		return h, o, hidden(h.role)
	case h.role == noRole: // a prompt has such headings of its own
		o.role = roleOther
		return heading{roleOther, at, at}, o, t.open.style == style && t.open.role != roleSystem
	}
	return h, o, t.open.style == style || t.open.style == anyStyle && h.role == roleUser
}
