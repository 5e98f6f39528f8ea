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
	raw     delivery.Message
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
	for i, m := range messages {
		records[i] = pipeline.Record{Data: m.Data, Key: cmp.Or(keyText(m.Key), fileOf(m.Origin)), Err: m.Err, Flags: m.Flags}
	}
	z.waiting = append(z.waiting, messages...)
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
		z.ready[i] = append(z.ready[i], step(stream, ctx)...)
		n = min(n, len(z.ready[i]))
	}
	outcomes, results := make([]outcome, n), make([]pipeline.Result, n*levels)
	for i := range outcomes {
		outcomes[i] = outcome{z.waiting[i], results[i*levels : (i+1)*levels], z.current}
		for level := range levels {
			outcomes[i].results[level] = z.ready[level][i]
			z.current.engines[level].Conceal(ctx, &outcomes[i].results[level], z.waiting[i].Hidden)
		}
	}
	z.waiting = slices.Delete(z.waiting, 0, n)
	for level := range levels {
		z.ready[level] = slices.Delete(z.ready[level], 0, n)
	}
	return outcomes
}
