//go:build integration

package integration

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

func TestGoSDKToKafka(t *testing.T) {
	t.Parallel()
	out, token := newTopic(t, 3), rand.Text()
	w := startWorker(t, newVault(t), "--to", kafkaURL(out), "--auth-token", token, "--console-url", "https://console.test/")
	w.awaitStatus("/readyz", http.StatusOK)

	recorder := tracetest.NewSpanRecorder()
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder)).Tracer("agent")
	for _, user := range []string{"a.", "b."} { // two traces in one batch
		_, span := tracer.Start(t.Context(), "chat")
		span.SetAttributes(attribute.String("user.id", user+plantedEmail), attribute.String("gen_ai.system_instructions", plantedPrompt))
		span.End()
	}
	exporters := func(token string) []*otlptrace.Exporter {
		headers := map[string]string{"Authorization": "Bearer " + token}
		return []*otlptrace.Exporter{
			testkit.Must(otlptracehttp.New(t.Context(), otlptracehttp.WithEndpointURL(w.url+"/v1/traces"), otlptracehttp.WithHeaders(headers),
				otlptracehttp.WithCompression(otlptracehttp.GzipCompression))),

			testkit.Must(otlptracegrpc.New(t.Context(), otlptracegrpc.WithEndpointURL(w.url), otlptracegrpc.WithHeaders(headers))),
			testkit.Must(otlptracegrpc.New(t.Context(), otlptracegrpc.WithEndpointURL(w.url), otlptracegrpc.WithHeaders(headers),
				otlptracegrpc.WithCompressor("gzip"))),
		}
	}
	for _, exporter := range exporters("wrong") {
		if err := exporter.ExportSpans(t.Context(), recorder.Ended()); err == nil || !strings.Contains(err.Error(), "wrong credentials") {
			t.Errorf("with a wrong token: %v", err)
		}
	}
	for _, exporter := range exporters(token) {
		testkit.Check(t, exporter.ExportSpans(t.Context(), recorder.Ended()))
	}

	users, prompts := map[any]bool{}, map[any]bool{}
	for _, record := range follow(t, out).await(t, 6) {
		wantNoMarker(t, "the output", string(record.Value))
		traces := testkit.Must(new(ptrace.ProtoUnmarshaler).UnmarshalTraces(record.Value))
		span := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
		attributes, id := span.Attributes().AsRaw(), span.TraceID().String()
		if traces.SpanCount() != 1 || string(record.Key) != id || attributes[otlp.URLAttribute] != "https://console.test/traces/"+id {
			t.Errorf("key %s has %d spans, with %v", record.Key, traces.SpanCount(), attributes)
		}
		users[attributes["user.id"]], prompts[attributes[otlp.PromptAttribute]] = true, true
	}
	if len(users) != 2 || len(prompts) != 1 || prompts[nil] {
		t.Errorf("users %v, prompts %v", users, prompts)
	}
}

func TestPythonSDKs(t *testing.T) {
	t.Parallel()
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(toJSON(object{
			"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "mock-model",
			"usage": object{"prompt_tokens": 31, "completion_tokens": 9, "total_tokens": 40},
			"choices": []object{{"index": 0, "finish_reason": "stop", "message": object{
				"role": "assistant", "content": "It arrives on Friday.", "reasoning_content": plantedThought,
			}}},
		}))
	}))
	t.Cleanup(model.Close)
	public, secret := "pk-lf-"+rand.Text(), "sk-lf-"+rand.Text()
	relayed := "Basic " + base64.StdEncoding.EncodeToString([]byte(public+":"+secret))
	for sdk, credentials := range map[string]string{"openinference": "", "langfuse": relayed} {
		t.Run(sdk, func(t *testing.T) {
			t.Parallel()
			destination := newBackend(t)
			w := startWorker(t, newVault(t), "--to", destination.URL+otlp.LangfusePath)
			w.awaitStatus("/readyz", http.StatusOK)
			agent := exec.Command(tool("python/bin/python"), "python/agent.py", sdk, w.url, model.URL)
			agent.Env = append(os.Environ(), "AGENT_SYSTEM_PROMPT="+plantedPrompt, "AGENT_QUESTION="+plantedQuestion,
				"LANGFUSE_PUBLIC_KEY="+public, "LANGFUSE_SECRET_KEY="+secret)
			output, err := agent.CombinedOutput()
			received := destination.received.String()
			wantNoMarker(t, "the destination", received)
			for _, want := range []string{keptQuestion, "It arrives on Friday.", "mock-model", otlp.RedactedAttribute} {
				if err != nil || !strings.Contains(received, want) || !strings.HasPrefix(received, credentials+"\n") {
					t.Fatalf("%v: %s\nthe destination lacks %q: %q", err, output, want, received)
				}
			}
		})
	}
}
