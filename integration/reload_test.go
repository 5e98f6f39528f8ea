//go:build integration

package integration

import (
	"bytes"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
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
