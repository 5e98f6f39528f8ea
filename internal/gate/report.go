package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/trace"
)

const reportVersion = 1

// A Report is the gate's decision and its evidence. Its JSON form is the output of --json.
type Report struct {
	Version int     `json:"version"`
	Result  Overall `json:"result"`
	// Engine identifies the rules, policy and skills that were tested.
	Engine string      `json:"engine"`
	Level  trace.Level `json:"level"`
	Seed   uint64      `json:"seed"`
	// Raw is set if the report shows protected text.
	Raw bool `json:"raw"`

	Written    Tally       `json:"written"`
	Generated  Tally       `json:"generated"`
	Categories []*Category `json:"categories"`
	Comparison *Comparison `json:"comparison,omitempty"`
	Cases      []*Outcome  `json:"cases"`
}

// An Outcome is how one case went.
type Outcome struct {
	ID       string      `json:"id"`
	Why      string      `json:"why,omitempty"`
	Category string      `json:"category"`
	Origin   string      `json:"origin,omitempty"`
	Level    trace.Level `json:"level"`
	Passed   bool        `json:"passed"`
	Gone     []Check     `json:"gone"`
	Kept     []Check     `json:"kept"`
	// Absent names the strings under gone that are not in the input, and so prove little.
	Absent []string `json:"absent,omitempty"`
	// Broken says why the output is no valid trace, if it is not.
	Broken string `json:"broken,omitempty"`
	// Flags are the reasons for which records were flagged or held.
	Flags   []string      `json:"flags,omitempty"`
	Gateway *Passage      `json:"gateway,omitempty"`
	Took    time.Duration `json:"nanoseconds"`

	Replay *Replay `json:"-"`
}

// A Check is one string of a case, or a stand-in for it, and whether it came out as it should.
type Check struct {
	Item string `json:"item"`
	OK   bool   `json:"ok"`
}

// A censor makes a case's text fit for the report. A nil censor shows everything.
type censor struct{ protected *strings.Replacer }

// censor hides what any case protects, since one case may keep what another must lose.
func (o *Options) censor() *censor {
	if o.ShowRaw {
		return nil
	}
	var items, pairs []string
	for _, c := range o.Cases {
		if items = append(items, c.Gone...); c.Call != nil {
			items = append(items, c.Call.Unsent...)
		}
	}
	slices.SortFunc(items, func(a, b string) int { return len(b) - len(a) })
	for _, item := range items {
		pairs = append(pairs, item, "•••")
	}
	return &censor{strings.NewReplacer(pairs...)}
}

func (c *censor) text(s string) string {
	if c == nil {
		return s
	}
	return c.protected.Replace(s)
}

func (c *censor) checks(checks []check) []Check {
	shown := make([]Check, len(checks))
	for i, check := range checks {
		item := check.name
		if check.text != "" && (c == nil || item == "") {
			item = fmt.Sprintf("%q", c.text(check.text))
		}
		shown[i] = Check{item + check.note, check.ok}
	}
	return shown
}

func (c *censor) passage(p *Passage) *Passage {
	if c == nil || p == nil {
		return p
	}
	safe := *p
	safe.Sent, safe.Received, safe.Documents = "", "", slices.Clone(p.Documents)
	for i := range safe.Documents {
		safe.Documents[i].ID = c.text(safe.Documents[i].ID)
	}
	return &safe
}

func newOutcome(c *Case, r *result, censor *censor) *Outcome {
	return &Outcome{
		ID: c.ID, Why: censor.text(c.Why), Category: c.Category, Origin: c.origin, Level: r.level, Passed: r.passed(),
		Gone: censor.checks(r.gone), Kept: censor.checks(r.kept), Absent: r.absent, Broken: r.broken,
		Flags: r.reasons, Gateway: censor.passage(r.passage), Took: r.took,
	}
}

func failed(checks []Check) (items []string) {
	for _, c := range checks {
		if !c.OK {
			items = append(items, c.Item)
		}
	}
	return items
}

// Faults says in one line what went wrong.
func (o *Outcome) Faults() string {
	var faults []string
	if items := failed(o.Gone); len(items) > 0 {
		faults = append(faults, "leaked "+strings.Join(items, ", "))
	}
	if items := failed(o.Kept); len(items) > 0 {
		faults = append(faults, "lost "+strings.Join(items, ", "))
	}
	if o.Broken != "" {
		faults = append(faults, "broken: "+o.Broken)
	}
	return strings.Join(faults, "; ")
}
