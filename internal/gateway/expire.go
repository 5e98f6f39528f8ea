package gateway

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/traceveil/traceveil/internal/surrogate"
)

// Expire deletes what has expired or was erased, every minute until ctx ends.
func (g *Gateway) Expire(ctx context.Context) {
	for tick := time.Tick(time.Minute); ; {
		if err := g.sweep(ctx); err != nil && ctx.Err() == nil {
			g.Log.Warn().Err(err).Msg("could not delete what has expired or was erased")
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

func (g *Gateway) sweep(ctx context.Context) error {
	err := g.tables.sweep(ctx)
	if g.Approvals == nil {
		return err
	}
	if len(g.Config.Approve) > 0 || g.policy.Custom() {
		err = errors.Join(err, g.Approvals.Sweep(ctx))
	}
	return errors.Join(err, g.erase(ctx))
}

// erase deletes the surrogates of the traces that were erased since it last looked.
func (g *Gateway) erase(ctx context.Context) error {
	notices, err := g.Approvals.Erased(ctx)
	if err != nil {
		return err
	}
	fresh := maps.Clone(notices)
	maps.DeleteFunc(fresh, func(trace string, at time.Time) bool { return at.Equal(g.erased[trace]) })
	if len(fresh) > 0 {
		err = g.tables.erase(ctx, func(t *surrogate.Table) bool { return !fresh[g.traceID(t)].IsZero() })
	}
	if err == nil {
		g.erased = notices
	}
	return err
}
