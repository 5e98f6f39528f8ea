package gate

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/plain"
)

// maxListed is how many rows a list of cases has on a terminal.
const maxListed = 25

// WriteText writes the failed cases, the comparison and the verdicts.
func (r *Report) WriteText(dst io.Writer) error {
	w := bufio.NewWriter(dst)
	fmt.Fprintf(w, "Ran %s against configuration %s, at level %s unless a case names its own.\n", plain.Count(len(r.Cases), "case"), r.Engine, r.Level)
	absent, failures := plain.Table{{"WEAK CASE", "NOT IN ITS INPUT, SO CANNOT LEAK"}}, plain.Table{{"FAILED CASE", "FAULT"}}
	for _, o := range r.Cases {
		if len(o.Absent) > 0 {
			absent.Add(o.ID, strings.Join(o.Absent, ", "))
		}
		if !o.Passed {
			failures.Add(o.ID, o.Faults())
		}
	}
	absent.WriteHead(w, maxListed)
	failures.WriteHead(w, maxListed)
	if r.Comparison != nil {
		r.Comparison.writeText(w)
	}
	verdicts := plain.Table{{"CATEGORY", "VERDICT", "GOLDEN", "ADVERSARIAL", "LEAKED", "KEPT", "P95", "WHY"}}
	for _, c := range r.Categories {
		verdicts.Add(c.Name, c.Verdict, c.Golden, c.Adversarial, fmt.Sprintf("%d/%d", c.Leaked, c.Gone), fmt.Sprintf("%d/%d", c.Survived(), c.Kept), millis(c.Latency), c.Why())
	}
	verdicts.Write(w)
	fmt.Fprintln(w)
	if r.Written.Cases > 0 {
		fmt.Fprintf(w, "Your cases: %s\n", r.Written)
	}
	if r.Generated.Cases > 0 {
		fmt.Fprintf(w, "Generated with seed %d: %s\n", r.Seed, r.Generated)
	}
	fmt.Fprintf(w, "Result: %s. Categories that go: %d of %d.\n", r.Result, r.Going(), len(r.Categories))
	return w.Flush()
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func (c *Comparison) writeText(w io.Writer) {
	fmt.Fprintf(w, "\nCompared with the baseline %s, at level %s, whose result is %s:", c.Engine, c.Level, c.Result)
	if c.Same() {
		fmt.Fprint(w, " no difference.")
	}
	fmt.Fprintln(w)
	turns := plain.Table{{"CATEGORY", "WAS", "NOW"}}
	for _, t := range c.Verdicts {
		turns.Add(t.Category, t.Was, t.Now)
	}
	turns.Write(w)
	for _, side := range c.Sides() {
		table := plain.Table{{strings.ToUpper(side.Name), "IN ROLE", "BYTES", "CASES", "FIRST IN"}}
		for _, s := range side.Shifts {
			table.Add(s.Kind, s.Role, s.Bytes, s.Cases, s.First)
		}
		table.WriteHead(w, maxListed)
	}
	changes := plain.Table{{"CHANGED CASE", "NOW", "STRINGS"}}
	for _, change := range c.Cases {
		if len(change.Exposes) > 0 {
			changes.Add(change.ID, "exposes", strings.Join(change.Exposes, ", "))
		}
		if len(change.Hides) > 0 {
			changes.Add(change.ID, "hides", strings.Join(change.Hides, ", "))
		}
	}
	changes.WriteHead(w, maxListed)
}

// Same reports whether no difference was found.
func (c *Comparison) Same() bool {
	return len(c.Verdicts)+len(c.Exposed)+len(c.Hidden)+len(c.Cases) == 0
}

// A Side is what moved in one direction.
type Side struct {
	Name   string
	Shifts []Shift
}

// Sides returns what is newly exposed, and what is newly hidden.
func (c *Comparison) Sides() []Side {
	return []Side{{"Newly exposed", c.Exposed}, {"Newly hidden", c.Hidden}}
}
