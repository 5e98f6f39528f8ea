package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

const rawChat = `{"messages":[{"role":"system","content":"Answer in one line."},{"role":"user","content":"I am pia.marker@fastmail.com"}]}` + "\n"

// invoke runs a command line in the current folder.
func invoke(t *testing.T, stdin, line string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = run(t.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

func inNewFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// sealedLocally returns the raw bytes in the default vault.
func sealedLocally(t *testing.T) string {
	store, err := vault.OpenFolder(".traceveil/vault")
	if err != nil {
		t.Fatal(err)
	}
	identities, err := vault.ReadPrivateKeys(".traceveil/keys/vault.key")
	if err != nil {
		t.Fatal(err)
	}
	var raw []byte
	for _, name := range testkit.Must(vault.Packs(t.Context(), store, time.Time{})) {
		records, err := vault.NewOpener(store, identities).Records(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			raw = append(raw, record.Data...)
		}
	}
	return string(raw)
}

func TestRunFromStdinSealsAndPrints(t *testing.T) {
	inNewFolder(t, nil)
	input := rawChat + strings.Repeat(`{"marker":`, 600) + "1" + strings.Repeat("}", 600) + "\n" + rawChat
	code, stdout, stderr := invoke(t, input, "run --from -")
	lines := strings.Split(stdout, "\n")
	if code != 1 || len(lines) != 4 || lines[0] != lines[2] || !strings.Contains(lines[0], "[REDACTED:email]") || !strings.Contains(lines[1], "withheld") {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
	if strings.Contains(stdout+stderr, "marker") || sealedLocally(t) != input {
		t.Errorf("printed %s%s\nsealed %s", stdout, stderr, sealedLocally(t))
	}
}

func TestRunFromAFolderThatHoldsItsOutput(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(rawChat)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	inNewFolder(t, map[string]string{"a.jsonl": "\ufeff" + rawChat, "sub/b.gz": zipped.String(), "low.jsonl": `{"cut off by a crash`})
	code, stdout, stderr := invoke(t, "", "run --from . --to - --to low.jsonl?level=low --vault sealed")
	low, _ := os.ReadFile("low.jsonl")
	if code != 0 || strings.Count(stdout, "[WITHHELD:system]") != 2 || strings.Count(stdout, "\n") != 2 ||
		strings.Count(string(low), "\n"+`{"messages":[{"role":"system","content":"Answer in one line."}`) != 2 {
		t.Errorf("exit %d:\n%s%s%s", code, stdout, low, stderr)
	}
}

func TestRunRefusesUnsafeCalls(t *testing.T) {
	inNewFolder(t, map[string]string{"in.jsonl": rawChat})
	invoke(t, "", "init --keys-only")
	for line, want := range map[string]string{
		"run --vault s3://127.0.0.1:1/bucket":                                    "needs --vault-key",
		"run --from - --vault-key .traceveil/keys/vault.key":                     "is a private key",
		"run --from - --state-key hunter2":                                       "neither 64 hex digits nor",
		"run --from in.jsonl --to ./in.jsonl":                                    "both the input and a destination",
		"run --from missing.jsonl":                                               "missing.jsonl: no such file",
		"run --from - --to http://[::1]:1 --to http://[::1]:2 --header=hunter2=": "exactly one OTLP destination",
		"run kafka://user:hunter2@127.0.0.1/raw":                                 "takes only flags",
	} {
		if code, _, stderr := invoke(t, "", line); code != 2 || !strings.Contains(stderr, want) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s: exit %d: %s", line, code, stderr)
		}
	}
}

func TestListenerBeyondLoopbackNeedsTLSAndAToken(t *testing.T) {
	for _, test := range []struct {
		settings listenSettings
		allowed  bool
	}{
		{listenSettings{http: "127.0.0.1:4318"}, true},
		{listenSettings{http: ":4318"}, false},
		{listenSettings{http: ":4318", tokens: []string{"token"}}, false},
		{listenSettings{http: "127.0.0.1:4318", grpc: "0.0.0.0:4317"}, false},
		{listenSettings{http: ":4318", insecure: true}, true},
		{listenSettings{http: "127.0.0.1:4318", tokens: []string{""}}, false},
	} {
		if _, err := test.settings.security(); (err == nil) != test.allowed {
			t.Errorf("%+v: %v", test.settings, err)
		}
	}
}

func TestInitGivesAConfigThatPassesCheck(t *testing.T) {
	inNewFolder(t, nil)
	for _, step := range []struct {
		line string
		code int
	}{{"init", 0}, {"check --config traceveil.yaml", 0}, {"run --from - --config traceveil.yaml", 0}, {"init", 1}} {
		if code, stdout, stderr := invoke(t, rawChat, step.line); code != step.code {
			t.Errorf("%s: exit %d: %s%s", step.line, code, stdout, stderr)
		}
	}
	if sealedLocally(t) != rawChat {
		t.Error("the keys that init made do not open the vault")
	}
}

// The configs name files and servers that are not here, so only their keys are tested.
func TestShippedConfigsHaveNoUnknownSettings(t *testing.T) {
	switchedOn := filepath.Join(t.TempDir(), configName)
	if err := os.WriteFile(switchedOn, regexp.MustCompile(`(?m)^#(\w|  )`).ReplaceAll([]byte(configTemplate), []byte("$1")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{switchedOn, "../../deploy/compose/config/traceveil.yaml", "../../deploy/kubernetes/traceveil.yaml"} {
		if code, _, stderr := invoke(t, "", "init --keys-only --data "+t.TempDir()+" --config "+path); code != 0 {
			t.Error(stderr)
		}
	}
}

func TestBrokerListsSurviveAVariable(t *testing.T) {
	got := rejoinBrokers(strings.Split("kafka://a:1,b:2,c/topic,-,kafka://d/other", ","))
	if !slices.Equal(got, []string{"kafka://a:1,b:2,c/topic", "-", "kafka://d/other"}) {
		t.Errorf("got %q", got)
	}
}

func TestAConfigThatIsNotReadIsPointedOut(t *testing.T) {
	inNewFolder(t, map[string]string{configName: "level: high\n"})
	expectRun(t, "redact", 0, "read only with --config")
	expectRun(t, "redact --config "+configName, 0, "!read only with")
}

func TestEveryPathInAConfigIsBesideIt(t *testing.T) {
	inNewFolder(t, map[string]string{"etc/in.jsonl": twoTraces, "etc/c.yaml": "from: in.jsonl\nto: out.jsonl?level=high\nvault: sealed\noutput: safe/\n"})
	expectRun(t, "run --config etc/c.yaml", 0)
	expectRun(t, "redact etc/in.jsonl --config etc/c.yaml", 0)
	for _, path := range []string{"etc/out.jsonl", "etc/sealed/packs", "etc/safe/in.jsonl"} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestCheckCoversTheGatewayAndTheAccessPolicy(t *testing.T) {
	inNewFolder(t, map[string]string{
		"good.yaml": "gateway:\n  callers: [{name: ann, token_env: NOT_SET_HERE}]\n",
		"bad.yaml":  "access-policy: absent.rego\ngateway:\n  input: {town: keep}\n",
	})
	expectRun(t, "check --config good.yaml --console off", 0, "ok    gateway settings")
	expectRun(t, "check --config bad.yaml", 1, "FAIL  gateway settings", "FAIL  access policy")
}

func TestKindsInAPolicyAreChecked(t *testing.T) {
	const head = "package traceveil.custom\naction := \"block\" if "
	inNewFolder(t, map[string]string{
		"a.jsonl": rawLine, "slip.rego": head + `input.finding.kind == "emial"`, "own.rego": head + `input.finding.kind == "contract"`,
		"rules.yaml":   "rules: [{id: emial, words: [Heron]}]\n",
		"gateway.rego": head + `input.kind in {"emial", "contract"}`, "gateway.yaml": "gateway:\n  policy: [gateway.rego]\n",
	})
	expectRun(t, "redact a.jsonl --policy slip.rego", 2, `slip.rego:2: no finding has the kind "emial" (did you mean "email"?)`)
	expectRun(t, "redact a.jsonl --policy slip.rego --config rules.yaml", 0)
	expectRun(t, "redact a.jsonl --policy own.rego", 0, "own.rego:2: no finding has the kind")
	expectRun(t, "check --config gateway.yaml", 1, `gateway.rego:2: no finding has the kind "emial"`, `\"contract\" (choose from`)
}

func TestWrongCallsAreRefusedBeforeAnyConnection(t *testing.T) {
	inNewFolder(t, nil)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the console was called") }))
	defer server.Close()
	for line, want := range map[string]string{
		"token issue --reason why": "--trace is needed",
		"token issue --trace t1":   "--reason is needed",
		"erase --reason why":       "give the id",
		"erase t1":                 "--reason is needed",
		"replay --since 1h":        "--reason is needed",
	} {
		expectRun(t, line+" --console "+server.URL, 2, want)
	}
	expectRun(t, "run --listen 127.0.0.1:99999", 2, "is not an address")
	expectRun(t, "console --console 127.0.0.1:99999", 2, "takes an address")
}

func TestCompletions(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		expectRun(t, "completion "+shell, 0, "__complete")
	}
	expectRun(t, "completion tcsh", 2, "unknown command")
	expectRun(t, "__complete redact --level h", 0, "high")
	expectRun(t, "__complete scan --fail-on m", 0, "medium")
}

func TestSmallFilesShareAPack(t *testing.T) {
	files, want := map[string]string{"in/zz.gz": "\x1f\x8b cut short"}, ""
	for i := range 50 {
		record := fmt.Sprintf(`{"n":%d}`+"\n", i)
		files[fmt.Sprintf("in/%02d.jsonl", i)], want = record, want+record
	}
	inNewFolder(t, files)
	code, stdout, stderr := invoke(t, "", "run --from in")
	if code != 1 || !strings.Contains(stderr, "zz.gz") || stdout != want || sealedLocally(t) != want {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
	if packs := testkit.Must(filepath.Glob(".traceveil/vault/packs/*/*")); len(packs) != 1 {
		t.Errorf("%d packs", len(packs))
	}
}
