package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/plain"
)

// An Overall is the result of the gate as a whole.
type Overall string

// The results.
const (
	Pass  Overall = "pass"          // every category goes
	Pilot Overall = "limited pilot" // nothing leaks or breaks, and only some categories go
	Fail  Overall = "fail"
)

// The verdicts on a category.
const (
	verdictGo   = "go"
	verdictNoGo = "no-go"
)

// A Tally counts cases and their strings.
type Tally struct {
	Cases       int `json:"cases"`
	Golden      int `json:"golden"`
	Adversarial int `json:"adversarial"`
	Failed      int `json:"failed"`
	Broken      int `json:"broken"`

	Gone   int `json:"gone"`
	Leaked int `json:"leaked"`
	Kept   int `json:"kept"`
	Lost   int `json:"lost"`
}

func (t *Tally) add(o *Outcome) {
	t.Cases, t.Golden, t.Adversarial = t.Cases+1, t.Golden+min(len(o.Kept), 1), t.Adversarial+min(len(o.Gone), 1)
	t.Gone, t.Leaked = t.Gone+len(o.Gone), t.Leaked+len(failed(o.Gone))
	t.Kept, t.Lost = t.Kept+len(o.Kept), t.Lost+len(failed(o.Kept))
	if !o.Passed {
		t.Failed, t.Broken = t.Failed+1, t.Broken+min(len(o.Broken), 1)
	}
}

// Survived returns how many pieces of evidence were kept.
func (t Tally) Survived() int { return t.Kept - t.Lost }

func (t Tally) String() string {
	return fmt.Sprintf("leaked %d/%d, kept %d/%d, %d broken, %d of %d cases failed", t.Leaked, t.Gone, t.Survived(), t.Kept, t.Broken, t.Failed, t.Cases)
}

// A Category is a group of cases, and the verdict on it.
type Category struct {
	Name    string `json:"name"`
	Verdict string `json:"verdict"`
	// Reasons says why it does not go.
	Reasons []string `json:"reasons"`
	Tally
	// Latency is the 95th percentile of the time that its cases took.
	Latency time.Duration `json:"latency_nanoseconds"`

	Outcomes []*Outcome `json:"-"`
}

// Goes reports whether the category may be released.
func (c *Category) Goes() bool { return c.Verdict == verdictGo }

// Why returns the reasons in one line.
func (c *Category) Why() string { return strings.Join(c.Reasons, "; ") }

func (c *Category) decide(blocked bool, maxLatency time.Duration) {
	var times []time.Duration
	for _, o := range c.Outcomes {
		c.add(o)
		times = append(times, o.Took)
	}
	if slices.Sort(times); len(times) > 0 {
		c.Latency = times[(len(times)*95+99)/100-1]
	}
	c.Verdict, c.Reasons = verdictGo, []string{}
	for _, objection := range []struct {
		holds  bool
		reason string
	}{
		{blocked, "blocked by policy"},
		{c.Golden == 0, "blocked: no golden case proves it"},
		{c.Leaked > 0, plain.Count(c.Leaked, "leak")},
		{c.Broken > 0, plain.Count(c.Broken, "broken output")},
		{c.Lost > 0, plain.Count(c.Lost, "piece") + " of evidence lost"},
		{maxLatency > 0 && c.Latency > maxLatency, fmt.Sprintf("slower than %v", maxLatency)},
	} {
		if objection.holds {
			c.Verdict, c.Reasons = verdictNoGo, append(c.Reasons, objection.reason)
		}
	}
}

func isGenerated(category string) bool { return strings.HasPrefix(category, generatedPrefix) }

func (r *Report) decide(o *Options, blocked []string) {
	byName := map[string]*Category{}
	category := func(name string) *Category {
		if byName[name] == nil {
			byName[name] = &Category{Name: name}
			r.Categories = append(r.Categories, byName[name])
		}
		return byName[name]
	}
	// A blocked category is listed even with no cases, so that a misspelt name shows.
	for _, name := range slices.Concat(o.Require, blocked) {
		category(name)
	}
	for _, outcome := range r.Cases {
		c := category(outcome.Category)
		if c.Outcomes = append(c.Outcomes, outcome); isGenerated(c.Name) {
			r.Generated.add(outcome)
		} else {
			r.Written.add(outcome)
		}
	}
	for _, c := range r.Categories {
		c.decide(slices.Contains(blocked, c.Name), o.MaxLatency)
	}
	slices.SortFunc(r.Categories, func(a, b *Category) int {
		return cmp.Or(falseFirst(isGenerated(a.Name), isGenerated(b.Name)), strings.Compare(a.Name, b.Name))
	})
	r.Result = r.overall()
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (r *Report) overall() Overall {
	// A pilot needs a category of the team's own to be limited to, if the team has any.
	worthAPilot := func(c *Category) bool { return c.Goes() && isGenerated(c.Name) == isGenerated(r.Categories[0].Name) }
	switch {
	case r.Going() == len(r.Categories):
		return Pass
	case r.Written.Leaked+r.Written.Broken+r.Generated.Leaked+r.Generated.Broken == 0 && slices.ContainsFunc(r.Categories, worthAPilot):
		return Pilot
	}
	return Fail
}

// Going returns how many categories go.
func (r *Report) Going() (n int) {
	for _, c := range r.Categories {
		if c.Goes() {
			n++
		}
	}
	return n
}
