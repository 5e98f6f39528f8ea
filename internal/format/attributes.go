package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// The OpenTelemetry Collector's debug exporter prints attributes as "-> key: Str(value)", with
// nothing escaped. A run of them is read as an object.

const arrow = "-> "

// attributeAt returns where the key and the value start in the line at s[at], or zeros if it prints no attribute.
func attributeAt(s string, at int) (key, keyEnd, value int) {
	for ascii.At(s, at) == ' ' {
		at++
	}
	if !strings.HasPrefix(s[at:], arrow) {
		return 0, 0, 0
	}
	line, key := s[:ascii.LineEndWithin(s, at, maxKey+maxWord)], at+len(arrow)
	name, rest, _ := strings.Cut(line[key:], ": ")
	if !ascii.HasAnyPrefix(rest, "Str(", "Int(", "Double(", "Bool(", "Slice(", "Map(", "Bytes(", "Empty(") {
		return 0, 0, 0
	}
	return key, key + len(name), len(line) - len(rest) + strings.IndexByte(rest, '(') + 1
}

// afterAttributes are how the lines start that the exporter prints after an attribute.
var afterAttributes = []string{arrow, "Span #", "SpanEvent #", "SpanLink #", "Events:", "Links:", "Trace ID:", "Scope", "Resource", "LogRecord #", `{"`}

// attributeEnd returns where the value that starts at s[value] ends, and its last line. If none of the exporter's
// lines follows, that is at the last bracket before another attribute, a log entry or the end of s, or else there.
func attributeEnd(s string, value int) (end, next int) {
	at := value
	for at < len(s) {
		if at > value {
			if key, _, _ := attributeAt(s, at); key > 0 || logline.PrefixOf(s, at).Entry == logline.Sure {
				break
			}
		}
		after := ascii.LineEnd(s, at)
		if line := strings.TrimRight(s[at:after], "\r\n"); strings.HasSuffix(line, ")") {
			closes := strings.Count(line, "(") < strings.Count(line, ")")
			if at == value && closes || after == len(s) || ascii.HasAnyPrefix(strings.TrimLeft(s[after:], " \t"), afterAttributes...) {
				return at + len(line) - 1, after
			} else if closes {
				end, next = at+len(line)-1, after
			}
		}
		at = after
	}
	if next == 0 {
		return at, at
	}
	return end, next
}

// takeAttributes labels the attributes that start at text[at]. It returns where they end, which is at if there are none.
func (t *transcript) takeAttributes(at int) int {
	key, keyEnd, value := attributeAt(t.text, at)
	if key == 0 || hidden(t.open.role) && t.open.style != anyStyle || t.c.printed {
		return at
	}
	t.close(at, noRole)
	root, end := len(t.nodes), 0
	t.makeRoom()
	t.leaf(kindObject, at, at, 0)
	for ; key != 0; key, keyEnd, value = attributeAt(t.text, at) {
		end, at = attributeEnd(t.text, value)
		t.makeRoom()
		t.leaf(kindString, key, keyEnd, 0)
		t.leaf(kindString, value, end, 0)
	}
	t.nodes[root].end, t.nodes[root].next = int32(end), int32(len(t.nodes))
	c, first := t.c, len(t.doc.Segments)
	if c.layers, c.form, c.joined, c.printed = c.layers+1, Value, true, true; ofTool(t.open.role) {
		c.role = t.open.role
	}
	t.object(root, &c)
	t.nodes = t.nodes[:root]
	if t.start, t.open = at, (opening{role: c.role}); end == len(t.text) && len(t.doc.Segments) > first { // it goes on in the next block
		t.open.role = roleNamed(t.doc.Segments[len(t.doc.Segments)-1].Role)
	}
	return at
}
