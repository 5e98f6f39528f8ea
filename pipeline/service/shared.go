package service

import (
	"context"
	"sync"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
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
	for i := range messages {
		request[i].raw = &messages[i]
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
			messages = append(messages, *o.raw)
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

func (z *shared) erase(ctx context.Context) error {
	z.mu.Lock()
	defer z.mu.Unlock()
	if err := z.begin(ctx); err != nil {
		return err
	}
	if z.forgetErased(); z.memory == nil {
		return nil
	}
	return z.store(ctx)
}
