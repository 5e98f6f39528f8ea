package gateway

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/testkit"
)

func tablesIn(dir, phrase string) *tableStore {
	return testkit.Must(openTables(dir, sha256.Sum256([]byte(phrase)), time.Hour))
}

func TestTablesAreEncryptedAndExpire(t *testing.T) {
	dir, table, id := t.TempDir(), surrogate.New([]byte("seed")), tableID{1}
	name, _ := table.Surrogate(surrogate.Name, "Margaret Thompson")
	s, file := tablesIn(dir, "one"), filepath.Join(dir, id.file())
	testkit.Check(t, s.save(id, table))
	locked := testkit.Must(os.ReadFile(file))
	if got, err := tablesIn(dir, "one").get(id); err != nil || got.Restore(name, "", nil) != "Margaret Thompson" || bytes.Contains(locked, []byte("Thompson")) {
		t.Errorf("after a restart: %v", err)
	}
	if _, err := tablesIn(dir, "two").get(id); !errors.Is(err, errDamagedTable) {
		t.Errorf("with another key: %v", err)
	}
	testkit.Check(t, s.folder.Jot(tableID{2}.file(), locked))
	if _, err := s.get(tableID{2}); !errors.Is(err, errDamagedTable) {
		t.Errorf("under another id: %v", err)
	}
	testkit.Check(t, os.Chtimes(file, time.Time{}, time.Now().Add(-2*time.Hour)))
	got := testkit.Must(s.get(id))
	if testkit.Check(t, s.sweep(t.Context())); got != nil || len(filesIn(dir)) != 1 {
		t.Errorf("after expiry: %v, %v", got, filesIn(dir))
	}
}

// The sample was written by the first release, and is never written again.
func TestOpensATableOfVersion1(t *testing.T) {
	dir, id := t.TempDir(), tableID{1}
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "01"+strings.Repeat("00", 31)), testkit.Must(os.ReadFile("testdata/table.v1")), 0o600))
	table := testkit.Must(tablesIn(dir, "the sample of version 1").get(id))
	const answer = "Theodora Chadwright, wencombe@selville.example, +44 28 3959 5555, 08/01/2024, 2024-01-18"
	if got := table.Restore(answer, "", nil); got != "Margaret Thompson, mt@firm.org, +44 20 7946 0958, 25/03/2024, 2024-04-04" {
		t.Error(got)
	}
	if entries, ok := table.Sent(42); !ok || entries != table.Len() {
		t.Errorf("the turn had %d entries", entries)
	}
}
