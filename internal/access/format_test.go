package access_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"filippo.io/age"

	"github.com/traceveil/traceveil/internal/access"
	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// sampleKey signed the sample log. It opens no pack.
type sampleKey struct{}

func (sampleKey) String() string                       { return "the sample's key" }
func (sampleKey) Unwrap([]*age.Stanza) ([]byte, error) { return nil, age.ErrIncorrectIdentity }

// Every release must read testdata/v1, so it is never written again.
func TestVersion1OfTheLogStillOpens(t *testing.T) {
	r, ctx := New(t, ""), t.Context()
	testkit.Check(t, os.RemoveAll(filepath.Join(r.Vault, "audit")))
	testkit.Check(t, os.CopyFS(r.Vault, os.DirFS("testdata/v1")))
	now := time.Date(2027, 1, 2, 9, 31, 0, 0, time.UTC)
	r.Config.Now, r.Config.Identities = func() time.Time { return now }, append([]age.Identity{sampleKey{}}, r.Config.Identities...)
	r.Restart(pipeline.Config{})
	testkit.Check(t, r.Sealer.Seal(ctx, vault.Pack{
		Name: vault.NewName(now), Flagged: []vault.Flagged{{ID: "r1", Route: trace.Flag, Level: trace.LevelMedium, Policy: "p1"}},
	}))

	if report := testkit.Must(r.Verify(ctx)); report.Problem != "" || report.Entries != 4 {
		t.Errorf("report = %+v", report)
	}
	statuses := map[string]access.Token{}
	for _, token := range r.Tokens(admin) {
		statuses[token.Status(now)] = token
	}
	if token := statuses["active"]; token.Trace != "t1" || token.Level != trace.LevelNone || token.TTL != time.Minute || statuses["revoked"].Trace != "t2" {
		t.Errorf("tokens = %+v", statuses)
	}
	if d := testkit.Must(r.Item(ctx, "r1")).Decision; d == nil || d.Verdict != access.FalseAlarm || d.By != "rae" || len(d.Wrong) != 1 {
		t.Errorf("decision = %+v", d)
	}
}
