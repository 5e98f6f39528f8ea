package gateway

import (
	"slices"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// modelUnavailable flags an exchange that the local model should have looked at and did not.
const modelUnavailable = "model-unavailable"

// protect rewrites the body for the upstream.
func (x *exchange) protect(c conversation) error {
	for _, p := range x.request.media {
		if err := x.decide(&trace.Finding{Kind: kindMedia}, p.side, p.tool); err != nil {
			return err
		}
	}
	drafts, err := x.engine.Examine(x.ctx, x.request.values)
	if err != nil {
		return invalid("the body is refused: " + err.Error())
	}
	for i := range drafts {
		if err := x.decideAll(&drafts[i], x.request.parts[i].side, x.request.parts[i].tool); err != nil {
			return err
		}
	}
	if err := x.checkSafety(x.question, input); err != nil {
		return err
	}
	return x.update(c, func(table *surrogate.Table) error {
		x.learn(table, drafts)
		return x.substitute(table, drafts)
	})
}

func (x *exchange) decideAll(d *pipeline.Draft, side, tool string) error {
	if d.Unchecked {
		x.flag(modelUnavailable)
	}
	for _, p := range d.Passages {
		for i := range p.Findings {
			if err := x.decide(&p.Findings[i], side, tool); err != nil {
				return err
			}
		}
	}
	return nil
}

// learn makes surrogates for all that the request adds to its conversation.
func (x *exchange) learn(table *surrogate.Table, drafts []pipeline.Draft) {
	var values []surrogate.Value
	var fresh []string
	for i, d := range drafts {
		_, resent := table.Sent(x.request.parts[i].turn)
		for j := range d.Passages {
			p := &d.Passages[j]
			if d.Role == trace.Reasoning { // a model's thoughts come back unrestored
				p.Findings = slices.DeleteFunc(p.Findings, func(f trace.Finding) bool { return table.IsSurrogate(p.Text[f.Start:f.End]) })
			} else if !resent {
				fresh = append(fresh, p.Text)
			}
			table.Avoid = append(table.Avoid, p.Text)
			for _, f := range p.Findings {
				if !resent && f.Action == trace.Surrogate {
					values = append(values, surrogate.Value{Kind: f.Kind, Text: p.Text[f.Start:f.End]})
				}
			}
		}
	}
	if model := x.engine.Model(); model != nil {
		table.Same = func(short, full string) bool {
			same, _ := model.SamePerson(x.ctx, short, full) // without an answer they get a surrogate each
			return same
		}
	}
	hadEntries := table.Len() > 0
	table.Learn(values)
	for i := 0; hadEntries && i < len(fresh); i++ {
		table.Escape(fresh[i])
	}
}

// substitute carries out the actions, on findings and on other mentions of known
// values. Resent text is searched only for the values known when it was first
// sent, so that it comes out the same and the provider's cache still has it.
func (x *exchange) substitute(table *surrogate.Table, drafts []pipeline.Draft) error {
	turns := make(map[uint64]int, len(drafts))
	for i, d := range drafts {
		at := x.request.parts[i]
		known, resent := table.Sent(at.turn)
		if !resent {
			known, turns[at.turn] = table.Len(), max(turns[at.turn], 0)
		}
		for j := range d.Passages {
			p := &d.Passages[j]
			found := len(p.Findings)
			p.Findings = table.Mentions(p.Findings, p.Text, known)
			for k := found; k < len(p.Findings); k++ {
				turns[at.turn] = known // a turn without mentions stays at 0, and is not searched again
				if err := x.decide(&p.Findings[k], at.side, at.tool); err != nil {
					return err
				}
			}
			x.noteHidden(p)
		}
	}
	table.Send(turns)
	defer table.Seal()
	if err := x.engine.Rewrite(x.ctx, drafts, table.Surrogate); err != nil {
		return err
	}
	for i, d := range drafts {
		x.request.parts[i].node.set(d.JSON)
	}
	return nil
}

// noteHidden lists, for the trace, what the upstream does not get of a passage.
func (x *exchange) noteHidden(p *pipeline.Passage) {
	for _, f := range p.Findings {
		if f.Action != trace.Keep {
			x.outcome.hidden.Add(f.Kind, p.Text, f.Start, f.End)
		}
	}
}

// noteUnsent is noteHidden for a request that goes no further than the gateway, whose
// trace must show no more than if it had gone on. If it cannot be read, all of it is hidden.
func (x *exchange) noteUnsent(table *surrogate.Table) {
	drafts, err := x.engine.Examine(x.ctx, x.request.values)
	if err != nil || x.request.err != nil {
		x.outcome.hidden[""] = "unchecked"
		return
	}
	for i, d := range drafts {
		for _, p := range d.Passages {
			p.Findings = table.Mentions(p.Findings, p.Text, table.Len())
			for k := range p.Findings {
				p.Findings[k].Action = x.actionFor(&p.Findings[k], x.request.parts[i].side, x.request.parts[i].tool)
			}
			x.noteHidden(&p)
		}
	}
}
