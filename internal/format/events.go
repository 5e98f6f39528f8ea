package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

const (
	dataField = "data:"
	done      = "[DONE]"
)

func isEventField(s string) bool {
	if rest, ok := strings.CutPrefix(s, dataField); ok {
		rest = strings.TrimPrefix(rest, " ")
		return startsJSON(rest) || isQuoted(rest[:LineEnd(rest, 0)]) || strings.HasPrefix(rest, done)
	}
	rest, ok := strings.CutPrefix(s, "event:")
	return ok && only(strings.TrimSpace(rest[:LineEnd(rest, 0)]), wordChar)
}

// isQuoted reports whether a line is one JSON string.
func isQuoted(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 2 && line[0] == '"' && closingQuote(line, 1, '"') == len(line)-1
}

// eventEnd returns the end of the event whose name is on the line before s[at].
func eventEnd(s string, at int) int {
	data := at
	if strings.HasPrefix(s[at:], "id:") {
		data = LineEnd(s, at)
	}
	if !strings.HasPrefix(s[data:], dataField) {
		return at
	}
	if isEventField(s[data:]) {
		return LineEnd(s, data)
	}
	return dataEnd(s, data)
}

// dataEnd returns the end of the run of data lines that starts at s[at].
func dataEnd(s string, at int) int {
	for strings.HasPrefix(s[at:], dataField) {
		at = LineEnd(s, at)
	}
	return at
}

// event reads the lines of a server-sent event.
func (p *Parser) event(c *context) error {
	text, event := c.src.text, ""
	for at := 0; at < len(text); at = LineEnd(text, at) {
		name, value, _ := strings.Cut(text[at:LineEnd(text, at)], ":")
		start, end := trim(text, min(at+len(name)+1, len(text)), LineEnd(text, at))
		switch value = strings.TrimSpace(value); {
		case name != "data":
			if len(value) > maxWord || value != "" && !p.word(value).harmless {
				p.emit(start, end, c)
			} else if name == "event" {
				event = value
			}
		case !isQuoted(value) && !startsJSON(value):
			p.plainEvent(at, event, c)
			return nil
		case isQuoted(value):
			p.noteStray(at, end, event, c)
			c.field, c.role = name, p.eventRole(event, c)
			p.walk(p.read(start, end, c).root, rule{}, c)
		default:
			p.noteStray(at, end, event, c)
			if w := p.word(event); w.shape == nil || w.shape == w.byStem {
				c.shape = w.byStem
			}
			if err := p.document(start, end, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// eventRole returns the role of an event's text, which its name may hide.
func (p *Parser) eventRole(name string, c *context) role {
	if w := p.word(name); w.byStem != nil {
		return w.byStem.role
	}
	return c.role
}

// plainEvent reads the rest of an event whose data, from src.text[at], is not JSON.
func (p *Parser) plainEvent(at int, name string, c *context) {
	text := c.src.text
	c.role = p.eventRole(name, c)
	for p.noteEvents(at, len(text), name, c); at < len(text); at = LineEnd(text, at) {
		switch start, end := trim(text, min(at+len(dataField), len(text)), LineEnd(text, at)); {
		case start >= end || text[start:end] == done:
		case hidden(c.role):
			p.emit(start, end, c)
		default:
			p.line(start, LineEnd(text, at), c)
		}
	}
}

// noteStray notes a data line that is too short to be JSON on purpose, and may be a token among plain ones.
func (p *Parser) noteStray(at, end int, name string, c *context) {
	if end-at <= len(`data: ":"`) {
		p.noteData(at, end, name, Token, c)
	}
}

// noteEvents makes fragments of the data lines in src.text[at:end]. Those of one event
// keep the line ends between them. Lines that no blank line follows are an event
// each, since a log of a stream leaves the blank lines out.
func (p *Parser) noteEvents(at, end int, name string, c *context) {
	for text := c.src.text[:end]; at < end; {
		last := dataEnd(text, at)
		if last == at {
			at = LineEnd(text, at)
			continue
		}
		blanks := strings.Count(text[last:end-len(strings.TrimLeft(text[last:], "\r\n"))], "\n")
		for whole := blanks > 0 || name != ""; at < last; at = LineEnd(text, at) {
			line := strings.TrimRight(text[at:LineEnd(text, at)], "\r\n")
			stop, cue := at+len(line), dataCue(strings.TrimPrefix(line[len(dataField):], " "), whole)
			if whole && LineEnd(text, at) < last || blanks > 1 { // or the writer did not escape a line end
				stop = LineEnd(text, at)
			}
			if name == "end" || name == "done" {
				cue = Done
			}
			p.doc.Cued = p.doc.Cued || cue == Likely || cue == Sure
			p.noteData(at, stop, name, cue, c)
		}
	}
}

// dataCue is the cue of a data line, which is either in a whole event or could be any line of a log.
func dataCue(data string, inEvent bool) Cue {
	switch {
	case data == done:
		return Done
	case strings.Trim(data, "0123456789.") == "": // a counter is no text
		return Token
	case inEvent && !looksLikeID(data) && !ascii.IsTimestamp(data):
		return Sure
	}
	return setting{}.cue(data, "")
}

// noteData makes a fragment of the data line src.text[at:end], less the one space that may follow its colon.
func (p *Parser) noteData(at, end int, name string, cue Cue, outer *context) {
	c := *outer
	if at += len(dataField); at < end && c.src.text[at] == ' ' {
		at++
	}
	if c.field, c.form = "data", Value; c.src.text[end-1] == '\n' {
		c.form = Line // so that an edit leaves its end
	}
	if name == "message" { // the default
		name = ""
	}
	p.addAside(at, end, Block{Event: guessedData, Field: name}, cue, &c)
}

// Respace gives the fragments of a block their first space back, if they are the data
// of a writer that puts none after the colon, as Spring does.
func Respace(pieces []*Piece) {
	before := func(p *Piece) byte { return p.src.text[p.start-1] }
	if pieces[0].Block.Event != guessedData || !slices.ContainsFunc(pieces, func(p *Piece) bool { return before(p) == ':' && p.Text > " " }) {
		return
	}
	for _, p := range pieces {
		if before(p) == ' ' && !strings.HasPrefix(p.Text, " ") {
			p.start--
			p.Text = p.src.text[p.start:p.end]
		}
	}
}

// isRecorded reports whether a string is a whole event stream.
func isRecorded(s string) bool {
	return isEventField(s) && strings.Contains(s, "\n"+dataField) ||
		strings.HasPrefix(s, dataField) && (strings.Contains(s, "\n\n"+dataField) || strings.Contains(s, "\n\r\n"+dataField))
}

// recorded labels a whole event stream that is kept in a string, as in a proxy's log or a HAR file.
func (p *Parser) recorded(start, end int, outer *context) {
	c, text, plain := *outer, outer.src.text[:end], start
	p.rescope(&profile{is: aThread}, &c)
	for at := start; at < end; at = LineEnd(text, at) {
		if !strings.HasPrefix(text[at:], dataField) {
			continue
		}
		if at >= plain && !isEventField(text[at:]) {
			plain = dataEnd(text, at)
			p.noteEvents(at, plain, "message", &c)
		}
		// What lies between the events is labelled first, to keep the segments in order.
		from, to := trim(text, at+len(dataField), LineEnd(text, at))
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

var streamParts = [256]*streamPart{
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
	if len(line) < len(`0:""`) || line[1] != ':' || streamParts[line[0]] == nil {
		return false
	}
	part := streamParts[line[0]]
	if part.key == "" {
		return line[2] == '"'
	}
	return line[2] == '{' && strings.Contains(line[:LineEnd(line, 0)], part.key)
}

// part reads the line of a data stream that starts at start.
func (p *Parser) part(start int, c *context) error {
	part := streamParts[c.src.text[start]]
	c.role, c.shape, c.streamed, c.event = cmp.Or(part.role, c.role), part.shape, part.key == "", "part"
	return p.document(start+len("0:"), len(c.src.text), c)
}
