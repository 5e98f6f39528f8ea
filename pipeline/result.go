package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/trace"
)

// MaxRecord is the size of the largest record, in bytes after decompression.
const MaxRecord = frame.MaxRecord

// The reasons for which a record is refused. None of them quotes it.
var (
	ErrTooLarge   = frame.ErrTooLarge
	ErrTooDeep    = format.ErrTooDeep
	ErrUnreadable = frame.ErrUnreadable
	ErrInternal   = errors.New("record caused an internal error")
)

// A Record is one message, line or document.
type Record struct {
	Data []byte
	// Key names the record's trace if the record itself does not.
	Key string
	// Err is set by a [Reader] for a record that it could not hold.
	Err error
	// Flags are the source's own reasons to have the record reviewed.
	Flags []string
}

// A Result is what became of a record. Apart from Traces and Steps, it is all safe to log.
type Result struct {
	// Data is always safe to publish: the sanitized record or, if the record was
	// refused, blocked or held, a notice that says so. It is empty if the policy
	// dropped all of it.
	Data []byte
	// Held is the sanitized record, if Route is [trace.Hold].
	Held []byte
	// Traces lists the trace, session and conversation ids that the record names.
	Traces []string
	Route  trace.Route
	// Reasons says why the record is flagged or held.
	Reasons  []string
	Removals []Removal
	// Steps is set only by the engine that [Engine.Inspecting] returns. It holds raw text.
	Steps []Step
	// Input and Line say where the record starts among the inputs of [Engine.Each].
	Input, Line int
	// Err says why the record, or part of it, was refused.
	Err error
}

// A Removal explains one edit, without the text that it removed.
type Removal struct {
	// Start and End enclose the string or line of the input that was edited. They
	// are 0 for a binary record.
	Start int `json:"start"`
	End   int `json:"end"`

	Role trace.Role `json:"role"`
	// Kind is what was removed: a finding's kind, or the role of a whole segment.
	Kind string `json:"kind"`
	// Rule names the rule or model that found it or, for the kind "skill", the skill.
	Rule       string       `json:"rule,omitempty"`
	Tier       trace.Tier   `json:"tier"`
	Confidence float32      `json:"confidence"`
	Action     trace.Action `json:"action"`
	// Reason is the policy's reason or, for a skill, what gave it away.
	Reason string `json:"reason"`

	// Tool, Service and Span are given if they are plain identifiers.
	Tool    string `json:"tool,omitempty"`
	Service string `json:"service,omitempty"`
	Span    string `json:"span,omitempty"`
	// Fingerprint is a keyed hash of a withheld system prompt, if there is a key.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// reroute makes the route at least as strict as the given one.
func (r *Result) reroute(route trace.Route, reasons ...string) {
	if route == trace.Publish || route == "" {
		return
	}
	if r.Route != trace.Hold {
		r.Route = route
	}
	for _, reason := range reasons {
		if !slices.Contains(r.Reasons, reason) {
			r.Reasons = append(r.Reasons, reason)
		}
	}
}

// notice returns the line that stands in for a record.
func notice(why, raw string) []byte {
	data := fmt.Appendf(nil, `{"traceveil":{"withheld":%q}}`, why)
	if raw == "" || strings.HasSuffix(raw, "\n") {
		data = append(data, '\n')
	}
	return data
}

// combine makes one result of those of a record's frames.
func combine(frames []*item) Result {
	all, offset := Result{Route: trace.Publish}, 0
	named := map[string]bool{}
	for _, it := range frames {
		r := it.result
		if r.Route == trace.Hold {
			r.Data = r.Held
		}
		all.Data, all.Steps = append(all.Data, r.Data...), append(all.Steps, r.Steps...)
		for _, removal := range r.Removals {
			removal.Start, removal.End = removal.Start+offset, removal.End+offset
			all.Removals = append(all.Removals, removal)
		}
		for _, name := range r.Traces {
			if !named[name] {
				named[name], all.Traces = true, append(all.Traces, name)
			}
		}
		if all.reroute(r.Route, r.Reasons...); all.Err == nil {
			all.Err = r.Err
		}
		offset += len(it.raw)
	}
	if all.Route == trace.Hold {
		all.Held, all.Data = all.Data, notice(heldNotice, frames[len(frames)-1].raw)
	}
	return all
}

const (
	heldNotice    = "held for review"
	blockedNotice = "blocked by policy"
)
