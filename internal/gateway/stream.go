package gateway

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A stream relays server-sent events.
//
// Text and arguments arrive as deltas on channels. Each delta is replaced by what
// its channel can release so far, and what is left when the channel ends goes out
// in one more event. Arguments, and all text of a strict exchange, are released
// only then.
type stream struct {
	*exchange
	curtain  *curtain // of a public gateway
	event    *node    // being relayed
	channels []*channel
	calls    map[string]call // of a Responses stream, by output index
	// waiting holds the calls that may yet be refused. Nothing is sent while there are any.
	waiting  map[string]bool
	out      bytes.Buffer
	sequence int
}

// A channel is one text that arrives in deltas.
type channel struct {
	group, name string // its choice, block or output item, and its place in that
	kind        channelKind
	call        call
	closed      bool

	raw      strings.Builder
	released int // bytes of restored text
	restorer *surrogate.Restorer
	// last is the latest delta and event its event, and wrap makes another event like it.
	last, event *node
	wrap        func(text string) string
}

type channelKind uint8

const (
	answerText channelKind = iota
	asideText
	callArguments
)

func (x *exchange) relayStream(body io.Reader) error {
	s := &stream{exchange: x, calls: map[string]call{}, waiting: map[string]bool{}}
	if x.Config.Public {
		s.curtain = newCurtain(x)
	}
	x.writeHeader(http.StatusOK, "text/event-stream")
	x.streaming, x.keepAlive = true, func() { s.write([]byte(": waiting\n\n")) }
	s.write(nil)

	const maxStream = 8 * maxBody
	limited := &io.LimitedReader{R: body, N: maxStream}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, maxBody)
	name, data := "", []byte(nil)
	for more := true; more; {
		more = lines.Scan()
		field, value, _ := bytes.Cut(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")), []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); {
		case !more && (lines.Err() != nil || limited.N == 0):
			return badUpstream("the upstream's stream broke off, or is too large")
		case string(field) == "event":
			name = string(value)
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		case len(lines.Bytes()) == 0:
			if err := s.relayEvent(name, bytes.TrimSpace(data)); err != nil {
				return err
			}
			name, data = "", data[:0]
		case len(field) == 0: // a comment keeps the connection alive, and may say anything
			s.write([]byte(":\n\n"))
		}
	}
	s.event = nil
	if err := s.end(everyChannel); err != nil {
		return err
	}
	return s.flush(true)
}

// lastEvents are those after which a client may stop reading.
var lastEvents = wordset.Of("message_stop response.completed response.incomplete response.failed")

// flush sends what is ready. Before the last of a stream it keeps the exchange.
func (s *stream) flush(last bool) error {
	if last {
		if err := s.keep(); err != nil {
			return err
		}
	}
	if len(s.waiting) == 0 {
		s.write(s.out.Bytes())
		s.out.Reset()
	}
	return nil
}

func everyChannel(*channel) bool { return true }

func (s *stream) write(data []byte) {
	_, _ = s.w.Write(data) // a client that has gone cancels the context
	_ = http.NewResponseController(s.w).Flush()
}

func (s *stream) relayEvent(name string, data []byte) (err error) {
	switch {
	case len(data) == 0:
		return nil
	case string(data) == "[DONE]":
		s.event = nil
		err = s.end(everyChannel)
		s.out.WriteString("data: [DONE]\n\n")
	default:
		if s.event, err = parse(data); err != nil || !s.event.isObject() || !isIdentifier(name) {
			return badUpstream("an event of the upstream's stream is not a JSON object")
		}
		if s.curtain != nil && !s.curtain.stripEvent(s.event) {
			s.write([]byte(":\n\n"))
			return nil
		}
		err = [...]func(*node) error{chat: s.chatEvent, responses: s.responsesEvent, messages: s.messagesEvent}[s.protocol](s.event)
		s.emit(name, s.event)
	}
	if err != nil {
		return err
	}
	return s.flush(s.event == nil || lastEvents[s.event.str("type")])
}

func (s *stream) emit(name string, event *node) {
	if n := event.get("sequence_number"); n != nil { // events come and go
		n.set(strconv.Itoa(s.sequence))
		s.sequence++
	}
	if name != "" {
		s.out.WriteString("event: " + name + "\n")
	}
	s.out.WriteString("data: " + oneLine(event.String()) + "\n\n")
}

// channel returns the channel at a place, which it opens if need be.
func (s *stream) channel(group, name string, kind channelKind) *channel {
	for _, c := range slices.Backward(s.channels) {
		if c.group == group && c.name == name {
			return c
		}
	}
	c := &channel{group: group, name: name, kind: kind}
	if kind != callArguments && !s.strict {
		c.restorer = s.table.NewRestorer(s.sent)
	}
	s.channels = append(s.channels, c)
	return c
}

// expect holds the stream back if the policy has something to say about a call.
func (s *stream) expect(key string, c call) {
	if action := s.ruleOn(c); action != allow && action != flag {
		s.waiting[key] = true
	}
}

// push takes a delta, and puts in its place what can be released.
func (s *stream) push(c *channel, delta *node, wrap func(string) string) error {
	text := delta.text()
	if c.closed && strings.TrimSpace(text) != "" {
		return badUpstream("the upstream added to a tool call that was complete")
	}
	if c.raw.WriteString(text); c.raw.Len() > maxBody {
		return badUpstream("a text of the upstream's stream is larger than 32 MiB")
	}
	c.event, c.wrap = s.event, wrap
	if !delta.isString() {
		c.event = nil
		return nil
	}
	c.last, text = delta, ""
	if c.restorer != nil {
		text = c.restorer.Push(delta.text())
	}
	c.released += len(text)
	delta.setText(text)
	delta.finished = true
	return nil
}

// end releases the rest of the chosen channels.
func (s *stream) end(ends func(*channel) bool) error {
	for _, c := range s.channels {
		if c.closed || !ends(c) {
			continue
		}
		text, err := s.finish(c)
		if err != nil {
			return err
		}
		c.closed = true
		delete(s.waiting, c.group+"/"+c.name)
		switch rest := text[c.released:]; {
		case rest == "" || c.wrap == nil:
		case c.event == s.event && s.event != nil:
			c.last.setText(c.last.text() + rest)
		default:
			event := literal(c.wrap(rest))
			s.emit(event.str("type"), event)
		}
	}
	// A closed call stays, so that it cannot be opened again and approved in parts.
	s.channels = slices.DeleteFunc(s.channels, func(c *channel) bool { return c.closed && c.kind != callArguments })
	return nil
}

// finish returns a channel's whole text. It starts with what was released, since
// a restorer gives the same however its text is cut.
func (s *stream) finish(c *channel) (string, error) {
	raw := c.raw.String()
	switch {
	case c.kind == callArguments:
		c.call.arguments = raw
		if s.protocol == messages {
			c.call.arguments = cmp.Or(raw, "{}")
		}
		return s.call(c.call)
	case raw == "":
		return "", nil
	case c.kind == asideText && s.protocol == chat:
		return s.thought(raw)
	case c.kind == asideText:
		return s.aside(raw)
	}
	return s.answer(raw)
}
