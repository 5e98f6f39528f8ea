package service

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

var (
	// ErrStarting turns a request away until [Service.Start] has been called.
	ErrStarting = errors.New("still waiting for the vault or a destination")
	// ErrCredentials means that the request's own credentials were passed on and refused.
	ErrCredentials = errors.New("the destination turned these credentials down")
)

// A shared sanitizer serves concurrent requests. Those that arrive together are
// pushed together, which uses all cores and saves the memory once.
type shared struct {
	*sanitizer
	requests *gather[[]outcome]
	mu       sync.Mutex // guards the sanitizer
	begun    bool
}

func (s *Service) newShared(memory *vault.Memory) *shared {
	z := &shared{sanitizer: s.newSanitizer(memory)}
	z.requests = newGather(z.serve)
	return z
}

func (z *shared) sanitize(ctx context.Context, messages ...delivery.Message) ([]outcome, error) {
	request := make([]outcome, len(messages))
	for i, m := range messages {
		request[i].raw = m
	}
	if err := z.requests.do(ctx, request); err != nil {
		return nil, err
	}
	return request, nil
}

func (z *shared) serve(requests [][]outcome) error {
	z.mu.Lock()
	defer z.mu.Unlock()
	ctx := context.Background() // no one caller may cancel the others' work
	if err := z.begin(ctx); err != nil {
		return err
	}
	var messages []delivery.Message
	for _, request := range requests {
		for _, o := range request {
			messages = append(messages, o.raw)
		}
	}
	outcomes := z.push(ctx, messages)
	if len(z.waiting) > 0 { // a request cannot wait for a later one
		outcomes = append(outcomes, z.each(ctx, (*pipeline.Stream).Expire)...)
	}
	for _, request := range requests {
		outcomes = outcomes[copy(request, outcomes):]
	}
	if z.memory == nil {
		return nil
	}
	return z.once(ctx, "vault", z.store)
}

func (z *shared) store(ctx context.Context) error {
	if err := z.save(ctx, z.memory.Position()+1); err != nil {
		return err
	}
	return z.memory.Prune(ctx)
}

// begin loads the memory when the first request comes.
func (z *shared) begin(ctx context.Context) error {
	if z.begun {
		return nil
	}
	if z.memory != nil {
		if err := z.once(ctx, "vault", z.loadOrInherit); err != nil {
			return err
		}
	}
	z.begun = true
	z.sanitizers.Add(1)
	return nil
}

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
	outcomes, err := s.callback.sanitize(ctx, delivery.Message{Data: data})
	if err != nil {
		return pipeline.Result{}, err
	}
	s.metrics.count("langfuse", len(data), outcomes[0].strict())
	return *outcomes[0].strict(), nil
}

// Redact only transforms one self-contained record, with the given engine.
func (s *Service) Redact(ctx context.Context, engine *pipeline.Engine, data []byte) pipeline.Result {
	result := engine.Redact(ctx, data)
	s.metrics.count("redact", len(data), &result)
	return result
}

func (o outcome) strict() *pipeline.Result { return &o.results[o.policy.strict] }
