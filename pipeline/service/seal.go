package service

import (
	"context"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// ownPackBytes is the size from which a batch is not merged with others.
const ownPackBytes = 256 << 10

// seal lets small batches from all partitions and requests share a pack, since a
// store takes far fewer objects a second than records arrive.
func (s *Service) seal(ctx context.Context, pack vault.Pack) error {
	size := 0
	for _, record := range pack.Records {
		size += len(record.Data)
	}
	if size < ownPackBytes {
		return s.packs.do(ctx, pack)
	}
	pack.Name = vault.NewName(time.Now())
	return s.cfg.Sealer.Seal(ctx, pack)
}

func (s *Service) sealTogether(parts []vault.Pack) error {
	pack := vault.Pack{Name: vault.NewName(time.Now())}
	for _, part := range parts {
		pack.Records = append(pack.Records, part.Records...)
		pack.Flagged = append(pack.Flagged, part.Flagged...)
		pack.Counts = append(pack.Counts, part.Counts...)
	}
	return s.cfg.Sealer.Seal(context.Background(), pack)
}

// pack describes the outcomes as the strictest level saw them.
func (s *Service) pack(outcomes []outcome, scrub *scrubber) vault.Pack {
	pack := vault.Pack{Records: make([]vault.Record, len(outcomes))}
	counts := map[vault.Count]int{}
	for i, o := range outcomes {
		record := vault.Record{
			ID: o.raw.ID, Time: o.raw.Time.UTC(), Origin: o.raw.Origin, Traces: names(o, scrub), Key: o.raw.Key, Hidden: o.raw.Hidden, Data: o.raw.Data,
		}
		for _, header := range o.raw.Headers {
			record.Headers = append(record.Headers, vault.Header(header))
		}
		pack.Records[i] = record
		noteSkills(&pack.Records[i], scrub.engine, o.strict().Removals)
		for _, removal := range o.strict().Removals {
			count := vault.Count{Kind: removal.Kind, Tier: removal.Tier, Service: removal.Service}
			if removal.Kind == string(trace.Skill) {
				count.Skill = scrub.text("", removal.Rule) // the trace may have named it
			}
			counts[count]++
		}
		if flagged, ok := flag(o, scrub); ok {
			pack.Flagged = append(pack.Flagged, flagged)
		}
	}
	for count, n := range counts {
		count.N = n
		pack.Counts = append(pack.Counts, count)
	}
	return pack
}

// names lists what a record can be looked up by: its ids, and the key that it came
// with and was published under.
func names(o outcome, scrub *scrubber) []string {
	ids := slices.Clip(o.strict().Traces)
	candidates := []string{keyText(o.raw.Key), keyText(scrub.key(o))}
	if len(ids) > 0 {
		candidates = append(candidates, scrub.id(ids[0]))
	}
	for _, id := range candidates {
		if id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// flag reports a record that needs review at any level, as the strictest such level
// has it.
func flag(o outcome, scrub *scrubber) (vault.Flagged, bool) {
	var engine *pipeline.Engine
	var result *pipeline.Result
	for i, candidate := range o.policy.engines {
		if o.results[i].Route != trace.Publish && (engine == nil || strictness(candidate) > strictness(engine)) {
			engine, result = candidate, &o.results[i]
		}
	}
	if engine == nil {
		return vault.Flagged{}, false
	}
	flagged := vault.Flagged{
		ID: o.raw.ID, Time: o.raw.Time.UTC(), Route: result.Route, Reasons: result.Reasons,
		Level: engine.Level(), Policy: engine.Version(), Key: scrub.key(o), Data: result.Data,
	}
	if result.Route == trace.Hold {
		flagged.Data = result.Held
	}
	if len(result.Traces) > 0 {
		flagged.Trace = scrub.id(result.Traces[0])
	}
	for _, r := range result.Removals {
		flagged.Removals = append(flagged.Removals, vault.Removal{
			Start: r.Start, End: r.End, Role: r.Role, Kind: r.Kind, Rule: r.Rule, Tier: r.Tier, Confidence: r.Confidence,
			Action: r.Action, Tool: r.Tool, Service: r.Service, Span: r.Span, Reason: r.Reason,
		})
	}
	return flagged, true
}
