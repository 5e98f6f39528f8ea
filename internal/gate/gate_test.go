package gate

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

func tempFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func loaded(t testing.TB, lines string) []*Case {
	t.Helper()
	cases, err := Load([]string{tempFile(t, "cases.jsonl", lines)}, 1)
	testkit.Check(t, err)
	return cases
}

func subject(cfg pipeline.Config) Subject { return Subject{Config: cfg, Build: pipeline.New} }

func mustRun(t testing.TB, o Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), o)
	testkit.Check(t, err)
	return report
}

func TestLoadTakesFilesAsPeopleSaveThem(t *testing.T) {
	cases := loaded(t, "\uFEFF"+`{"id":"a","input":{"k": "v"},"kept":["v"],"project":"ours"}`+"\r\n\r\n\uFEFF"+`{"id":"b","input":"x","gone":["x"],"category":"c"}`)
	if len(cases) != 2 || cases[0].Input != `{"k": "v"}` || cases[0].Category != "general" || !strings.HasSuffix(cases[1].origin, ":3") {
		t.Errorf("got %+v", cases)
	}
	utf16 := tempFile(t, "trace.log", "\xff\xfeo\x00k\x00\n\x00\n\x00!\x00")
	cases = loaded(t, "\n{\n \"id\": \"a\",\n \"input\": \"x\",\n \"kept\": [\"x\"]\n}\n"+compact(object{"id": "b", "file": utf16, "kept": []string{"ok"}}))
	if len(cases) != 2 || !strings.HasSuffix(cases[0].origin, ":2") || !strings.HasSuffix(cases[1].origin, ":7") || cases[1].Input != "ok\n\n!" {
		t.Errorf("got %+v", cases)
	}
}

func TestLoadNamesTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`{"id":"b","input":"hush`:                                           "not valid JSON",
		`["hush"]`:                                                          "must be a JSON object",
		`{"id":"b","input":"x","gone":"hush"}`:                              "gone has the wrong type",
		`{"input":"x","kept":["x"]}`:                                        "needs an id",
		`{"id":"a","input":"x","kept":["x"]}`:                               "already used on line 1",
		`{"id":"b","kept":["x"]}`:                                           "either input or file",
		`{"id":"b","input":"x","must_go":["hush"]}`:                         "gone, kept or both",
		`{"id":"b","input":"x","gonne":["hush"],"kept":["x"]}`:              `did you mean "gone"`,
		`{"id":"b","input":"x","kept":["x"],"gateway":{"unsend":["hush"]}}`: `did you mean "unsent"`,
		`{"id":"b","input":"x","gone":["hush"],"gone":["x"]}`:               "a field twice",
		`{"id":"b","input":"x","kept":[""]}`:                                "empty string",
		`{"id":"b","input":"x","kept":["x"],"level":"top"}`:                 "unknown level",
		`{"id":"b","file":"absent","kept":["x"]}`:                           "absent",
		`{"id":"b","input":"x","kept":["x"],"protect":"absent"}`:            "does not exist",
		`{"id":"b","input":"{{canary:hush}}","kept":["x"]}`:                 "a kind from",
		`{"id":"b","input":"x","kept":["x"],"category":"generated/own"}`:    "the gate's own",
	} {
		_, err := Load([]string{tempFile(t, "c.jsonl", `{"id":"a","input":"x","kept":["x"]}`+"\n"+line)}, 1)
		if got := fmt.Sprint(err); !strings.Contains(got, "c.jsonl:2: ") || !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestCanariesAreFilledAlikeWithinACase(t *testing.T) {
	c := loaded(t, `{"id":"a","input":"{{canary:aws}} {{canary:aws:2}} {{canary:aws|spaced}} {{name}}","gone":["{{canary:aws}}"]}`)[0]
	first, second := c.Gone[0], strings.Fields(string(c.Input))[1]
	if want := first + " " + second + " " + strings.Join(strings.Split(first, ""), " ") + " {{name}}"; string(c.Input) != want || first == second || len(first) != 20 {
		t.Errorf("got %q", c.Input)
	}
	if newCanary(1, "aws", "a ") != first || newCanary(2, "aws", "a ") == first {
		t.Error("the seed does not decide the canary")
	}
}

func TestALeakIsSeenHoweverTheTraceIsWritten(t *testing.T) {
	const record, pretty = `{"role":"user","content":"the \"pl\u0075m\" jam"}`, "{\n \"note\": \"the \\\"plum\\\" jam\"\n}\n"
	var sse, anthropic, vercel string
	for _, piece := range []string{`the \"p`, `lum\" j`, "am"} {
		sse += `data: {"id":"c","choices":[{"index":0,"delta":{"content":"` + piece + `"}}]}` + "\r\n\r\n"
		anthropic += `{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"` + piece + `"}}` + "\n"
		vercel += `0:"` + piece + "\"\n"
	}
	for name, input := range map[string]string{
		"a record": record, "in a key": `{"the \"plum\" jam":"\ud83d"}`, "after a BOM": "\uFEFF" + record, "cut short": strings.TrimSuffix(record, `"}`),
		"in a log line": "INFO got " + record, "two on a line": record + record, "two indented": pretty + pretty,
		"in a string's prose": compact(object{"content": "Result: " + record}), "SSE": sse, "thinking": anthropic, "data stream": vercel,
	} {
		cases := loaded(t, compact(object{"id": name, "input": input, "gone": []string{`the "plum" jam`}, "kept": []string{"jam"}}))
		got := mustRun(t, Options{Subject: subject(pipeline.Config{Level: trace.LevelLow}), Cases: cases}).Cases[0]
		if got.Faults() != "leaked gone[0]" || got.Absent != nil {
			t.Errorf("%s: faults %q, absent %q", name, got.Faults(), got.Absent)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const (
		golden = `{"id":"g","category":"a","input":"done","kept":["done"]}` + "\n"
		attack = `{"id":"x","category":"b","input":"to u.vintage@fastmail.com","gone":["vintage"]}` + "\n"
	)
	for name, test := range map[string]struct {
		cases   string
		latency time.Duration
		want    string
	}{
		"golden alone":  {golden, 0, "pass: "},
		"attack alone":  {attack, 0, "fail: blocked: no golden case proves it"},
		"one unproven":  {golden + attack, 0, "limited pilot: blocked: no golden case proves it"},
		"a leak":        {golden + `{"id":"x","category":"b","input":"plum jam","gone":["plum"],"kept":["jam"]}`, 0, "fail: 1 leak"},
		"lost evidence": {golden + `{"id":"x","category":"b","input":"to u.vintage@fastmail.com","kept":["vintage"]}`, 0, "limited pilot: 1 piece of evidence lost"},
		"refused":       {golden + `{"id":"x","category":"b","input":"` + strings.Repeat("[", 600) + `","kept":["withheld"]}`, 0, "fail: 1 broken output"},
		"slow":          {golden, time.Nanosecond, "fail: slower than 1ns"},
	} {
		report := mustRun(t, Options{Subject: subject(pipeline.Config{}), Cases: loaded(t, test.cases), MaxLatency: test.latency})
		if got := fmt.Sprintf("%s: %s", report.Result, report.Categories[len(report.Categories)-1].Why()); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAStringThatCannotLeakIsPointedOut(t *testing.T) {
	cases := loaded(t, `{"id":"typo","input":"to u.vintage@fastmail.com","gone":["vintage","vnitage"],"kept":["to"]}`)
	if got := mustRun(t, Options{Subject: subject(pipeline.Config{}), Cases: cases}).Cases[0].Absent; len(got) != 1 || got[0] != "gone[1]" {
		t.Errorf("got %q", got)
	}
}

func allReports(t *testing.T, r *Report) string {
	t.Helper()
	var all strings.Builder
	testkit.Check(t, errors.Join(r.WriteText(&all), r.WriteJUnit(&all), r.WriteHTML(&all), plain.JSON(&all, r)))
	return all.String()
}

func TestReportsAreSafeEvenIfTheConfigurationIsNot(t *testing.T) {
	keepAll := tempFile(t, "weak.rego", "package traceveil.custom\naction := \"keep\"")
	cases := loaded(t, `{"id":"leaks","why":"It hides damson.","input":"the recipe needs damson and sloe","gone":["damson"]}
{"id":"unlabelled","input":{"messages":[{"role":"system","content":"Favour the greengage."},{"role":"user","content":"<i>ask</i> u.vintage@fastmail.com"}]},"kept":["ask"]}
{"id":"control","input":"damson is just a fruit here","kept":["damson is just"]}`)
	protected := []string{"damson", "sloe", "greengage", "vintage"}
	for _, cfg := range []pipeline.Config{{}, {Level: trace.LevelLow}, {Level: trace.LevelNone}, {Policies: []string{keepAll}}} {
		baseline := subject(pipeline.Config{Level: trace.LevelHigh})
		text := allReports(t, mustRun(t, Options{Subject: subject(cfg), Baseline: &baseline, Cases: cases, Replay: true}))
		for _, word := range append(protected, "<i>") {
			if strings.Contains(text, word) {
				t.Errorf("with %+v a report holds %q", cfg.Level, word)
			}
		}
		if cfg.Level != trace.LevelNone && !strings.Contains(text, "&lt;i&gt;ask&lt;/i&gt;") {
			t.Errorf("with %+v the replay lacks harmless text", cfg.Level)
		}
	}
	raw := allReports(t, mustRun(t, Options{Subject: subject(pipeline.Config{}), Cases: cases, Replay: true, ShowRaw: true}))
	for _, word := range protected {
		if !strings.Contains(raw, word) {
			t.Errorf("the raw reports lack %q", word)
		}
	}
}

// BenchmarkThousandCases times all that the command does but its start.
func BenchmarkThousandCases(b *testing.B) {
	for b.Loop() {
		var cases []*Case
		for seed := uint64(0); len(cases) < 1000; seed++ {
			more, err := Load([]string{"../../testdata/cases/skills.jsonl", "../../testdata/cases/release/secrets.jsonl"}, seed)
			testkit.Check(b, err)
			cases = append(cases, more...)
		}
		testkit.Check(b, mustRun(b, Options{Subject: subject(pipeline.Config{}), Cases: cases[:1000], Replay: true}).WriteHTML(io.Discard))
	}
}
