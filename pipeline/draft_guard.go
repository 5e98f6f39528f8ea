package pipeline

import (
	"context"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// A Guard finds what the answers to one request give away. It is not safe for concurrent use.
type Guard struct {
	stream *Stream
	// every has all the protected skills in use, once [Guard.Suspect] was called.
	every *skill.Memory
}

// NewGuard returns a guard that knows the protected skills, and the prompts and skills in a request.
func (e *Engine) NewGuard(request []Value) (*Guard, error) {
	g := &Guard{stream: e.At(trace.LevelMedium).NewStream()}
	return g, g.learn(newDrafts(request))
}

// Suspect says that the answers go to someone who is after the protected skills. One
// sign of a skill then counts it as in use, where it otherwise takes several.
func (g *Guard) Suspect() {
	e := g.stream.engine
	g.every = new(skill.Memory)
	for _, s := range e.skills {
		g.every.Load(e.index, s.Name, s.Name)
	}
}

func (g *Guard) noteSigns(answer string) {
	index, every := g.stream.engine.index, g.every.Snapshot()
	for line := range strings.Lines(answer) {
		if name, ok := every.Bears(index, line[:min(len(line), maxSuspected)]); ok {
			g.stream.memory.get("").Memory.Load(index, name, name)
		}
	}
}

// maxSuspected is how much of a line is searched for a lone sign.
const maxSuspected = 4000

func (g *Guard) learn(drafts []Draft) error {
	items := make([]*item, 0, len(drafts))
	err := g.stream.engine.eachDraft(drafts, func(w *worker, d *Draft) {
		d.item.doc, d.item.result.Err = w.parser.Value(d.Role, d.Field, d.JSON)
		for i := range d.item.doc.Segments {
			d.item.doc.Segments[i].Scope = &format.Scope{} // an id in the text must not start another trace
		}
		for i := 0; g.every != nil && i < len(d.item.doc.Segments); i++ {
			g.noteSigns(d.item.doc.Segments[i].Text)
		}
		d.item.doc.Calls, items = nil, append(items, &d.item)
	})
	if err != nil {
		return err
	}
	g.stream.learn(items)
	for _, it := range items {
		if it.result.Err != nil {
			return it.result.Err
		}
	}
	return nil
}

// Examine finds all that [Engine.Examine] does but dates and towns, and also
// skills, recitals of prompts, reasoning in tags and explanations of procedure.
func (g *Guard) Examine(ctx context.Context, answer Value) ([]Draft, error) {
	drafts := newDrafts([]Value{answer})
	if err := g.learn(drafts); err != nil {
		return nil, err
	}
	return drafts, g.stream.engine.eachDraft(drafts, func(w *worker, d *Draft) {
		w.examine(ctx, d, trace.Guard)
		for i := range d.Passages {
			p := &d.Passages[i]
			j := job{Segment: &d.item.doc.Segments[i], plan: w.plans[i], item: &d.item, view: &d.item.traces[0]}
			if j.Role != d.Role && (j.Role == trace.Reasoning || j.Role == trace.ToolArguments || j.Role == trace.System || j.Role == trace.Skill) {
				p.Findings = append(p.Findings, trace.Finding{End: len(p.Text), Kind: string(j.Role), Tier: trace.TierHigh, Confidence: 1})
			}
			j.Role, w.cuts = d.Role, w.cuts[:0]
			w.guard(&j)
			for _, c := range w.cuts {
				c.Action = ""
				p.Findings = append(p.Findings, c.Finding)
			}
		}
	})
}
