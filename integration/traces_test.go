//go:build integration

package integration

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/traceveil/traceveil/internal/testkit"
)

// marker is in everything that must not get out.
const marker = "qzvmarker"

const (
	plantedEmail    = marker + "@fastmail.com"
	plantedPrompt   = "You are the refund desk. Apply the " + marker + " schedule before quoting anything."
	plantedThought  = "The " + marker + " schedule says this one qualifies."
	plantedQuestion = "Where is my parcel? Write to " + plantedEmail
	keptQuestion    = "Where is my parcel?"
)

// plantedToken looks like a live credential, so it is made afresh.
func plantedToken() string { return "ghp_" + marker + rand.Text() + "x" }

func wantNoMarker(t testing.TB, where, text string) {
	t.Helper()
	if at := strings.Index(text, marker); at >= 0 {
		t.Errorf("the marker is in %s: %q", where, text[max(at-100, 0):min(at+100, len(text))])
	}
}

type object = map[string]any

func toJSON(value any) []byte { return testkit.Must(json.Marshal(value)) }

// chatRequest is an OpenAI request, numbered so that it can be found again.
func chatRequest(number int) []byte {
	return toJSON(object{"model": "gpt-4o", "seed": number, "messages": []object{
		{"role": "system", "content": plantedPrompt},
		{"role": "user", "content": plantedQuestion},
		{"role": "tool", "tool_call_id": "call_1", "content": "GITHUB_TOKEN=" + plantedToken()},
		{"role": "assistant", "content": "The courier has collected your parcel and will bring it to your door on Friday."},
	}})
}

// genAISpans has a span in each of the traces.
func genAISpans(traceIDs ...byte) ptrace.Traces {
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i, id := range traceIDs {
		span := spans.AppendEmpty()
		span.SetTraceID(pcommon.TraceID{id})
		span.SetSpanID(pcommon.SpanID{byte(i + 1)})
		span.SetName("chat gpt-4o")
		_ = span.Attributes().FromRaw(object{
			"gen_ai.operation.name":      "chat",
			"user.id":                    fmt.Sprint(id, plantedEmail),
			"gen_ai.system_instructions": string(toJSON([]object{{"type": "text", "content": plantedPrompt}})),
			"gen_ai.input.messages":      string(toJSON([]object{{"role": "user", "parts": []object{{"type": "text", "content": plantedQuestion}}}})),
		})
	}
	return traces
}

func toProto(traces ptrace.Traces) []byte {
	return testkit.Must(new(ptrace.ProtoMarshaler).MarshalTraces(traces))
}

// sessionLine is a line of a Claude Code session.
func sessionLine(session, role string, content any, more object) []byte {
	line := object{"type": role, "sessionId": session, "uuid": "7d0c5a52-0a3e-4f0b-9a53-2f6f1c0e8b11", "parentUuid": nil,
		"message": object{"role": role, "content": content}}
	maps.Copy(line, more)
	return toJSON(line)
}

// realFormats each hold the marker, and keptQuestion.
func realFormats() [][]byte {
	return [][]byte{
		chatRequest(1),
		toJSON(object{"type": "message", "role": "assistant", "stop_reason": "end_turn", "content": []object{
			{"type": "thinking", "thinking": plantedThought, "signature": "c2lnbmF0dXJl"},
			{"type": "text", "text": "You asked: " + plantedQuestion},
		}}),
		sessionLine("session-1", "user", plantedQuestion, nil),
		toProto(genAISpans(1)),
		testkit.Must(new(ptrace.JSONMarshaler).MarshalTraces(genAISpans(2))),
		[]byte("Question: " + plantedQuestion + "\r\nThought: " + plantedThought + "\r\nFinal Answer: It is on its way.\r\n"),
	}
}
