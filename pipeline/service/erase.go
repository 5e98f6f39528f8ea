package service

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/pipeline"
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

func (z *shared) erase(ctx context.Context) error {
	z.mu.Lock()
	defer z.mu.Unlock()
	if err := z.begin(ctx); err != nil {
		return err
	}
	if err := z.forgetErased(); err != nil || z.memory == nil {
		return err
	}
	return z.store(ctx)
}

// forgetErased drops the erased traces, if there is news of any. Older links of the saved
// memory may hold one that the streams no longer do, so the next link replaces them all.
func (z *sanitizer) forgetErased() error {
	erasures := z.erasures.Load()
	if erasures == z.forgot {
		return nil
	}
	z.unsaved = true
	digest := z.cfg.Key.Digester()
	for _, stream := range z.streams {
		if err := forget(stream, func(id string) bool { return !(*erasures)[digest(id)].IsZero() }); err != nil {
			return err
		}
	}
	z.forgot = erasures
	return nil
}

// forget takes traces out of a stream by way of its saved form. Each leaves only the
// hash by which the stream treats it as using a skill, should it go on.
func forget(stream *pipeline.Stream, erased func(id string) bool) error {
	var saved struct {
		Version    int
		Traces     []json.RawMessage
		Forgotten  []uint64
		DoubtUntil time.Time
	}
	data, err := stream.MarshalBinary()
	if err := errors.Join(err, json.Unmarshal(data, &saved)); err != nil {
		return err
	}
	before := len(saved.Traces)
	saved.Traces = slices.DeleteFunc(saved.Traces, func(state json.RawMessage) bool {
		var trace struct{ Name, Session string }
		_ = json.Unmarshal(state, &trace) // it was just written
		// A trace that names no id is "\0KEY", or "\0KEY\0SESSION".
		id, _, _ := strings.Cut(strings.TrimPrefix(trace.Name, "\x00"), "\x00")
		if !erased(id) && !erased(trace.Session) {
			return false
		}
		saved.Forgotten = append(saved.Forgotten, xxhash.Sum64String(trace.Name))
		return true
	})
	if len(saved.Traces) == before {
		return nil
	}
	if data, err = json.Marshal(saved); err != nil {
		return err
	}
	return stream.UnmarshalBinary(data)
}
