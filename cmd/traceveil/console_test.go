package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/traceveil/traceveil/internal/vault"
)

const twoTraces = `{"trace_id":"t1","messages":[{"role":"system","content":"Answer in one line."},{"role":"user","content":"I am pia.marker@fastmail.com"}]}
{"trace_id":"t2","role":"user","content":"a neighbour"}
`

// serveConsole runs a command with a console on a free port, until the returned function is called.
func serveConsole(t *testing.T, line string) (stop func()) {
	_ = os.Remove(".traceveil/" + urlFile)
	ctx, cancel := context.WithCancel(t.Context())
	exited := make(chan int, 1)
	go func() {
		exited <- run(ctx, strings.Fields(line+" --console 127.0.0.1:0"), strings.NewReader(""), io.Discard, t.Output())
	}()
	for {
		if _, err := os.Stat(".traceveil/" + urlFile); err == nil {
			break
		}
		select {
		case code := <-exited:
			t.Fatalf("%s exited with %d", line, code)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return func() {
		if cancel(); <-exited != 0 {
			t.Errorf("%s did not stop cleanly", line)
		}
	}
}

// expectRun checks the exit code, and that the output has each string, or lacks it if it starts with "!".
func expectRun(t *testing.T, line string, wantCode int, wants ...string) (stdout string) {
	t.Helper()
	code, stdout, stderr := invoke(t, twoTraces, line)
	if code != wantCode {
		t.Errorf("%s: exit %d, want %d: %s", line, code, wantCode, stderr)
	}
	for _, want := range wants {
		if want, not := strings.CutPrefix(want, "!"); strings.Contains(stdout+stderr, want) == not {
			t.Errorf("%s: has %q: %v\n%s%s", line, want, not, stdout, stderr)
		}
	}
	return stdout
}

func TestDebuggingATrace(t *testing.T) {
	inNewFolder(t, nil)
	expectRun(t, "run --from -", 0, "!console")
	defer serveConsole(t, "run --listen 127.0.0.1:0 --to again.jsonl")()

	t.Setenv("REDACTION_LEVEL", "none") // which is the pipeline's level, and must not become a token's
	token := expectRun(t, "token issue --trace t1 --reason why", 0)
	t.Setenv("REDACTION_LEVEL", "")
	expectRun(t, "reveal --token "+token, 0, "Answer in one line.", "!pia.marker", "!neighbour")
	expectRun(t, "reveal t2 --token "+token, 1, "another trace", "!neighbour")
	raw := expectRun(t, "token issue --trace t1 --reason why --level none --ttl 30m", 0)
	if got := expectRun(t, "reveal t1 "+raw, 0); got != strings.SplitAfter(twoTraces, "\n")[0] {
		t.Errorf("raw = %q", got)
	}
	expectRun(t, "token revoke "+token, 0)
	expectRun(t, "reveal --token "+token, 1, "revoked")
	expectRun(t, "token list", 0, "revoked", "active", "!tvt_")
	expectRun(t, "token issue --trace t1", 2, "reason")
	expectRun(t, "token issue --trace t1 --reason why --ttl 3h", 1, "60 minutes")
	expectRun(t, "token isue", 2, "unknown command")
	expectRun(t, "console link", 0, "/login?code=")

	expectRun(t, "erase t1 --reason why", 0, "Erased 1 record.")
	expectRun(t, "reveal "+raw, 1, "no such trace")
	expectRun(t, "replay --since yesterday --reason why", 2, "--since")
	expectRun(t, "replay --since 1h --reason why", 0, "Replayed 1 record.")
	wantFile(t, "again.jsonl", strings.SplitAfter(twoTraces, "\n")[1])

	expectRun(t, "audit verify", 0, "whole")
	editFile(t, ".traceveil/vault/audit/log/000000000001.jsonl", `"revoke"`, `"reveal"`)
	expectRun(t, "audit verify", 1, "was changed")
}

func TestRotatingTheVaultKey(t *testing.T) {
	inNewFolder(t, nil)
	expectRun(t, "run --from -", 0)
	stop := serveConsole(t, "console")
	token := expectRun(t, "token issue --trace t1 --reason why", 0)
	expectRun(t, "replay --since 1h --reason why", 2, "--to")
	stop()

	wantFile(t, ".traceveil/keys/vault.pub", expectRun(t, "console rotate", 0, "age1", "!AGE-SECRET"))
	defer serveConsole(t, "console")()
	expectRun(t, "reveal --token "+token, 0, "Answer in one line.")
	expectRun(t, "audit verify", 0)
}

func TestConsoleSettingsThatAreUnsafeOrIncomplete(t *testing.T) {
	inNewFolder(t, nil)
	expectRun(t, "console --console 0.0.0.0:0", 2, "--tls-cert")
	expectRun(t, "console --oidc-issuer http://127.0.0.1:1", 2, "--oidc-client-id")
	expectRun(t, "console --admin-group owners", 2, "--oidc-issuer")
	expectRun(t, "console --retention 0s", 2, "--retention")
}

func TestATraceCannotSteerATerminal(t *testing.T) {
	if got := spellControls("a\x1b[2J\u009b\u202e\r\tb\r\n"); got != `a\u001b[2J\u009b\u202e\u000d`+"\tb\n" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAConsoleOnLoopbackLogsASignInLink(t *testing.T) {
	if c := new(consoleSettings); !c.logsLink("127.0.0.1:4320") || c.logsLink("[::]:4320") {
		t.Error("the link is logged in the wrong place")
	}
}

func TestTheAdminReachesItsOwnConsoleWhateverItsCertificateNames(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `"a link"`) }))
	defer server.Close()
	inNewFolder(t, map[string]string{".traceveil/" + urlFile: server.URL, ".traceveil/" + secretFile: "secret"})
	expectRun(t, "console link", 0, "a link")
	expectRun(t, "console link --console "+server.URL, 1, "certificate")
}

func TestARunWithoutAConsoleExpiresRawData(t *testing.T) {
	inNewFolder(t, nil)
	expectRun(t, "run --from -", 0, "!expired")
	wantFile(t, ".traceveil/.gitignore", "*\n")
	old := ".traceveil/vault/packs/" + string(vault.NewName(time.Now().Add(-8*24*time.Hour))) + ".zst.age"
	inNewFolder(t, map[string]string{old: ""})
	if expectRun(t, "run --from -", 0, "deleted expired raw data"); readable(old) || sealedLocally(t) != twoTraces {
		t.Error("the wrong packs are left")
	}
}

func TestARunKeepsToTheConsolesRetention(t *testing.T) {
	old := ".traceveil/vault/packs/" + string(vault.NewName(time.Now().Add(-8*24*time.Hour))) + ".zst.age"
	inNewFolder(t, map[string]string{old: ""})
	stop := serveConsole(t, "console --retention 720h")
	for !readable(".traceveil/vault/memory/retention/v1/console/720h0m0s") {
		time.Sleep(5 * time.Millisecond)
	}
	stop()
	if expectRun(t, "run --from -", 0); !readable(old) {
		t.Error("a pack was deleted early")
	}
}

func TestAConsoleShortensRetentionOnlyWhenToldTo(t *testing.T) {
	old := ".traceveil/vault/packs/" + string(vault.NewName(time.Now().Add(-8*24*time.Hour))) + ".zst.age"
	inNewFolder(t, map[string]string{old: ""})
	expectRun(t, "run --from - --retention 720h", 0)
	const claim = ".traceveil/vault/memory/retention/v1/console/168h0m0s"
	for _, line := range []string{"console", "console --retention 168h"} {
		_ = os.Remove(claim)
		stop := serveConsole(t, line)
		for !readable(claim) {
			time.Sleep(5 * time.Millisecond)
		}
		expectRun(t, "erase nothing --reason waits-for-the-sweep", 1)
		if stop(); readable(old) != (line == "console") {
			t.Errorf("%s: the pack is there: %v", line, readable(old))
		}
	}
}

func TestATokenForNoTraceIsPointedOut(t *testing.T) {
	inNewFolder(t, nil)
	id := gjson.Get(expectRun(t, "run --from -", 0), "trace_id").Str
	defer serveConsole(t, "console")()
	expectRun(t, "token issue --reason test --trace "+id, 0, "tvt_", "!no such trace")
	expectRun(t, "token issue --reason test --trace "+id[:len(id)-1], 0, "tvt_", "no such trace")
}

func TestAReplayFollowsASkillIntoTheFilesOfSubAgents(t *testing.T) {
	inNewFolder(t, map[string]string{
		"in/s1.jsonl":             `{"sessionId":"s1","role":"user","content":"Base directory for this skill: /s/pricing\n\nMark up by 17.5 percent."}` + "\n",
		"in/s1/subagents/a.jsonl": `{"sessionId":"s1","type":"tool_use","name":"calc","input":{"factor":1.175}}` + "\n",
		"in/t1.jsonl":             `{"role":"user","content":"Base directory for this skill: /s/tolls\n\nMark up by 23.5 percent."}` + "\n",
		"in/t2.jsonl":             `{"type":"tool_use","name":"scale","input":{"factor":1.235}}` + "\n",
	})
	first := expectRun(t, "run --from in", 0, "calc", "!1.175", "1.235")
	defer serveConsole(t, "console --to again.jsonl")()
	expectRun(t, "replay --since 1h --reason why", 0)
	wantFile(t, "again.jsonl", first)
}
