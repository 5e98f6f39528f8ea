package service

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	firstBackoff = 100 * time.Millisecond
	lastBackoff  = 5 * time.Second
	// maxRetryAfter keeps a mistaken Retry-After from stopping a partition for hours.
	maxRetryAfter = 5 * time.Minute
)

// An attempt runs a call on something that can fail: "source", "vault", "review"
// or a destination. It is [Service.once] or [Service.persist].
type attempt func(ctx context.Context, what string, call func(context.Context) error) error

// once makes the call, and notes how it went in the log, metrics and readiness.
func (s *Service) once(ctx context.Context, what string, call func(context.Context) error) error {
	err := call(ctx)
	switch {
	case err == nil:
		if s.health.succeeded(what) {
			s.noisy.Info().Str("what", what).Msg("working again")
		}
	case ctx.Err() == nil || errors.Is(ctx.Err(), context.DeadlineExceeded): // or else it was told to stop
		s.failed(what, err)
	}
	return err
}

func (s *Service) failed(what string, err error) {
	s.health.failed(what)
	s.metrics.failures.WithLabelValues(what).Inc()
	s.noisy.Warn().Str("what", what).Err(err).Msg("failed; nothing is acknowledged until it works")
}

// InputFailed implements [delivery.Consumer].
func (s *Service) InputFailed(err error) { s.failed("source", err) }

// persist repeats the call until it works or ctx ends.
func (s *Service) persist(ctx context.Context, what string, call func(context.Context) error) error {
	for backoff := firstBackoff; ; backoff = min(2*backoff, lastBackoff) {
		err := s.once(ctx, what, call)
		if err == nil {
			return nil
		}
		wait := backoff/2 + rand.N(backoff/2)
		if busy, ok := errors.AsType[delivery.Busy](err); ok {
			wait = max(wait, min(busy.Wait, maxRetryAfter))
		}
		if sleep(ctx, wait) != nil {
			return err
		}
	}
}

// Await repeats a start-up call until it works. It gives up only when ctx ends or
// credentials are turned down.
func (s *Service) Await(ctx context.Context, what string, call func(context.Context) error) error {
	return unlessDenied(ctx, what, call, s.persist)
}

// unlessDenied hands a refusal of credentials straight back, past try.
func unlessDenied(ctx context.Context, what string, call func(context.Context) error, try attempt) error {
	var denied error
	err := try(ctx, what, func(ctx context.Context) error {
		err := call(ctx)
		if errors.Is(err, delivery.ErrDenied) || errors.Is(err, vault.ErrDenied) {
			denied, err = err, nil
		}
		return err
	})
	return errors.Join(err, denied)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
