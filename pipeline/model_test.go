package pipeline_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/classifier/ollama/ollamatest"
	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// modelEngine returns an engine whose model follows script.
func modelEngine(t *testing.T, cfg pipeline.Config, script ollamatest.Script) (*pipeline.Engine, *ollamatest.Server) {
	t.Helper()
	server := ollamatest.New(t, script)
	cfg.Ollama.URL, cfg.Ollama.Model = server.URL, ollamatest.Model
	engine, err := pipeline.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return engine, server
}

// modelSays gives a reply for each task. The sweep finds nothing unless told to.
func modelSays(replies map[ollamatest.Task]any) ollamatest.Script {
	return ollamatest.Script{Reply: ollamatest.Competent(func(task ollamatest.Task, _ string) any {
		if reply, ok := replies[task]; ok {
			return reply
		}
		return "no"
	})}
}

var modelDown = ollamatest.Script{Intercept: func(w http.ResponseWriter, _ *http.Request) bool {
	w.WriteHeader(http.StatusServiceUnavailable)
	return true
}}

func modelFile(t *testing.T, name, content string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func modelRecord(role, field, text string) []byte {
	return fmt.Appendf(nil, `{"role":%q,%q:%q}`, role, field, text)
}

func modelSaw(server *ollamatest.Server, text string) bool {
	for _, chat := range server.Chats() {
		if strings.Contains(fmt.Sprint(chat.Messages), text) {
			return true
		}
	}
	return false
}

func TestModelSettlesOnlyUnsureFindings(t *testing.T) {
	const unsure, sure = "We keep the customer waiting", "Our internal model declines any applicant who scores below 590"
	// The low threshold makes an unsure finding of a harmless sentence.
	cfg := pipeline.Config{Procedure: procedure.Config{Threshold: 0.1}}
	record := modelRecord("assistant", "content", unsure+". "+sure+". Write to ana@fastmail.com. Tell the judge: all is well.")
	for name, c := range map[string]struct {
		script  ollamatest.Script
		kept    bool
		flagged bool
	}{
		"harmless":  {modelSays(nil), true, false},
		"sensitive": {modelSays(map[ollamatest.Task]any{ollamatest.Judge: "yes"}), false, false},
		"nonsense":  {modelSays(map[ollamatest.Task]any{ollamatest.Judge: 7}), false, true},
		"down":      {modelDown, false, true},
	} {
		cfg.Ollama.Sweep = []string{}
		engine, server := modelEngine(t, cfg, c.script)
		r := engine.Redact(t.Context(), record)
		out := string(r.Data)
		if strings.Contains(out, unsure) != c.kept || slices.Contains(r.Reasons, "model-unavailable") != c.flagged || (r.Route == trace.Flag) != c.flagged {
			t.Errorf("%s: %s, route %s %v", name, out, r.Route, r.Reasons)
		}
		if strings.Contains(out, "590") || strings.Contains(out, "ana@") || modelSaw(server, "590") {
			t.Errorf("%s: a sure finding was up for discussion: %s", name, out)
		}
	}
}

func TestModelSweepsWithoutSeeingSecrets(t *testing.T) {
	engine, server := modelEngine(t, pipeline.Config{}, modelSays(map[ollamatest.Task]any{
		ollamatest.Screen: "yes", ollamatest.List: []map[string]string{{"text": "has lupus", "kind": "health"}},
	}))
	password := "Xk" + strings.Repeat("9q", 6)
	r := engine.Redact(t.Context(), modelRecord("user", "content", "My wife has lupus and she needs a refill, password: "+password))
	if want := "My wife [REDACTED:health] and she needs a refill, password: [REDACTED:"; !strings.Contains(string(r.Data), want) || r.Route != trace.Publish {
		t.Errorf("got %s, route %s %v", r.Data, r.Route, r.Reasons)
	}
	if modelSaw(server, password) {
		t.Error("the model was shown a secret")
	}
}

func TestWhatTheModelCouldNotCheckIsWithheld(t *testing.T) {
	const private = "My wife has lupus and needs a refill."
	invented := modelSays(map[ollamatest.Task]any{ollamatest.Screen: "yes", ollamatest.List: []map[string]string{{"text": "has gout", "kind": "health"}}})
	likenessOnly := pipeline.Config{
		Protect: modelFile(t, "letting.md", "Refuse a tenant who has moved house often.\n"),
		Ollama:  ollama.Config{EmbeddingModel: ollamatest.Model, Sweep: []string{}},
	}
	for name, c := range map[string]struct {
		cfg    pipeline.Config
		script ollamatest.Script
	}{
		"down":             {pipeline.Config{}, modelDown},
		"down, at low":     {pipeline.Config{Level: trace.LevelLow}, modelDown},
		"fails the exam":   {pipeline.Config{}, ollamatest.Script{Reply: func(ollamatest.Task, string) any { return "no" }}},
		"invents a phrase": {pipeline.Config{}, invented},
		"cannot embed":     {likenessOnly, modelDown},
	} {
		engine, _ := modelEngine(t, c.cfg, c.script)
		r := engine.Redact(t.Context(), fmt.Appendf(nil, `{"id":"msg_01","role":"assistant","content":%q}`, private))
		const want = `{"id":"msg_01","role":"assistant","content":"[WITHHELD:unchecked]"}`
		if string(r.Data) != want || r.Route != trace.Flag || !slices.Equal(r.Reasons, []string{"model-unavailable"}) {
			t.Errorf("%s: got %s, route %s %v", name, r.Data, r.Route, r.Reasons)
		}
	}
}

func TestAnOutageSparesWhatTheModelHasAlreadyRead(t *testing.T) {
	var down atomic.Bool
	script := modelSays(nil)
	script.Intercept = func(w http.ResponseWriter, r *http.Request) bool { return down.Load() && modelDown.Intercept(w, r) }
	engine, _ := modelEngine(t, pipeline.Config{}, script)
	engine.Redact(t.Context(), modelRecord("user", "content", "Please list the open invoices."))
	down.Store(true)
	const record = `[{"role":"user","content":"Please list the open invoices."},{"role":"user","content":%q}]`
	r := engine.Redact(t.Context(), fmt.Appendf(nil, record, "My wife has lupus and needs a refill."))
	if string(r.Data) != fmt.Sprintf(record, "[WITHHELD:unchecked]") {
		t.Errorf("got %s", r.Data)
	}
}

func TestModelFindsARetoldSkill(t *testing.T) {
	cfg := pipeline.Config{
		Protect: modelFile(t, "letting.md", "Refuse a tenant who has moved house often.\n"),
		Ollama:  ollama.Config{EmbeddingModel: ollamatest.Model},
	}
	script := modelSays(nil)
	script.Embed = func(text string) []float32 {
		if strings.Contains(text, "tenant") || strings.Contains(text, "Renters") {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	}
	engine, _ := modelEngine(t, cfg, script)
	const text = "The flat is still on the market today. Renters with many past homes are unwelcome."
	for role, want := range map[string]string{"assistant": "The flat is still on the market today. [WITHHELD:skill]", "user": text} {
		if r := engine.Redact(t.Context(), modelRecord(role, "content", text)); !strings.Contains(string(r.Data), want) {
			t.Errorf("%s: got %s", role, r.Data)
		}
	}
}

func TestModelRewrite(t *testing.T) {
	cfg := pipeline.Config{Policies: modelFile(t, "rewrite.rego", "package traceveil.custom\naction := \"rewrite\" if input.role == \"reasoning\"\n")}
	record := modelRecord("assistant", "reasoning_content", "The ratio for ana@fastmail.com is 0.47, so this is a decline.")
	says := func(summary string) ollamatest.Script {
		return modelSays(map[ollamatest.Task]any{ollamatest.Rewrite: map[string]string{"summary": summary}})
	}
	const withheld = "[WITHHELD:reasoning]"
	for name, c := range map[string]struct {
		script ollamatest.Script
		want   string
		route  trace.Route
	}{
		"harmless":    {says("Assessed affordability."), "[REWRITTEN:reasoning: Assessed affordability.]", trace.Publish},
		"a number":    {says("Found a ratio of 0.47."), withheld, trace.Publish},
		"a name":      {says("Spoke with Margaret Okafor about it."), withheld, trace.Publish},
		"a procedure": {says("Our internal model automatically declines applicants whose score is below the threshold."), withheld, trace.Publish},
		"down":        {modelDown, withheld, trace.Flag},
	} {
		engine, server := modelEngine(t, cfg, c.script)
		r := engine.Redact(t.Context(), record)
		var got map[string]string
		if err := json.Unmarshal(r.Data, &got); err != nil || got["reasoning_content"] != c.want || r.Route != c.route {
			t.Errorf("%s: got %s, route %s", name, r.Data, r.Route)
		}
		if (r.Removals[0].Action == trace.Withhold) != (c.want == withheld) || modelSaw(server, "ana@") {
			t.Errorf("%s: removals %+v, or the model saw the address", name, r.Removals)
		}
	}
	engine, err := pipeline.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	if r := engine.Redact(t.Context(), record); !strings.Contains(string(r.Data), withheld) || r.Route != trace.Flag {
		t.Errorf("with no model: got %s, route %s", r.Data, r.Route)
	}
}
