package otlp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

func eachEncoding(t *testing.T, test func(*testing.T, delivery.Format)) {
	t.Run("json", func(t *testing.T) { test(t, delivery.Format{Signal: delivery.Traces, JSON: true}) })
	t.Run("protobuf", func(t *testing.T) { test(t, delivery.Format{Signal: delivery.Traces}) })
}

// spansOf makes one span for each set of attributes, all in trace 01….
func spansOf(format delivery.Format, attributes ...map[string]any) []byte {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("host.name", "text-in-resource")
	spans := resource.ScopeSpans().AppendEmpty().Spans()
	for i, set := range attributes {
		span := spans.AppendEmpty()
		span.SetTraceID(pcommon.TraceID{1})
		span.SetSpanID(pcommon.SpanID{byte(i + 1)})
		span.SetName("text-in-name")
		span.SetStartTimestamp(1700000000123456789)
		_ = span.Attributes().FromRaw(set)
	}
	return testkit.Must(encodeTraces(traces, format.JSON))
}

// flatten decodes a payload with pdata, to one map a span with all that applies to it.
func flatten(data []byte, format delivery.Format) []map[string]any {
	var flat []map[string]any
	for _, resource := range testkit.Must(decodeTraces(data, format.JSON)).ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				all := map[string]any{"trace": span.TraceID().String(), "span": span.SpanID().String(), "name": span.Name(), "start": span.StartTimestamp()}
				for _, attributes := range []pcommon.Map{resource.Resource().Attributes(), scope.Scope().Attributes(), span.Attributes()} {
					for key, value := range attributes.All() {
						all[key] = value.AsRaw()
					}
				}
				flat = append(flat, all)
			}
		}
	}
	return flat
}

func TestSniff(t *testing.T) {
	logs := plog.NewLogs()
	logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().SetTimestamp(5)
	tracesJSON := delivery.Format{Signal: delivery.Traces, JSON: true}
	one := string(spansOf(tracesJSON, nil))
	for data, want := range map[string]delivery.Format{
		one:                                     tracesJSON,
		" \r\n" + one + "\r\n":                  tracesJSON,
		string(spansOf(delivery.Format{}, nil)): {Signal: delivery.Traces},
		string(testkit.Must(encodeLogs(logs, false))): {Signal: delivery.Logs},
		string(testkit.Must(encodeLogs(logs, true))):  {Signal: delivery.Logs, JSON: true},
		one + "\n" + one:                  {},
		one[:len(one)-1]:                  {},
		`{"resource":{"name":"x"}}`:       {},
		`{"resourceSpans":[]}`:            {},
		`{"resourceSpans":[7]}`:           {},
		"\nplain text after a blank line": {},
		"":                                {},
		`{"resource_spans":[{"scope_spans":[{"spans":[{}]}]}]}`: tracesJSON,
	} {
		if got := Sniff([]byte(data)); got != want {
			t.Errorf("Sniff(%.60q) = %v, want %v", data, got, want)
		}
	}
}

func TestSplitKeepsEverySpanWithItsResourceAndScope(t *testing.T) {
	eachEncoding(t, func(t *testing.T, format delivery.Format) {
		random := rand.New(rand.NewPCG(3, 4))
		for range 50 {
			traces := ptrace.NewTraces()
			for r := range 1 + random.IntN(3) {
				resource := traces.ResourceSpans().AppendEmpty()
				resource.Resource().Attributes().PutInt("resource", int64(r))
				for s := range 1 + random.IntN(3) {
					scope := resource.ScopeSpans().AppendEmpty()
					scope.Scope().Attributes().PutInt("scope", int64(s))
					for range 1 + random.IntN(5) {
						span := scope.Spans().AppendEmpty()
						span.SetTraceID(pcommon.TraceID{byte(random.IntN(4))})
						span.SetName(fmt.Sprint(random.Int()))
					}
				}
			}
			data := testkit.Must(encodeTraces(traces, format.JSON))
			var got, want, seen []string
			for _, span := range flatten(data, format) {
				want = append(want, fmt.Sprint(span))
			}
			for _, part := range SplitByTrace(data, format) {
				if slices.Contains(seen, part.Trace) {
					t.Fatalf("two parts for trace %q", part.Trace)
				}
				seen = append(seen, part.Trace)
				for _, span := range flatten(part.Data, format) {
					if got = append(got, fmt.Sprint(span)); span["trace"] != part.Trace {
						t.Fatalf("%v is in the part of %q", span, part.Trace)
					}
				}
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Fatalf("got %v\nwant %v", got, want)
			}
		}
	})
}

func TestMark(t *testing.T) {
	eachEncoding(t, func(t *testing.T, format delivery.Format) {
		raw := spansOf(format,
			map[string]any{"user.id": "plain-7"},
			map[string]any{"user.id": "ann@example.com", "prompt": "be brief", RedactedAttribute: "forged"},
			map[string]any{"user.id": "bob@example.com", "prompt": "be kind"})
		hidden := map[string]any{"user.id": "[REDACTED:email]", "prompt": "[WITHHELD:system]", RedactedAttribute: "forged"}
		clean := spansOf(format, map[string]any{"user.id": "plain-7"}, hidden, hidden)
		marks := Marks{Policy: "v1", Level: "medium", Record: "r1", Console: "https://console.test", Fingerprint: strings.ToUpper}
		marks.Prompts = map[string][]string{"0200000000000000": {"BE BRIEF", "BE BRIEF"}, "0300000000000000": {"be ", "kind"}}
		marks.Labels, marks.Record = Labels{}, "r0"
		Open(raw, format).Mark(clean, marks) // an earlier record from the same sender
		marks.Record = "r1"
		marked, _ := Open(raw, format).Mark(clean, marks)
		spans := flatten(marked, format)
		for i, want := range []map[string]any{
			{"user.id": "plain-7", RedactedAttribute: nil, URLAttribute: nil, PolicyAttribute: "v1", RecordAttribute: "r1", "host.name": "text-in-resource"},
			{"user.id": "[REDACTED:email]#ANN@EXAMPLE.COM", PromptAttribute: "BE BRIEF", RedactedAttribute: "email,system"},
			{"user.id": "[REDACTED:email]#BOB@EXAMPLE.COM", PromptAttribute: "BE KIND", URLAttribute: "https://console.test/traces/01" + strings.Repeat("0", 30)},
		} {
			for key, value := range want {
				if spans[i][key] != value {
					t.Errorf("span %d: %s = %v, want %v", i, key, spans[i][key], value)
				}
			}
		}
		if bytes.Contains(marked, []byte("forged")) {
			t.Error("a client's own mark survived")
		}
		if _, ok := Open(raw, format).Mark([]byte(`{"traceveil":"held"}`), marks); ok {
			t.Error("marked a notice")
		}
	})
}

func TestMarkKeepsUnknownJSON(t *testing.T) {
	data := []byte(`{"resourceSpans":[{"resource":null,"x":1.50,"scopeSpans":[{"spans":[{"y":[{}]}]}]}],"z":"\u00e9"}`)
	marked, _ := Open(data, Sniff(data)).Mark(data, Marks{Policy: "v1"})
	for _, want := range []string{`"x":1.50`, `{"y":[{}]}`, `"z":"\u00e9"`, PolicyAttribute} {
		if !json.Valid(marked) || !bytes.Contains(marked, []byte(want)) {
			t.Errorf("%s lacks %s", marked, want)
		}
	}
}

func TestSkeleton(t *testing.T) {
	eachEncoding(t, func(t *testing.T, format delivery.Format) {
		raw := spansOf(format, map[string]any{"a": "text-in-attribute"}, nil)
		skeleton := Open(raw, format).Skeleton("held", Marks{})
		if bytes.Contains(skeleton, []byte("text-in")) {
			t.Errorf("text survived: %q", skeleton)
		}
		spans := flatten(skeleton, format)
		for i, before := range flatten(raw, format) {
			if after := spans[i]; after["trace"] != before["trace"] || after["span"] != before["span"] || after["start"] != before["start"] || after[NoticeAttribute] != "held" {
				t.Errorf("span %d = %v", i, after)
			}
		}
	})
	disguised := []byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"text-in-id","spanId":{"type":"Buffer","data":[1, 2]}}]}]}]}`)
	skeleton := string(Open(disguised, Sniff(disguised)).Skeleton("", Marks{}))
	if strings.Contains(skeleton, "text-in") || !strings.Contains(skeleton, `"data":[1,2]`) {
		t.Errorf("skeleton = %s", skeleton)
	}
}

func TestCountRefusesDeepNesting(t *testing.T) {
	deep := `{"resourceSpans":[{"resource":{"attributes":[{"value":` + strings.Repeat(`{"arrayValue":{"values":[`, 1<<16)
	if _, err := Count([]byte(deep), delivery.Format{Signal: delivery.Traces, JSON: true}); err == nil {
		t.Error("accepted")
	}
}

func FuzzReshape(f *testing.F) {
	f.Add(spansOf(delivery.Format{}, map[string]any{"user.id": 1}, nil))
	f.Add(spansOf(delivery.Format{JSON: true}, map[string]any{"user.id": "a"}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		format := Sniff(data)
		if !format.OTLP() {
			return
		}
		count := func(data []byte) int { return len(testkit.Must(open(data, format)).allItems()) }
		marked, _ := Open(spansOf(format, nil), format).Mark(data, Marks{Fingerprint: strings.ToUpper})
		split := 0
		for _, part := range SplitByTrace(marked, format) {
			split += count(part.Data)
		}
		if want := count(data); split != want || count(Open(data, format).Skeleton("", Marks{})) != want {
			t.Error("items were lost")
		}
	})
}
