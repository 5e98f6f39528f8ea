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
	prefix := logline.Shared(line, next)
	if prefix == "" {
		return ""
	}
	c, at := ascii.Peek(next, logline.Behind(prefix, next))
	if name := ascii.Span(next[at:], ascii.Bare); strings.IndexByte(`"'-{[`, c) < 0 && (name == 0 || strings.IndexByte(":=(", ascii.At(next, at+name)) < 0) {
		return ""
	}
	return prefix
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
	prefix := sharedPrefix(t.text[at:next], t.text[next:ascii.LineEnd(t.text, next)])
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
			if logline.PrefixOf(t.text[:end], at).Entry == logline.Sure {
				break
			}
		}
		line := t.room.pieces.New()
		t.c.describe(&line.Segment, start, end)
		lines, at = append(lines, line), end
	}
	return lines
}
