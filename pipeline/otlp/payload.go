// Package otlp speaks the OpenTelemetry protocol for traces and logs: it
// receives it, exports it, and reshapes its payloads.
//
// Payloads are reshaped in their own encoding, by cutting and joining, so that
// whatever this package does not know of passes through unchanged.
package otlp

import (
	"bytes"
	"errors"
	"slices"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// ErrMalformed says no more than this, since decoders' errors quote their input.
var ErrMalformed = errors.New("not a well-formed OTLP payload")

// A field is a member of an OTLP message.
type field struct {
	number      int32
	name, snake string // in JSON
	single      bool   // not repeated
	size        int    // of an id, in bytes
}

// A schema places the parts of one signal. An item is a span or a log record.
type schema struct {
	path                            [3]field // to the resources, their scopes and their items
	itemAttributes, traceID, spanID field
}

var (
	traceSchema = schema{
		path: [...]field{
			{number: 1, name: "resourceSpans", snake: "resource_spans"},
			{number: 2, name: "scopeSpans", snake: "scope_spans"},
			{number: 2, name: "spans"},
		},
		itemAttributes: field{number: 9, name: "attributes"},
		traceID:        field{number: 1, name: "traceId", snake: "trace_id", size: 16},
		spanID:         field{number: 2, name: "spanId", snake: "span_id", size: 8},
	}
	logSchema = schema{
		path: [...]field{
			{number: 1, name: "resourceLogs", snake: "resource_logs"},
			{number: 2, name: "scopeLogs", snake: "scope_logs"},
			{number: 2, name: "logRecords", snake: "log_records"},
		},
		itemAttributes: field{number: 6, name: "attributes"},
		traceID:        field{number: 9, name: "traceId", snake: "trace_id", size: 16},
		spanID:         field{number: 10, name: "spanId", snake: "span_id", size: 8},
	}
	resourceField      = field{number: 1, name: "resource", single: true}
	resourceAttributes = field{number: 1, name: "attributes"}
	scopeField         = field{number: 1, name: "scope", single: true}
	scopeAttributes    = field{number: 3, name: "attributes"}
)

// A node is a message, cut open around one of its fields.
type node struct {
	data       []byte // the whole message, as a slice of the payload
	head, tail []byte // what goes before and after the children
	children   []node
}

// A codec is one of the two encodings.
type codec interface {
	// parse cuts data open at path[0], each child at path[1], and so on.
	parse(data []byte, path ...field) (node, error)
	// size is at least that of n once it is closed again along path, and write appends it.
	size(n node, path []field) int
	write(dst []byte, n node, path []field) []byte
	// empty is a message with no fields.
	empty() []byte
	// attribute makes a KeyValue.
	attribute(key, value string) []byte
	// key reads a KeyValue's key, and value its string or integer as text.
	key(attribute []byte) string
	value(attribute []byte) string
	// id returns an item's trace or span id in hex, or "" if it has no proper one.
	id(item []byte, f field) string
	// bare returns an item's ids and times alone, with label as its name or body.
	bare(item []byte, signal delivery.Signal, label string) []byte
}

// A Payload is an export request, cut open down to its items.
type Payload struct {
	codec
	*schema
	Format delivery.Format
	data   []byte
	root   node
}

func open(data []byte, format delivery.Format) (Payload, error) {
	p := Payload{codec: protoCodec{}, schema: schemaOf(format.Signal), Format: format, data: data}
	if format.JSON {
		p.codec = jsonCodec{}
	}
	var err error
	p.root, err = p.parse(data, p.path[:]...)
	return p, err
}

func schemaOf(signal delivery.Signal) *schema {
	if signal == delivery.Logs {
		return &logSchema
	}
	return &traceSchema
}

// close encodes n, which is cut open along path, in one piece.
func (p Payload) close(n node, path ...field) []byte {
	return p.write(make([]byte, 0, p.size(n, path)), n, path)
}

// with returns n with other children.
func (n node) with(children ...node) node {
	n.children = children
	return n
}

func (p Payload) allItems() []node {
	var items []node
	for _, resource := range p.root.children {
		for _, scope := range resource.children {
			if items == nil { // usually the only scope, whose list may be long
				items = slices.Clip(scope.children)
			} else {
				items = append(items, scope.children...)
			}
		}
	}
	return items
}

// Open cuts data open. Without a format it goes by [Sniff]. The result has no format if
// data is not such a payload.
func Open(data []byte, format delivery.Format) Payload {
	known := format.OTLP()
	if !known {
		if format = sniffJSON(data); !format.JSON && !bytes.HasPrefix(data, []byte{0x0a}) { // field 1, a message
			return Payload{}
		}
	}
	p, err := open(data, format)
	items := p.allItems()
	if err != nil || len(items) == 0 {
		return Payload{}
	}
	if !known && !format.JSON { // the signals number their envelopes alike
		p.Format.Signal = protoSignal(items[0].data)
		p.schema = schemaOf(p.Format.Signal)
	}
	return p
}

// Sniff returns the format of data: zero unless it is one OTLP payload with at
// least one span or log record. It turns other records down by their first bytes.
func Sniff(data []byte) delivery.Format { return Open(data, delivery.Format{}).Format }
