package pipeline

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A plan is what the policy decided for a segment, and what was found in it.
type plan struct {
	policies.Decision
	sign     string // the skill of which its tool result bears a sign
	from, to int    // in the worker's findings
	hasViews bool
}

// isIdle reports whether the policy and the detectors have left nothing to do.
func (p *plan) isIdle() bool {
	return p.from == p.to && !p.hasViews && p.Route == trace.Publish && (p.Action == trace.Guard || p.Action == trace.Scrub)
}

// A job is one segment being sanitized.
type job struct {
	*format.Segment
	plan
	item *item
	view *traceView
}

// sanitize records the edits to an item's doc.
func (w *worker) sanitize(ctx context.Context, it *item) {
	if len(it.traces) == 0 {
		return
	}
	w.findings, w.plans, w.removals = w.findings[:0], w.plans[:0], w.removals[:0]
	signs := w.resultSigns(it)
	var knowns knownSet
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		view := it.view(s.Scope)
		p := w.plan(it, s, view, signs)
		for _, f := range w.findings[p.from:p.to] {
			knowns.learn(w.people, view.id, s.Text, f)
		}
		w.plans = append(w.plans, p)
	}
	w.consult(ctx, it, &knowns)
	for i := range it.doc.Segments {
		s := &it.doc.Segments[i]
		if p := &w.plans[i]; p.isIdle() && len(knowns.all) == 0 && len(it.keyLines) == 0 && !w.inspects && it.view(s.Scope).Ignores(s.Text) {
			continue
		}
		j := job{s, w.plans[i], it, it.view(s.Scope)}
		w.cuts = w.cuts[:0]
		it.result.reroute(j.Route, j.Reason)
		switch j.Action {
		case trace.Keep:
		case trace.Scrub, trace.Guard, trace.Outline:
			w.cutFindings(&j, &knowns, slices.Contains(it.keyLines, i))
		default:
			w.cutWhole(&j)
		}
		if w.apply(ctx, &j); w.inspects {
			w.inspect(&j)
		}
	}
	it.result.Removals = append(it.result.Removals, w.removals...)
	w.dropSteps(it)
}

func factsOf(s *format.Segment, inUse bool) policies.Facts {
	f := policies.Facts{Role: s.Role, Form: policies.Text, Tool: s.Tool, Service: s.Service, SkillInUse: inUse}
	if s.Form == format.Tokens {
		f.Form = policies.Tokens
	} else if s.Role == trace.Other && s.Form != format.Line && isFreeText(s) {
		f.Form = policies.FreeText
	}
	return f
}

// isFreeText tells a sentence from a name, a path or an error's first line.
func isFreeText(s *format.Segment) bool {
	head := s.Text[:min(len(s.Text), 200)]
	if len(head) < len("a b c d") || head[len(head)/2] < utf8.RuneSelf && strings.IndexByte(head, ' ') < 0 {
		return false
	}
	if words := strings.Count(head, " ") + (len(head)-utf8.RuneCountInString(head))/4; words < 3 {
		return false
	}
	isEvidence := s.Field == "name" || isErrorField(s.Field) || s.Field == "message" && isErrorLine(head)
	return !isEvidence || len(s.Text) > 300
}

func (w *worker) plan(it *item, s *format.Segment, view *traceView, signs map[callKey]string) plan {
	p := plan{from: len(w.findings)}
	facts := factsOf(s, view.InUse())
	if s.Role == trace.ToolResult && len(signs) > 0 {
		p.sign = signs[keyOf(s)]
		facts.SkillSign = p.sign != ""
	}
	p.Decision = w.decide(&facts)
	if it.block != nil && it.block.broken && p.Action != trace.Keep && s.Form != format.Key {
		p.Decision = policies.Decision{Action: trace.Withhold, Route: trace.Flag, Reason: "stream-cut-off"}
	}
	if p.Action == trace.Scrub || p.Action == trace.Guard {
		w.findings, p.hasViews = w.detect(w.findings, s.Segment, p.Action == trace.Guard)
	}
	p.to = len(w.findings)
	return p
}

// cutFindings plans the edits to a segment that is scrubbed, guarded or outlined.
func (w *worker) cutFindings(j *job, knowns *knownSet, continuesKey bool) {
	mark := len(w.findings)
	w.findings = append(w.findings, w.findings[j.from:j.to]...)
	switch j.Action {
	case trace.Outline:
		w.outline(j)
	case trace.Guard:
		w.guard(j)
	}
	w.findings = knowns.mentions(w.findings, j.view.id, j.Text)
	if continuesKey {
		start, end := keyLines(j.Text)
		w.findings = append(w.findings, trace.Finding{Start: start, End: end, Kind: "secret", Rule: "private-key", Tier: trace.TierHigh, Confidence: 1})
	}
	for _, f := range w.findings[mark:] {
		w.cutFinding(j, f, "")
	}
	w.findings = w.findings[:mark]
}

// cutFinding asks the policy about a finding. A reason, if given, replaces the policy's in the report.
func (w *worker) cutFinding(j *job, f trace.Finding, reason string) {
	facts := factsOf(j.Segment, j.view.InUse())
	facts.Kind, facts.Rule, facts.Tier, facts.Unsure, facts.Action = f.Kind, f.Rule, f.Tier, f.Confidence < trace.Sure, f.Action
	d := w.decide(&facts)
	j.item.result.reroute(d.Route, d.Reason)
	if reason != "" {
		d.Reason = reason
	}
	if f.Action = d.Action; d.Action != trace.Keep && f.Start < f.End {
		w.cuts = append(w.cuts, cut{f, d.Reason})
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
		f.Tier, f.Rule, f.Start = trace.TierHigh, w.label(format.SkillName(j.Text), j.view.Skill()), shellHeader(j.Text)
	case trace.Narration:
		if j.view.InUse() {
			f.Rule = j.view.Skill()
		}
	}
	if !onlyMarkers(j.Text[f.Start:]) {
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
		if !w.policy.Custom() || w.decide(&facts).Action != trace.Drop {
			return false
		}
	}
	return len(it.doc.Calls) > 0
}
