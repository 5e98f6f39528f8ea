package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/internal/mention"
	"github.com/traceveil/traceveil/internal/particulars"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

// A Value is one JSON value of live traffic, whose role the caller knows.
type Value struct {
	JSON  string
	Field string
	Role  trace.Role
}

// A Draft is a value that the detectors have read, for a caller who chooses the
// action of each finding. It is how the gateway uses the engine.
type Draft struct {
	Value
	Passages []Passage
	// Unchecked is set when the local model should have read the value and did not.
	Unchecked bool

	item item
}

// A Passage is one piece of a draft's text, with all escaping undone. The caller
// sets the actions of its findings, and may add findings or take them away.
type Passage struct {
	Text     string
	Findings []trace.Finding
}

// minSpread is the length from which a badge's code is taken for it without its label.
const minSpread = 5

// Examine finds the secrets, personal data, dates, towns and user names in values that are on
// their way to a model. It takes nothing in them for metadata.
func (e *Engine) Examine(ctx context.Context, values []Value) ([]Draft, error) {
	drafts := newDrafts(values)
	var secrets mention.Set
	err := e.eachDraft(drafts, func(w *worker, d *Draft) {
		// A tool's result cannot claim to be anything else, so all of it is read.
		if d.item.doc, d.item.result.Err = w.parser.Value(trace.ToolResult, d.Field, d.JSON); d.item.result.Err != nil {
			return
		}
		for i := range d.item.doc.Segments {
			d.item.doc.Segments[i].Role = d.Role
		}
		w.examine(ctx, d, trace.Scrub)
		for i := range d.Passages {
			p := &d.Passages[i]
			p.Findings = w.unlessAllowed(p, particulars.Detector{}.Detect(p.Findings, d.item.doc.Segments[i].Segment))
			for _, f := range p.Findings {
				if f.Kind == "secret" {
					secrets.Learn(w.people, "", p.Text, f)
				} else if f.Kind == particulars.Badge && swar.HasDigit(p.Text[f.Start:f.End]) && f.End-f.Start >= minSpread {
					secrets.Add(p.Text[f.Start:f.End], "", f)
				}
			}
		}
	})
	for i := range drafts {
		for j := range drafts[i].Passages {
			p := &drafts[i].Passages[j]
			p.Findings = slices.AppendSeq(p.Findings, secrets.In("", p.Text))
		}
	}
	return drafts, err
}

func newDrafts(values []Value) []Draft {
	drafts := make([]Draft, len(values))
	for i, v := range values {
		drafts[i] = Draft{Value: v, item: item{traces: []traceView{{View: skill.Blank}}}}
	}
	return drafts
}

// eachDraft takes a step on every draft, in order, and stops at the first that fails.
func (e *Engine) eachDraft(drafts []Draft, do func(*worker, *Draft)) error {
	w := e.workers.Get().(*worker)
	for i := range drafts {
		d := &drafts[i]
		if d.item.survives(func() { do(w, d) }); d.item.result.Err != nil {
			return d.item.result.Err
		}
	}
	e.workers.Put(w)
	return nil
}

// examine fills in a parsed draft's passages.
func (w *worker) examine(ctx context.Context, d *Draft, depth trace.Action) {
	it := &d.item
	w.findings, w.plans = w.findings[:0], w.plans[:0]
	decision := &policies.Decision{Action: depth}
	for i := range it.doc.Segments {
		p := plan{Decision: decision, from: len(w.findings)}
		w.findings, p.detection = w.detect(w.findings, it.doc.Segments[i].Segment, depth == trace.Guard)
		p.to = len(w.findings)
		w.plans = append(w.plans, p)
	}
	w.mentions.Reset()
	w.consult(ctx, it)
	d.Unchecked = slices.Contains(it.result.Reasons, modelUnavailable)
	d.Passages = make([]Passage, len(w.plans))
	for i, p := range w.plans {
		d.Passages[i] = Passage{it.doc.Segments[i].Text, slices.Clone(w.findings[p.from:p.to])}
	}
}

func (w *worker) unlessAllowed(p *Passage, findings []trace.Finding) []trace.Finding {
	return slices.DeleteFunc(findings, func(f trace.Finding) bool { return w.rules.Allowed(f.Kind, p.Text[f.Start:f.End]) })
}

// Rewrite carries out the findings' actions, and leaves the outcome in each
// draft's JSON. All else stays, byte for byte. Call it once.
func (e *Engine) Rewrite(ctx context.Context, drafts []Draft, substitute Substitute) error {
	return e.eachDraft(drafts, func(w *worker, d *Draft) {
		it, edited := &d.item, false
		it.traces[0].substitute = substitute
		for i, p := range d.Passages {
			w.cuts, w.removals = w.cuts[:0], w.removals[:0]
			for _, f := range p.Findings {
				if f.Action != trace.Keep && f.Start < f.End {
					w.cuts, edited = append(w.cuts, cut{Finding: f}), true
				}
			}
			w.apply(ctx, &job{Segment: &it.doc.Segments[i], item: it, view: &it.traces[0]})
		}
		if edited {
			d.JSON = string(it.doc.Splice())
		}
	})
}

// GuardsSkills reports whether any skill is protected.
func (e *Engine) GuardsSkills() bool { return e.index.Len() > 0 }

// HasRuleActions reports whether any of the user's rules asks for an action of its own.
func (e *Engine) HasRuleActions() bool {
	return slices.ContainsFunc(e.config.Rules.Rules, func(r rules.Rule) bool { return r.Action != "" && r.Action != trace.Keep })
}

// OwnKinds lists the kinds that the user's rules may give their findings.
func (e *Engine) OwnKinds() (kinds []string) {
	for _, r := range e.config.Rules.Rules {
		kinds = append(kinds, cmp.Or(r.Kind, r.ID))
	}
	return append(kinds, "custom")
}

// Model returns the client of the local instruct model, or nil if none is configured.
func (e *Engine) Model() *ollama.Client {
	if e.config.Ollama.Model == "" {
		return nil
	}
	return e.model.Client
}
