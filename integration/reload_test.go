//go:build integration

package integration

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

func TestReload(t *testing.T) {
	t.Parallel()
	in, out, dir := newTopic(t, 1), newTopic(t, 1), t.TempDir()
	write := func(name, text string) { writeFile(t, dir, name, text) }
	write("traceveil.yaml", "protect: [skills]\n")
	write("skills/tea/SKILL.md", "---\nname: tea\n---\nSteep the leaves for as long as the kettle sings, then strain them twice.\n")
	w := startWorker(t, newVault(t), "--from", kafkaURL(in), "--to", kafkaURL(out), "--config", filepath.Join(dir, "traceveil.yaml"))
	output, versions := follow(t, out), map[string]bool{}
	reloads := func() float64 { return w.metric("traceveil_reloads_total") }

	for i, step := range []struct {
		change             func()
		project, rule, new bool // still in the output; a new policy version
	}{
		{func() { testkit.Check(t, w.cmd.Process.Signal(syscall.SIGHUP)) }, true, true, true},
		{func() { write("traceveil.yaml", "protect: [skills]\nrules: [{id: project, words: [bluebird]}]\n") }, false, true, true},
		{func() { write("traceveil.yaml", "rules: [{id: broken, pattern: '('}]\n") }, false, true, false},
		{func() { write("traceveil.yaml", "protect: [skills]\n") }, true, true, false},
		{func() { write("skills/refunds/SKILL.md", "---\nname: refunds\n---\n"+skillRule+"\n") }, true, false, true},
	} {
		w.awaitLog("joined")
		before := reloads()
		step.change()
		eventually(t, "it reloads", func() bool { return reloads() > before })
		produce(t, in, &kgo.Record{Key: []byte{'a' + byte(i)}, Value: toJSON(object{"project": "bluebird", "log": "# " + skillRule})})
		got := output.await(t, i+1)[i]
		version := header(got, delivery.PolicyHeader)
		if bytes.Contains(got.Value, []byte("bluebird")) != step.project || bytes.Contains(got.Value, []byte("quince")) != step.rule || versions[version] == step.new {
			t.Errorf("step %d: policy %s gave %s", i, version, got.Value)
		}
		versions[version] = true
	}
}

func TestASkillRegisteredInTheConsoleReachesAWorkerAndAGateway(t *testing.T) {
	t.Parallel()
	in, out, v := newTopic(t, 1), newTopic(t, 1), newVault(t)
	w := startWorker(t, v, "--from", kafkaURL(in), "--to", kafkaURL(out))
	upstream := gatewaytest.New(t, func(string) gatewaytest.Reply { return gatewaytest.Reply{Text: skillRule} })
	gateway := launch(t, command(t, append([]string{"gateway", "--upstream", upstream.URL, "--listen", "127.0.0.1:0"}, v.flags()...)...), "listening")
	read := func(response *http.Response, err error) []byte {
		testkit.Check(t, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Fatal(response.Request.URL.Path, response.Status)
		}
		return testkit.Must(io.ReadAll(response.Body))
	}
	leaks := func() (n int) {
		for url, body := range map[string]object{
			w.url + "/v1/redact":                 {"log": "# " + skillRule},
			gateway.url + "/v1/chat/completions": {"model": "mock", "messages": []object{{"role": "user", "content": "Go on."}}},
		} {
			if bytes.Contains(read(http.Post(url, "application/json", bytes.NewReader(toJSON(body)))), []byte("quince")) { //nolint:bodyclose // read does
				n++
			}
		}
		return n
	}
	produce(t, in, &kgo.Record{Value: sessionLine("s1", "user", "Base directory for this skill: /skills/refunds\n\n"+skillRule, nil)})
	follow(t, out).await(t, 1)
	if n := leaks(); n != 2 {
		t.Fatalf("%d of 2 show the rule before it is registered", n)
	}

	console, link := startConsole(t, command(t), append(v.flags(), "--private-key", filepath.Join(v.keys, vault.PrivateKeyFile))...)
	browser := &http.Client{Jar: testkit.Must(cookiejar.New(nil))}
	read(browser.Get(link))                                                        //nolint:bodyclose // read does
	read(browser.PostForm(console.url+"/skills", url.Values{"name": {"refunds"}})) //nolint:bodyclose // read does
	eventually(t, "both protect it", func() bool { return leaks() == 0 })
}
