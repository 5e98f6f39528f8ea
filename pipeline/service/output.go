package service

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

// A scrubber sanitizes the loose values of one batch, each of them once.
type scrubber struct {
	ctx    context.Context
	engine *pipeline.Engine
	seen   map[[2]string]string
	ids    map[string]string
}

func newScrubber(ctx context.Context, engine *pipeline.Engine) *scrubber {
	return &scrubber{ctx, engine, map[[2]string]string{}, map[string]string{}}
}

func (s *scrubber) text(field, text string) string {
	clean, ok := s.seen[[2]string{field, text}]
	if !ok {
		clean = s.scrub(field, text)
		s.seen[[2]string{field, text}] = clean
	}
	return clean
}

func (s *scrubber) scrub(field, text string) string {
	switch {
	case text == "" || s.engine.Level() == trace.LevelNone:
		return text
	case !utf8.ValidString(text):
		return trace.Marker(trace.Withhold, string(trace.Blob))
	}
	return s.engine.Scrub(s.ctx, field, text)
}

// id replaces a sensitive or unreadable key with its keyed hash, so that distinct
// keys stay distinct.
func (s *scrubber) id(text string) string {
	id, ok := s.ids[text]
	if !ok {
		if id = text; s.scrub("", text) != text {
			id = s.engine.Hash(text)
		}
		s.ids[text] = id
	}
	return id
}

// key is the message's own key or, if it has none, its trace.
func (s *scrubber) key(o outcome) []byte {
	if traces := o.strict().Traces; len(o.raw.Key) == 0 && len(traces) > 0 {
		return []byte(s.id(traces[0]))
	}
	if len(o.raw.Key) == 0 {
		return o.raw.Key
	}
	return []byte(s.id(string(o.raw.Key)))
}

func (s *scrubber) headers(raw, own []delivery.Header) []delivery.Header {
	if len(raw) == 0 {
		return own
	}
	headers := make([]delivery.Header, 0, len(raw)+len(own))
	for _, header := range raw {
		if !strings.HasPrefix(header.Name, delivery.HeaderPrefix) {
			value := s.text(header.Name, string(header.Value))
			headers = append(headers, delivery.Header{Name: s.text("", header.Name), Value: []byte(value)})
		}
	}
	return append(headers, own...)
}

// outputs returns the messages to publish at one level. They hold nothing raw.
func (s *Service) outputs(outcomes []outcome, level int, scrub *scrubber) []delivery.Message {
	own := []delivery.Header{
		{Name: delivery.PolicyHeader, Value: []byte(scrub.engine.Version())},
		{Name: delivery.LevelHeader, Value: []byte(scrub.engine.Level())},
	}
	messages := make([]delivery.Message, 0, len(outcomes))
	labels := otlp.Labels{}
	for _, o := range outcomes {
		if len(o.results[level].Data) == 0 && len(o.raw.Data) > 0 {
			continue // the policy dropped it
		}
		m := delivery.Message{
			ID: o.raw.ID, Data: o.results[level].Data, Key: scrub.key(o), Headers: scrub.headers(o.raw.Headers, own),
			Partition: o.raw.Partition, Credentials: o.raw.Credentials,
		}
		if len(o.raw.Key) == 0 && len(m.Key) > 0 {
			m.Partition = delivery.ByKey
		}
		if raw := otlp.Open(o.raw.Data, o.raw.Format); raw.Format.OTLP() {
			m.Data, m.Format = s.mark(raw, m.ID, &o.results[level], scrub.engine, labels)
		}
		if o.raw.Data == nil && o.raw.Err == nil {
			m.Data = nil // a tombstone stays one
		}
		messages = append(messages, m)
	}
	return messages
}

// mark adds provenance to an OTLP payload, or turns its notice into one.
func (s *Service) mark(raw otlp.Payload, id string, result *pipeline.Result, engine *pipeline.Engine, labels otlp.Labels) ([]byte, delivery.Format) {
	if engine.Level() == trace.LevelNone && result.Err == nil {
		return result.Data, raw.Format
	}
	marks := otlp.Marks{
		Policy: engine.Version(), Level: string(engine.Level()), Record: id, Console: s.cfg.Console,
		Fingerprint: engine.Hash, Prompts: map[string][]string{}, Labels: labels,
	}
	for _, removal := range result.Removals {
		if span := strings.ToLower(removal.Span); removal.Fingerprint != "" {
			marks.Prompts[span] = append(marks.Prompts[span], removal.Fingerprint)
		}
	}
	if data, ok := raw.Mark(result.Data, marks); ok {
		return data, raw.Format
	}
	if IsNotice(result) {
		return raw.Skeleton(string(result.Data), marks), raw.Format
	}
	return result.Data, delivery.Format{}
}

// IsNotice reports whether a result holds a notice in place of its record.
func IsNotice(result *pipeline.Result) bool {
	return result.Err != nil || result.Route == trace.Hold ||
		slices.ContainsFunc(result.Removals, func(r pipeline.Removal) bool { return r.Action == trace.Block })
}
