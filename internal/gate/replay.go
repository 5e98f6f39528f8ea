package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A Replay is a case, segment by segment.
type Replay struct {
	Steps []ReplayStep
	// More counts the steps that were left out.
	More int
	// Veiled is set if none of the case's text is shown, because some of it leaked.
	Veiled bool
}

// A ReplayStep is a segment's output, and how it came about.
type ReplayStep struct {
	look.Step
	Bytes    int
	Action   trace.Action
	Reason   string
	Findings []pipeline.Removal
	// Leaks names the case's protected strings that are still in this output.
	Leaks []string
}

// Limits on what is shown of one case.
const (
	maxReplaySteps    = 200
	maxReplayFindings = 20
	maxReplayText     = 4000
)

// replay adds a replay to each outcome.
//
// The configuration under test may be the very thing that is wrong, so its output
// cannot be trusted to be safe. Text is shown only if it is also left in by the
// baseline and by a witness: the default policy at level medium, with every
// built-in rule on and nothing allowed.
func (o *Options) replay(ctx context.Context, report *Report, results, before []*result) error {
	witnessed := results
	if !o.ShowRaw {
		witness, err := o.newRunner(o.witness())
		if err != nil {
			return err
		}
		if witnessed, err = witness.runAll(ctx, o.Cases); err != nil {
			return err
		}
	}
	censor := o.censor()
	for i, r := range results {
		seconds, baseline := match(r.steps, witnessed[i].steps), make([]*pipeline.Step, len(r.steps))
		if before != nil {
			baseline = match(r.steps, before[i].steps)
		}
		replay := &Replay{Veiled: censor != nil && !holds(r.gone)}
		for n := range r.steps {
			step := &r.steps[n]
			if len(step.Edits)+len(step.Kept) == 0 && (step.Key || step.Role == trace.Metadata || strings.TrimSpace(step.Text) == "") {
				continue
			} else if len(replay.Steps) == maxReplaySteps {
				replay.More++
				continue
			}
			hidden := slices.Repeat([]bool{censor != nil && (replay.Veiled || r.noticed || seconds[n] == nil)}, len(step.Text))
			if censor != nil {
				cover(hidden, seconds[n])
				cover(hidden, baseline[n])
			}
			shown := replayStep(step, hidden, censor)
			shown.Leaks = leaksIn(step, r, report.Cases[i])
			replay.Steps = append(replay.Steps, shown)
		}
		report.Cases[i].Replay = replay
	}
	return nil
}

func (o *Options) witness() Subject {
	tested := o.Subject.Config
	cfg := pipeline.Config{Level: trace.LevelMedium, Protect: tested.Protect, Key: tested.Key, PrivateTools: tested.PrivateTools, Fields: tested.Fields}
	cfg.Rules.Rules, cfg.Rules.Enable = tested.Rules.Rules, tested.Rules.Enable
	return Subject{Config: cfg, Build: o.Subject.Build, Override: true}
}

func replayStep(step *pipeline.Step, hidden []bool, censor *censor) ReplayStep {
	shown := ReplayStep{Step: look.Step{Role: step.Role, Tool: censor.text(step.Tool)}, Bytes: len(step.Text), Action: step.Action, Reason: step.Reason}
	for _, e := range slices.Concat(step.Edits, step.Kept) {
		if e.Rule = censor.text(e.Rule); len(shown.Findings) < maxReplayFindings && !slices.Contains(shown.Findings, e.Removal) {
			shown.Findings = append(shown.Findings, e.Removal)
		}
	}
	var in, out []look.Part
	at := 0
	for _, e := range step.Edits {
		left := veil(step.Text[at:e.From], hidden[at:e.From], censor)
		e.Rule = censor.text(e.Rule)
		in = append(append(in, left...), look.Part{Text: step.Text[e.From:e.To], Marked: true, Removal: &e.Removal})
		out = append(append(out, left...), look.Part{Text: censor.text(e.Replacement), Marked: true, Removal: &e.Removal})
		at = e.To
	}
	left := veil(step.Text[at:], hidden[at:], censor)
	in, out = append(in, left...), append(out, left...)
	switch {
	case censor == nil && len(step.Edits) > 0:
		shown.Lines = []look.Line{{Field: "in", Parts: shorten(in)}, {Field: "out", Parts: shorten(out)}}
	case (step.Role == trace.Other || step.Role == trace.ToolArguments) && !slices.Contains(hidden, true):
		shown.Lines = []look.Line{{Field: censor.text(step.Field), Parts: shorten(out)}}
	default:
		shown.Lines = []look.Line{{Parts: shorten(out)}}
	}
	return shown
}

// veil returns published text, with a note in place of each run of hidden bytes.
func veil(text string, hidden []bool, censor *censor) (parts []look.Part) {
	for len(text) > 0 {
		n := slices.Index(hidden, !hidden[0])
		if n < 0 {
			n = len(text)
		}
		if hidden[0] && strings.TrimSpace(text[:n]) != "" {
			parts = append(parts, look.Part{Text: fmt.Sprintf("%s not shown", plain.Count(n, "byte")), Marked: true})
		} else {
			parts = append(parts, look.Part{Text: censor.text(text[:n])})
		}
		text, hidden = text[n:], hidden[n:]
	}
	return parts
}

func shorten(parts []look.Part) []look.Part {
	room := maxReplayText
	for i, part := range parts {
		if len(part.Text) > room {
			part.Text = strings.ToValidUTF8(part.Text[:room], "") + "…"
			return append(parts[:i:i], part)
		}
		room -= len(part.Text)
	}
	return parts
}

func leaksIn(step *pipeline.Step, r *result, outcome *Outcome) (items []string) {
	for i, check := range r.gone {
		if check.ok || r.passage != nil {
			continue
		}
		at, found := 0, false
		for _, e := range step.Edits {
			at, found = e.To, found || strings.Contains(step.Text[at:e.From], check.text)
		}
		if found || strings.Contains(step.Text[at:], check.text) {
			items = append(items, outcome.Gone[i].Item)
		}
	}
	return items
}
