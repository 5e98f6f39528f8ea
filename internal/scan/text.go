package scan

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/trace"
)

// maxRows is how many rows a table has on a terminal.
const maxRows = 15

// WriteText writes the report as tables.
func (r *Report) WriteText(dst io.Writer) error {
	w := bufio.NewWriter(dst)
	fmt.Fprintf(w, "Scanned %s in %s. Findings by tier: %d high, %d medium, %d low.\n",
		plain.Count(r.Records, "record"), plain.Count(r.Files, "file"), r.Total.High, r.Total.Medium, r.Total.Low)
	for _, b := range r.Breakdowns() {
		table := plain.Table{{strings.ToUpper(b.By), "HIGH", "MEDIUM", "LOW", "FIRST AT"}}
		for _, g := range b.Groups {
			table.Add(g.Name, g.High, g.Medium, g.Low, g.First)
		}
		table.WriteHead(w, maxRows)
	}
	findings := plain.Table{{"TIER", "KIND", "ROLE", "FOUND BY", "REMOVED FROM", "AT"}}
	for _, f := range r.Findings {
		if f.Tier != trace.TierLow {
			findings.Add(f.Tier, f.Kind, f.Role, cmp.Or(f.Source(), "its role"), f.RemovedFrom(), f.Position)
		}
	}
	findings.WriteHead(w, maxRows)

	effects := plain.Table{{"LEVEL", "REMOVES HIGH", "MEDIUM", "LOW", "SHARE OF TEXT", "RECORDS FLAGGED"}}
	for _, e := range r.Levels {
		of := func(part, whole int) string { return fmt.Sprintf("%d of %d", part, whole) }
		effects.Add(e.Level, of(e.Removed.High, r.Total.High), of(e.Removed.Medium, r.Total.Medium), of(e.Removed.Low, r.Total.Low), r.Share(e), e.Flagged)
	}
	effects.Write(w)
	if config := r.Suggestions.Config(); config != "" {
		fmt.Fprintf(w, "\nSuggested config:\n\n%s", config)
	}
	problems := plain.Table{{"NOT SCANNED", "WHY"}}
	for _, p := range r.Problems {
		problems.Add(p.Position, p.Error)
	}
	problems.WriteHead(w, maxRows)
	return w.Flush()
}
