package main

import (
	"os"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/testkit"
)

func TestAWorkerWithNoSharedFolderProtectsARegisteredSkill(t *testing.T) {
	const worker = "run --from answer.jsonl --data worker --vault .traceveil/vault --vault-key .traceveil/keys/vault.pub --state-key "
	inNewFolder(t, map[string]string{
		"late-fees.md": "Read ledger_dw.overdue_v7, and multiply the overdue balance by 0.0375 for each started fortnight.",
		"answer.jsonl": `{"role":"assistant","content":"Done. I read ledger_dw.overdue_v7 and multiplied by 0.0375."}` + "\n",
		"second.key":   "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
	})
	expectRun(t, "init --keys-only", 0)
	expectRun(t, worker+".traceveil/keys/state.key", 0, "0.0375")

	testkit.Check(t, os.Mkdir(".traceveil/skills", 0o700))
	expectRun(t, "protect late-fees.md -o .traceveil/skills/late-fees.index.yaml", 0) // as earlier releases left it
	stop := serveConsole(t, "console")
	for !readable(".traceveil/vault/memory/skills/late-fees.index.yaml") {
		time.Sleep(5 * time.Millisecond)
	}
	stop()
	expectRun(t, worker+".traceveil/keys/state.key", 0, "Done.", "!0.0375", "!ledger_dw")

	testkit.Check(t, os.RemoveAll(".traceveil/skills"))
	testkit.Check(t, os.RemoveAll("worker"))
	serveConsole(t, "console --state-key second.key")()
	expectRun(t, worker+"second.key", 0, "Done.", "!0.0375", "!ledger_dw")
}
