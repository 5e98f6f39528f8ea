package surrogate

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func openStore(t *testing.T, dir, phrase string) *Store {
	t.Helper()
	key := sha256.Sum256([]byte(phrase))
	s, err := OpenStore(dir, key[:], time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStoreEncryptsAndExpires(t *testing.T) {
	dir, table, id := t.TempDir(), New([]byte("seed")), ID{1}
	name := fake(t, table, Name, "Margaret Thompson")
	s := openStore(t, dir, "one")
	if err := s.Save(id, table); err != nil {
		t.Fatal(err)
	}
	sealed, _ := os.ReadFile(s.path(id))
	if got, err := openStore(t, dir, "one").Get(id); err != nil || got.Restore(name, "", nil) != "Margaret Thompson" || bytes.Contains(sealed, []byte("Thompson")) {
		t.Errorf("after a restart: %v", err)
	}
	if _, err := openStore(t, dir, "two").Get(id); !errors.Is(err, ErrDamaged) {
		t.Errorf("with another key: %v", err)
	}
	if err := errors.Join(os.WriteFile(s.path(ID{2}), sealed, 0o600), os.Chtimes(s.path(id), time.Time{}, time.Now().Add(-2*time.Hour))); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Get(ID{2}); !errors.Is(err, ErrDamaged) {
		t.Errorf("under another id: %v", err)
	}
	got, err := s.Get(id)
	err = errors.Join(err, s.Sweep())
	if left, _ := os.ReadDir(dir); got != nil || err != nil || len(left) != 1 {
		t.Errorf("after expiry: %v, %v, %v", got, err, left)
	}
}

// The sample was written by the first release, and is never written again.
func TestOpensVersion1(t *testing.T) {
	sealed, err := os.ReadFile(filepath.Join("testdata", "table.v1"))
	if err != nil {
		t.Fatal(err)
	}
	table, err := openStore(t, "", "the sample of version 1").open(ID{1}, sealed)
	if err != nil {
		t.Fatal(err)
	}
	const answer = "Theodora Chadwright, wencombe@selville.example, +44 28 3959 5555, 08/01/2024, 2024-01-18"
	if got := table.Restore(answer, "", nil); got != "Margaret Thompson, mt@firm.org, +44 20 7946 0958, 25/03/2024, 2024-04-04" {
		t.Error(got)
	}
	if entries, ok := table.Sent(42); !ok || entries != table.Len() {
		t.Errorf("the turn had %d entries", entries)
	}
}
