//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/internal/testkit"
)

// An entrance takes records, and returns the CPU seconds of the process behind it and,
// if it answers requests, the time of each.
type entrance struct {
	name    string
	largest int // record
	send    func(b *testing.B, records [][]byte) (seconds float64, times []time.Duration)
}

var entrances = []entrance{
	{"http", 64 << 20, func(b *testing.B, records [][]byte) (float64, []time.Duration) {
		return postEach(b, startWorker(b, newVault(b)), "/v1/redact", "application/json", records, bytes.Clone)
	}},
	{"otlp-json", 64 << 20, exporting("application/json", new(ptrace.JSONMarshaler))},
	{"otlp-proto", 64 << 20, exporting("application/x-protobuf", new(ptrace.ProtoMarshaler))},
	{"kafka", 1 << 20, func(b *testing.B, records [][]byte) (float64, []time.Duration) {
		var keyed []*kgo.Record
		for i, record := range records {
			keyed = append(keyed, &kgo.Record{Key: []byte{'a' + byte(i/200%26)}, Value: record})
		}
		seconds, _, _ := backlog(b, keyed)
		return seconds, nil
	}},
	{"gateway", 32 << 20, func(b *testing.B, records [][]byte) (float64, []time.Duration) {
		return postEach(b, startGateway(b, newModel(b).URL, "to: "+os.DevNull), "/v1/chat/completions", "application/json", inBatches(records), func(batch [][]byte) []byte {
			return toJSON(object{"model": "mock", "messages": []object{{"role": "user", "content": string(bytes.Join(batch, nil))}}})
		})
	}},
}

// exporting sends each record as the input of a span, in traces of 200 spans.
func exporting(contentType string, marshaler ptrace.Marshaler) func(*testing.B, [][]byte) (float64, []time.Duration) {
	return func(b *testing.B, records [][]byte) (float64, []time.Duration) {
		n := 0
		return postEach(b, startWorker(b, newVault(b), "--to", os.DevNull), "/v1/traces", contentType, inBatches(records), func(batch [][]byte) []byte {
			traces := ptrace.NewTraces()
			spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
			for _, record := range batch {
				span := spans.AppendEmpty()
				span.SetTraceID(pcommon.TraceID(fmt.Appendf(nil, "%16x", n/200)))
				span.SetSpanID(pcommon.SpanID(fmt.Appendf(nil, "%8x", n)))
				span.Attributes().PutStr("input.value", string(record))
				n++
			}
			return testkit.Must(marshaler.MarshalTraces(traces))
		})
	}
}

// inBatches groups records into requests of about 64 KB.
func inBatches(records [][]byte) [][][]byte {
	return slices.Collect(slices.Chunk(records, max(1, 64<<10/len(records[len(records)-1]))))
}

func postEach[T any](b *testing.B, w *worker, path, contentType string, requests []T, encode func(T) []byte) (_ float64, times []time.Duration) {
	w.awaitLog(`"ready"`)
	for _, request := range requests {
		times = append(times, roundTrip(b, w.url+path, contentType, encode(request)))
	}
	w.stop()
	return cpu(w.cmd), times
}

// BenchmarkServiceShapes sends 8 MB of each shape through each interface of a new process.
// The speed counts the records' own bytes, and all the CPU time of that process.
func BenchmarkServiceShapes(b *testing.B) {
	for _, shape := range shapes.All {
		b.Run(shape.Name, func(b *testing.B) {
			records := shape.Records(8e6)
			for _, e := range entrances {
				if len(records[0]) > e.largest {
					continue
				}
				b.Run(e.name, func(b *testing.B) {
					seconds, times := e.send(b, records)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(len(bytes.Join(records, nil)))/1e6/seconds, "MB/cpu-s")
					if times != nil {
						b.ReportMetric(percentile(times, 50), "median-ms")
					}
				})
			}
		})
	}
}
