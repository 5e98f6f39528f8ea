package pipeline

import (
	"slices"

	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// guard plans the removal of what gives away a skill or repeats withheld text.
func (w *worker) guard(j *job) {
	leaks := w.leaksIn(j)
	for i := range leaks {
		w.cutFinding(j, leaks[i].Finding, leaks[i].reason)
	}
	if j.Role == trace.Answer && j.view.InUse() {
		w.spareOutcomes(j, w.findings[j.from:j.to])
	}
}

// A guarded is the leaks in a text, and all that they depend on.
type guarded struct {
	guardedKey
	leaks []cut
}

type guardedKey struct {
	text uint64 // see keyOfText
	view *skill.View
	role trace.Role
	form format.Form
	sign bool
}

// leaksIn returns what must go from a guarded segment, until the next call. Formats
// often hold a text twice in a row, so the latest long ones are remembered.
func (w *worker) leaksIn(j *job) []cut {
	key := guardedKey{j.key, j.view.View, j.Role, j.Form, j.sign != ""}
	g := &w.guarded[0]
	if len(j.Text) > maxUnnamed {
		if g = &w.guarded[1+j.key>>1%uint64(len(w.guarded)-1)]; g.guardedKey == key {
			return g.leaks
		}
	}
	leaks := w.appendLeaks(g.leaks[:0], j, j.Text, nil)
	if j.hasViews && j.views == nil {
		j.views = new(disguise.Views(nil, j.Text))
	}
	for i := 0; j.hasViews && i < len(*j.views); i++ {
		if v := &(*j.views)[i]; v.Seam == 0 && v.Text != "" {
			leaks = w.appendLeaks(leaks, j, v.Text, v)
		}
	}
	j.views = nil
	if *g = (guarded{key, leaks}); len(leaks) > maxCached {
		*g = guarded{}
	}
	return leaks
}

// mayGuard reports whether guard could remove anything. It is quick, and false for most short values.
func (w *worker) mayGuard(view *traceView, s *format.Segment, p *plan) bool {
	switch {
	case p.Action != trace.Guard:
		return false
	case view.InUse() && (s.Role != trace.ToolResult || p.sign != "" || w.policy.Custom()):
		return true
	}
	return !view.Ignores(s.Text, s.Role == trace.Narration || s.Role == trace.ToolArguments) || s.Role == trace.User && w.index.Len() > 0
}

// spareOutcomes drops the procedure model's findings for sentences that are an
// outcome, or have been cut down to one. The model takes a sentence whole.
func (w *worker) spareOutcomes(j *job, findings []trace.Finding) {
	slices.SortFunc(w.cuts, func(a, b cut) int { return a.Start - b.Start })
	for i, f := range findings {
		if f.Kind != procedure.Kind {
			continue
		}
		after, _ := slices.BinarySearchFunc(w.cuts, f.End, func(c cut, end int) int { return c.Start - end })
		if after > 0 && w.cuts[after-1].End > f.Start && w.cuts[after-1].Kind == string(trace.Skill) || j.view.IsOutcome(w.index, j.Text[f.Start:f.End]) {
			findings[i].End = f.Start
		}
	}
}

// appendLeaks appends the leaks in a segment's text, or in one view of it.
func (w *worker) appendLeaks(leaks []cut, j *job, text string, reading *disguise.View) []cut {
	remove := func(start, end int, kind trace.Role, rule, reason string) {
		if reading != nil {
			start, end = reading.Source(start, end)
		}
		if !trace.InMarker(j.Text, start, end) {
			leaks = arena.Push(leaks, cut{trace.Finding{Start: start, End: end, Kind: string(kind), Rule: rule, Tier: trace.TierHigh, Confidence: 1}, reason})
		}
	}
	for _, s := range w.skillSigns(j, text, reading != nil) {
		remove(s.Start, s.End, trace.Skill, s.Skill, s.Reason())
	}
	if j.Role == trace.Narration || j.Role == trace.ToolArguments {
		w.signs = j.view.Thresholds(w.signs[:0], text)
		for _, s := range w.signs {
			remove(s.Start, s.End, trace.System, "threshold", "a number from the system prompt")
		}
	}
	origins := skill.Prompt | skill.Body
	if j.Role != trace.User && j.Role != trace.Answer {
		origins |= skill.Thought | skill.Work
	}
	w.copies = j.view.Copies(w.copies[:0], text, origins)
	for _, c := range w.copies {
		switch {
		case c.From&skill.Body != 0:
			remove(c.Start, c.End, trace.Skill, j.view.Skill(), "quotation")
		case !c.Whole && (j.Role == trace.User || j.Role == trace.ToolResult && c.From == skill.Thought):
			// Prompts quote the user and thoughts quote tools more often than the reverse.
		case c.From&skill.Prompt != 0:
			remove(c.Start, c.End, trace.System, "copy", "a copy of withheld text")
		default:
			remove(c.Start, c.End, trace.Reasoning, "copy", "a copy of withheld text")
		}
	}
	return leaks
}

func (w *worker) skillSigns(j *job, text string, disguised bool) []skill.Sign {
	w.signs = w.signs[:0]
	switch {
	case j.Role == trace.User:
		w.signs = w.index.Recitals(w.signs, text)
	case !j.view.InUse() || j.Role == trace.ToolResult && j.sign == "" && !w.policy.Custom() || evidence.IsPath(text):
	case j.Form == format.Key || j.Role == trace.Other && j.Form != format.Line && !isFreeText(j.Segment):
		w.signs = j.view.Items(w.signs, w.index, text)
	case j.Role == trace.Answer && !disguised:
		w.signs = j.view.Explanation(w.signs, w.index, text)
	case j.Role == trace.Answer || j.Form != format.Line:
		if _, ok := j.view.Bears(w.index, text); ok {
			w.signs = j.view.Explanation(w.signs, w.index, text)
		}
	default:
		w.signs = j.view.Lines(w.signs, w.index, text)
	}
	if j.Role != trace.User {
		w.signs = j.view.Giveaways(w.signs, w.index, text)
	}
	return w.signs
}
