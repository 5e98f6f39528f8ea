package pipeline

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/format"
)

// A relay runs a stream on all cores. One goroutine takes each batch all the way,
// so that the batch stays in one core's cache. Only the stream's own steps take turns.
type relay struct {
	stream  *Stream
	lends   bool
	legs    []*leg // under way, in order
	latest  *leg
	runners chan func()
}

// A leg is one goroutine's part. It closes each channel as it passes that step.
type leg struct {
	learned, handedBack, done chan struct{}

	size    int // of its batch
	release release
	results *arena.Arena
}

// patience is how long [Engine.Each] holds text back for input that does not come.
const patience = 500 * time.Millisecond

func (e *Engine) relay(ctx context.Context, inputs []Input, use func([]Result) error, lends bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &relay{stream: e.NewStream(), lends: lends, runners: make(chan func())}
	defer close(r.runners)
	r.stream.patient = true
	f := &feeder{engine: e, batches: make(chan batch, 1)}
	go f.run(ctx, inputs)
	idle := time.NewTicker(patience / 2)
	defer idle.Stop()

	var results []Result
	for reading := true; reading || len(r.legs) > 0; {
		var batches <-chan batch
		var first, cancelled <-chan struct{}
		if len(r.legs) > 0 {
			first = r.legs[0].done
		}
		if reading && r.hasRoom() {
			batches, cancelled = f.batches, ctx.Done()
		}
		select {
		case b, ok := <-batches:
			if reading = ok; ok {
				r.start(ctx, b, nil)
			}
		case <-cancelled:
			reading = false
		case <-idle.C:
			if len(r.legs) == 0 && f.isStalled(patience) {
				r.start(ctx, batch{}, func(b *block) bool { return b.key == format.Plain })
			}
			continue
		case <-first:
			leg := r.legs[0]
			r.legs = slices.Delete(r.legs, 0, 1)
			if results = r.stream.collect(results, leg.release); len(results) > 0 {
				if err := use(results); err != nil {
					return err
				}
			}
			leg.release = release{}
			if leg.results.Free(); lends {
				results = slices.Delete(results, 0, len(results))
			} else {
				results = nil
			}
			continue
		}
		if !reading { // a block is still open only if ctx ended
			r.start(ctx, batch{}, r.stream.cutOff)
		}
	}
	return ctx.Err()
}

// maxUnderWay is the input, in bytes, from which no further leg starts.
const maxUnderWay = 8 << 20

// hasRoom bounds the legs under way: enough for every core, and few if their records are large.
func (r *relay) hasRoom() bool {
	size := 0
	for _, l := range r.legs {
		size += l.size
	}
	return len(r.legs) < 2 || len(r.legs) < 3*runtime.GOMAXPROCS(0) && size < maxUnderWay
}

// start sends a batch on its way. If ends is set, the stream stops waiting, and closes the blocks that ends chooses.
func (r *relay) start(ctx context.Context, b batch, ends func(*block) bool) {
	s, e, before, share := r.stream, r.stream.engine, r.latest, reluctant
	if len(r.legs) == 0 {
		share = eager
	}
	l := &leg{learned: make(chan struct{}), handedBack: make(chan struct{}), done: make(chan struct{}), size: sizeOfAll(b.items)}
	if r.lends {
		l.results = new(arena.Arena)
	}
	r.legs, r.latest = append(r.legs, l), l
	r.run(func() {
		e.parseAll(b.arena, b.items, share)
		if before != nil {
			<-before.learned
		}
		if s.add(b.items); ends != nil {
			s.stopWaiting(ends)
		}
		l.release = s.release()
		close(l.learned)

		e.sanitizeBlocks(ctx, l.release, share)
		if before != nil {
			<-before.handedBack
		}
		l.release.handBack()
		close(l.handedBack)

		e.sanitizeFrames(ctx, l.release, l.results, share)
		close(l.done)
	})
}

// run gives a leg to a goroutine that has finished one, and whose stack has grown, or else to a new one.
func (r *relay) run(leg func()) {
	select {
	case r.runners <- leg:
	default:
		go func() {
			leg()
			for leg := range r.runners {
				leg()
			}
		}()
	}
}
