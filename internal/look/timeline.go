package look

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// maxLines bounds a timeline, so that a huge record cannot stall a browser.
const maxLines = 5000

// A Step is one turn of a conversation. The template "timeline" takes a list of them.
type Step struct {
	Role  trace.Role
	Tool  string
	Lines []Line

	call string
}

// A Line is one value of a step.
type Line struct {
	Field string // empty for running text
	Parts []Part

	text string
}

// A Part is plain text, a marker, or the original text that a marker stands for.
type Part struct {
	Text   string
	Marked bool
	// Removal explains a marked part, if it is known, and Number counts it from 1.
	Removal *pipeline.Removal
	Number  int
}

// Label names the step for a reader.
func (s Step) Label() string {
	return cmp.Or(map[trace.Role]string{
		trace.User: "User", trace.Answer: "Answer", trace.Narration: "Assistant", trace.System: "System prompt",
		trace.Reasoning: "Reasoning", trace.Memory: "Memory", trace.Skill: "Skill", trace.ToolDescription: "Tool description",
		trace.ToolArguments: "Tool call", trace.ToolResult: "Tool result", trace.Blob: "Attachment",
	}[s.Role], "Other fields")
}

var markers = lazy.Pattern(`\[(?:REDACTED|WITHHELD|REWRITTEN):([a-z_-]+)[^\]]*\]`)

// Timeline reads a record or a whole trace, in any format, as a conversation. Each
// marker in it is joined to the one of removals that made it. Removals may be nil.
func Timeline(data []byte, removals []pipeline.Removal) []Step {
	t := timeline{removals: removals, unused: map[string][]int{}}
	for i, r := range removals {
		t.unused[r.Kind] = append(t.unused[r.Kind], i)
	}
	if frame.IsBinary(string(data[:min(len(data), 512)])) {
		data, _, _ = frame.DecodeBinary(data) // what cannot be read has no steps
	}
	parser := format.NewParser(format.Options{Harmless: func(text string) bool { return !strings.Contains(text, "[") }})
	var pieces []*format.Piece // of one block of streamed or plain text
	flush := func() {
		if len(pieces) > 0 {
			t.add(parser.Join(pieces, format.Section{}, "").Segments)
		}
		pieces = nil
	}
	for _, f := range frame.Split(string(data)) {
		doc, err := parser.Parse(f)
		if err != nil {
			continue
		}
		if len(doc.Pieces) == 0 && slices.ContainsFunc(doc.Segments, func(s format.Segment) bool { return s.Role != trace.Metadata }) {
			flush()
		}
		t.add(doc.Segments)
		for _, piece := range doc.Pieces {
			if len(pieces) > 0 && pieces[0].Block != piece.Block {
				flush()
			}
			pieces = append(pieces, &piece)
		}
	}
	flush()
	return t.steps
}

type timeline struct {
	steps    []Step
	lines    int
	removals []pipeline.Removal
	unused   map[string][]int // indexes in removals, by kind
}

func (t *timeline) add(segments []format.Segment) {
	for _, s := range segments {
		line := Line{text: s.Text, Parts: t.split(s.Text, s.Role)}
		marked := slices.ContainsFunc(line.Parts, func(p Part) bool { return p.Marked })
		if strings.TrimSpace(s.Text) == "" || !marked && isPlumbing(s) {
			continue
		}
		step := Step{Role: roleOf(s.Role, line.Parts)}
		switch step.Role {
		case trace.ToolArguments, trace.ToolResult:
			step.Tool, step.call = s.Tool, s.Call
			if step.Role == trace.ToolArguments || !slices.Contains([]string{"content", "text", "output", "result"}, s.Field) {
				line.Field = s.Field
			}
		case trace.Metadata, trace.Other:
			step.Role, line.Field = trace.Other, s.Field
		}
		if t.lines++; t.lines == maxLines {
			step, line = Step{Role: trace.Other}, Line{Parts: []Part{{Text: "The rest is too long to show."}}}
		}
		if t.lines <= maxLines {
			t.append(step, line)
		}
	}
}

// roleOf returns the role that a segment had before it was sanitized. A skill that came
// as the user's words, for one, can no longer be told by its text.
func roleOf(role trace.Role, parts []Part) trace.Role {
	if len(parts) != 1 || !parts[0].Marked {
		return role
	}
	if parts[0].Removal != nil {
		return cmp.Or(parts[0].Removal.Role, role)
	}
	withheld := func(was trace.Role) bool { return parts[0].Text == trace.Marker(trace.Withhold, string(was)) }
	if i := slices.IndexFunc(trace.Roles, withheld); role == trace.User && i >= 0 {
		return trace.Roles[i]
	}
	return role
}

// isPlumbing reports whether a segment is no part of what was said or done.
func isPlumbing(s format.Segment) bool {
	isID := s.Role == trace.Other && strings.HasSuffix(strings.ToLower(s.Field), "id") && !format.IsProse(s.Text)
	return isID || s.Role == trace.Metadata || s.Form == format.Key
}

func (t *timeline) append(step Step, line Line) {
	if n := len(t.steps) - 1; n < 0 || t.steps[n].Role != step.Role || t.steps[n].Tool != step.Tool || t.steps[n].call != step.call {
		t.steps = append(t.steps, step)
	}
	last := &t.steps[len(t.steps)-1]
	last.Lines = append(last.Lines, line)
}

// split cuts text at its markers.
func (t *timeline) split(text string, role trace.Role) (parts []Part) {
	at := 0
	for _, m := range markers().FindAllStringSubmatchIndex(text, -1) {
		if at < m[0] {
			parts = append(parts, Part{Text: text[at:m[0]]})
		}
		part, kind := Part{Text: text[m[0]:m[1]], Marked: true}, text[m[2]:m[3]]
		if unused := t.unused[kind]; len(unused) > 0 {
			near := unused[:min(len(unused), 64)]
			next := max(0, slices.IndexFunc(near, func(i int) bool { return t.removals[i].Role == role }))
			part.Removal, part.Number = &t.removals[unused[next]], unused[next]+1
			copy(unused[1:], unused[:next])
			t.unused[kind] = unused[1:]
		}
		parts, at = append(parts, part), m[1]
	}
	if at < len(text) {
		parts = append(parts, Part{Text: text[at:]})
	}
	return parts
}
