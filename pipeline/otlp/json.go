package otlp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// lenient accepts what SDKs write when they cut text in the middle of a character.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

const jsonSpace = " \t\r\n"

func sniffJSON(data []byte) delivery.Format {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(data, jsonSpace), []byte("{"))
	if rest = bytes.TrimLeft(rest, jsonSpace); !ok || !bytes.HasPrefix(rest, []byte(`"resource`)) {
		return delivery.Format{}
	}
	name, _, _ := bytes.Cut(rest[1:], []byte(`"`))
	if logSchema.path[0].named(name) {
		return delivery.Format{Signal: delivery.Logs, JSON: true}
	}
	return delivery.Format{Signal: delivery.Traces, JSON: true}
}

func (f field) named(name []byte) bool {
	return string(name) == f.name || f.snake != "" && string(name) == f.snake
}

type jsonCodec struct{}

// A jsonParser cuts one message open.
type jsonParser struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer // which the decoder reads without copying
	data    []byte
}

var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

func (jsonCodec) parse(data []byte, path ...field) (node, error) {
	c := jsonParsers.Get().(*jsonParser)
	defer jsonParsers.Put(c)
	c.data, c.buffer = data, *bytes.NewBuffer(data)
	c.decoder.Reset(&c.buffer, lenient...)
	root, err := c.object(path)
	if err != nil {
		return node{}, ErrMalformed
	}
	if _, err := c.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return node{}, ErrMalformed
	}
	return root, nil
}

func (c *jsonParser) offset() int { return int(c.decoder.InputOffset()) }

func (c *jsonParser) object(path []field) (n node, err error) {
	if c.decoder.PeekKind() != '{' {
		return n, ErrMalformed
	}
	if len(path) == 0 {
		value, err := c.decoder.ReadValue()
		return node{data: c.data[c.offset()-len(value) : c.offset()]}, err
	}
	_, _ = c.decoder.ReadToken() // the brace just seen
	start, from, to, members := c.offset()-1, 0, 0, 0
	for ; c.decoder.PeekKind() == '"'; members++ {
		name, err := c.decoder.ReadValue()
		if err == nil && from == 0 && path[0].named(name[1:len(name)-1]) {
			from = c.offset()
			n.children, err = c.children(path)
			to = c.offset()
		} else if err == nil {
			err = c.decoder.SkipValue()
		}
		if err != nil {
			return n, err
		}
	}
	if _, err := c.decoder.ReadToken(); err != nil {
		return n, err
	}
	n.data = c.data[start:c.offset()]
	if from > 0 {
		n.head, n.tail = c.data[start:from], c.data[to:c.offset()]
		return n, nil
	}
	name := quote(path[0].name) // absent, so it becomes the last member
	if members > 0 {
		name = append([]byte(","), name...)
	}
	n.head, n.tail = slices.Concat(n.data[:len(n.data)-1], name), []byte("}")
	return n, nil
}

func (c *jsonParser) children(path []field) ([]node, error) {
	switch kind := c.decoder.PeekKind(); {
	case kind == 'n':
		return nil, c.decoder.SkipValue()
	case path[0].single:
		child, err := c.object(path[1:])
		return []node{child}, err
	case kind != '[':
		return nil, ErrMalformed
	}
	_, err := c.decoder.ReadToken()
	var children []node
	for err == nil && c.decoder.PeekKind() != ']' {
		var child node
		child, err = c.object(path[1:])
		children = append(children, child)
	}
	if err == nil {
		_, err = c.decoder.ReadToken()
	}
	return children, err
}

func (c jsonCodec) size(n node, path []field) int {
	if len(path) == 0 {
		return len(n.data)
	}
	size := len(n.head) + len(":[]") + len(n.children) + len(n.tail)
	for _, child := range n.children {
		size += c.size(child, path[1:])
	}
	return size
}

func (c jsonCodec) write(dst []byte, n node, path []field) []byte {
	if len(path) == 0 {
		return append(dst, n.data...)
	}
	left, right := ":[", "]"
	if path[0].single {
		left, right = ":", ""
	}
	dst = append(append(dst, n.head...), left...)
	for i, child := range n.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = c.write(dst, child, path[1:])
	}
	return append(append(dst, right...), n.tail...)
}

func (jsonCodec) empty() []byte { return []byte("{}") }

func quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return quoted
}

func (jsonCodec) attribute(key, value string) []byte {
	out := append(make([]byte, 0, len(key)+len(value)+40), `{"key":`...)
	out, _ = jsontext.AppendQuote(out, key)
	out, _ = jsontext.AppendQuote(append(out, `,"value":{"stringValue":`...), value)
	return append(out, "}}"...)
}

func (jsonCodec) key(attribute []byte) string { return gjson.GetBytes(attribute, "key").Str }

func (jsonCodec) value(attribute []byte) string {
	return gjson.GetBytes(attribute, "value.*alue").String() // stringValue, intValue, string_value
}

func (jsonCodec) id(item []byte, f field) string {
	id := gjson.GetBytes(item, f.name).Str
	if id == "" {
		id = gjson.GetBytes(item, f.snake).Str
	}
	if id = strings.ToLower(id); len(id) != 2*f.size || strings.Trim(id, "0123456789abcdef") != "" || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// idOrTime matches ids and times as OTLP writes them, and as protobuf.js does for
// the Langfuse callback. It leaves no room for text.
var idOrTime = lazy.Pattern(`^("[0-9a-fA-F]{16}([0-9a-fA-F]{16})?"|"?\d{1,20}"?` +
	`|\{"type":"Buffer","data":\[(\d{1,3},?){0,16}\]\}` +
	`|\{"low":-?\d{1,10},"high":-?\d{1,10},"unsigned":(true|false)\})$`)

var bareNames = []string{
	"traceId", "spanId", "parentSpanId", "startTimeUnixNano", "endTimeUnixNano", "timeUnixNano", "observedTimeUnixNano",
}

func (jsonCodec) bare(item []byte, signal delivery.Signal, label string) []byte {
	out := []byte("{")
	for _, name := range bareNames {
		if value := jsontext.Value(gjson.GetBytes(item, name).Raw); value.Compact() == nil && idOrTime().Match(value) {
			out = fmt.Appendf(out, `"%s":%s,`, name, value)
		}
	}
	if signal == delivery.Logs {
		return fmt.Appendf(out, `"body":{"stringValue":%s}}`, quote(label))
	}
	return fmt.Appendf(out, `"name":%s}`, quote(label))
}
