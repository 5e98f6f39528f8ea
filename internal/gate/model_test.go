package gate

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/classifier/ollama/ollamatest"
	"github.com/traceveil/traceveil/pipeline"
)

func TestModelAnswersAreReplayedAndAMissIsAnError(t *testing.T) {
	var down atomic.Bool
	var callsWhileDown atomic.Int32
	server := ollamatest.New(t, ollamatest.Script{
		Reply: ollamatest.Competent(func(task ollamatest.Task, _ string) any {
			if task == ollamatest.Rewrite {
				return map[string]string{"summary": "The agent weighed its options."}
			}
			return "no"
		}),
		Intercept: func(w http.ResponseWriter, _ *http.Request) bool {
			if down.Load() {
				callsWhileDown.Add(1)
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			return down.Load()
		},
	})
	rewrite := tempFile(t, "p.rego", "package traceveil.custom\naction := \"rewrite\" if input.role == \"reasoning\"")
	const line = `{"id":"a","input":{"role":"assistant","reasoning_content":"A voucher will cost us far less than any refund would."},"gone":["voucher"],"kept":["weighed its options"]}`
	o := Options{
		Subject: subject(pipeline.Config{Policies: []string{rewrite}, Ollama: ollama.Config{URL: server.URL, Model: ollamatest.Model}}),
		Cases:   loaded(t, line), Model: NewRecorder(),
	}
	var stored strings.Builder
	if report := mustRun(t, o); report.Result != Pass || o.Model.Write(&stored) != nil || strings.Contains(stored.String(), "voucher") {
		t.Fatalf("recording: %s\n%s", report.Cases[0].Faults(), &stored)
	}

	down.Store(true)
	var err error
	if o.Model, err = ReadModelCache(tempFile(t, "cache.json", stored.String())); err != nil {
		t.Fatal(err)
	}
	if report := mustRun(t, o); report.Result != Pass {
		t.Errorf("replaying: %s", report.Cases[0].Faults())
	}
	o.Cases = loaded(t, strings.Replace(line, "refund", "repair", 1))
	if _, err := Run(t.Context(), o); !errors.Is(err, errMiss) || callsWhileDown.Load() > 0 {
		t.Errorf("a new question gave %v, after %d calls to the server", err, callsWhileDown.Load())
	}
	o.Model = NewRecorder()
	if _, err := Run(t.Context(), o); !errors.Is(err, errNotRecorded) {
		t.Errorf("recording an outage gave %v", err)
	}
}
