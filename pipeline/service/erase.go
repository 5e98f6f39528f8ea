package service

import (
	"context"
	"errors"
	"maps"
	"time"
)

const erasuresEvery = 30 * time.Second

// FollowErasures makes the service forget the traces that the console erases, until ctx
// ends. Listening says that the saved memory under [Config.Name] is this service's own.
func (s *Service) FollowErasures(ctx context.Context, listening bool) {
	for ctx.Err() == nil {
		if err := s.noteErasures(ctx, listening); err != nil && ctx.Err() == nil {
			s.metrics.failures.WithLabelValues("memory").Inc()
			s.noisy.Warn().Err(err).Msg("could not forget erased traces; will try again")
		}
		_ = sleep(ctx, erasuresEvery)
	}
}

// noteErasures tells consumers, which look at their next checkpoint, and does the
// listener's part.
func (s *Service) noteErasures(ctx context.Context, listening bool) error {
	erasures, err := s.cfg.Sealer.Erasures(ctx)
	if err != nil || len(erasures) == 0 {
		return err
	}
	if known := s.erasures.Load(); known == nil || !maps.EqualFunc(*known, erasures, time.Time.Equal) {
		s.erasures.Store(&erasures)
	}
	if !listening {
		return nil
	}
	return errors.Join(s.listener.erase(ctx), s.callback.erase(ctx))
}

// forgetErased drops the erased traces, if there is news of any. Older links of the saved
// memory may hold one that the streams no longer do, so the next link replaces them all.
func (z *sanitizer) forgetErased() {
	erasures := z.erasures.Load()
	if erasures == z.forgot {
		return
	}
	z.unsaved = true
	digest := z.cfg.Key.Digester()
	for _, stream := range z.streams {
		stream.Forget(func(id string) bool { return !(*erasures)[digest(id)].IsZero() })
	}
	z.forgot = erasures
}
