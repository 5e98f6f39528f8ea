package otlp

import (
	"bytes"
	"encoding/hex"
	"iter"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// A wireField is one field of a protobuf message.
type wireField struct {
	number protowire.Number
	kind   protowire.Type
	whole  []byte // with its tag
	value  []byte // without its tag and length
}

// wireFields yields a field numbered 0, and stops, where message is malformed.
func wireFields(message []byte) iter.Seq[wireField] {
	return func(yield func(wireField) bool) {
		for rest := message; len(rest) > 0; {
			number, kind, size := protowire.ConsumeField(rest)
			if size < 0 {
				yield(wireField{})
				return
			}
			_, _, tag := protowire.ConsumeTag(rest)
			f := wireField{number, kind, rest[:size], rest[tag:size]}
			if kind == protowire.BytesType {
				f.value, _ = protowire.ConsumeBytes(f.value)
			}
			if rest = rest[size:]; !yield(f) {
				return
			}
		}
	}
}

func wireValue(message []byte, number protowire.Number) []byte {
	for f := range wireFields(message) {
		if f.number == number {
			return f.value
		}
	}
	return nil
}

func appendBytes(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

func wireInteger(value []byte) int64 {
	n, _ := protowire.ConsumeVarint(value)
	return int64(n)
}

// protoSignal tells a span from a log record, whose envelopes are alike. Field 1
// of a span is its trace id; that of a log record is a time, or absent.
func protoSignal(item []byte) delivery.Signal {
	for f := range wireFields(item) {
		if f.number == 1 && f.kind == protowire.BytesType {
			return delivery.Traces
		}
	}
	return delivery.Logs
}

type protoCodec struct{}

func (c protoCodec) parse(data []byte, path ...field) (node, error) {
	n := node{data: data}
	if len(path) == 0 {
		return n, nil
	}
	for f := range wireFields(data) {
		switch {
		case f.number == 0:
			return node{}, ErrMalformed
		case f.number != protowire.Number(path[0].number):
			n.head = append(n.head, f.whole...)
			continue
		}
		child, err := c.parse(f.value, path[1:]...)
		if err != nil || f.kind != protowire.BytesType {
			return node{}, ErrMalformed
		}
		n.children = append(n.children, child)
	}
	return n, nil
}

func (c protoCodec) size(n node, path []field) int {
	if len(path) == 0 {
		return len(n.data)
	}
	size := len(n.head)
	for _, child := range n.children {
		size += protowire.SizeTag(protowire.Number(path[0].number)) + protowire.SizeBytes(c.size(child, path[1:]))
	}
	return size
}

func (c protoCodec) write(dst []byte, n node, path []field) []byte {
	if len(path) == 0 {
		return append(dst, n.data...)
	}
	dst = append(dst, n.head...)
	for _, child := range n.children {
		dst = protowire.AppendTag(dst, protowire.Number(path[0].number), protowire.BytesType)
		dst = c.write(protowire.AppendVarint(dst, uint64(c.size(child, path[1:]))), child, path[1:])
	}
	return dst
}

func (protoCodec) empty() []byte { return nil }

func (protoCodec) attribute(key, value string) []byte {
	return appendBytes(appendBytes(nil, 1, []byte(key)), 2, appendBytes(nil, 1, []byte(value)))
}

func (protoCodec) key(attribute []byte) string { return string(wireValue(attribute, 1)) }

func (protoCodec) value(attribute []byte) string {
	value := wireValue(attribute, 2)
	if integer := wireValue(value, 3); integer != nil {
		return strconv.FormatInt(wireInteger(integer), 10)
	}
	return string(wireValue(value, 1))
}

func (protoCodec) id(item []byte, f field) string {
	if id := wireValue(item, protowire.Number(f.number)); len(id) == f.size && bytes.Count(id, []byte{0}) < f.size {
		return hex.EncodeToString(id)
	}
	return ""
}

// The size of each id and time, by field number.
var (
	bareSpanFields = [...]int{1: 16, 2: 8, 4: 8, 7: 8, 8: 8}
	bareLogFields  = [...]int{1: 8, 9: 16, 10: 8, 11: 8}
)

func (protoCodec) bare(item []byte, signal delivery.Signal, label string) []byte {
	sizes, text := bareSpanFields[:], []byte(label)
	if signal == delivery.Logs {
		sizes, text = bareLogFields[:], appendBytes(nil, 1, text)
	}
	var out []byte
	for f := range wireFields(item) {
		if int(f.number) < len(sizes) && len(f.value) > 0 && len(f.value) == sizes[f.number] {
			out = append(out, f.whole...)
		}
	}
	return appendBytes(out, 5, text) // a span's name, a log record's body
}
