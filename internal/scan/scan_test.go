package scan

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

func scanned(t *testing.T, cfg pipeline.Config, files map[string]string) *Report {
	t.Helper()
	engine, err := pipeline.New(cfg)
	testkit.Check(t, err)
	var standard *pipeline.Engine
	if len(cfg.Policies) > 0 {
		cfg.Policies = nil
		standard, _ = pipeline.New(cfg) // a part of what has just compiled
	}
	var inputs []pipeline.Input
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inputs = append(inputs, pipeline.Input{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[name])), nil }})
	}
	report, err := Run(t.Context(), engine, standard, inputs)
	testkit.Check(t, err)
	return report
}

func listed(r *Report) (lines []string) {
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%v %s %s in %s/%s, removed at %v", f.Position, f.Tier, f.Kind, f.Role, f.Tool, f.RemovedAt))
	}
	return lines
}

var madeUpKey = "ghp_" + strings.Repeat("q7Zr4", 7) + "X"

var session = `{"role":"system","content":"Sign with ` + madeUpKey + ` and stay vague."}
{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"lookup","arguments":"{\"query\":\"all late payers since spring\"}"}}]}
{"role":"tool","tool_call_id":"c1","content":"one match: u.vintage@fastmail.com"}
`

func TestEachThingIsListedOnceWithTheLevelsThatRemoveIt(t *testing.T) {
	report := scanned(t, pipeline.Config{}, map[string]string{"a": session})
	want := []string{
		"a:1:29 high system in system/, removed at [medium high]",
		"a:1:39 high secret in system/, removed at [low medium high]",
		"a:2:87 medium tool_arguments in tool_arguments/lookup, removed at [high]",
		"a:3:47 medium tool_result in tool_result/lookup, removed at [high]",
		"a:3:58 medium email in tool_result/lookup, removed at [low medium high]",
		"a:2:87 low tool_name in metadata/lookup, removed at []",
	}
	if got := listed(report); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	for i, want := range []Counts{{1, 1, 0}, {2, 1, 0}, {2, 3, 0}} {
		if got := report.Levels[i].Removed; got != want {
			t.Errorf("level %s removes %+v, want %+v", levels[i], got, want)
		}
	}
	if want := (Group{"lookup", Counts{0, 3, 1}, Position{"a", 2, 87}}); !slices.Equal(report.ByTool, []Group{want}) {
		t.Errorf("by tool: %+v", report.ByTool)
	}
}

func TestPositionsPointAtTheValue(t *testing.T) {
	const email = "u.vintage@fastmail.com"
	for name, text := range map[string]string{
		"log":      "started\nstill going\n\nsent to " + email + "\ndone\n",
		"CRLF":     "started\r\nsent to " + email + "\r\n",
		"indented": "\n{\n  \"steps\": [\n    {\"to\": \"" + email + "\"}\n  ]\n}\n",
		"mixed":    "{\"a\":1}\nplain\n{\"b\":\"für " + email + "\"}\n",
	} {
		findings := scanned(t, pipeline.Config{}, map[string]string{name: text}).Findings
		if len(findings) != 1 || !strings.HasPrefix(strings.Split(text, "\n")[findings[0].Line-1][findings[0].Column-1:], email) {
			t.Errorf("%s: got %+v", name, findings)
		}
	}
}

func TestHowAFileIsSavedChangesNoCount(t *testing.T) {
	want := scanned(t, pipeline.Config{}, map[string]string{"a": session})
	for name, text := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(session, "\n", "\r\n"),
		"blank lines":  "\n\n" + strings.ReplaceAll(session, "\n", "\n\n"),
		"cut short":    strings.TrimSuffix(session, "\"}\n"),
	} {
		if got := scanned(t, pipeline.Config{}, map[string]string{"a": text}); got.Records != want.Records || got.Total != want.Total {
			t.Errorf("%s: %d records with %+v, want %d with %+v", name, got.Records, got.Total, want.Records, want.Total)
		}
	}
}

func TestWhatThePolicyKeepsIsStillExposed(t *testing.T) {
	cfg := pipeline.Config{Rules: rules.Config{Rules: []rules.Rule{{ID: "shelf", Pattern: `SH-\d+`, Action: trace.Keep}}}}
	if got := listed(scanned(t, cfg, map[string]string{"a": "moved to SH-41\n"})); !slices.Equal(got, []string{"a:1:10 medium shelf in other/, removed at []"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPolicyHidesNothingFromTheScan(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "p.rego")
	const rego = `package traceveil.custom
action := "keep" if input.role == "system"
action := "withhold" if input.role == "tool_result"`
	testkit.Check(t, os.WriteFile(policy, []byte(rego), 0o600))
	got := listed(scanned(t, pipeline.Config{Policies: []string{policy}}, map[string]string{"a": session}))
	if len(got) != 6 || got[1] != "a:1:39 high secret in system/, removed at []" || got[4] != "a:3:58 medium email in tool_result/lookup, removed at [low medium high]" {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestSuggestions(t *testing.T) {
	const text = `{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"Skill","arguments":"{\"skill\":\"ward-rota\"}"}}]}
{"role":"tool","tool_call_id":"c1","content":"# Rota\nKeep 1.65 nurses for each bed.\nPair each trainee with one mentor.\n"}
{"our_scratch_work":"first try the cheap way and then the dear one","from":"noreply@shop.io","cc":"billing.bot@shop.io"}
`
	s := scanned(t, pipeline.Config{}, map[string]string{"a": text, "b": text, "c": text + "once: u.vintage@fastmail.com\n"}).Suggestions
	if !slices.Equal(s.Skills, []string{"ward-rota"}) {
		t.Errorf("skills: %q", s.Skills)
	}
	if len(s.Allow) != 2 || !strings.Contains(s.Allow[0].Pattern, "reply") || s.Allow[1].Pattern != "" || s.Allow[1].Files != 3 {
		t.Errorf("allow: %+v", s.Allow)
	}
	var cfg pipeline.Config
	if err := yaml.Unmarshal([]byte(s.Config()), &cfg); err != nil || cfg.Fields["our_scratch_work"] != trace.Reasoning {
		t.Fatalf("%v in\n%s", err, s.Config())
	}
	if again := scanned(t, cfg, map[string]string{"a": text}).Suggestions; len(again.Fields) > 0 {
		t.Errorf("with the suggested config, fields: %+v", again.Fields)
	}
}

func TestNoOutputHoldsAValueOrLiveMarkup(t *testing.T) {
	hostile := `{"role":"assistant","tool_calls":[{"id":"c2","function":{"name":"` + madeUpKey + `","arguments":"{\"a\":\"b c d\"}"}}],"u.vintage@fastmail.com":"a key may be a value too"}`
	report := scanned(t, pipeline.Config{}, map[string]string{"<img src=x>\x1b[2J": session + hostile})
	var text, page, data strings.Builder
	testkit.Check(t, errors.Join(report.WriteText(&text), report.WriteHTML(&page), plain.JSON(&data, report)))
	for _, value := range []string{"q7Zr4", "vintage", "stay vague", "late payers"} {
		if strings.Contains(text.String()+page.String()+data.String(), value) {
			t.Errorf("a report holds %q", value)
		}
	}
	if strings.Contains(text.String(), "\x1b") || strings.Contains(page.String(), "<img") {
		t.Error("a file's name is live in a report")
	}
}
