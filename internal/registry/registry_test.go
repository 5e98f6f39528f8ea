package registry

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

const object = vault.SkillsFolder + "late+fees" + suffix

// pair returns a console that has registered a skill, and a worker that shares only its vault and key.
func pair(t *testing.T) (console, worker *Registry) {
	store := testkit.Must(vault.OpenFolder(t.TempDir()))
	console, worker = &Registry{Store: store, Dir: t.TempDir(), Copies: t.TempDir()}, &Registry{Store: store, Copies: t.TempDir()}
	testkit.Check(t, console.Add(t.Context(), skill.New("late fees", "Multiply ledger_dw.overdue_v7 by 0.0375.")))
	return console, worker
}

func wantFetch(t *testing.T, r *Registry, change bool, text string) {
	t.Helper()
	changed, err := r.Fetch(t.Context())
	got := ""
	for _, file := range r.Files() {
		got += string(testkit.Must(os.ReadFile(file)))
	}
	if err != nil || changed != change || !strings.Contains(got, text) || text == "" && got != "" || !r.Known() {
		t.Errorf("changed: %v, %v; the files have %q, want %q", changed, err, got, text)
	}
}

func TestAWorkerFollowsTheConsole(t *testing.T) {
	console, worker := pair(t)
	ctx, file := t.Context(), console.Files()[0]
	if strings.Contains(string(testkit.Must(console.Store.Get(ctx, object))), "ledger") {
		t.Error("the skill lies in the clear")
	}
	if expired := testkit.Must(vault.Expired(ctx, console.Store, time.Now().Add(time.Hour))); len(expired) > 0 {
		t.Errorf("%v would expire", expired)
	}
	wantFetch(t, console, false, "0.0375")
	wantFetch(t, worker, true, "0.0375")
	wantFetch(t, worker, false, "0.0375")

	edited := strings.ReplaceAll(string(testkit.Must(os.ReadFile(file))), "0.0375", "0.04125")
	testkit.Check(t, errors.Join(os.WriteFile(file, []byte(edited), 0o600), console.Share(ctx)))
	wantFetch(t, worker, true, "0.04125")

	testkit.Check(t, os.WriteFile(file, []byte("half an edit"), 0o600))
	if console.Share(ctx) == nil {
		t.Error("a broken index was shared")
	}
	testkit.Check(t, errors.Join(os.Remove(file), console.Share(ctx)))
	wantFetch(t, worker, false, "0.04125")
	wantFetch(t, console, true, "0.04125")

	testkit.Check(t, console.Store.Delete(ctx, object))
	wantFetch(t, worker, true, "")
}

func TestASkillOutlivesItsStateKey(t *testing.T) {
	console, worker := pair(t)
	old := console.Key
	console.Key = testkit.Must(vault.ParseStateKey([]byte(strings.Repeat("ab", 32))))
	worker.Key = console.Key
	if _, err := worker.Fetch(t.Context()); !errors.Is(err, vault.ErrDamaged) || worker.Known() {
		t.Errorf("under another key: %v", err)
	}
	testkit.Check(t, console.Relock(t.Context(), []vault.StateKey{old}))
	wantFetch(t, worker, true, "0.0375")
}

func TestAWorkerNeedsADiskOnlyForSkills(t *testing.T) {
	console, worker := pair(t)
	worker.Copies = filepath.Join(console.Files()[0], "below a file")
	if _, err := worker.Fetch(t.Context()); err == nil {
		t.Error("a skill was passed over")
	}
	testkit.Check(t, console.Store.Delete(t.Context(), object))
	testkit.Must((&Registry{Store: worker.Store, Copies: worker.Copies}).Fetch(t.Context()))
}
