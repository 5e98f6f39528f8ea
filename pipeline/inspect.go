package pipeline

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// A Step is what happened to one segment. A record has the same steps, in the
// same order, at every level but none and under every policy.
type Step struct {
	// Text and Call are raw. Everything else is safe to show.
	Text, Call string
	Role       trace.Role
	Place
	// Field and Tool are given if they are plain identifiers.
	Field, Tool string
	// Key marks an object's key, and FreeText prose under a key that no format names.
	Key, FreeText bool
	// Action and Reason are the policy's decision about the whole segment.
	Action trace.Action
	Reason string
	// Edits are in order and apart. Kept are the findings that the policy left in.
	Edits, Kept []Edit
}

// An Edit is a removal, and its place in a step's text.
type Edit struct {
	Removal
	From, To    int
	Replacement string
	Place
}

// A Place is a position in a record. Line counts from 0, and Column in bytes from 1.
// For text in an escaped string, or streamed, it is where that starts. In a binary
// record both are 0.
type Place struct{ Line, Column int }

// Inspecting returns the same engine, but one that fills in [Result.Steps]. Its
// results hold raw text.
func (e *Engine) Inspecting() *Engine {
	inspecting := &Engine{parts: e.parts, level: e.level, inspects: true}
	inspecting.workers.New = func() any { return newWorker(inspecting) }
	return inspecting
}

// Protects reports whether a skill of that name is registered.
func (e *Engine) Protects(skill string) bool { return e.index.Has(skill) }

// An inspection is the scratch space of a worker that inspects.
type inspection struct {
	kept       []cut
	item       *item
	lineStarts []int // of item
}

// inspect records a job whose cuts have just been applied.
func (w *worker) inspect(j *job) {
	step := Step{
		Text: j.Text, Call: j.Call, Role: j.Role, Field: w.label(j.Field, ""), Tool: w.label(j.Tool, ""),
		Key: j.Form == format.Key, FreeText: j.Form != format.Tokens && isUnnamedProse(j.Segment),
		Action: j.Action, Reason: j.Reason, Place: w.place(j, 0),
	}
	result := &j.item.result
	if len(w.cuts) > 0 {
		for i, removal := range w.removals[len(w.removals)-len(w.edits):] {
			step.Edits = append(step.Edits, w.located(j, removal, w.edits[i]))
		}
	}
	for _, c := range w.inspection.kept {
		r := w.removalFrom(j)
		w.explain(&r, j, &c)
		step.Kept = append(step.Kept, w.located(j, r, format.Edit{Start: c.Start, End: c.End}))
	}
	w.inspection.kept, result.Steps = nil, append(result.Steps, step)
}

func (w *worker) located(j *job, removal Removal, e format.Edit) Edit {
	return Edit{Removal: removal, From: e.Start, To: e.End, Replacement: e.Text, Place: w.place(j, e.Start)}
}

// place returns where j.Text[at] is.
func (w *worker) place(j *job, at int) Place {
	if j.item.encode != nil {
		return Place{}
	}
	record, offset := j.item.raw, j.Offset(at)
	if b := j.item.block; b != nil && !b.key.IsPlain() {
		record = b.frames[0].raw
		offset, _ = j.Extent()
	}
	in := &w.inspection
	if in.item != j.item {
		in.item, in.lineStarts = j.item, append(in.lineStarts[:0], 0)
		for line := range strings.Lines(record) {
			in.lineStarts = append(in.lineStarts, in.lineStarts[len(in.lineStarts)-1]+len(line))
		}
	}
	after, _ := slices.BinarySearch(in.lineStarts, offset+1)
	return Place{after - 1, offset - in.lineStarts[after-1] + 1}
}
