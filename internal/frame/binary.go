package frame

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/aws/smithy-go/eventstream"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/traceveil/traceveil/internal/ascii"
)

// An Encoder turns the JSON form of a binary record, edited, back into binary.
type Encoder func(text []byte) ([]byte, error)

// IsBinary reports whether a record that starts with head is not text. A
// protobuf export starts with the tag of field 1, and soon has one of field 2.
func IsBinary(head string) bool {
	if strings.HasPrefix(head, "\n") && strings.Contains(head[:min(len(head), 4096)], "\x12") {
		return true
	}
	head = head[:min(len(head), 16)]
	return strings.Contains(head, "\x00") || strings.HasPrefix(head, "\x28\xb5\x2f\xfd") || strings.HasPrefix(head, "%PDF-")
}

// DecodeBinary returns the JSON form of a binary record. Fields that the decoder
// does not know are dropped, so nothing can pass unread.
func DecodeBinary(data []byte) (text []byte, encode Encoder, err error) {
	if data[0] == 0 {
		return decodeEvents(data)
	}
	if traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(data); err == nil && traces.SpanCount() > 0 {
		text, err = new(ptrace.JSONMarshaler).MarshalTraces(traces)
		return text, encoder(new(ptrace.JSONUnmarshaler).UnmarshalTraces, new(ptrace.ProtoMarshaler).MarshalTraces), unreadable(err)
	}
	if logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(data); err == nil && logs.ResourceLogs().Len() > 0 {
		text, err = new(plog.JSONMarshaler).MarshalLogs(logs)
		return text, encoder(new(plog.JSONUnmarshaler).UnmarshalLogs, new(plog.ProtoMarshaler).MarshalLogs), unreadable(err)
	}
	return nil, nil, ErrUnreadable
}

func encoder[T any](fromJSON func([]byte) (T, error), toProto func(T) ([]byte, error)) Encoder {
	return func(text []byte) ([]byte, error) {
		value, err := fromJSON(text)
		if err != nil {
			return nil, ErrUnreadable
		}
		data, err := toProto(value)
		return data, unreadable(err)
	}
}

// unreadable replaces a library's error, which may quote the record.
func unreadable(err error) error {
	if err != nil {
		return ErrUnreadable
	}
	return nil
}

// decodeEvents reads an AWS event stream as a list of its payloads. Only the
// protocol's own headers are carried over.
func decodeEvents(data []byte) ([]byte, Encoder, error) {
	var headers []eventstream.Headers
	var payloads []json.RawMessage
	for in, decoder := bytes.NewReader(data), eventstream.NewDecoder(); in.Len() > 0; {
		message, err := decoder.Decode(in, nil)
		if err != nil {
			return nil, nil, ErrUnreadable
		}
		var kept eventstream.Headers
		for _, name := range []string{":event-type", ":content-type", ":message-type", ":exception-type"} {
			if value, ok := message.Headers.Get(name).(eventstream.StringValue); ok && len(value) <= 40 && ascii.All(string(value), ascii.Base64) {
				kept.Set(name, value)
			}
		}
		headers, payloads = append(headers, kept), append(payloads, message.Payload)
	}
	text, err := json.Marshal(payloads)
	return text, func(text []byte) ([]byte, error) {
		var payloads []json.RawMessage
		if err := json.Unmarshal(text, &payloads); err != nil || len(payloads) > len(headers) {
			return nil, ErrUnreadable
		}
		var out bytes.Buffer
		for i, payload := range payloads {
			if err := eventstream.NewEncoder().Encode(&out, eventstream.Message{Headers: headers[i], Payload: payload}); err != nil {
				return nil, ErrUnreadable
			}
		}
		return out.Bytes(), nil
	}, unreadable(err)
}
