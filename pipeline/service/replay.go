package service

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// A Replay puts records from the vault through the current policy, and publishes
// them under their original ids. It is not for concurrent use.
type Replay struct {
	// Publishes picks the records to publish. The others only tell their traces what came before.
	Publishes func(id string) bool
	// Review gets the records that are now flagged or held, before they are published.
	Review func([]vault.Flagged) error
	// Published counts the records so far.
	Published int

	service *Service
	sources map[replayed]*sanitizer
	began   time.Time
	gaps    Gaps
}

// Each source has one memory for the traces that have [Gaps], and one for the rest.
type replayed struct {
	source string
	// doubt numbers the memories of the first kind from 1, since a stream doubts only for an hour.
	doubt int
}

const renewDoubt = 30 * time.Minute

// NewReplay returns a replay whose functions the caller must set, and which it must close.
func (s *Service) NewReplay() *Replay {
	return &Replay{service: s, sources: map[replayed]*sanitizer{}, began: time.Now()}
}

// Push takes records in the order in which they were sealed.
func (r *Replay) Push(ctx context.Context, records []vault.Record) error {
	batches, anyGaps := map[replayed][]delivery.Message{}, r.gaps.Read(records)
	doubt := 1 + int(time.Since(r.began)/renewDoubt)
	for _, record := range records {
		source := replayed{source: sourceOf(record.Origin)}
		if anyGaps && r.gaps.claims(record) {
			source.doubt = doubt
		}
		batches[source] = append(batches[source], unseal(record))
	}
	for source, messages := range batches {
		if r.sources[source] == nil {
			r.sources[source] = r.service.newSanitizer(nil)
			r.service.sanitizers.Add(1)
			for i := 0; source.doubt > 0 && i < len(r.service.levels); i++ {
				Doubt(r.sources[source].streams[i])
			}
		}
		if err := r.publish(ctx, r.sources[source].push(ctx, messages)); err != nil {
			return err
		}
	}
	return nil
}

// sourceOf names the memory that a record was sanitized with. Files have one between them,
// as those of a folder did.
func sourceOf(origin string) string {
	if strings.HasPrefix(origin, "file:") {
		return "file"
	}
	return origin[:max(0, strings.LastIndexByte(origin, '/'))]
}

// Flush publishes the records that were waiting for more of a stream.
func (r *Replay) Flush(ctx context.Context) error {
	for _, z := range r.sources {
		if err := r.publish(ctx, z.each(ctx, (*pipeline.Stream).Expire)); err != nil {
			return err
		}
	}
	return nil
}

// Close gives the replay's share of memory back.
func (r *Replay) Close() { r.service.sanitizers.Add(-int64(len(r.sources))) }

func (r *Replay) publish(ctx context.Context, outcomes []outcome) error {
	s := r.service
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return !r.Publishes(o.raw.ID) })
	if len(outcomes) == 0 {
		return ctx.Err()
	}
	pack, outputs := s.prepare(ctx, outcomes)
	if err := errors.Join(ctx.Err(), r.Review(pack.Flagged)); err != nil {
		return err
	}
	if _, err := s.fanOut(ctx, s.once, outcomes[0].policy, outputs, s.reviews(pack.Flagged)); err != nil {
		return err
	}
	r.Published += len(outcomes)
	return nil
}
