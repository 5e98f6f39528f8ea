package service

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// An outcome is a raw message and what became of it at each level.
type outcome struct {
	raw     *delivery.Message
	results []pipeline.Result
	policy  *policy
}

func (o outcome) strict() *pipeline.Result { return &o.results[o.policy.strict] }

// A sanitizer runs one input through one stream for each level. It is not for
// concurrent use.
type sanitizer struct {
	*Service
	current *policy
	streams []*pipeline.Stream
	waiting []delivery.Message  // pushed, and not yet returned at every level
	ready   [][]pipeline.Result // for each level, results of the first of waiting

	memory  *vault.Memory
	unsaved bool            // the stored chain lacks something, so the next link must be whole
	forgot  *vault.Erasures // the last that were acted on
}

func (s *Service) newSanitizer(memory *vault.Memory) *sanitizer {
	z := &sanitizer{Service: s, current: s.policy.Load(), ready: make([][]pipeline.Result, len(s.levels)), memory: memory}
	for _, engine := range z.current.engines {
		z.streams = append(z.streams, engine.NewStream())
	}
	return z
}

// push takes the messages over.
func (z *sanitizer) push(ctx context.Context, messages []delivery.Message) []outcome {
	if latest := z.policy.Load(); latest != z.current {
		z.current = latest
		for i, stream := range z.streams {
			stream.Use(latest.engines[i])
		}
	}
	for _, stream := range z.streams {
		stream.Share(int(z.sanitizers.Load()) * len(z.streams))
	}
	records := make([]pipeline.Record, len(messages))
	for i := range messages {
		m := &messages[i]
		records[i] = pipeline.Record{Data: m.Data, Key: cmp.Or(keyText(m.Key), fileOf(m.Origin)), Err: m.Err, Flags: m.Flags}
	}
	z.waiting = join(z.waiting, messages)
	return z.each(ctx, func(stream *pipeline.Stream, ctx context.Context) []pipeline.Result {
		return stream.Push(ctx, records...)
	})
}

// fileOf returns the file in an origin such as file://a.jsonl#7, or "".
func fileOf(origin string) string {
	if !strings.HasPrefix(origin, "file:") {
		return ""
	}
	return origin[:max(strings.LastIndexByte(origin, '#'), 0)]
}

// keyText spells a binary key, such as a raw trace id, in hex.
func keyText(key []byte) string {
	if utf8.Valid(key) {
		return string(key)
	}
	return hex.EncodeToString(key)
}

// each takes a step on every stream, and returns the messages that all have finished.
func (z *sanitizer) each(ctx context.Context, step func(*pipeline.Stream, context.Context) []pipeline.Result) []outcome {
	defer z.health.working()()
	n, levels := len(z.waiting), len(z.streams)
	for i, stream := range z.streams {
		z.ready[i] = join(z.ready[i], step(stream, ctx))
		n = min(n, len(z.ready[i]))
	}
	outcomes, results := make([]outcome, n), z.ready[0]
	if levels > 1 {
		results = make([]pipeline.Result, n*levels)
		for i := range results {
			results[i] = z.ready[i%levels][i/levels]
		}
	}
	for i := range outcomes {
		outcomes[i] = outcome{&z.waiting[i], results[i*levels : (i+1)*levels], z.current}
		for level, engine := range z.current.engines {
			engine.Conceal(ctx, &outcomes[i].results[level], z.waiting[i].Hidden)
		}
	}
	z.waiting = after(z.waiting, n)
	for level := range levels {
		z.ready[level] = after(z.ready[level], n)
	}
	return outcomes
}

// join appends more to a queue, which is usually empty and then needs no copy.
func join[T any](queue, more []T) []T {
	if len(queue) == 0 {
		return slices.Clip(more)
	}
	return append(queue, more...)
}

// after returns a queue without its first n items, and keeps none of those alive.
func after[T any](queue []T, n int) []T {
	if n == 0 {
		return queue
	}
	return append([]T(nil), queue[n:]...)
}
