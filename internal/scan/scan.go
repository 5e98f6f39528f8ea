// Package scan audits traces: it lists what they expose, what each level would
// remove, and what is worth adding to the config.
//
// It has no detectors of its own. It runs the engine at each level in turn and
// lays the results over one another, since no one level sees everything: medium
// withholds a prompt without looking for the key inside it. A [Report] holds
// positions, counts and plain identifiers, and never a value.
package scan

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A Position is a place in an input. Column counts bytes, and both count from 1.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// A Finding is one thing that a trace exposes.
type Finding struct {
	Position
	Bytes int        `json:"bytes"`
	Tier  trace.Tier `json:"tier"`
	Kind  string     `json:"kind"`
	Rule  string     `json:"rule,omitempty"`
	Role  trace.Role `json:"role"`
	Tool  string     `json:"tool,omitempty"`
	Skill string     `json:"skill,omitempty"`
	// RemovedAt lists the levels that remove it.
	RemovedAt []trace.Level `json:"removed_at"`

	input    int
	from, to int // in its step's text
}

// kindToolName is the kind of a call's name, which every level keeps as evidence.
const kindToolName = "tool_name"

var levels = []trace.Level{trace.LevelLow, trace.LevelMedium, trace.LevelHigh}

// A stepID is the same in every pass.
type stepID struct{ input, line, step int }

type scanner struct {
	inputs  []pipeline.Input
	report  Report
	found   map[stepID][]*Finding
	refused map[Problem]bool
	advice  adviser

	// The pass in progress:
	level           trace.Level
	effect          *Effect // nil unless it is by the user's own engine
	first, hasCalls bool
}

// Run audits the inputs, each of which is opened several times.
//
// If engine has a policy of the user's, standard must be the same engine without
// it, and else nil. What traces expose does not depend on a policy, but a policy
// can stop the engine from looking.
func Run(ctx context.Context, engine, standard *pipeline.Engine, inputs []pipeline.Input) (*Report, error) {
	s := &scanner{inputs: inputs, found: map[stepID][]*Finding{}, refused: map[Problem]bool{}, advice: newAdviser(), first: true}
	s.report = Report{Version: reportVersion, Engine: engine.Version(), Files: len(inputs), Findings: []*Finding{}, Problems: []Problem{}}
	for i := 0; standard != nil && i < len(levels); i++ {
		if err := s.pass(ctx, standard.At(levels[i])); err != nil {
			return nil, err
		}
	}
	for _, level := range levels {
		s.effect = &Effect{Level: level}
		if err := s.pass(ctx, engine.At(level)); err != nil {
			return nil, err
		}
		s.report.Levels = append(s.report.Levels, *s.effect)
	}
	slices.SortStableFunc(s.report.Findings, func(a, b *Finding) int {
		return cmp.Or(rank(b.Tier)-rank(a.Tier), a.input-b.input, a.Line-b.Line, a.Column-b.Column)
	})
	s.report.count()
	s.report.Suggestions = s.advice.suggest(ctx, engine, s.report.Findings)
	return &s.report, nil
}

func rank(tier trace.Tier) int { return slices.Index(trace.Tiers, tier) }

func (s *scanner) pass(ctx context.Context, engine *pipeline.Engine) error {
	s.level = engine.Level()
	err := engine.Inspecting().Each(ctx, s.inputs, func(results []pipeline.Result) error {
		for i := range results {
			s.add(&results[i])
		}
		return nil
	})
	s.first, s.hasCalls = false, s.hasCalls || s.level == trace.LevelMedium
	return err
}

func (s *scanner) position(r *pipeline.Result, at pipeline.Place) Position {
	return Position{s.inputs[r.Input].Name, r.Line + at.Line, at.Column}
}

func (s *scanner) add(r *pipeline.Result) {
	if s.first && r.Line > 0 && len(bytes.TrimSpace(r.Data)) > 0 {
		s.report.Records++
	}
	if r.Err != nil {
		problem := Problem{s.position(r, pipeline.Place{}), r.Err.Error()}
		if !s.refused[problem] {
			s.refused[problem], s.report.Problems = true, append(s.report.Problems, problem)
		}
		return
	}
	for i := range r.Steps {
		if step := &r.Steps[i]; s.first {
			s.report.TextBytes += len(step.Text)
			s.advice.noteField(step, s.position(r, step.Place))
		}
		s.addStep(r, i)
	}
	if s.effect != nil {
		s.effect.measure(r)
	}
	if s.level == trace.LevelMedium && !s.hasCalls {
		s.addCalls(r)
	}
}

// addStep lays what this pass found in a step over what earlier ones found.
func (s *scanner) addStep(r *pipeline.Result, index int) {
	step, at := &r.Steps[index], stepID{r.Input, r.Line, index}
	earlier := s.found[at]
	if len(earlier)+len(step.Edits)+len(step.Kept) == 0 {
		return
	}
	known := spansOf(earlier)
	all := earlier
	passages := map[string]*Finding{} // by kind: the parts of one outline or passage count once
	for _, e := range slices.Concat(step.Edits, step.Kept) {
		if known.has(e) {
			continue
		}
		if s.level == trace.LevelHigh && e.Action == trace.Outline {
			// High outlines every call. Medium has already found those that give a skill away.
			e.Kind, e.Rule, e.Tier = string(step.Role), "", trace.TierMedium
		}
		if passage := passages[e.Kind]; passage != nil {
			passage.Bytes += e.To - e.From
			continue
		}
		f := newFinding(r.Input, s.position(r, e.Place), e)
		if all, s.report.Findings = append(all, f), append(s.report.Findings, f); isPassage(e.Kind) {
			passages[e.Kind] = f
		}
		s.advice.noteValue(f, step.Text[e.From:e.To])
	}
	for _, f := range all {
		f.Role, f.Tool = step.Role, step.Tool // the higher levels follow calls, and so know better
		if s.effect != nil && removes(step.Edits, f) {
			f.RemovedAt = append(f.RemovedAt, s.level)
		}
	}
	s.found[at] = all
}

func newFinding(input int, at Position, e pipeline.Edit) *Finding {
	f := &Finding{
		Position: at, Bytes: e.To - e.From, Tier: e.Tier, Kind: e.Kind, Rule: e.Rule,
		RemovedAt: []trace.Level{}, input: input, from: e.From, to: e.To,
	}
	if e.Kind == string(trace.Skill) || e.Kind == string(trace.Narration) {
		f.Skill, f.Rule = e.Rule, ""
	}
	return f
}

// isPassage tells the kinds that name running text from those that name a value.
func isPassage(kind string) bool {
	return kind == "procedure" || slices.Contains(trace.Roles, trace.Role(kind))
}

// removes reports whether one of the edits, which are in order, takes in a finding's start.
func removes(edits []pipeline.Edit, f *Finding) bool {
	i, _ := slices.BinarySearchFunc(edits, f.from+1, func(e pipeline.Edit, at int) int { return e.To - at })
	return i < len(edits) && edits[i].From < f.to
}

// spans are the findings that earlier passes made in one step.
type spans struct {
	values   map[[2]int]bool
	passages map[string]bool
}

func spansOf(findings []*Finding) spans {
	if len(findings) == 0 {
		return spans{}
	}
	s := spans{map[[2]int]bool{}, map[string]bool{}}
	for _, f := range findings {
		if isPassage(f.Kind) {
			s.passages[f.Kind] = true
		} else {
			s.values[[2]int{f.from, f.to}] = true
		}
	}
	return s
}

func (s spans) has(e pipeline.Edit) bool {
	return s.passages[e.Kind] || !isPassage(e.Kind) && s.values[[2]int{e.From, e.To}]
}

// addCalls lists the name of each tool that a record calls.
func (s *scanner) addCalls(r *pipeline.Result) {
	var last *pipeline.Step
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.Role != trace.ToolArguments || step.Tool == "" || last != nil && last.Tool == step.Tool && last.Call == step.Call {
			continue
		}
		last = step
		s.report.Findings = append(s.report.Findings, &Finding{
			Position: s.position(r, step.Place), Bytes: len(step.Tool), Tier: trace.TierLow, Kind: kindToolName, Role: trace.Metadata, Tool: step.Tool,
			RemovedAt: []trace.Level{}, input: r.Input,
		})
	}
}
