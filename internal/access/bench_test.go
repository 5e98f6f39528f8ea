package access_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/trace"
)

// BenchmarkMillionRecords has 5,000 packs of 200 records, all sealed in the last minutes.
// A trace has ten records, in ten packs. One record in ten is flagged.
func BenchmarkMillionRecords(b *testing.B) {
	r, ctx, start := New(b, ""), b.Context(), time.Now().Add(-time.Minute)
	text := strings.Repeat("Where is my parcel? ", 40) + email
	for p := range 5000 {
		pack := vault.Pack{Name: vault.NewName(start.Add(time.Duration(p) * time.Millisecond))}
		for i := range 200 {
			id, name := fmt.Sprintf("%032x", uint64(200*p+i)*0x9e3779b97f4a7c15), fmt.Sprint("trace-", p/10*200+i)
			record := vault.Record{ID: id, Traces: []string{name}, Data: []byte(said(name, "user", text))}
			if pack.Records = append(pack.Records, record); i%10 == 0 {
				pack.Flagged = append(pack.Flagged, vault.Flagged{
					ID: id, Trace: name, Route: trace.Flag, Level: trace.LevelMedium, Reasons: []string{"low-confidence"}, Data: record.Data,
					Removals: []vault.Removal{{Kind: "email", Rule: "email", Tier: trace.TierMedium, Service: "shop"}},
				})
			}
		}
		testkit.Check(b, r.Sealer.Seal(ctx, pack))
	}
	began := time.Now()
	testkit.Check(b, r.Sweep(ctx))
	b.Log("the catalog was built in", time.Since(began))

	b.Run("reveal", func(b *testing.B) {
		secret := issue(b, r, "trace-54321", "")
		for b.Loop() {
			if n := len(testkit.Must(r.Reveal(ctx, "test", secret, "")).Records); n != 10 {
				b.Fatalf("%d records", n)
			}
		}
	})
	for name, c := range map[string]struct {
		search string
		total  int
	}{"queue": {"", 100_000}, "search": {"kind:email trace:trace-54320", 10}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, total, err := r.Queue(ctx, access.Query{Search: c.search, Status: "waiting", Limit: 50}); total != c.total {
					b.Fatal(total, err)
				}
			}
		})
	}
}
