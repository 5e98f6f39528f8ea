package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// unquotedAt looks at the bracket or equals sign at s[at] for a prompt or a thought that is printed without
// quotes, as Java, Kotlin and Go do. It runs to the next field or message, or else to the end of the line.
func (p *Parser) unquotedAt(s string, floor, at int) (from, to int, r role) {
	const goTurn = "{Role:system Content:"
	switch {
	case strings.HasPrefix(s[at:], goTurn):
		from, r = at+len(goTurn), roleSystem
	case s[at] == '=' && at+1 < len(s) && ascii.Is(s[at+1], ascii.Upper):
		name := nameStart(s, floor, at)
		key, before := p.key(s[name:at]).rule, s[floor:name]
		if from, r = at+1, key.role; key.is&content != 0 && slices.ContainsFunc(systemLeads, func(lead string) bool { return strings.HasSuffix(before, lead) }) {
			r = roleSystem
		} else if hidden(r) && !namesPrompt(s[name:at], key) && !strings.HasPrefix(s[from:], "You ") {
			r = noRole
		}
	}
	if r != roleSystem && r != roleReasoning {
		return 0, 0, noRole
	}
	for to = from; to < len(s) && s[to] != '\n'; to++ {
		if rest := s[to:]; strings.HasPrefix(rest, "} {Role:") ||
			rest[0] == ' ' && len(rest) > 1 && ascii.Is(rest[1], ascii.Lower) && strings.HasPrefix(rest[1+ascii.Span(rest[1:], ascii.Bare):], "=") {
			break
		} else if to-from == 48 && strings.Count(s[from:to], " ") < minSentence {
			break
		}
	}
	if strings.Count(s[from:to], " ") < minSentence {
		return 0, 0, noRole
	}
	return from, to, r
}

// systemLeads come before the content of a printed system message.
var systemLeads = []string{"System(", "SystemMessage(", "SystemMessage[", "role=system, ", "role=SYSTEM, ", "role=system "}
