package access

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/catalog"
	"github.com/traceveil/traceveil/internal/vault"
)

// Replay publishes again, under the current policy and their original ids, the records
// that were sealed from since to until. Those that a reviewer kept back stay back.
func (k *Keeper) Replay(ctx context.Context, user User, since, until time.Time, reason string) (outcome Outcome, err error) {
	switch {
	case !k.cfg.Publishes:
		return outcome, errNoDestination
	case !since.Before(until):
		return outcome, fmt.Errorf("%w: the range must begin before it ends", ErrInvalid)
	}
	detail := fmt.Sprintf("%s to %s, under policy %s", since.UTC().Format(time.RFC3339), until.UTC().Format(time.RFC3339), k.Engine().Version())
	if err := k.begin(ctx, user, audit.Entry{Event: "replay", Detail: detail}, reason); err != nil {
		return outcome, err
	}
	k.acting.Lock()
	defer k.acting.Unlock()
	names, err := k.replayed(ctx, since, until)
	if err != nil {
		return outcome, err
	}
	packOf := map[string]vault.Name{}
	replay := k.cfg.Service.NewReplay()
	defer replay.Close()
	replay.Publishes = func(id string) bool {
		return !packOf[id].Time().Before(since) && k.lastDecision(id).Verdict != KeptBack
	}
	replay.Review = func(flagged []vault.Flagged) error { return k.requeue(ctx, user, flagged, packOf) }
	for _, name := range names {
		records, damaged, err := k.catalog.Records(ctx, name)
		if damaged {
			outcome.Damaged = append(outcome.Damaged, name)
		}
		if err == nil {
			err = replay.Push(ctx, slices.DeleteFunc(records, func(r vault.Record) bool {
				if packOf[r.ID] != "" || len(r.Data) == 0 || r.Part > 0 { // a second delivery, or one that is too large
					return true
				}
				packOf[r.ID] = name
				return false
			}))
		}
		if err != nil {
			return outcome, fmt.Errorf("stopped at %s, after %d records: %w", name.Time().Format(time.RFC3339), replay.Published, err)
		}
	}
	err = replay.Flush(ctx)
	outcome.Records = replay.Published
	return outcome, err
}

func (k *Keeper) lastDecision(id string) Decision {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.decisions[id]
}

// replayed returns the packs of a range and, before them, those that hold earlier
// records of the same traces. Without these a trace would forget that it uses a skill.
func (k *Keeper) replayed(ctx context.Context, since, until time.Time) (names []vault.Name, err error) {
	if err := k.catalog.Reconcile(ctx); err != nil {
		return nil, err
	}
	names, err = k.catalog.Related(since, until)
	return slices.DeleteFunc(names, func(name vault.Name) bool { return k.expired(name) || !name.Time().Before(until) }), err
}

// requeue puts flags beside their raw records, which so keep their time of expiry. A
// record that was released waits again, since its notice is about to be published again.
func (k *Keeper) requeue(ctx context.Context, user User, flagged []vault.Flagged, packOf map[string]vault.Name) error {
	byPack := map[vault.Name][]vault.Flagged{}
	for _, f := range flagged {
		byPack[packOf[f.ID]] = append(byPack[packOf[f.ID]], f)
		if d := k.lastDecision(f.ID); d.Verdict == Released && d.Policy == f.Policy {
			if err := k.Record(ctx, Decision{Verdict: reopened}.entry(user.Name, Item{Flag: catalog.Flag{ID: f.ID, Trace: f.Trace}})); err != nil {
				return err
			}
		}
	}
	for name, fresh := range byPack {
		err := k.rewrite(ctx, name, func(pack *vault.Pack) (bool, error) {
			isStale := func(old vault.Flagged) bool {
				return slices.ContainsFunc(fresh, func(f vault.Flagged) bool { return f.ID == old.ID })
			}
			pack.Flagged = append(slices.DeleteFunc(pack.Flagged, isStale), fresh...)
			return true, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
