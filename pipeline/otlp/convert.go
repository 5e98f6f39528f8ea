package otlp

import (
	"bytes"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// Encode returns m as an OTLP payload in JSON or in protobuf. A record of any
// other format becomes the body of one log record, with its headers as attributes.
func Encode(m delivery.Message, json bool) (delivery.Message, error) {
	if m.Format.OTLP() && m.Format.JSON == json {
		return m, nil
	}
	var err error
	if m.Format.OTLP() {
		m.Data, err = recode(m.Data, m.Format, json)
	} else {
		m.Format.Signal = delivery.Logs
		m.Data, err = encodeLogs(asLog(m), json)
	}
	if m.Format.JSON = json; err != nil {
		return delivery.Message{}, ErrMalformed
	}
	return m, nil
}

func recode(data []byte, from delivery.Format, json bool) ([]byte, error) {
	if from.Signal == delivery.Logs {
		logs, err := decodeLogs(data, from.JSON)
		if err != nil {
			return nil, err
		}
		return encodeLogs(logs, json)
	}
	traces, err := decodeTraces(data, from.JSON)
	if err != nil {
		return nil, err
	}
	return encodeTraces(traces, json)
}

// Text returns a message's data for a file or a person: OTLP as one line of JSON,
// and anything else as it is.
func Text(m delivery.Message) []byte {
	if !m.Format.OTLP() {
		return m.Data
	}
	encoded, err := Encode(m, true)
	if err != nil {
		return m.Data
	}
	line := jsontext.Value(encoded.Data)
	if bytes.IndexByte(line, '\n') >= 0 || bytes.IndexByte(line, '\r') >= 0 {
		line = line.Clone()
		_ = line.Compact(lenient...) // leaves it as it was on failure
	}
	return line
}

// Count checks that data is a payload of this format, and counts its spans or log
// records.
func Count(data []byte, format delivery.Format) (int, error) {
	// This also bounds the nesting of JSON, which pdata follows on the stack.
	p, err := open(data, format)
	if err != nil {
		return 0, err
	}
	total := 0
	for slice, items := range p.slices(func(i int, _ node) string { return strconv.Itoa(i) }) {
		if format.Signal == delivery.Logs {
			_, err = decodeLogs(slice, format.JSON)
		} else {
			_, err = decodeTraces(slice, format.JSON)
		}
		if total += items; err != nil {
			return 0, ErrMalformed
		}
	}
	return total, nil
}

func asLog(m delivery.Message) plog.Logs {
	logs := plog.NewLogs()
	record := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	record.SetObservedTimestamp(pcommon.NewTimestampFromTime(time.Now()))
	setText(record.Body(), m.Data)
	for _, header := range m.Headers {
		setText(record.Attributes().PutEmpty(header.Name), header.Value)
	}
	return logs
}

func setText(value pcommon.Value, text []byte) {
	if utf8.Valid(text) {
		value.SetStr(string(text))
	} else {
		value.SetEmptyBytes().FromRaw(text)
	}
}

func decodeTraces(data []byte, json bool) (ptrace.Traces, error) {
	if json {
		return new(ptrace.JSONUnmarshaler).UnmarshalTraces(data)
	}
	return new(ptrace.ProtoUnmarshaler).UnmarshalTraces(data)
}

func encodeTraces(traces ptrace.Traces, json bool) ([]byte, error) {
	if json {
		return new(ptrace.JSONMarshaler).MarshalTraces(traces)
	}
	return new(ptrace.ProtoMarshaler).MarshalTraces(traces)
}

func decodeLogs(data []byte, json bool) (plog.Logs, error) {
	if json {
		return new(plog.JSONUnmarshaler).UnmarshalLogs(data)
	}
	return new(plog.ProtoUnmarshaler).UnmarshalLogs(data)
}

func encodeLogs(logs plog.Logs, json bool) ([]byte, error) {
	if json {
		return new(plog.JSONMarshaler).MarshalLogs(logs)
	}
	return new(plog.ProtoMarshaler).MarshalLogs(logs)
}
