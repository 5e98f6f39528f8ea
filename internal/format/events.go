package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/frame"
)

// event reads the lines of a server-sent event.
func (p *Parser) event(c *context) error {
	text, event := c.src.text, ""
	for at := 0; at < len(text); at = ascii.LineEnd(text, at) {
		name, value, _ := strings.Cut(text[at:ascii.LineEnd(text, at)], ":")
		start, end := ascii.Trim(text, min(at+len(name)+1, len(text)), ascii.LineEnd(text, at))
		switch value = strings.TrimSpace(value); {
		case name != "data":
			if len(value) > maxWord || value != "" && !p.word(value).harmless {
				p.emit(start, end, c)
			} else if name == "event" {
				event = value
			}
		case !frame.IsQuoted(value) && !frame.StartsJSON(value):
			p.plainEvent(at, event, c)
			return nil
		case frame.IsQuoted(value):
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
	for p.noteEvents(at, len(text), name, c); at < len(text); at = ascii.LineEnd(text, at) {
		switch start, end := ascii.Trim(text, min(at+len(frame.DataField), len(text)), ascii.LineEnd(text, at)); {
		case start >= end || text[start:end] == frame.Done:
		case hidden(c.role):
			p.emit(start, end, c)
		default:
			p.line(start, ascii.LineEnd(text, at), c)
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
		last := frame.DataEnd(text, at)
		if last == at {
			at = ascii.LineEnd(text, at)
			continue
		}
		blanks := strings.Count(text[last:end-len(strings.TrimLeft(text[last:], "\r\n"))], "\n")
		for whole := blanks > 0 || name != ""; at < last; at = ascii.LineEnd(text, at) {
			line := strings.TrimRight(text[at:ascii.LineEnd(text, at)], "\r\n")
			stop, cue := at+len(line), dataCue(strings.TrimPrefix(line[len(frame.DataField):], " "), whole)
			if whole && ascii.LineEnd(text, at) < last || blanks > 1 { // or the writer did not escape a line end
				stop = ascii.LineEnd(text, at)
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
	case data == frame.Done:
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
	if at += len(frame.DataField); at < end && c.src.text[at] == ' ' {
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
	return frame.IsEventField(s) && strings.Contains(s, "\n"+frame.DataField) ||
		strings.HasPrefix(s, frame.DataField) && (strings.Contains(s, "\n\n"+frame.DataField) || strings.Contains(s, "\n\r\n"+frame.DataField))
}

// recorded labels a whole event stream that is kept in a string, as in a proxy's log or a HAR file.
func (p *Parser) recorded(start, end int, outer *context) {
	c, text, plain := *outer, outer.src.text[:end], start
	p.rescope(&profile{is: aThread}, &c)
	for at := start; at < end; at = ascii.LineEnd(text, at) {
		if !strings.HasPrefix(text[at:], frame.DataField) {
			continue
		}
		if at >= plain && !frame.IsEventField(text[at:]) {
			plain = frame.DataEnd(text, at)
			p.noteEvents(at, plain, "message", &c)
		}
		// What lies between the events is labelled first, to keep the segments in order.
		from, to := ascii.Trim(text, at+len(frame.DataField), ascii.LineEnd(text, at))
		if p.tagged(start, from, outer); p.nested(from, to, rule{}, &c) {
			from = to
		}
		start = from
	}
	p.tagged(start, end, outer)
}

// streamParts says what the codes of a [frame.Part] stand for.
var streamParts = [256]struct {
	role     role
	shape    *shape
	streamed bool
}{
	'0': {role: roleAnswer, streamed: true},
	'g': {role: roleReasoning, streamed: true},
	'i': {role: roleReasoning},
	'j': {role: roleReasoning},
	'9': {shape: call},
	'b': {shape: call},
	'c': {shape: newShape(roleToolArguments, aFragment, row{"args_text_delta", rule{is: content}})},
	'a': {shape: result},
}

// part reads the line of a data stream that starts at start.
func (p *Parser) part(start int, c *context) error {
	part := &streamParts[c.src.text[start]]
	c.role, c.shape, c.streamed, c.event = cmp.Or(part.role, c.role), part.shape, part.streamed, "part"
	return p.document(start+len("0:"), len(c.src.text), c)
}
