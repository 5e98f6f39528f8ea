package pipeline

import (
	"context"
	"slices"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A plan is what the policy decided for a segment, and what was found in it.
type plan struct {
	*policies.Decision
	sign     string // the skill of which its tool result bears a sign
	from, to int    // in the worker's findings
	detection
}

// isIdle reports whether the policy and the detectors have left nothing to do.
func (p *plan) isIdle() bool {
	return p.from == p.to && !p.hasViews && p.Route == trace.Publish && (p.Action == trace.Guard || p.Action == trace.Scrub)
}

// cutOff is the decision on a block of which a part is missing.
var cutOff = &policies.Decision{Action: trace.Withhold, Route: trace.Flag, Reason: "stream-cut-off"}

// A job is one segment being sanitized.
type job struct {
	*format.Segment
	*plan
	item *item
	view *traceView
}

// sanitize records the edits to an item's doc.
func (w *worker) sanitize(ctx context.Context, it *item) {
	if len(it.traces) == 0 {
		return
	}
	w.findings, w.plans, w.removals = w.findings[:0], slices.Grow(w.plans[:0], len(it.doc.Segments))[:len(it.doc.Segments)], w.removals[:0]
	signs := w.resultSigns(it)
	w.mentions.Reset()
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		view := it.view(s.Scope)
		p := &w.plans[i]
		w.plan(p, it, s, view, signs)
		for k := p.from; k < p.to; k++ {
			w.mentions.Learn(w.people, view.id, s.Text, w.findings[k])
		}
	}
	w.consult(ctx, it)
	w.removals = slices.Grow(w.removals, len(w.findings))
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		if p := &w.plans[i]; p.isIdle() && len(it.keyLines) == 0 && !w.inspects && !w.mentions.MayBeIn(s.Text) && !w.mayGuard(it.view(s.Scope), s, p) {
			continue
		}
		j := job{s, &w.plans[i], it, it.view(s.Scope)}
		w.cuts = w.cuts[:0]
		it.result.reroute(j.Route, j.Reason)
		switch j.Action {
		case trace.Keep:
		case trace.Scrub, trace.Guard, trace.Outline:
			w.cutFindings(&j, slices.Contains(it.keyLines, i))
		default:
			w.cutWhole(&j)
		}
		if w.apply(ctx, &j); w.inspects {
			w.inspect(&j)
		}
	}
	if removals := w.removals; len(removals) > 1<<14 { // not worth keeping room for the next
		it.result.Removals, w.removals, w.findings, w.cuts = joined(it.result.Removals, removals), nil, nil, nil
	} else {
		it.result.Removals = joined(it.result.Removals, w.room.removals.Clone(removals))
	}
	w.dropSteps(it)
}

func (w *worker) plan(p *plan, it *item, s *format.Segment, view *traceView, signs map[callKey]string) {
	p.from, p.sign, p.detection = len(w.findings), "", detection{}
	if s.Role == trace.ToolResult && len(signs) > 0 {
		p.sign = signs[keyOf(s)]
	}
	p.Decision = w.decideOn(s, view.InUse(), p.sign != "")
	if it.block != nil && it.block.broken && p.Action != trace.Keep && s.Form != format.Key {
		p.Decision = cutOff
	}
	if p.Action == trace.Scrub || p.Action == trace.Guard {
		w.findings, p.detection = w.detect(w.findings, s.Segment, p.Action == trace.Guard)
	}
	p.to = len(w.findings)
}

// cutFindings plans the edits to a segment that is scrubbed, guarded or outlined.
func (w *worker) cutFindings(j *job, continuesKey bool) {
	mark := len(w.findings)
	switch j.Action {
	case trace.Outline:
		w.outline(j)
	case trace.Guard:
		w.guard(j)
	}
	w.cuts = slices.Grow(w.cuts, (j.to-j.from)*9/8) // and a few mentions
	for i := j.from; i < j.to; i++ {
		w.cutFinding(j, w.findings[i], "")
	}
	for i := mark; i < len(w.findings); i++ { // in what an outline keeps
		w.cutFinding(j, w.findings[i], "")
	}
	w.findings = w.findings[:mark]
	found := w.cuts
	if j.Action == trace.Outline && len(w.spans) == 0 && len(found) > 0 {
		return // it all goes
	}
	for f := range w.mentions.In(j.view.id, j.Text) {
		// Most mentions are, or are part of, what was found in the first place.
		for len(found) > 0 && found[0].End < f.End {
			found = found[1:]
		}
		if len(found) == 0 || !w.speaksFor(&found[0], &f) {
			w.cutFinding(j, f, "")
		}
	}
	if continuesKey {
		start, end := keyLines(j.Text)
		w.cutFinding(j, trace.Finding{Start: start, End: end, Kind: "secret", Rule: "private-key", Tier: trace.TierHigh, Confidence: 1}, "")
	}
}

// speaksFor reports whether a cut that ends no sooner than a finding leaves the policy nothing to say about it.
func (w *worker) speaksFor(c *cut, f *trace.Finding) bool {
	isAlike := c.Rule == f.Rule && c.Confidence >= trace.Sure
	return c.Start <= f.Start && c.Kind == f.Kind && (isAlike || !w.policy.Custom() && f.Action == "" && c.Action == trace.Redact)
}

// cutFinding asks the policy about a finding. A reason, if given, replaces the policy's in the report.
func (w *worker) cutFinding(j *job, f trace.Finding, reason string) {
	d := *w.decideOnFinding(j.Segment, j.view.InUse(), &f)
	j.item.result.reroute(d.Route, d.Reason)
	if reason != "" {
		d.Reason = reason
	}
	if f.Action = d.Action; d.Action != trace.Keep && f.Start < f.End {
		w.cuts = arena.Push(w.cuts, cut{f, d.Reason})
	} else if w.inspects && f.Start < f.End {
		w.inspection.kept = append(w.inspection.kept, cut{f, d.Reason})
	}
}

// cutWhole plans the removal of a segment by its role.
func (w *worker) cutWhole(j *job) {
	f := trace.Finding{End: len(j.Text), Kind: string(j.Role), Tier: trace.TierMedium, Confidence: 1, Action: j.Action}
	switch j.Role {
	case trace.System, trace.Reasoning, trace.Memory:
		f.Tier = trace.TierHigh
	case trace.Skill:
		f.Tier, f.Rule, f.Start = trace.TierHigh, w.label(format.SkillName(j.Text), j.view.Skill()), evidence.ShellHeader(j.Text)
	case trace.Narration:
		if j.view.InUse() {
			f.Rule = j.view.Skill()
		}
	}
	if !trace.OnlyMarkers(j.Text[f.Start:]) {
		w.cuts = append(w.cuts, cut{f, j.Reason})
	}
}

// dropSteps removes each step that has dropped segments and neither request nor answer.
func (w *worker) dropSteps(it *item) {
	if !w.policy.Custom() || !slices.ContainsFunc(w.plans, func(p plan) bool { return p.Action == trace.Drop }) && (len(it.doc.Calls) == 0 || !w.dropsCalls(it)) {
		return
	}
	// Running counts make the question cheap for every range of segments.
	drops, stays := make([]int, len(w.plans)+1), make([]int, len(w.plans)+1)
	for i, p := range w.plans {
		drops[i+1], stays[i+1] = drops[i], stays[i]
		if role := it.doc.Segments[i].Role; p.Action == trace.Drop {
			drops[i+1]++
		} else if role == trace.User || role == trace.Answer {
			stays[i+1]++
		}
	}
	calls := w.dropsCalls(it)
	it.doc.DropSteps(func(from, to int, hasCall bool) bool {
		return (drops[to] > drops[from] || hasCall && calls) && stays[to] == stays[from]
	})
}

// dropsCalls reports whether the policy drops the arguments of all the tool calls
// in an item, and so also a call that has none.
func (w *worker) dropsCalls(it *item) bool {
	for _, scope := range it.doc.Calls {
		facts := policies.Facts{Role: trace.ToolArguments, Form: policies.Text, Tool: scope.Tool, Service: scope.Service, SkillInUse: it.view(scope).InUse()}
		if !w.policy.Custom() || w.decide(facts).Action != trace.Drop {
			return false
		}
	}
	return len(it.doc.Calls) > 0
}
