package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

var (
	// ErrStarting turns a request away until [Service.Start] has been called.
	ErrStarting = errors.New("still waiting for the vault or a destination")
	// ErrCredentials means that the request's own credentials were passed on and refused.
	ErrCredentials = errors.New("the destination turned these credentials down")
)

// A Receipt says what fell short in a record that was accepted. Sending it again
// would not help.
type Receipt struct {
	Unreadable error // it left only a notice; content-free
	SetAside   bool  // a destination refused it
	Rejected   int64 // items that a destination dropped
}

// Accept ships one record, trying each step once. After an error the caller must
// send it again.
func (s *Service) Accept(ctx context.Context, m delivery.Message) (Receipt, error) {
	if !s.health.started.Load() {
		return Receipt{}, ErrStarting
	}
	m.Origin, m.Partition, m.Time = "otlp", delivery.ByKey, time.Now()
	outcomes, err := s.listener.sanitize(ctx, m)
	if err != nil {
		return Receipt{}, err
	}
	receipt, err := s.ship(ctx, outcomes, s.onceFor(m))
	receipt.Unreadable = outcomes[0].strict().Err
	return receipt, err
}

// Ship ships records in their order, and repeats each step until it works. It fails only
// with [ErrStarting], or when ctx ends.
func (s *Service) Ship(ctx context.Context, messages []delivery.Message) error {
	if !s.health.started.Load() {
		return ErrStarting
	}
	for i := range messages {
		messages[i].Partition = delivery.ByKey
	}
	var outcomes []outcome
	err := s.persist(ctx, "vault", func(ctx context.Context) (err error) {
		outcomes, err = s.listener.sanitize(ctx, messages...)
		return err
	})
	if err == nil && len(outcomes) > 0 {
		_, err = s.ship(ctx, outcomes, s.persist)
	}
	return err
}

// onceFor is [Service.once], except that one client's wrong credentials are no outage.
func (s *Service) onceFor(m delivery.Message) attempt {
	return func(ctx context.Context, what string, call func(context.Context) error) error {
		relays := func(d Destination) bool { return d.Name == what && d.Relays }
		if m.Credentials == nil || !slices.ContainsFunc(s.cfg.Destinations, relays) {
			return s.once(ctx, what, call)
		}
		err := unlessDenied(ctx, what, call, s.once)
		if errors.Is(err, delivery.ErrDenied) {
			return ErrCredentials
		}
		return err
	}
}

// Mask only transforms, at the strictest level of the destinations. Unlike the
// engine's Redact it remembers traces from call to call, though not past a restart.
func (s *Service) Mask(ctx context.Context, data []byte) (pipeline.Result, error) {
	if err := s.AwaitEngine(ctx); err != nil {
		return pipeline.Result{}, err
	}
	outcomes, err := s.callback.sanitize(ctx, delivery.Message{Data: data})
	if err != nil {
		return pipeline.Result{}, err
	}
	s.metrics.count("langfuse", len(data), outcomes[0].strict())
	return *outcomes[0].strict(), nil
}

// Redact only transforms one self-contained record, with the given engine. It reads a
// byte-order mark as the reader of files does.
func (s *Service) Redact(ctx context.Context, engine *pipeline.Engine, data []byte) pipeline.Result {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		text = data // which is then refused as binary
	}
	result := engine.Redact(ctx, text)
	s.metrics.count("redact", len(data), &result)
	return result
}
