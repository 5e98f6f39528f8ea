//go:build integration

package integration

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/kafka"
	"github.com/traceveil/traceveil/trace"
)

// The sample traces in testdata/demo that are held and flagged.
const (
	heldTrace    = "1c9e4b7a52d84f06b3a7e0c5d92f6184"
	flaggedTrace = "7d03a8f1e6b94c25a1f8d4b60c37e952"
)

func demoFile(name string) string { return testkit.Must(filepath.Abs("../testdata/demo/" + name)) }

// startConsole runs `traceveil console`, and returns it with its one-time link.
func startConsole(t *testing.T, cmd *exec.Cmd, flags ...string) (w *worker, link string) {
	cmd.Args = slices.Concat(cmd.Args, []string{"console", "--console", "127.0.0.1:0"}, flags)
	w = launch(t, cmd, "the console is up")
	return w, regexp.MustCompile(`"link":"([^"]+)"`).FindStringSubmatch(w.log.String())[1]
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	cmd, stderr := exec.Command(binary(), args...), new(bytes.Buffer)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, stderr)
	}
	return strings.TrimSpace(string(out))
}

func localVault(data string) (vault.Store, vault.StateKey) {
	key := testkit.Must(vault.ParseStateKey(testkit.Must(os.ReadFile(filepath.Join(data, "keys", vault.StateKeyFile)))))
	return testkit.Must(vault.OpenFolder(filepath.Join(data, "vault"))), key
}

// sealHistory gives the overview a day of made-up counts to draw.
func sealHistory(t *testing.T, data string) {
	store, key := localVault(data)
	sealer := vault.NewSealer(store, testkit.Must(vault.ParsePublicKeys(testkit.Must(os.ReadFile(filepath.Join(data, "keys", vault.PublicKeyFile))))), key)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 48 {
		n := int(500+340*math.Sin(float64(i)/7.6+1)) + random.IntN(120)
		pack := vault.Pack{Name: vault.NewName(time.Now().Add(-time.Duration(i) * 30 * time.Minute))}
		pack.Records = slices.Repeat([]vault.Record{{ID: "history", Data: make([]byte, 2000)}}, n)
		for _, count := range []vault.Count{
			{Kind: "reasoning", Tier: trace.TierHigh, Service: "support-agent", N: 40}, {Kind: "system", Tier: trace.TierHigh, Service: "billing-agent", N: 30},
			{Kind: "email", Tier: trace.TierMedium, Service: "support-agent", N: 26}, {Kind: "name", Tier: trace.TierMedium, Service: "claims-agent", N: 22},
			{Kind: "skill", Tier: trace.TierHigh, Service: "quoting-agent", Skill: "freight-quote", N: 11}, {Kind: "phone", Tier: trace.TierMedium, Service: "onboarding", N: 6},
			{Kind: "skill", Tier: trace.TierHigh, Service: "billing-agent", Skill: "late-fees", N: 5}, {Kind: "secret", Tier: trace.TierHigh, Service: "deploy-bot", N: 3},
		} {
			count.N = count.N * n / (80 + random.IntN(40))
			pack.Counts = append(pack.Counts, count)
		}
		testkit.Check(t, sealer.Seal(t.Context(), pack))
	}
}

func TestConsoleInChromium(t *testing.T) {
	data := t.TempDir()
	published := filepath.Join(data, "published.jsonl")
	flags := []string{"--data", data, "--to", published, "--protect", demoFile("skills"), "--policy", demoFile("hold.rego")}
	for _, name := range []string{"session.jsonl", "support.jsonl"} {
		output(t, append([]string{"run", "--from", demoFile(name)}, flags...)...)
	}
	sealHistory(t, data)
	console, link := startConsole(t, exec.Command(binary()), flags...)
	b := newTab(t)

	b.open(console.url + "/queue")
	b.shows("main", "Sign in", "!held")
	b.shoot("signin")
	b.open(link)
	b.shows("main", "Waiting for review\n3", "late-fees")
	b.shoot("overview")
	b.click(`button[value="late-fees"]`)
	console.awaitLog("reloaded")

	b.open(console.url + "/queue")
	b.do(chromedp.KeyEvent("j"))
	b.shoot("queue")
	b.do(chromedp.KeyEvent("/"))
	b.fill("input:focus", heldTrace[:8])
	b.press("\r")
	b.do(chromedp.KeyEvent("j"))
	b.press("\r")
	b.shows("main", "held", "[REDACTED:card]", "!4111")
	b.do(chromedp.KeyEvent("jjjj "))
	b.shoot("held")
	b.press("r")
	b.shows("main", "was released", "No record matches")
	if !bytes.Contains(testkit.Must(os.ReadFile(published)), []byte("on card [REDACTED:card]")) {
		t.Error("the released record was not published")
	}

	b.open(console.url + "/traces/" + flaggedTrace)
	b.click("tr[data-row] a")
	b.shows("main", "skill in answer", "the fee is 135 euros", "100% sure", "!0.0375", "!Lindqvist")
	b.do(chromedp.KeyEvent("jj"))
	b.shoot("record")
	b.press("c")
	b.shows("main", "was confirmed")

	ask := func(level, ttl string) {
		b.open(console.url + "/traces/" + flaggedTrace)
		b.fill(`form[action="/tokens"] [name=reason]`, "INC-212: the fee on invoice 2041 is disputed")
		b.fill("[name=level]", level)
		b.fill("[name=ttl]", ttl)
		b.shoot("trace")
		b.click("button.primary")
		b.shoot("issued")
		b.press("o")
	}
	ask("low", "15m")
	b.shows("main", " left", "never promise a waiver", "!started fortnights", "!0.0375", "!Lindqvist", "!maple-harbor")
	b.shoot("reveal")
	b.click(`form[action$="/revoke"] button`)
	ask("none", "15m")
	b.shoot("reveal-raw")
	ask("none", "20s")
	b.shows("main", "Lindqvist", "maple-harbor", "0.0375")
	b.do(chromedp.WaitVisible(chromedp.CSS("[data-concealed]")))
	b.shows("html", "has expired", "!Lindqvist")
	b.shoot("expired")
	eventually(t, "the token expires", func() bool { return strings.Contains(output(t, "token", "list", "--data", data), "expired") })
	b.click("#again")
	b.shows("main", "The token is expired")
	b.shoot("refused")

	b.click(`nav a[href="/tokens"]`)
	b.shows("table", "active", "revoked", "expired")
	b.shoot("tokens")
	b.click(`nav a[href="/audit"]`)
	b.click(`a[href="/audit?verify"]`)
	b.shows("tbody tr", "refusal", "reveal: the token is expired", "INC-212")
	b.shows("main", "The log is whole", "released", "confirmed", "the skill late-fees")
	b.shoot("audit")

	desk, decided := approval.NewDesk(localVault(data)), make(chan approval.Decision, 1)
	go func() {
		decision, _ := desk.Hold(t.Context(), approval.Call{
			ID: "5e1f", Caller: "billing-agent", Trace: flaggedTrace, Tool: "send_money", Arguments: `{"invoice":"2041","amount":135}`,
			Time: time.Now(), Expires: time.Now().Add(patience),
		}, nil)
		decided <- decision
	}()
	eventually(t, "the call is held", func() bool { return len(testkit.Must(desk.Pending(t.Context()))) == 1 })
	b.click(`nav a[href="/approvals"]`)
	b.shoot("approvals")
	if b.click("button.primary"); !(<-decided).Approved {
		t.Error("the call was not approved")
	}

	b.click(`nav a[href="/playground"]`)
	b.shoot("playground")
	b.fill("textarea", `{"role":"user","content":"<img src=x onerror=alert(1)> for ana@example.org"}`)
	b.click("button.primary")
	b.shows(".timeline", "<img src=x onerror=alert(1)> for [REDACTED:email]")
}

func TestConsoleApartFromTwoWorkers(t *testing.T) {
	t.Parallel()
	in, out, v, data := newTopic(t, 2), newTopic(t, 2), newVault(t), t.TempDir()
	flags := []string{"--to", kafkaURL(out), "--policy", demoFile("hold.rego")}
	for _, name := range []string{"one", "two"} {
		startWorker(t, v, append([]string{"--from", kafkaURL(in), "--name", name}, flags...)...)
	}
	lines := slices.Collect(bytes.Lines(testkit.Must(os.ReadFile(demoFile("support.jsonl")))))
	produce(t, in, &kgo.Record{Value: lines[0], Partition: 1}, &kgo.Record{Value: lines[1]})
	got := follow(t, out)
	first := got.await(t, 2)
	notice := first[slices.IndexFunc(first, func(r *kgo.Record) bool { return bytes.Contains(r.Value, []byte("held for review")) })]
	id := header(notice, kafka.RecordHeader)

	console, link := startConsole(t, command(t), slices.Concat(v.flags(), flags, []string{"--data", data, "--private-key", filepath.Join(v.keys, vault.PrivateKeyFile)})...)
	b := newTab(t)
	b.open(link)
	b.open(console.url + "/records/" + id)
	b.press("r")
	released := got.await(t, 3)[2]
	if header(released, kafka.RecordHeader) != id || !bytes.Equal(released.Key, notice.Key) || released.Partition != notice.Partition ||
		!bytes.Contains(released.Value, []byte("on card [REDACTED:card]")) {
		t.Errorf("released %+v after the notice %+v", released, notice)
	}

	token := output(t, "token", "issue", "--data", data, "--trace", heldTrace, "--reason", "a test", "--level", "none")
	if raw := output(t, "reveal", "--console", console.url, "--token", token); raw+"\n" != string(lines[0]) {
		t.Errorf("revealed %s", raw)
	}
	output(t, "erase", "--data", data, heldTrace, "--reason", "a test")
	if records := v.records(t); len(records) != 1 || records[id].ID != "" {
		t.Errorf("after erasure the bucket has %d records", len(records))
	}
	output(t, "audit", "verify", "--data", data)
}
