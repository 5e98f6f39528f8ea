package service

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/trace"
)

// ship seals the outcomes and then publishes them everywhere.
func (s *Service) ship(ctx context.Context, outcomes []outcome, try attempt) (receipt Receipt, err error) {
	s.identify(outcomes)
	pack, outputs := s.prepare(ctx, outcomes)
	announce, undo := s.outages.group(pack.Flagged, time.Now())
	if err = ctx.Err(); err == nil {
		err = try(ctx, "vault", func(ctx context.Context) error { return s.seal(ctx, pack) })
	}
	if err == nil {
		receipt, err = s.fanOut(ctx, try, outcomes[0].policy, outputs, s.reviews(announce))
	}
	if err != nil {
		undo()
		return receipt, err
	}
	s.account(outcomes)
	return receipt, nil
}

// prepare returns what to seal, and what to publish at each level. Neither may be used
// if ctx has ended, since a scrubber may have been cut short.
func (s *Service) prepare(ctx context.Context, outcomes []outcome) (pack vault.Pack, outputs [][]delivery.Message) {
	p := outcomes[0].policy
	for level, engine := range p.engines {
		scrub := newScrubber(ctx, engine)
		if outputs = append(outputs, s.outputs(outcomes, level, scrub)); level == p.strict {
			pack = s.pack(outcomes, scrub)
		}
	}
	return pack, outputs
}

// identify gives an id to each record that has none.
func (s *Service) identify(outcomes []outcome) {
	mac := hmac.New(sha256.New, s.recordKey)
	for i := range outcomes {
		if raw := outcomes[i].raw; raw.ID == "" {
			raw.ID = recordID(mac, raw)
		}
	}
}

// recordID depends only on where a record lay and what it held. The hash is keyed, so
// that it confirms no guess at the content.
func recordID(mac hash.Hash, m *delivery.Message) string {
	mac.Reset()
	_, _ = io.WriteString(mac, m.Origin+"\x00")
	mac.Write(m.Data)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (s *Service) fanOut(ctx context.Context, try attempt, p *policy, outputs [][]delivery.Message, reviews []delivery.Message) (Receipt, error) {
	var jobs []*job
	for _, to := range s.cfg.Destinations {
		level := slices.Index(s.levels, to.Level)
		to.Level = p.engines[level].Level()
		rest := outputs[level]
		if len(jobs) > 0 { // a job may change its messages
			rest = slices.Clone(rest)
		}
		jobs = append(jobs, &job{Service: s, to: to, rest: rest})
	}
	if len(reviews) > 0 {
		jobs = append(jobs, &job{Service: s, to: Destination{Name: reviewName, Level: p.engines[p.strict].Level(), Sink: s.cfg.Review}, rest: reviews})
	}
	errs := make([]error, len(jobs))
	var wg sync.WaitGroup
	for i, j := range jobs {
		wg.Go(func() { errs[i] = try(ctx, j.to.Name, j.run) })
	}
	wg.Wait()
	var receipt Receipt
	for _, j := range jobs {
		receipt.SetAside = receipt.SetAside || j.SetAside
		receipt.Rejected = max(receipt.Rejected, j.Rejected)
	}
	return receipt, errors.Join(errs...)
}

// A job publishes one batch to one destination.
type job struct {
	*Service
	Receipt
	to     Destination
	rest   []delivery.Message
	notice bool // rest[0] is the notice of a record that was set aside
}

// run goes on from where the last run failed.
func (j *job) run(ctx context.Context) error {
	for len(j.rest) > 0 {
		n, err := j.to.Sink.Publish(ctx, j.rest)
		j.metrics.published.WithLabelValues(j.to.Name).Add(float64(n))
		j.rest, j.notice = j.rest[n:], j.notice && n == 0
		if rejected, ok := errors.AsType[delivery.Rejected](err); ok {
			j.Rejected, err = j.Rejected+int64(rejected), nil
			j.metrics.rejected.WithLabelValues(j.to.Name).Add(float64(rejected))
			j.noisy.Error().Str("to", j.to.Name).Err(rejected).Msg("partly rejected; the raw records are in the vault")
		}
		if errors.Is(err, delivery.ErrRefused) {
			err = j.setAside(ctx, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setAside stores a record that the destination will never take, and puts a notice
// in its place. A notice that is refused too is dropped.
func (j *job) setAside(ctx context.Context, cause error) error {
	if j.notice {
		j.rest, j.notice = j.rest[1:], false
		return nil
	}
	m, name := &j.rest[0], string(j.to.Level)
	if j.to.Name == reviewName {
		name = reviewName
	}
	var object string
	if j.to.Level != trace.LevelNone { // which is raw, and so stays only in its pack
		var err error
		if object, err = j.cfg.Sealer.SetAside(ctx, m.ID, name, m.Data); err != nil {
			return err
		}
	}
	j.metrics.setAside.WithLabelValues(j.to.Name).Inc()
	j.noisy.Error().Str("to", j.to.Name).Str("record", m.ID).Str("object", object).Err(cause).Msg("set aside in the vault")
	notice, err := json.Marshal(map[string]map[string]any{"traceveil": {
		"withheld": "refused by the destination", "record_id": m.ID, "bytes": len(m.Data), "object": object,
	}})
	own := slices.DeleteFunc(slices.Clone(m.Headers), func(h delivery.Header) bool { return !strings.HasPrefix(h.Name, delivery.HeaderPrefix) })
	m.Data, m.Format, m.Headers = notice, delivery.Format{}, own
	j.notice, j.SetAside = true, true
	return err
}

func (s *Service) account(outcomes []outcome) {
	now, tally := time.Now(), tally{metrics: s.metrics}
	defer tally.flush()
	for _, o := range outcomes {
		input, _, _ := strings.Cut(o.raw.Origin, ":")
		tally.count(input, len(o.raw.Data), o.strict())
		s.metrics.latency.Observe(now.Sub(o.raw.Time).Seconds())
		if err := o.strict().Err; err != nil {
			s.refused.Add(1)
			s.noisy.Error().Str("origin", o.raw.Origin).Str("record", o.raw.ID).Err(err).Msg("could not process a record; it left a notice")
		}
	}
}
