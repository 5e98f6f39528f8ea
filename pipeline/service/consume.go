package service

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	// DrainTime is how long work in hand may go on after a stop or a rebalance. It
	// is well inside a Kafka session, since heartbeats stop meanwhile.
	DrainTime = 5 * time.Second
	// checkpointEvery bounds how much is delivered again after a crash.
	checkpointEvery = time.Second
	lagEvery        = 5 * time.Second

	// inHandBytes bounds the raw batches that all sources have in work at once. Each
	// takes several times its size while it is shipped.
	inHandBytes     = 16 << 20
	messageOverhead = 500
	// unshippedBytes is the size from which a small source's outcomes wait for no more.
	unshippedBytes = 1 << 20
)

// A consumer moves one source's records, in order.
type consumer struct {
	series
	followed  bool // see [delivery.Batch]
	source    delivery.Source
	resumable delivery.Resumable // source, or nil
	next      int64              // the position after the last batch
	committed atomic.Int64
	waited    time.Duration // how long the oldest waiting record has had no input to read
	oversize  string        // the id of the record whose parts are being sealed
}

// Consume ships a source until it ends or ctx does. It then finishes the batch in
// hand, for at most [DrainTime].
func (s *Service) Consume(ctx context.Context, source delivery.Source) error {
	return s.Series().Consume(ctx, source)
}

// Series implements [delivery.Serial].
func (s *Service) Series() delivery.Consumer { return series{s.newSanitizer(nil), new(unshipped)} }

type series struct {
	*sanitizer
	done *unshipped
}

// unshipped are outcomes that wait for those of the next source, to share a pack with them.
type unshipped struct {
	outcomes []outcome
	bytes    int
}

func (s series) Consume(ctx context.Context, source delivery.Source) error {
	return s.consume(ctx, source, s)
}

func (s *Service) consume(ctx context.Context, source delivery.Source, z series) error {
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(DrainTime, abandon) })()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	s.sanitizers.Add(1)
	defer s.sanitizers.Add(-1)
	c := &consumer{series: z, source: source}
	if resumable, ok := source.(delivery.Resumable); ok {
		place, position := resumable.Place()
		c.resumable, c.memory, c.next = resumable, s.cfg.Sealer.Memory(place), position
		if s.persist(ctx, "vault", func(ctx context.Context) error { return c.load(ctx, position) }) != nil {
			return nil //nolint:nilerr // stopped before reading anything
		}
		c.committed.Store(position)
		go c.watchLag(ctx, place)
	}
	return c.loop(ctx, work)
}

type fetched struct {
	delivery.Batch
	err     error
	held    int64 // of the service's budget
	handled chan struct{}
}

func (c *consumer) loop(ctx, work context.Context) error {
	batches := make(chan fetched) // so one batch is read ahead, and no more
	go c.fetch(ctx, work, batches)
	for tick := time.Tick(checkpointEvery); ; {
		var err error
		idle := time.Now()
		select {
		case <-ctx.Done():
			return c.drain(work, batches)
		case <-tick:
			if c.waited += time.Since(idle); len(c.waiting) > 0 && c.waited >= c.cfg.StreamWait {
				err = c.deliver(work, c.each(work, (*pipeline.Stream).Expire))
			}
			if err == nil {
				err = c.checkpoint(work)
			}
		case batch := <-batches:
			c.waited, c.followed = c.waited+time.Since(idle), batch.Followed
			if errors.Is(batch.err, io.EOF) {
				return c.deliver(work, c.each(work, (*pipeline.Stream).Flush))
			}
			if batch.err != nil {
				return errors.Join(batch.err, c.deliver(work, c.each(work, (*pipeline.Stream).Expire)))
			}
			err = c.handle(work, batch)
		}
		if err != nil {
			return err
		}
	}
}

func (c *consumer) fetch(ctx, work context.Context, batches chan<- fetched) {
	for ctx.Err() == nil {
		next := fetched{handled: make(chan struct{})}
		read := func(ctx context.Context) (err error) {
			next.Batch, err = c.source.Next(ctx)
			return err
		}
		if c.resumable == nil {
			next.err = read(ctx)
		} else if c.persist(ctx, "source", read) != nil {
			return
		}
		if next.err == nil {
			for _, m := range next.Messages {
				next.held = min(next.held+int64(len(m.Data))+messageOverhead, inHandBytes)
			}
			if c.inHand.Acquire(work, next.held) != nil {
				return
			}
		}
		select {
		case batches <- next:
		case <-work.Done():
			c.inHand.Release(next.held)
		}
		if next.err != nil {
			return
		}
		if next.CaughtUp { // a batch read now would only grow old, and hold up what comes meanwhile
			select {
			case <-next.handled:
			case <-ctx.Done():
			}
		}
	}
}

// drain commits what is done. What a source cannot give again is shipped first.
func (c *consumer) drain(work context.Context, batches <-chan fetched) error {
	if c.resumable != nil {
		return c.checkpoint(work)
	}
	c.followed = false
	select {
	case batch := <-batches:
		if err := c.handle(work, batch); err != nil {
			return err
		}
	default:
	}
	return c.deliver(work, c.each(work, (*pipeline.Stream).Expire))
}

func (c *consumer) handle(ctx context.Context, batch fetched) error {
	defer close(batch.handled)
	defer c.inHand.Release(batch.held)
	if batch.Lost > 0 {
		c.metrics.lost.Add(float64(batch.Lost))
		c.cfg.Log.Error().Int64("records", batch.Lost).Msg("the input's retention deleted records before they were read")
	}
	if len(c.waiting) == 0 {
		c.waited = 0
	}
	if c.next = batch.Next; len(batch.Messages) == 0 {
		return nil
	}
	if batch.Messages[0].Part > 0 {
		return c.sealPart(ctx, batch.Messages[0])
	}
	batch.Messages[0].ID, c.oversize = c.oversize, ""
	return c.deliver(ctx, c.push(ctx, batch.Messages))
}

// sealPart seals a part of an oversize record, to be found by the id of its notice.
func (c *consumer) sealPart(ctx context.Context, m delivery.Message) error {
	if err := c.shipDone(ctx); err != nil {
		return err
	}
	if m.Part == 1 {
		c.oversize = recordID(hmac.New(sha256.New, c.recordKey), &m)
	}
	pack := vault.Pack{Records: []vault.Record{{
		ID: c.oversize + "." + strconv.Itoa(m.Part), Time: m.Time.UTC(), Origin: m.Origin, Traces: []string{c.oversize}, Part: m.Part, Data: m.Data,
	}}}
	// Packs are ordered by the millisecond in their names.
	defer time.Sleep(time.Millisecond)
	return c.persist(ctx, "vault", func(ctx context.Context) error { return c.seal(ctx, pack) })
}

func (c *consumer) deliver(ctx context.Context, outcomes []outcome) error {
	// An engine that was cut short withholds. Such results must not stand for the records.
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(outcomes) > 0 {
		if c.waited = 0; len(c.done.outcomes) > 0 && c.done.outcomes[0].policy != c.current { // a batch has one policy
			if err := c.shipDone(ctx); err != nil {
				return err
			}
		}
		c.done.outcomes = join(c.done.outcomes, outcomes)
	}
	for _, o := range outcomes {
		c.done.bytes += len(o.raw.Data) + messageOverhead
	}
	if c.followed && c.done.bytes < unshippedBytes {
		return nil
	}
	return c.shipDone(ctx)
}

func (c *consumer) shipDone(ctx context.Context) (err error) {
	outcomes := c.done.outcomes
	if *c.done = (unshipped{}); len(outcomes) > 0 {
		_, err = c.ship(ctx, outcomes, c.persist)
	}
	return err
}

// checkpoint saves the memory and then commits, never past a waiting record.
func (c *consumer) checkpoint(ctx context.Context) error {
	c.forgetErased()
	position := c.next
	if len(c.waiting) > 0 {
		position = c.waiting[0].Position
	}
	if c.resumable == nil || position < 0 || position == c.committed.Load() && !c.unsaved {
		return nil
	}
	if err := c.persist(ctx, "vault", func(ctx context.Context) error { return c.save(ctx, position) }); err != nil {
		return err
	}
	if err := c.resumable.Commit(ctx, position); err != nil {
		c.metrics.failures.WithLabelValues("commit").Inc()
		return err
	}
	c.committed.Store(position)
	_ = c.once(ctx, "vault", c.memory.Prune) // the next checkpoint tries again
	return nil
}

// watchLag asks the source itself, so that lag keeps rising while the loop is stalled.
func (c *consumer) watchLag(ctx context.Context, place string) {
	defer c.metrics.lag.DeleteLabelValues(place)
	for ctx.Err() == nil {
		if end, err := c.resumable.End(ctx); err == nil {
			c.metrics.lag.WithLabelValues(place).Set(float64(max(end-c.committed.Load(), 0)))
		}
		_ = sleep(ctx, lagEvery)
	}
}
