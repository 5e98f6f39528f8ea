package policies

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"
	"golang.org/x/text/encoding/unicode"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/trace"
)

func TestRego(t *testing.T) {
	modules := map[string]*ast.Module{}
	for _, name := range []string{"decision", "levels", "findings", "levels_test", "findings_test"} {
		text, err := os.ReadFile(name + ".rego")
		if err != nil {
			t.Fatal(err)
		}
		modules[name] = ast.MustParseModule(string(text))
	}
	results, err := tester.NewRunner().SetCompiler(ast.NewCompiler().WithCapabilities(sandbox())).
		SetStore(inmem.New()).SetModules(modules).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for result := range results {
		if ran++; !result.Pass() {
			t.Errorf("%s failed: %v", result.Name, result.Error)
		}
	}
	if ran == 0 {
		t.Error("no Rego test ran")
	}
}

func loadText(t *testing.T, text string) (*Policy, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.rego")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestCustomPolicyByToolAndService(t *testing.T) {
	p, err := loadText(t, "\uFEFFpackage traceveil.custom\r\naction := \"withhold\" if {\r\n input.tool == \"payroll\"\r\n input.service == \"hr\"\r\n}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for tool, want := range map[string]trace.Action{"payroll": trace.Withhold, "search": trace.Guard} {
		if got := p.Decide(Facts{Level: trace.LevelMedium, Role: trace.ToolResult, Form: Text, Tool: tool, Service: "hr"}); got.Action != want {
			t.Errorf("%s: got %v, want %s", tool, got, want)
		}
	}
}

func TestMistakesNameFileAndLine(t *testing.T) {
	for name, body := range map[string]string{
		"syntax":         `action := if {`,
		"network":        `action := http.send({"url": "unused"}).body`,
		"clock":          `action := "keep" if time.now_ns() > 0`,
		"unknown fact":   `action := "keep" if input.servise == "a"`,
		"unknown action": `action := "delete" if input.tool == "a"`,
		"unknown role":   `action := "withhold" if input.role == "tool-result"`,
		"role in a set":  `action := "withhold" if input.role in {"user", "tool-result"}`,
		"role in a list": `action := "withhold" if { not input.role in ["user", "tool-result"] }`,
		"not a level":    `action := "keep" if "hihg" != input.level`,
		"a capital":      `action := "withhold" if input.role == "User"`,
		"unknown form":   `action := "withhold" if input.form == "freetext"`,
		"no confidence":  `route := "hold" if input.finding.confidence == "low"`,
		"misspelt rule":  "actions := \"withhold\"\nroute := \"flag\"",
		"no known rule":  `decision := "withhold"`,
		"after else":     `action := "keep" if { input.tool == "a" } else := "delete"`,
	} {
		if _, err := loadText(t, "package traceveil.custom\n"+body); err == nil || !strings.Contains(err.Error(), "mine.rego:2") {
			t.Errorf("%s: got %v, want an error at mine.rego:2", name, err)
		}
	}
	if _, err := loadText(t, "package mine\naction := \"withhold\""); err == nil || !strings.Contains(err.Error(), "mine.rego:1") {
		t.Errorf("wrong package: got %v", err)
	}
}

func TestHelpersAreNoMistakes(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.rego":   "package traceveil.custom\r\nactions := {\"pay\": \"withhold\"}\r\naction := actions[input.tool]\r\nunused := 1\r\n",
		"lib.rego":    "package traceveil.custom.lib\naction := \"any word\"\n",
		"access.rego": "package traceveil.custom.access\nmax_minutes := 5\n",
	} {
		utf16 := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(utf16), 0o600))
	}
	if d := testkit.Must(Load(dir)).Decide(Facts{Level: trace.LevelLow, Role: trace.ToolResult, Form: Text, Tool: "pay"}); d.Action != trace.Withhold || d == failed {
		t.Errorf("got %+v", d)
	}
	if _, err := Load(filepath.Join(dir, "lib.rego")); !strings.Contains(fmt.Sprint(err), "would do nothing") {
		t.Errorf("a helper alone: got %v", err)
	}
}

func TestTheOtherPoliciesNameMistakesToo(t *testing.T) {
	for _, rules := range []string{`approval if input.level == "raw"`, `allow if input.user.role == "Admin"`, "approvals := true\nmax_minutes := 5"} {
		if _, err := loadAccess(t, rules); !strings.Contains(fmt.Sprint(err), "access.rego:2") {
			t.Errorf("%s: got %v", rules, err)
		}
	}
	file := filepath.Join(t.TempDir(), "gateway.rego")
	for _, rules := range []string{`action := "hold" if input.check == "tool-call"`, `action := "block" if input.side == "answer"`, `action := "deny"`} {
		testkit.Check(t, os.WriteFile(file, []byte("package traceveil.custom\n"+rules), 0o600))
		if _, err := LoadGateway(file); !strings.Contains(fmt.Sprint(err), "gateway.rego:2") {
			t.Errorf("%s: got %v", rules, err)
		}
	}
}

func TestAFolderMayBeALinkOrOverlapAFile(t *testing.T) {
	folder, link := t.TempDir(), filepath.Join(t.TempDir(), "current")
	file := filepath.Join(folder, "mine.rego")
	if err := errors.Join(os.WriteFile(file, []byte("package traceveil.custom\naction := \"block\""), 0o600), os.Symlink(folder, link)); err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][]string{{link}, {folder, file}} {
		if p, err := Load(paths...); err != nil || p.Decide(Facts{Level: trace.LevelLow, Role: trace.User, Form: Text}).Action != trace.Block {
			t.Errorf("%v: %v", paths, err)
		}
	}
}

func TestAnEmptyFileIsNamed(t *testing.T) {
	for _, text := range []string{"", "\n", "# to do\n"} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), "mine.rego") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestFailureWithholds(t *testing.T) {
	for name, body := range map[string]string{
		"conflict":      "action := \"keep\" if input.level == \"low\"\naction := \"scrub\" if input.role == \"user\"",
		"builtin error": `action := "keep" if to_number(input.role) > 1`,
		"not an action": `action := input.role`,
	} {
		p, err := loadText(t, "package traceveil.custom\n"+body)
		if err != nil {
			t.Fatal(name, err)
		}
		if got := p.Decide(Facts{Level: trace.LevelLow, Role: trace.User, Form: Text}); got != failed {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(); err != nil {
			b.Fatal(err)
		}
	}
}

//nolint:misspell // the slips are the point
func TestUnknownKinds(t *testing.T) {
	for condition, want := range map[string]string{
		`input.finding.kind == "emial"`:                    `error: (did you mean "email"?)`,
		`"Card" != input.finding.kind`:                     `error: (did you mean "card"?)`,
		`input.finding.kind in {"ip", "birth-date"}`:       `error: (did you mean "birth_date"?)`,
		`input.finding.kind in ["names"]`:                  `error: (did you mean "name"?)`,
		`input.finding.kind == "contrct"`:                  `error: (did you mean "contract"?)`,
		"input.finding.kind in mine\nmine := {\"adress\"}": `error: (did you mean "address"?)`,
		`input.finding.kind == "employee"`:                 `warning: (did you mean "employer"?)`,
		`input.finding.kind == "usernme"`:                  `error: (did you mean "username"?)`,
		`input.finding.kind == "patent"`:                   `warning: (did you mean "patient"?)`,
		`input.finding.kind == "contact"`:                  `warning: (did you mean "contract"?)`,
		`input.finding.kind == "median"`:                   `warning: (did you mean "media"?)`,
		`input.finding.kind == "zip"`:                      `warning: (did you mean "ip"?)`,
		`input.finding.kind == "api_key"`:                  `warning: procedure, contract, emails)`,
		`input.finding.kind in {"contract", "emails"}`:     "",
		`input.finding.kind in {"memory", "tool", "url"}`:  "",
		`input.finding.kind != ""`:                         "",
		`input.tool == "emial"`:                            "",
	} {
		p := testkit.Must(loadText(t, "package traceveil.custom\nroute := \"hold\" if "+condition))
		warnings, err := p.CheckKinds([]string{"contract", "emails"})
		got := ""
		if err != nil {
			got = "error: " + err.Error()
		} else if len(warnings) > 0 {
			got = "warning: " + warnings[0]
		}
		severity, hint, _ := strings.Cut(want, " ")
		if !strings.HasPrefix(got, severity) || !strings.HasSuffix(got, hint) || (want != "") != strings.Contains(got, "mine.rego:") {
			t.Errorf("%s: got %q, want %q", condition, got, want)
		}
	}
}
