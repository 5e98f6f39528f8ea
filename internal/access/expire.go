package access

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/vault"
)

// Tend keeps the catalog and the shared skills fresh, and expires raw data, until ctx ends.
func (k *Keeper) Tend(ctx context.Context) {
	sweepEvery := vault.SweepEvery(k.cfg.Retention)
	tick := time.Tick(min(sweepEvery, time.Minute))
	for swept := (time.Time{}); ; {
		task := k.catalog.Refresh
		if now := k.Now(); now.Sub(swept) >= sweepEvery {
			task, swept = k.Sweep, now
		}
		if err := errors.Join(k.cfg.Skills.Share(ctx), task(ctx)); err != nil && ctx.Err() == nil {
			k.cfg.Log.Error().Err(err).Msg("could not tend the vault; will try again")
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

func (k *Keeper) keepsFor() time.Duration { return time.Duration(k.retention.Load()) }
func (k *Keeper) cutoff() time.Time       { return k.Now().Add(-k.keepsFor()) }

func (k *Keeper) settleRetention(ctx context.Context) (err error) {
	var notes vault.Notes
	if k.cfg.Yields {
		if notes, err = vault.ReadNotes(ctx, k.cfg.Store, k.Now()); err != nil {
			return err
		}
	}
	k.retention.Store(int64(max(k.cfg.Retention, notes.Longest)))
	return nil
}

// Sweep gives notice of held records that are about to expire, and deletes what has.
// A destination that is down does not keep raw data alive.
func (k *Keeper) Sweep(ctx context.Context) error {
	k.acting.Lock()
	defer k.acting.Unlock()
	claimErr := vault.ClaimExpiry(ctx, k.cfg.Store, k.cfg.Retention) // a full disk must not stop the deleting
	if err := k.settleRetention(ctx); err != nil {
		return err
	}
	if err := k.catalog.Reconcile(ctx); err != nil {
		return err
	}
	return errors.Join(claimErr, k.withholdUnreviewed(ctx), k.expire(ctx), vault.Purge(ctx, k.cfg.Store))
}

func (k *Keeper) withholdUnreviewed(ctx context.Context) error {
	items, _, err := k.Queue(ctx, Query{Search: "route:hold", Status: "waiting", Limit: math.MaxInt})
	soon := k.cutoff().Add(min(k.cfg.Retention/4, 2*time.Hour))
	for _, item := range items {
		if item.Pack.Time().Before(soon) {
			err := k.publish(ctx, system, item, Decision{Verdict: Withheld}, k.cfg.Service.Withhold)
			if err != nil && !vault.IsDamage(err) && !errors.Is(err, ErrNotFound) {
				return fmt.Errorf("held record %s: %w", item.ID, err)
			}
		}
	}
	return err
}

func (k *Keeper) expire(ctx context.Context) error {
	cutoff := k.cutoff()
	keys, err := vault.Expired(ctx, k.cfg.Store, cutoff)
	if err != nil || len(keys) == 0 {
		return err
	}
	detail := fmt.Sprintf("%d objects from before %s", len(keys), cutoff.UTC().Format(time.RFC3339))
	if err := k.Record(ctx, audit.Entry{Event: "expire", Actor: system, Detail: detail}); err != nil {
		return err
	}
	return errors.Join(vault.Remove(ctx, k.cfg.Store, keys), k.catalog.Reconcile(ctx))
}
