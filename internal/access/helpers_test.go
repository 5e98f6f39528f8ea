package access_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/access"
	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/trace"
)

var (
	viewer   = access.User{Name: "vi", Role: access.Viewer}
	reviewer = access.User{Name: "rae", Role: access.Reviewer}
	admin    = access.User{Name: "ada", Role: access.Admin}
)

const (
	email = "ines.roca@fernmail.net"
	card  = "4111 1111 1111 1111"
)

func said(id, role, text string) string {
	return fmt.Sprintf(`{"trace_id":%q,"role":%q,"content":%q}`, id, role, text)
}

func issue(t testing.TB, r *Rig, id string, level trace.Level) string {
	t.Helper()
	_, secret, err := r.Issue(t.Context(), admin, access.Request{Trace: id, Reason: "a test", Level: level, TTL: access.DefaultTTL})
	testkit.Check(t, err)
	return secret
}

// reveal returns a trace at a level, or "" if the vault does not have it.
func reveal(t testing.TB, r *Rig, id string, level trace.Level) string {
	t.Helper()
	revealed, err := r.Reveal(t.Context(), "test", issue(t, r, id, level), id)
	if !errors.Is(err, access.ErrNotFound) {
		testkit.Check(t, err)
	}
	return string(bytes.Join(revealed.Records, []byte("\n")))
}

// expect checks that text has each string, or lacks it if it starts with "!".
func expect(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if want, not := strings.CutPrefix(want, "!"); strings.Contains(text, want) == not {
			t.Errorf("has %q: %v, in %s", want, not, text)
		}
	}
}

func refused(t testing.TB, err error, why string) {
	t.Helper()
	if !errors.Is(err, access.ErrRefused) || !strings.Contains(err.Error(), why) {
		t.Errorf("err = %v, want a refusal: %s", err, why)
	}
}

func events(t testing.TB, r *Rig) (names []string) {
	for _, entry := range slices.Backward(testkit.Must(r.Entries(t.Context(), math.MaxInt32, 1000, func(audit.Entry) bool { return true }))) {
		names = append(names, entry.Event)
	}
	return names
}

func waiting(t testing.TB, r *Rig, search string) []access.Item {
	t.Helper()
	items, _, err := r.Queue(t.Context(), access.Query{Search: search, Status: "waiting", Limit: 100})
	testkit.Check(t, err)
	return items
}

func filesIn(t testing.TB, dir string) (files []string) {
	testkit.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	}))
	return files
}

// stored returns all that the keeper's folders hold, with the packs and flags decrypted.
func stored(t testing.TB, r *Rig) string {
	var all strings.Builder
	for _, file := range filesIn(t, filepath.Dir(r.Vault)) {
		all.Write(testkit.Must(os.ReadFile(file)))
	}
	opener := vault.NewOpener(r.Config.Store, r.Config.Identities)
	for _, name := range testkit.Must(vault.Sealed(t.Context(), r.Config.Store)) {
		flagged, _ := opener.Flagged(t.Context(), name)
		for _, r := range testkit.Must(opener.Records(t.Context(), name)) {
			fmt.Fprintf(&all, "%s %s %s %s", r.Traces, r.Key, r.Headers, r.Data)
		}
		for _, f := range flagged {
			all.Write(f.Data)
		}
	}
	return all.String()
}
