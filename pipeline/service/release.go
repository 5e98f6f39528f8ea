package service

import (
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/trace"
)

// Release publishes a held record under its original id. A destination that is
// stricter than the level it was held at is passed over.
func (s *Service) Release(ctx context.Context, raw vault.Record, held vault.Flagged) error {
	return s.settle(ctx, raw, held.Level, pipeline.Result{Data: held.Data, Route: trace.Publish})
}

// Withhold publishes, under a held record's id, a last notice that nobody reviewed it.
func (s *Service) Withhold(ctx context.Context, raw vault.Record, held vault.Flagged) error {
	notice := []byte(`{"traceveil":{"withheld":"held for review, and not reviewed in time"}}`)
	return s.settle(ctx, raw, held.Level, pipeline.Result{Data: notice, Route: trace.Hold})
}

func (s *Service) settle(ctx context.Context, raw vault.Record, level trace.Level, result pipeline.Result) error {
	p := s.policy.Load()
	engine := p.base.At(level)
	result.Traces = raw.Traces
	messages := s.outputs([]outcome{{new(unseal(raw)), []pipeline.Result{result}, &policy{}}}, 0, newScrubber(ctx, engine))
	outputs := make([][]delivery.Message, len(s.levels))
	for i := range outputs {
		if strictness(p.engines[i]) <= strictness(engine) {
			outputs[i] = messages
		}
	}
	if !slices.ContainsFunc(outputs, func(output []delivery.Message) bool { return output != nil }) {
		return errors.New("every destination is stricter than " + string(level) + ", the level that the record was held at")
	}
	_, err := s.fanOut(ctx, s.once, p, outputs, nil)
	return err
}

// unseal returns the message that a record was.
func unseal(r vault.Record) delivery.Message {
	m := delivery.Message{ID: r.ID, Data: r.Data, Key: r.Key, Hidden: r.Hidden, Origin: r.Origin, Time: r.Time, Partition: delivery.ByKey}
	if partition, err := strconv.Atoi(path.Base(path.Dir(r.Origin))); err == nil && strings.HasPrefix(r.Origin, "kafka:") {
		m.Partition = partition
	}
	for _, header := range r.Headers {
		m.Headers = append(m.Headers, delivery.Header(header))
	}
	return m
}
