package audit

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

func open(t *testing.T, dir string, keys ...string) (*Log, Report) {
	t.Helper()
	store, err := vault.OpenFolder(filepath.Join(dir, "store"))
	testkit.Check(t, err)
	anchor, err := vault.OpenFolder(filepath.Join(dir, "anchor"))
	testkit.Check(t, err)
	var secrets [][]byte
	for _, key := range keys {
		secrets = append(secrets, []byte(key))
	}
	log, report, err := Open(t.Context(), store, anchor, secrets, func(Entry) {})
	testkit.Check(t, err)
	return log, report
}

func add(t *testing.T, log *Log, n int) {
	t.Helper()
	testkit.Check(t, log.Append(t.Context(), slices.Repeat([]Entry{{Event: "reveal", Actor: "ana"}}, n)...))
}

func editLines(t *testing.T, file string, edit func([][]byte) [][]byte) {
	t.Helper()
	data, err := os.ReadFile(file)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(file, bytes.Join(edit(slices.Collect(bytes.Lines(data))), nil), 0o600))
}

func TestTamperingIsFoundAndStaysFound(t *testing.T) {
	rename := func(i int) func([][]byte) [][]byte {
		return func(lines [][]byte) [][]byte {
			lines[i] = bytes.Replace(lines[i], []byte("ana"), []byte("bob"), 1)
			return lines
		}
	}
	for name, c := range map[string]struct {
		edit    func([][]byte) [][]byte
		oldHead bool
		want    string
	}{
		"edit":           {rename(1), false, "entry 3 or the one before"},
		"edit of last":   {rename(4), false, "entry 5 was changed"},
		"gap":            {func(l [][]byte) [][]byte { return slices.Delete(l, 1, 3) }, false, "2 to 3 are missing"},
		"cut-off tail":   {func(l [][]byte) [][]byte { return l[:4] }, false, "cut off"},
		"emptied":        {func([][]byte) [][]byte { return nil }, false, "cut off"},
		"repeat":         {func(l [][]byte) [][]byte { return append(l, l[1]) }, false, "repeated"},
		"added":          {func(l [][]byte) [][]byte { return append(l, []byte(`{"seq":6,"prev":"`+hashOf(l[4])+"\"}\n")) }, false, "entry 6 was changed"},
		"rolled back":    {func(l [][]byte) [][]byte { return l[:3] }, true, "cut off"},
		"half of a line": {func(l [][]byte) [][]byte { return append(l[:4], l[4][:30]) }, false, "entry 5 was changed"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			log, _ := open(t, dir, "key")
			add(t, log, 3)
			oldHead, err := log.store.Get(t.Context(), headKey)
			testkit.Check(t, err)
			add(t, log, 2)
			editLines(t, filepath.Join(dir, "store", fileKey(1)), c.edit)
			if c.oldHead {
				testkit.Check(t, log.store.Put(t.Context(), headKey, oldHead))
			}
			if report, err := log.Verify(t.Context()); err != nil || !strings.Contains(report.Problem, c.want) {
				t.Errorf("Verify = %+v, %v; want %q", report, err, c.want)
			}
			log, report := open(t, dir, "key")
			if !strings.Contains(report.Problem, c.want) {
				t.Errorf("after a restart: %+v; want %q", report, c.want)
			}
			add(t, log, 1)
			if _, report = open(t, dir, "key"); report.Problem == "" {
				t.Error("a new entry mended the log")
			}
		})
	}
}

func TestTheNextEntryDoesNotHideAnEdit(t *testing.T) {
	dir := t.TempDir()
	log, _ := open(t, dir, "key")
	add(t, log, 3)
	editLines(t, filepath.Join(dir, "store", fileKey(1)), func(lines [][]byte) [][]byte { return lines[:2] })
	add(t, log, 1)
	if report, err := log.Verify(t.Context()); err != nil || !strings.Contains(report.Problem, "gap") {
		t.Errorf("Verify = %+v, %v", report, err)
	}
}

func TestLogOutlivesRestartsAndItsKey(t *testing.T) {
	dir := t.TempDir()
	log, _ := open(t, dir, "old")
	add(t, log, 300)
	add(t, log, 1)
	log, report := open(t, dir, "new", "old")
	if !report.OldKey {
		t.Error("the old key went unnoticed")
	}
	add(t, log, 1)
	if log, report = open(t, dir, "new"); report.Problem != "" || report.Entries != 302 {
		t.Errorf("report = %+v", report)
	}
	entries, err := log.Latest(t.Context(), 131, 3, func(e Entry) bool { return e.Seq%2 == 0 })
	if err != nil || len(entries) != 3 || entries[0].Seq != 130 || entries[2].Seq != 126 {
		t.Errorf("Latest = %+v, %v", entries, err)
	}
}

// A forgetfulStore takes an object, and then says that it failed.
type forgetfulStore struct{ vault.Store }

func (s forgetfulStore) Put(ctx context.Context, key string, data []byte) error {
	return errors.Join(s.Store.Put(ctx, key, data), errors.New("the connection was lost"))
}

func TestAWriteThatSeemedToFailLeavesTheLogWhole(t *testing.T) {
	for _, before := range []int{0, 1, perFile - 1, perFile} {
		for _, after := range []int{1, 2, perFile} {
			log, _ := open(t, t.TempDir(), "key")
			add(t, log, before)
			store := log.store
			log.store = forgetfulStore{store}
			if log.Append(t.Context(), Entry{Event: "lost"}) == nil {
				t.Fatal("the failure was not reported")
			}
			log.store = store
			add(t, log, after)
			if report, err := log.Verify(t.Context()); err != nil || report.Problem != "" || report.Entries != before+after {
				t.Errorf("%d, a failure and %d: %+v, %v", before, after, report, err)
			}
		}
	}
}

func TestSecondWriterIsRefused(t *testing.T) {
	dir := t.TempDir()
	one, _ := open(t, dir, "key")
	two, _ := open(t, dir, "key")
	add(t, one, 1)
	if err := two.Append(t.Context(), Entry{}); !errors.Is(err, ErrSecondWriter) {
		t.Errorf("err = %v", err)
	}
}
