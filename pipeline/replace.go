package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// A cut is a finding with the action that the policy chose for it.
type cut struct {
	trace.Finding
	reason string
}

func strictness(a trace.Action) int { return slices.Index(trace.Actions, a) }

// outranks reports whether c speaks for both when it overlaps o.
func (c *cut) outranks(o *cut) bool {
	return cmp.Or(
		strictness(c.Action)-strictness(o.Action),
		slices.Index(trace.Tiers, c.Tier)-slices.Index(trace.Tiers, o.Tier),
		(c.End-c.Start)-(o.End-o.Start),
	) > 0
}

// united sorts cuts, and makes one of those that overlap. It covers their union.
func united(cuts []cut) []cut {
	if len(cuts) == 1 {
		return cuts
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return a.Start - b.Start })
	apart := cuts[:0]
	for rest := cuts; len(rest) > 0; {
		lead, start, end := &rest[0], rest[0].Start, rest[0].End
		for rest = rest[1:]; len(rest) > 0 && rest[0].Start < end; rest = rest[1:] {
			if end = max(end, rest[0].End); rest[0].outranks(lead) {
				lead = &rest[0]
			}
		}
		lead.Start, lead.End = start, end
		apart = append(apart, *lead)
	}
	return apart
}

// apply turns the planned cuts into edits.
func (w *worker) apply(ctx context.Context, j *job) {
	if len(w.cuts) == 0 {
		return
	}
	w.cuts = united(w.cuts)
	w.edits = slices.Grow(w.edits[:0], len(w.cuts))
	if more := len(w.cuts); cap(w.removals)-len(w.removals) < more {
		w.removals = slices.Grow(w.removals, max(more, len(w.removals)))
	}
	removal := w.removalFrom(j)
	for i := range w.cuts {
		c := &w.cuts[i]
		if c.Action == trace.Block {
			j.item.notice = blockedNotice
		}
		w.edits = append(w.edits, format.Edit{Start: c.Start, End: c.End, Text: w.replacement(ctx, j, c, j.Text[c.Start:c.End])})
		w.removals = append(w.removals, removal)
		w.explain(&w.removals[len(w.removals)-1], j, c)
	}
	j.item.doc.Replace(j.Segment, w.edits)
}

// removalFrom returns what all the removals from a segment have in common.
func (w *worker) removalFrom(j *job) Removal {
	r := Removal{Role: j.Role, Tool: w.label(j.Tool, ""), Service: w.label(j.Service, "")}
	if j.item.encode == nil {
		r.Start, r.End = j.Extent()
	}
	if j.Span != "" && len(j.Span) <= 32 && strings.Trim(j.Span, "0123456789abcdefABCDEF") == "" {
		r.Span = strings.Clone(j.Span)
	}
	return r
}

func (w *worker) explain(r *Removal, j *job, c *cut) {
	r.Kind, r.Rule, r.Tier, r.Confidence, r.Action, r.Reason = c.Kind, c.Rule, c.Tier, c.Confidence, c.Action, c.reason
	if j.Role == trace.System && c.End-c.Start == len(j.Text) && len(w.config.Key) > 0 {
		r.Fingerprint = w.Hash(j.Text)
	}
}

func (w *worker) replacement(ctx context.Context, j *job, c *cut, text string) string {
	switch {
	case c.Action == trace.Rewrite:
		return w.rewrite(ctx, j, c, text)
	case c.Action == trace.Surrogate || c.Action == trace.Blur:
		return w.standIn(j, c, text)
	case c.Action == trace.Mask:
		return mask(text)
	case c.Action == trace.Hash && len(w.config.Key) > 0 && c.Kind == kindTool:
		return toolAlias + w.Hash(text)[:8] // a tool's name may have no brackets
	case c.Action == trace.Hash && len(w.config.Key) > 0:
		return "[REDACTED:" + c.Kind + ":" + w.Hash(text) + "]"
	}
	m := &w.markers[(len(c.Kind)+int(ascii.At(c.Kind, 0))*3+len(c.Action))%len(w.markers)]
	if m.action != c.Action || m.kind != c.Kind {
		*m = marker{c.Action, c.Kind, trace.Marker(c.Action, c.Kind)}
	}
	return m.text
}

// A marker is the text that was last made for an action and a kind.
type marker struct {
	action     trace.Action
	kind, text string
}

const toolAlias = "private_tool_"

// mask hides every letter and digit but the last four, and never shows more than a third.
func mask(text string) string {
	runes := []rune(text)
	hides := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	count := 0
	for _, r := range runes {
		if hides(r) {
			count++
		}
	}
	left := count - min(4, count/3)
	for i, r := range runes {
		if left > 0 && hides(r) {
			runes[i], left = '*', left-1
		}
	}
	return string(runes)
}
