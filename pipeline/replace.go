package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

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

// apply turns the planned cuts into edits. Cuts that overlap cover their union.
func (w *worker) apply(ctx context.Context, j *job) {
	if len(w.cuts) == 0 {
		return
	}
	if len(w.cuts) > 1 {
		slices.SortStableFunc(w.cuts, func(a, b cut) int { return a.Start - b.Start })
	}
	w.edits, w.removals = w.edits[:0], slices.Grow(w.removals, len(w.cuts))
	for rest := w.cuts; len(rest) > 0; {
		lead, start, end := &rest[0], rest[0].Start, rest[0].End
		for rest = rest[1:]; len(rest) > 0 && rest[0].Start < end; rest = rest[1:] {
			if end = max(end, rest[0].End); rest[0].outranks(lead) {
				lead = &rest[0]
			}
		}
		if lead.Action == trace.Block {
			j.item.notice = blockedNotice
		}
		w.edits = append(w.edits, format.Edit{Start: start, End: end, Text: w.replacement(ctx, j, lead, j.Text[start:end])})
		w.removals = append(w.removals, w.removal(j, lead))
	}
	j.item.doc.Replace(j.Segment, w.edits)
}

func (w *worker) removal(j *job, c *cut) Removal {
	r := Removal{
		Role: j.Role, Kind: c.Kind, Rule: c.Rule, Tier: c.Tier, Confidence: c.Confidence, Action: c.Action, Reason: c.reason,
		Tool: w.label(j.Tool, ""), Service: w.label(j.Service, ""),
	}
	if j.item.encode == nil {
		r.Start, r.End = j.Extent()
	}
	if j.Span != "" && len(j.Span) <= 32 && strings.Trim(j.Span, "0123456789abcdefABCDEF") == "" {
		r.Span = strings.Clone(j.Span)
	}
	if j.Role == trace.System && c.End-c.Start == len(j.Text) && len(w.config.Key) > 0 {
		r.Fingerprint = w.Hash(j.Text)
	}
	return r
}

func (w *worker) replacement(ctx context.Context, j *job, c *cut, text string) string {
	switch {
	case c.Action == trace.Rewrite:
		return w.rewrite(ctx, j, c, text)
	case c.Action == trace.Surrogate || c.Action == trace.Blur:
		return w.disguise(j, c, text)
	case c.Action == trace.Mask:
		return mask(text)
	case c.Action == trace.Hash && len(w.config.Key) > 0 && c.Kind == kindTool:
		return toolAlias + w.Hash(text)[:8] // a tool's name may have no brackets
	case c.Action == trace.Hash && len(w.config.Key) > 0:
		return "[REDACTED:" + c.Kind + ":" + w.Hash(text) + "]"
	}
	key := [2]string{string(c.Action), c.Kind}
	text, ok := w.markers[key]
	if !ok {
		text = marker(c.Action, c.Kind)
		w.markers[key] = text
	}
	return text
}

const toolAlias = "private_tool_"

func marker(action trace.Action, kind string) string {
	if action == trace.Redact || action == trace.Hash {
		return "[REDACTED:" + kind + "]"
	}
	return "[WITHHELD:" + kind + "]"
}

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

// maxMarker is the length of the longest marker.
const maxMarker = 64

// inMarker reports whether text[start:end] lies within one of our own markers.
// Only lower-case words and a hash can be inside one, so none can hide a secret.
func inMarker(text string, start, end int) bool {
	floor := max(0, start-maxMarker)
	open := strings.LastIndexByte(text[floor:min(start+1, len(text))], '[')
	if open < 0 {
		return false
	}
	open += floor
	body, _, closed := strings.Cut(text[open+1:min(len(text), open+maxMarker)], "]")
	label, rest, _ := strings.Cut(body, ":")
	kind, hash, _ := strings.Cut(rest, ":")
	return closed && end <= open+len(body)+2 && (label == "REDACTED" || label == "WITHHELD") &&
		len(kind) <= 24 && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_-") == "" &&
		(hash == "" || len(hash) == 16 && strings.Trim(hash, "0123456789abcdef") == "" && strings.ContainsAny(hash, "abcdef"))
}

// onlyMarkers reports whether text is nothing but markers and white space.
func onlyMarkers(text string) bool {
	for text = strings.TrimSpace(text); text != ""; {
		end := strings.IndexByte(text[:min(len(text), maxMarker)], ']') + 1
		if end == 0 || text[0] != '[' || !inMarker(text, 0, end) {
			return false
		}
		text = strings.TrimSpace(text[end:])
	}
	return true
}
