package service

import (
	"slices"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// noteSkills seals with a record which skills it loaded, and to which it lost text that only
// its trace's memory could tell. A registered skill is noticed without that.
func noteSkills(record *vault.Record, engine *pipeline.Engine, removals []pipeline.Removal) {
	for i := range removals {
		r, names := &removals[i], &record.Uses
		if r.Role == trace.Skill {
			names = &record.Loads
		}
		ofSkill := r.Kind == string(trace.Skill) || r.Kind == string(trace.Narration)
		if ofSkill && r.Rule != "" && !slices.Contains(*names, r.Rule) && !engine.Protects(r.Rule) {
			*names = append(*names, r.Rule)
		}
	}
}

// Gaps finds the traces that use a skill whose load is no longer in the vault, because it has
// expired or its pack is damaged. Sanitized again with an empty memory, they would give it away.
// The zero value is ready for use.
type Gaps struct {
	loaded map[[2]string]bool // by trace and skill
	broken map[string]bool
}

// Read takes the next records, in the order of sealing, and reports whether any trace so far has a gap.
func (g *Gaps) Read(records []vault.Record) bool {
	if g.loaded == nil {
		g.loaded, g.broken = map[[2]string]bool{}, map[string]bool{}
	}
	for _, r := range records {
		ids := tracesOf(r)
		for _, name := range r.Loads {
			for _, id := range ids {
				g.loaded[[2]string{id, name}] = true
			}
		}
		for _, name := range r.Uses {
			if !slices.ContainsFunc(ids, func(id string) bool { return g.loaded[[2]string{id, name}] }) {
				g.mark(ids)
			}
		}
	}
	return len(g.broken) > 0
}

// claims reports whether a record has a trace with a gap. Its other traces then count as
// such too, since they go on in another memory.
func (g *Gaps) claims(r vault.Record) bool {
	ids := tracesOf(r)
	broken := slices.ContainsFunc(ids, func(id string) bool { return g.broken[id] })
	if broken {
		g.mark(ids)
	}
	return broken
}

func (g *Gaps) mark(ids []string) {
	for _, id := range ids {
		g.broken[id] = true
	}
}

func tracesOf(r vault.Record) []string {
	if len(r.Traces) > 0 {
		return r.Traces
	}
	return []string{"\x00" + sourceOf(r.Origin) + fileOf(r.Origin)}
}

// Doubt makes a new stream treat every trace as using a skill.
func Doubt(stream *pipeline.Stream) {
	_ = stream.UnmarshalBinary(nil) // which fails, as for a memory that is lost
}
