package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// Compose, Kubernetes and syslog put their prefix before every line of a value that a program prints.
// Such lines are read again without it.

// sharedPrefix returns the prefix behind which a line's value goes on in the next, or "".
func sharedPrefix(line, next string) string {
	head := next[:min(len(next), logline.MaxPrefix)]
	for i := 1; i < len(head); i += 2 { // an indent and the space before it cannot both be missed
		if head[i] > ' ' || head[i-1] > ' ' && ascii.At(head, i+1) > ' ' {
			continue
		}
		if _, i = ascii.Peek(head, i); startsMember(head[i:]) {
			return logline.Shared(line, next)
		}
	}
	return ""
}

// startsMember reports whether s starts as a line of a printed object or list does.
func startsMember(s string) bool {
	if name := ascii.Span(s, ascii.Bare); name > 0 && s[0] != '-' {
		return ascii.Is(s[0], ascii.Letter) && strings.IndexByte(":=(", ascii.At(s, name)) >= 0
	}
	return s != "" && strings.IndexByte(`"'-{[`, s[0]) >= 0
}

// GoesOn reports whether a piece of plain text starts inside a value that the piece before it prints behind a prefix.
func GoesOn(before, next string) bool {
	before = before[strings.LastIndexByte(strings.TrimSuffix(before, "\n"), '\n')+1:]
	return sharedPrefix(before, next[:ascii.LineEnd(next, 0)]) != ""
}

// takePrefixed labels the lines from text[at:next] on without the prefix that they share, if
// that shows a prompt or a thought in them. It returns where they end, or else at.
func (t *transcript) takePrefixed(at, next int) int {
	if at < t.tried || t.c.layers > 0 || hidden(t.open.role) || t.open.role == roleNarration {
		return at
	}
	prefix := sharedPrefix(t.text[at:next], t.text[next:ascii.LineEndWithin(t.text, next, 2*logline.MaxPrefix)])
	if prefix == "" {
		return at
	}
	lines := t.linesBehind(prefix, at)
	t.tried = int(lines[len(lines)-1].end)
	c, open := t.c, Section{Role: roleNames[t.open.role]}
	c.src, c.layers = t.derive(nil, 0, 0, joinedText("", lines)), 1
	c.src.pieces, c.src.inner = lines, true
	if !t.showsPrompt(c, func(c *context) { t.labelled(0, len(c.src.text), c, open) }) {
		return at
	}
	t.close(at, noRole)
	for _, line := range lines {
		t.emit(at, int(line.start), &t.c)
		at = int(line.end)
	}
	t.resume(at, t.labelled(0, len(c.src.text), &c, open))
	return at
}

// linesBehind returns what follows a prefix in the lines from text[at] that have it, up to the next log entry.
func (t *transcript) linesBehind(prefix string, at int) (lines []*Piece) {
	for at < len(t.text) {
		end := ascii.LineEnd(t.text, at)
		start := at + logline.Behind(prefix, t.text[at:end])
		if start == at {
			break
		}
		if len(lines) > 0 && strings.IndexByte(" \t\r\n}])-", ascii.At(t.text, start)) < 0 {
			if logline.PrefixOf(t.text[:end], at).Entry >= logline.Likely {
				break
			}
		}
		line := t.room.pieces.New()
		t.c.describe(&line.Segment, start, end)
		lines, at = append(lines, line), end
	}
	return lines
}
