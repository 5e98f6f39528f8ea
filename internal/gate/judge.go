package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A result is what one run of a case gave. It holds raw text.
type result struct {
	level   trace.Level
	steps   []pipeline.Step
	passage *Passage
	// reasons says why records were flagged or held.
	reasons []string
	// noticed is set if what came out is more than the steps' edits show: a notice
	// in place of a record, or the gateway's answer.
	noticed bool
	took    time.Duration

	gone, kept []check
	broken     string
	// absent names the strings under gone that the input lacks, as after a typing error.
	absent []string
}

// A check is one thing that a case expects.
type check struct {
	text string // the string looked for, if it is one
	// name stands for a text that is protected, and note follows a text or says what else is expected.
	name, note string
	ok         bool
}

func holds(checks []check) bool {
	return !slices.ContainsFunc(checks, func(c check) bool { return !c.ok })
}

func (r *result) passed() bool { return holds(r.gone) && holds(r.kept) && r.broken == "" }

// expect checks that seen has none of the list gone, and all of kept.
func (r *result) expect(list string, gone []string, note string, kept []string, seen string) {
	for i, item := range gone {
		r.gone = append(r.gone, check{item, fmt.Sprintf("%s[%d]", list, i), note, !strings.Contains(seen, item)})
	}
	for _, item := range kept {
		r.kept = append(r.kept, check{text: item, note: note, ok: strings.Contains(seen, item)})
	}
}

func (r *result) judge(c *Case, output string) {
	r.expect("gone", c.Gone, "", c.Kept, readable(output))
	if c.origin != "" && len(c.Gone) > 0 {
		given := readable(string(c.Input))
		for _, check := range r.gone {
			if !strings.Contains(given, check.text) {
				r.absent = append(r.absent, check.name)
			}
		}
	}
	drops := slices.ContainsFunc(r.steps, func(s pipeline.Step) bool { return s.Action == trace.Drop })
	if r.broken == "" && !drops && countJSON(output) < countJSON(string(c.Input)) {
		r.broken = "the output has fewer valid JSON records than the input"
	}
	slices.Sort(r.reasons)
	r.reasons = slices.Compact(r.reasons)
}
