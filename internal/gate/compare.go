package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A Comparison is how the tested configuration differs from a baseline. It has no say in the verdict.
type Comparison struct {
	// Engine, Level and Result are the baseline's.
	Engine   string      `json:"engine"`
	Level    trace.Level `json:"level"`
	Result   Overall     `json:"result"`
	Verdicts []Turn      `json:"verdicts"`
	// Exposed is text that only the baseline removes, whether or not a case names
	// it. Hidden is text that only the tested configuration removes.
	Exposed []Shift  `json:"exposed"`
	Hidden  []Shift  `json:"hidden"`
	Cases   []Change `json:"cases"`
}

// A Turn is a category whose verdict changed.
type Turn struct {
	Category string `json:"category"`
	Was      string `json:"was"`
	Now      string `json:"now"`
}

// A Shift is how much text of one kind, in one role, changed sides.
type Shift struct {
	Role  trace.Role `json:"role"`
	Kind  string     `json:"kind"`
	Bytes int        `json:"bytes"`
	Cases int        `json:"cases"`
	// First is the first case in which it did.
	First string `json:"first"`

	last *Case
}

// A Change is a case whose strings come out differently.
type Change struct {
	ID       string `json:"id"`
	Category string `json:"category"`
	// Exposes lists the strings that are newly in the output, and Hides those that no longer are.
	Exposes []string `json:"exposes"`
	Hides   []string `json:"hides"`
}

// compare adds the comparison to a report, and returns the baseline's results.
func (o *Options) compare(ctx context.Context, report *Report, now []*result) ([]*result, error) {
	baseline, err := o.newRunner(*o.Baseline)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	old, before, err := o.try(ctx, baseline)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	c := &Comparison{Engine: old.Engine, Level: old.Level, Result: old.Result, Verdicts: []Turn{}, Cases: []Change{}}
	for _, category := range report.Categories {
		if i := slices.IndexFunc(old.Categories, func(was *Category) bool { return was.Name == category.Name }); i >= 0 && old.Categories[i].Verdict != category.Verdict {
			c.Verdicts = append(c.Verdicts, Turn{category.Name, old.Categories[i].Verdict, category.Verdict})
		}
	}
	exposed, hidden := shifts{}, shifts{}
	for i, outcome := range report.Cases {
		exposed.add(o.Cases[i], before[i].steps, now[i].steps)
		hidden.add(o.Cases[i], now[i].steps, before[i].steps)
		was := old.Cases[i]
		change := Change{
			ID: outcome.ID, Category: outcome.Category,
			Exposes: append(spoilt(was.Gone, outcome.Gone), spoilt(outcome.Kept, was.Kept)...),
			Hides:   append(spoilt(outcome.Gone, was.Gone), spoilt(was.Kept, outcome.Kept)...),
		}
		if len(change.Exposes)+len(change.Hides) > 0 {
			c.Cases = append(c.Cases, change)
		}
	}
	c.Exposed, c.Hidden, report.Comparison = exposed.sorted(), hidden.sorted(), c
	return before, nil
}

// spoilt returns the items that hold in a and not in b.
func spoilt(a, b []Check) []string {
	items := []string{}
	for i := range a {
		if a[i].OK && !b[i].OK {
			items = append(items, a[i].Item)
		}
	}
	return items
}

type shifts map[[2]string]Shift

// add counts the text that one run of a case removes and another does not.
func (all shifts) add(c *Case, steps, others []pipeline.Step) {
	for i, other := range match(steps, others) {
		removed := make([]bool, len(steps[i].Text))
		cover(removed, other)
		for _, e := range steps[i].Edits {
			n := 0
			for _, both := range removed[e.From:e.To] {
				if !both {
					n++
				}
			}
			if n == 0 {
				continue
			}
			key := [2]string{string(e.Role), e.Kind}
			s := all[key]
			if s.last != c {
				s.last, s.Cases = c, s.Cases+1
			}
			s.Role, s.Kind, s.Bytes, s.First = e.Role, e.Kind, s.Bytes+n, cmp.Or(s.First, c.ID)
			all[key] = s
		}
	}
}

func (all shifts) sorted() []Shift {
	list := slices.AppendSeq([]Shift{}, maps.Values(all))
	slices.SortFunc(list, func(a, b Shift) int {
		return cmp.Or(b.Bytes-a.Bytes, cmp.Compare(a.Role, b.Role), strings.Compare(a.Kind, b.Kind))
	})
	return list
}

// match returns, for each step, the same one in another run of its case, or nil.
// They are matched by text, since a configuration's fields change what is a segment.
func match(steps, others []pipeline.Step) []*pipeline.Step {
	byText := map[string][]*pipeline.Step{}
	for i := range others {
		byText[others[i].Text] = append(byText[others[i].Text], &others[i])
	}
	matches := make([]*pipeline.Step, len(steps))
	for i := range steps {
		if same := byText[steps[i].Text]; len(same) > 0 {
			matches[i], byText[steps[i].Text] = same[0], same[1:]
		}
	}
	return matches
}

// cover sets the bytes that a step, which may be nil, removes.
func cover(removed []bool, step *pipeline.Step) {
	for i := 0; step != nil && i < len(step.Edits); i++ {
		for at := step.Edits[i].From; at < step.Edits[i].To; at++ {
			removed[at] = true
		}
	}
}
