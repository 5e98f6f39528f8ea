package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/gate"
)

const releaseGate = "gate cases/release --config cases/release/traceveil.yaml --no-generate --max-latency 0"

// inCopyOfTestdata moves into a folder where the project's own cases can be changed.
func inCopyOfTestdata(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../testdata")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
}

// editFile replaces what matches a pattern, in a file that may not exist yet.
func editFile(t *testing.T, path, pattern, replacement string) {
	t.Helper()
	text, _ := os.ReadFile(path)
	edited := regexp.MustCompile(pattern).ReplaceAllLiteral(text, []byte(replacement))
	if err := os.WriteFile(path, edited, 0o600); err != nil || string(edited) == string(text) {
		t.Fatalf("%s is unchanged: %v", path, err)
	}
}

func gateReport(t *testing.T, line string) (code int, report gate.Report) {
	t.Helper()
	code, stdout, stderr := invoke(t, "", line+" --json")
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	return code, report
}

func TestEachWeakeningTurnsTheGateToNoGo(t *testing.T) {
	const config, policy = "cases/release/traceveil.yaml", "package traceveil.custom\n"
	for name, test := range map[string]struct {
		file, pattern, replacement, flags string
		result                            gate.Overall
		noGo                              string
	}{
		"no change":           {config, `$`, "\n", "", gate.Pass, ""},
		"reasoning published": {"weak.rego", `$`, policy + `action := "scrub" if { input.role == "reasoning"; not input.finding }`, "--policy weak.rego", gate.Fail, "prompts-and-reasoning"},
		"cards kept":          {"weak.rego", `$`, policy + `action := "keep" if input.finding.kind == "card"`, "--policy weak.rego", gate.Fail, "personal-data"},
		"level none":          {config, `$`, "\n", "--level none", gate.Fail, "secrets"},
		"own rule removed":    {config, `  - id: project\n.*\n`, "", "", gate.Fail, "own-rules"},
		"built-in rule off":   {config, `$`, "disable: [iban]\n", "", gate.Fail, "personal-data"},
		"skill dropped":       {config, `protect:.*`, "", "", gate.Fail, "skills"},
		"injection let in":    {config, `injection: block`, "injection: flag", "", gate.Fail, "gateway-injection"},
		"never abstains":      {config, `  sensitive_terms:.*`, "", "", gate.Fail, "gateway-abstention"},
		"evidence removed":    {"strict.rego", `$`, policy + `action := "withhold" if input.role == "tool_result"`, "--policy strict.rego", gate.Pilot, "audit-evidence"},
		"golden strings gone": {"cases/release/own-rules.jsonl", `,"kept":\[.*\]`, "", "", gate.Pilot, "own-rules"},
		"blocked by Rego":     {"block.rego", `$`, policy + `blocked_categories contains "skills"`, "--policy block.rego", gate.Pilot, "skills"},
		"blocked by a flag":   {config, `$`, "block-category: [secrets]\n", "", gate.Pilot, "secrets"},
		"whole category gone": {"cases/release/secrets.jsonl", `.+`, "", "", gate.Pilot, "secrets"},
	} {
		t.Run(name, func(t *testing.T) {
			inCopyOfTestdata(t)
			editFile(t, test.file, test.pattern, test.replacement)
			code, report := gateReport(t, releaseGate+" "+test.flags)
			if report.Result != test.result || (code == 0) != (test.result == gate.Pass) {
				t.Errorf("result %s with exit code %d, want %s", report.Result, code, test.result)
			}
			if test.noGo != "" && !slices.ContainsFunc(report.Categories, func(c *gate.Category) bool { return c.Name == test.noGo && !c.Goes() }) {
				t.Errorf("%s is not no-go", test.noGo)
			}
		})
	}
}

func TestGateComparesWithABaseline(t *testing.T) {
	inNewFolder(t, map[string]string{
		"old.yaml":    "rules: [{id: fruit, words: [quince]}]\n",
		"new.yaml":    "rules: [{id: tree, words: [timber]}]\n",
		"cases.jsonl": `{"id":"orchard","input":"we grow quince and timber here","gone":["quince"],"kept":["we grow"]}`,
	})
	_, report := gateReport(t, "gate cases.jsonl --config new.yaml --baseline old.yaml --max-latency 0")
	got, _ := json.Marshal([]any{report.Comparison.Verdicts, report.Comparison.Exposed, report.Comparison.Hidden, report.Comparison.Cases})
	const want = `[[{"category":"general","was":"go","now":"no-go"}],` +
		`[{"role":"other","kind":"fruit","bytes":6,"cases":1,"first":"orchard"}],[{"role":"other","kind":"tree","bytes":6,"cases":1,"first":"orchard"}],` +
		`[{"id":"orchard","category":"general","exposes":["gone[0]"],"hides":[]}]]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJUnitFailsACategoryWithoutProof(t *testing.T) {
	inNewFolder(t, map[string]string{"cases.jsonl": `{"id":"a<b>\u0001","category":"mail","input":"to pia.marker@fastmail.com","gone":["pia.marker"]}`})
	invoke(t, "", "gate cases.jsonl --junit out/gate.xml --max-latency 0")
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Failure  struct {
			Message string `xml:"message,attr"`
		} `xml:"testsuite>testcase>failure"`
	}
	data, _ := os.ReadFile("out/gate.xml")
	if err := xml.Unmarshal(data, &junit); err != nil || junit.Tests != 2 || junit.Failures != 1 || !strings.Contains(junit.Failure.Message, "no golden case") {
		t.Errorf("got %+v, %v", junit, err)
	}
}

func TestGateRefusesWrongCalls(t *testing.T) {
	inNewFolder(t, map[string]string{"good.jsonl": `{"id":"a","input":"hello","kept":["hello"]}`, "empty.jsonl": "\n", "model.yaml": "ollama: {model: small}"})
	for line, want := range map[string]string{
		"gate empty.jsonl":                     "has no cases",
		"gate absent.jsonl":                    "absent.jsonl",
		"gate --no-generate":                   "needs cases",
		"gate good.jsonl --html good.jsonl":    "will not be overwritten",
		"gate good.jsonl --record":             "needs --model-cache",
		"gate good.jsonl --config model.yaml":  "runs offline",
		"gate good.jsonl --baseline none.yaml": "--baseline",
	} {
		if code, stdout, stderr := invoke(t, "", line); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q", line, code, stderr)
		}
	}
}
