package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// maxUnshipped is how many bytes of exchanges may wait before requests are turned away.
const maxUnshipped = 64 << 20

// shipEvery is how often exchanges are shipped. Those that go together share a pack,
// and none takes the processor while its client is still reading the answer.
const shipEvery = 250 * time.Millisecond

// maxTurnWait is how long an exchange waits for the earlier ones of its trace.
const maxTurnWait = 2 * time.Second

// A Recorder ships exchanges off the request path, and tries each until it is
// accepted. When too many wait, the gateway stops serving rather than lose one.
type Recorder struct {
	accept        func(context.Context, delivery.Message) error
	log, floodLog zerolog.Logger
	turnWait      time.Duration
	// latest has, by trace, a channel that is closed once its latest exchange is shipped.
	latest sync.Map

	ctx      context.Context
	giveUp   context.CancelFunc
	shipping sync.WaitGroup
	bytes    atomic.Int64
	lost     atomic.Int64
}

// NewRecorder returns a recorder that hands exchanges to accept.
func NewRecorder(accept func(context.Context, delivery.Message) error, log zerolog.Logger) *Recorder {
	r := &Recorder{accept: accept, turnWait: maxTurnWait, log: log, floodLog: log.Sample(&zerolog.BurstSampler{Burst: 1, Period: time.Second})}
	r.ctx, r.giveUp = context.WithCancel(context.Background())
	return r
}

// Record is for [Options.Record].
func (r *Recorder) Record(e Exchange) {
	if e.Refusal == checkRate || e.Refusal == checkProbing && e.request == "" { // a flood must not fill the vault or the review queue
		r.floodLog.Info().Str("refusal", e.Refusal).Msg("a caller is being turned away")
		return
	}
	if e.Refusal != "" || len(e.Flags) > 0 {
		r.log.Info().Str("trace", e.Trace).Int("status", e.Status).Str("refusal", e.Refusal).Strs("flags", e.Flags).Msg("exchange refused or flagged")
	}
	size := int64(len(e.request) + 1024)
	for _, text := range slices.Concat(e.said, e.thoughts) {
		size += int64(len(text))
	}
	r.bytes.Add(size)
	shipped := make(chan struct{})
	earlier, _ := r.latest.Swap(e.Trace, shipped)
	r.shipping.Go(func() {
		defer r.bytes.Add(-size)
		defer r.latest.CompareAndDelete(e.Trace, shipped)
		defer close(shipped)
		time.Sleep(time.Until(time.Now().Truncate(shipEvery).Add(shipEvery)))
		// A conversation is read in order, unless keeping to that would fill the queue.
		if turn, ok := earlier.(chan struct{}); ok && e.Trace != "" && r.bytes.Load() < maxUnshipped/8 {
			select {
			case <-turn:
			case <-time.After(r.turnWait):
			}
		}
		message := delivery.Message{Data: e.Data(), Key: []byte(e.Trace), Origin: "gateway", Flags: e.Flags}
		pace := backoff.NewExponentialBackOff()
		pace.InitialInterval, pace.MaxInterval = 100*time.Millisecond, 10*time.Second
		try := func() (struct{}, error) { return struct{}{}, r.accept(r.ctx, message) }
		if _, err := backoff.Retry(r.ctx, try, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(0)); err != nil {
			r.lost.Add(1)
		}
	})
}

// Ready is for [Options.Ready].
func (r *Recorder) Ready() error {
	if r.bytes.Load() > maxUnshipped {
		return errors.New("too many traces are waiting to be shipped")
	}
	return nil
}

// Close waits up to patience for what is still unshipped, and returns how many exchanges were lost.
func (r *Recorder) Close(patience time.Duration) int64 {
	defer time.AfterFunc(patience, r.giveUp).Stop()
	r.shipping.Wait()
	r.giveUp()
	return r.lost.Load()
}
