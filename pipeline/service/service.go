// Package service is the stream loop: it takes raw records from a source or a
// request, and ships them sanitized.
//
// The order is fixed, and a crash between any two steps only repeats work:
//
//  1. the engine sanitizes the record, in memory;
//  2. the raw record is durable in the vault;
//  3. every destination, and the review topic, has acknowledged it;
//  4. what the engine learned from it is saved;
//  5. the offset is committed, or the request answered.
//
// So delivery is at least once, and a duplicate has the same record id. A source
// waits while a step fails; a request is turned away, for its client to send again.
package service

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/trace"
)

// A Destination is a sink and the level that it gets.
type Destination struct {
	Name  string      // for logs and metrics, so without credentials
	Level trace.Level // empty means the engine's
	Sink  delivery.Sink
	// Relays says that the sink authenticates with each message's own credentials.
	Relays bool
}

// Config holds the parts of a Service.
type Config struct {
	Engine       *pipeline.Engine
	Sealer       *vault.Sealer
	Key          vault.StateKey
	Destinations []Destination // at least one
	Review       delivery.Sink // may be nil
	Console      string        // the console's base URL, for links; may be empty
	// Name tells this worker's listener from others that share the vault.
	Name string
	// StreamWait is how long a record waits for the rest of a streamed value.
	StreamWait time.Duration
	// Complete, if set, is closed once the engine has all that it must protect. Until
	// then calls that only transform wait, as the others do for [Service.Start].
	Complete <-chan struct{}
	Log      zerolog.Logger
}

// A Service is safe for concurrent use.
type Service struct {
	cfg Config
	// levels are the distinct levels of the destinations. Engines, streams and
	// results are all listed in this order.
	levels    []trace.Level
	policy    atomic.Pointer[policy]
	loading   sync.Mutex // held while a Loader is called
	recordKey []byte

	metrics *metrics
	health  health
	noisy   zerolog.Logger // for what may happen to every record
	refused atomic.Int64
	// sanitizers counts those in use, which share one budget of memory.
	sanitizers atomic.Int64
	outages    outages
	erasures   atomic.Pointer[vault.Erasures] // replaced only when there is news

	inHand   *semaphore.Weighted
	packs    *gather[vault.Pack]
	listener *shared
	callback *shared
}

// A policy is one load of the rules, policy and skills.
type policy struct {
	base    *pipeline.Engine
	engines []*pipeline.Engine
	strict  int // the engine at the strictest level
}

// New makes no connection. Once the vault and the destinations are ready, call
// [Service.Start] and [Service.Consume].
func New(cfg Config) *Service {
	s := &Service{
		cfg: cfg, recordKey: cfg.Key.Derive("record"), metrics: newMetrics(), outages: outages{ongoing: map[string]*outage{}},
		noisy: cfg.Log.Sample(&zerolog.BurstSampler{Burst: 20, Period: 10 * time.Second}),
	}
	for _, destination := range cfg.Destinations {
		s.metrics.setAside.WithLabelValues(destination.Name)
		s.metrics.rejected.WithLabelValues(destination.Name)
		if !slices.Contains(s.levels, destination.Level) {
			s.levels = append(s.levels, destination.Level)
		}
	}
	s.use(cfg.Engine)
	s.inHand = semaphore.NewWeighted(inHandBytes)
	s.packs = newGather(s.sealTogether)
	s.listener = s.newShared(cfg.Sealer.Memory("listener/" + cfg.Name))
	s.callback = s.newShared(nil)
	return s
}

// Engine returns the engine in use.
func (s *Service) Engine() *pipeline.Engine { return s.policy.Load().base }

// Refused counts the records that could not be processed, and left a notice.
func (s *Service) Refused() int64 { return s.refused.Load() }

func (s *Service) use(engine *pipeline.Engine) {
	p := &policy{base: engine}
	for i, level := range s.levels {
		p.engines = append(p.engines, engine.At(cmp.Or(level, engine.Level())))
		if strictness(p.engines[i]) > strictness(p.engines[p.strict]) {
			p.strict = i
		}
	}
	s.policy.Store(p)
	s.metrics.policy.Reset()
	s.metrics.policy.WithLabelValues(engine.Version(), string(engine.Level())).Set(1)
}

func strictness(engine *pipeline.Engine) int { return slices.Index(trace.Levels, engine.Level()) }
