package format

import (
	"cmp"
	"strings"
)

func isEventField(s string) bool {
	if rest, ok := strings.CutPrefix(s, "data:"); ok {
		rest = strings.TrimPrefix(rest, " ")
		return startsJSON(rest) || isQuoted(rest[:LineEnd(rest, 0)]) || strings.HasPrefix(rest, "[DONE]")
	}
	rest, ok := strings.CutPrefix(s, "event:")
	return ok && only(strings.TrimSpace(rest[:LineEnd(rest, 0)]), wordChar)
}

// isQuoted reports whether a line is one JSON string.
func isQuoted(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 2 && line[0] == '"' && closingQuote(line, 1, '"') == len(line)-1
}

// event reads the lines of a server-sent event.
func (p *Parser) event(c *context) error {
	text := c.src.text
	for at := 0; at < len(text); at = LineEnd(text, at) {
		name, value, _ := strings.Cut(text[at:LineEnd(text, at)], ":")
		start, end := trim(text, min(at+len(name)+1, len(text)), LineEnd(text, at))
		value = strings.TrimSpace(value)
		switch {
		case value == "" || value == "[DONE]":
		case name == "data" && isQuoted(value):
			c.field = name
			p.walk(p.read(start, end, c).root, rule{}, c)
		case name == "data" && startsJSON(value):
			if err := p.document(start, end, c); err != nil {
				return err
			}
		case name == "data":
			p.line(start, end, c)
		case len(value) > maxWord || !p.word(value).harmless:
			p.emit(start, end, c)
		}
	}
	return nil
}

// recorded labels a whole event stream that is kept in a string, as in a proxy's log or a HAR file.
func (p *Parser) recorded(start, end int, outer *context) {
	c, text := *outer, outer.src.text[:end]
	p.rescope(&profile{is: aThread}, &c)
	for at := start; at < end; at = LineEnd(text, at) {
		if !strings.HasPrefix(text[at:], "data:") {
			continue
		}
		// What lies between the events is labelled first, to keep the segments in order.
		from, to := trim(text, at+len("data:"), LineEnd(text, at))
		if p.tagged(start, from, outer); p.nested(from, to, rule{}, &c) {
			from = to
		}
		start = from
	}
	p.tagged(start, end, outer)
}

// A streamPart is a kind of line in the data stream of Vercel's AI SDK: a code, a colon and JSON.
type streamPart struct {
	key   string // that its object has; a part without one is a string
	role  role
	shape *shape
}

var streamParts = map[byte]streamPart{
	'0': {role: roleAnswer},
	'g': {role: roleReasoning},
	'i': {key: `"data"`, role: roleReasoning},
	'j': {key: `"signature"`, role: roleReasoning},
	'9': {key: `"toolCallId"`, shape: call},
	'b': {key: `"toolCallId"`, shape: call},
	'c': {key: `"toolCallId"`, shape: newShape(roleToolArguments, aFragment, row{"args_text_delta", rule{is: content}})},
	'a': {key: `"toolCallId"`, shape: result},
	'd': {key: `"finishReason"`},
	'e': {key: `"finishReason"`},
}

func isStreamPart(line string) bool {
	if len(line) < len(`0:""`) || line[1] != ':' {
		return false
	}
	part, ok := streamParts[line[0]]
	if part.key == "" {
		return ok && line[2] == '"'
	}
	return line[2] == '{' && strings.Contains(line[:LineEnd(line, 0)], part.key)
}

// part reads the line of a data stream that starts at start.
func (p *Parser) part(start int, c *context) error {
	part := streamParts[c.src.text[start]]
	c.role, c.shape, c.streamed, c.event = cmp.Or(part.role, c.role), part.shape, part.key == "", "part"
	return p.document(start+len("0:"), len(c.src.text), c)
}
