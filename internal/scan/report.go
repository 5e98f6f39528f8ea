package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

const reportVersion = 1

// A Report is the outcome of a scan. Its JSON form is the output of --json.
type Report struct {
	Version int `json:"version"`
	// Engine identifies the rules, policy and skills that were used.
	Engine    string `json:"engine"`
	Files     int    `json:"files"`
	Records   int    `json:"records"`
	TextBytes int    `json:"text_bytes"`

	Total   Counts  `json:"total"`
	ByKind  []Group `json:"by_kind"`
	ByRole  []Group `json:"by_role"`
	ByTool  []Group `json:"by_tool"`
	BySkill []Group `json:"by_skill"`

	Levels      []Effect    `json:"levels"`
	Suggestions Suggestions `json:"suggestions"`
	// Problems lists what could not be scanned.
	Problems []Problem `json:"problems"`
	// Findings has the highest tier first.
	Findings []*Finding `json:"findings"`
}

// Counts are numbers of findings, by tier.
type Counts struct {
	High   int `json:"high"`
	Medium int `json:"medium"`
	Low    int `json:"low"`
}

func (c *Counts) add(tier trace.Tier) {
	switch tier {
	case trace.TierHigh:
		c.High++
	case trace.TierMedium:
		c.Medium++
	default:
		c.Low++
	}
}

// From returns the number of findings of the given tier or a higher one.
func (c Counts) From(tier trace.Tier) (sum int) {
	for _, n := range []int{c.Low, c.Medium, c.High}[rank(tier):] {
		sum += n
	}
	return sum
}

// A Group counts the findings of one kind, role, tool or skill.
type Group struct {
	Name string `json:"name"`
	Counts
	// First is where the first of its most harmful findings is.
	First Position `json:"first"`
}

// An Effect is what one level would do.
type Effect struct {
	Level   trace.Level `json:"level"`
	Removed Counts      `json:"removed"`
	// RemovedBytes is a part of [Report.TextBytes].
	RemovedBytes int `json:"removed_bytes"`
	// Flagged counts the records that would be flagged or held for review.
	Flagged int `json:"flagged_records"`
}

func (e *Effect) measure(r *pipeline.Result) {
	if r.Route == trace.Flag || r.Route == trace.Hold {
		e.Flagged++
	}
	for i := range r.Steps {
		for _, edit := range r.Steps[i].Edits {
			e.RemovedBytes += edit.To - edit.From
		}
	}
}

// A Problem is a record or file that could not be scanned.
type Problem struct {
	Position
	Error string `json:"error"`
}

func (p Position) String() string {
	text := p.File
	for _, n := range []int{p.Line, p.Column} {
		if n > 0 {
			text += fmt.Sprintf(":%d", n)
		}
	}
	return text
}

func (r *Report) count() {
	for _, f := range r.Findings {
		r.Total.add(f.Tier)
		for _, level := range f.RemovedAt {
			r.Levels[slices.Index(levels, level)].Removed.add(f.Tier)
		}
	}
	r.ByKind = r.groupBy(func(f *Finding) string { return f.Kind })
	r.ByRole = r.groupBy(func(f *Finding) string { return string(f.Role) })
	r.ByTool = r.groupBy(func(f *Finding) string { return f.Tool })
	r.BySkill = r.groupBy(func(f *Finding) string { return f.Skill })
}

func (r *Report) groupBy(name func(*Finding) string) []Group {
	groups := map[string]Group{}
	for _, f := range r.Findings {
		if name := name(f); name != "" {
			g, ok := groups[name]
			if !ok {
				g = Group{Name: name, First: f.Position}
			}
			g.add(f.Tier)
			groups[name] = g
		}
	}
	sorted := slices.AppendSeq([]Group{}, maps.Values(groups))
	slices.SortFunc(sorted, func(a, b Group) int {
		return cmp.Or(b.High-a.High, b.Medium-a.Medium, b.Low-a.Low, strings.Compare(a.Name, b.Name))
	})
	return sorted
}

// A Breakdown is one way to group the findings.
type Breakdown struct {
	By     string
	Groups []Group
}

// Breakdowns returns those that are not empty.
func (r *Report) Breakdowns() []Breakdown {
	all := []Breakdown{{"kind", r.ByKind}, {"role", r.ByRole}, {"tool", r.ByTool}, {"skill", r.BySkill}}
	return slices.DeleteFunc(all, func(b Breakdown) bool { return len(b.Groups) == 0 })
}

// Share returns how much of the text a level would remove, as a percentage.
func (r *Report) Share(e Effect) string {
	return fmt.Sprintf("%.1f%%", 100*float64(e.RemovedBytes)/float64(max(r.TextBytes, 1)))
}

// Source names the rule or skill behind a finding.
func (f *Finding) Source() string { return cmp.Or(f.Skill, f.Rule) }

// RemovedFrom names the lowest level that removes a finding.
func (f *Finding) RemovedFrom() string {
	if len(f.RemovedAt) == 0 {
		return "never"
	}
	return string(f.RemovedAt[0])
}
