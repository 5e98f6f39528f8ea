package access

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"slices"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/service"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// maxReveal bounds the raw bytes of one trace.
const maxReveal = 256 << 20

// Revealed is one trace, as a token shows it.
type Revealed struct {
	Token Token
	// Records hold their share of the trace, at the token's level, in the order of arrival.
	Records [][]byte
	// Damaged names the packs that hold more of it, and cannot be read.
	Damaged []vault.Name

	raw []vault.Record
}

// Reveal opens the trace that a token names. The id, unless empty, must be that
// trace's. Caller says who is asking, as far as is known.
func (k *Keeper) Reveal(ctx context.Context, caller, secret, id string) (Revealed, error) {
	hash := hashOf(secret)
	token, _ := k.token(Token{Hash: hash}.ID())
	label := token.Trace
	if id != "" {
		label = k.Label(ctx, id)
	}
	if subtle.ConstantTimeCompare([]byte(hash), []byte(token.Hash)) != 1 {
		return Revealed{}, k.Refuse(ctx, audit.Entry{Event: "reveal", Actor: caller, Trace: label}, "no such token")
	}
	entry := token.entry("reveal", caller)
	entry.Data, entry.Trace = nil, label
	if status := token.Status(k.Now()); status != "active" {
		return Revealed{}, k.Refuse(ctx, entry, "the token is "+status)
	}
	if label != token.Trace {
		return Revealed{}, k.Refuse(ctx, entry, "the token is for another trace")
	}
	if err := k.Record(ctx, entry); err != nil {
		return Revealed{}, err
	}
	return k.open(ctx, token, cmp.Or(id, label))
}

func (k *Keeper) open(ctx context.Context, token Token, id string) (_ Revealed, err error) {
	revealed := Revealed{Token: token}
	if revealed.raw, revealed.Damaged, err = k.gather(ctx, id); err != nil {
		return Revealed{}, err
	}
	if len(revealed.raw) == 0 && len(revealed.Damaged) > 0 {
		return Revealed{}, fmt.Errorf("pack %s is %w", revealed.Damaged[0], vault.ErrDamaged)
	}
	if len(revealed.raw) == 0 {
		return Revealed{}, fmt.Errorf("%w: the vault has no such trace; it may have expired or been erased", ErrNotFound)
	}
	for i := range revealed.raw {
		revealed.raw[i].Key = []byte(id)
	}
	shown := slices.Clone(revealed.raw)
	if !token.Skills {
		engine, err := k.skillsOnlyEngine()
		if err != nil {
			return Revealed{}, err
		}
		for i, result := range sanitize(ctx, engine, shown) {
			shown[i].Data = result.Data
		}
	}
	for i, result := range sanitize(ctx, k.Engine().At(token.Level), shown) {
		if token.Level == trace.LevelNone { // also what the engine cannot read
			result.Data = shown[i].Data
		}
		revealed.Records = append(revealed.Records, result.Data)
	}
	return revealed, ctx.Err()
}

// Sanitized returns each record of a revealed trace as the current policy publishes it,
// and the level of that. The level is raised if it would show more than the token does.
func (k *Keeper) Sanitized(ctx context.Context, r Revealed) ([]pipeline.Result, trace.Level) {
	rank := max(slices.Index(trace.Levels, k.Engine().Level()), slices.Index(trace.Levels, r.Token.Level))
	if !r.Token.Skills {
		rank = max(rank, slices.Index(trace.Levels, trace.LevelMedium))
	}
	return sanitize(ctx, k.Engine().At(trace.Levels[rank]), r.raw), trace.Levels[rank]
}

// sanitize runs one trace through an engine. A record that would be held is given as it would be released.
func sanitize(ctx context.Context, engine *pipeline.Engine, sealed []vault.Record) []pipeline.Result {
	records := make([]pipeline.Record, len(sealed))
	for i, r := range sealed {
		if records[i] = (pipeline.Record{Data: r.Data, Key: string(r.Key)}); r.Part > 0 {
			records[i].Err = pipeline.ErrTooLarge
		}
	}
	stream := engine.NewStream()
	if new(service.Gaps).Read(sealed) {
		service.Doubt(stream)
	}
	results := append(stream.Push(ctx, records...), stream.Flush(ctx)...)
	for i := range results {
		if engine.Conceal(ctx, &results[i], sealed[i].Hidden); results[i].Route == trace.Hold {
			results[i].Data = results[i].Held
		}
	}
	return results
}

func (k *Keeper) skillsOnlyEngine() (*pipeline.Engine, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if current := k.Engine(); k.skillsOnly.of != current {
		engine, err := current.WithPolicy(policies.SkillsOnly)
		if err != nil {
			return nil, err
		}
		k.skillsOnly.of, k.skillsOnly.engine = current, engine.At(trace.LevelLow)
	}
	return k.skillsOnly.engine, nil
}

// gather returns the records of a trace, each once and cut down to its share. For a
// conversation that includes all of each OTLP trace in it.
func (k *Keeper) gather(ctx context.Context, id string) (records []vault.Record, damaged []vault.Name, err error) {
	if err := k.catalog.Refresh(ctx); err != nil {
		return nil, nil, err
	}
	s := newSelection(id, k.Engine().Hash)
	for more := true; more; more = s.widen() {
		seen, size := map[string]bool{}, 0
		records = nil
		damaged, err = k.search(ctx, s, func(r vault.Record) error {
			if size += len(r.Data); size > maxReveal {
				return fmt.Errorf("%w: its records take more than 256 MiB; name one trace or record of it", ErrInvalid)
			}
			if !seen[r.ID] {
				r.Data = slices.Clone(r.Data) // and let the rest of the pack go
				seen[r.ID], records = true, append(records, r)
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	for i := range records {
		records[i].Data = s.share(records[i])
	}
	return slices.DeleteFunc(records, func(r vault.Record) bool { return len(r.Data) == 0 }), damaged, nil
}
