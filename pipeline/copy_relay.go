package pipeline

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/frame"
)

// A relay runs a stream on all cores. One goroutine takes each batch all the way,
// and only the stream's own steps take turns.
//
// A batch is read only once a core is free for it. That core then writes the last
// batch, reads the next into the same memory and starts on it, all within its cache.
type relay struct {
	stream  *Stream
	lends   bool
	legs    []*leg // whose results have not been used, in order
	latest  *leg
	running int // legs that have not arrived
	runners chan func()
	arrived chan *leg
	results []Result
}

// A leg is one goroutine's part. It closes each channel as it passes that step.
type leg struct {
	learned    chan struct{}
	handedBack chan struct{} // known once it has learned

	size     int  // of its batch
	isTiny   bool // its records are so short that nearly all their work takes turns, and another core would only wait
	done     bool
	releases []release
	results  *arena.Arena
}

// patience is how long [Engine.Each] holds text back for input that does not come. Input that
// trickles never pauses for so long, so there a lull will do, once in twice that time.
const (
	patience = 500 * time.Millisecond
	lull     = 10 * time.Millisecond
)

func (e *Engine) relay(ctx context.Context, inputs []Input, use func([]Result) error, lends bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &relay{stream: e.NewStream(), lends: lends, runners: make(chan func()), arrived: make(chan *leg, maxRunning()+5)}
	defer close(r.runners)
	r.stream.patient = true
	f := &feeder{engine: e, wanted: make(chan struct{}, 1), batches: make(chan batch)}
	go f.run(ctx, inputs)
	idle := time.NewTicker(patience / 2)
	defer idle.Stop()

	batches, cancelled, asked, eased := f.batches, ctx.Done(), true, time.Now()
	endInput := func() { // a block is still open only if ctx ended
		batches, cancelled = nil, nil
		r.start(ctx, batch{}, func() { r.stream.stopWaiting(r.stream.cutOff) })
	}
	for batches != nil || len(r.legs) > 0 {
		if !asked && r.hasRoom() {
			f.wanted <- struct{}{}
			asked = true
		}
		select {
		case b, ok := <-batches:
			if asked = !ok; ok {
				r.start(ctx, b, nil)
			} else {
				endInput()
			}
		case <-cancelled:
			endInput()
		case <-idle.C:
			if len(r.legs) == 0 && f.isStalled(patience) {
				r.start(ctx, batch{}, func() { r.stream.stopWaiting((*block).canStop) })
			} else if len(r.legs) == 0 && f.isStalled(lull) && time.Since(eased) >= 2*patience {
				eased = time.Now()
				r.start(ctx, batch{}, func() { r.stream.letGo((*block).seemsOver) })
			}
		case l := <-r.arrived:
			l.done, r.running = true, r.running-1
			if err := r.deliver(use); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// deliver uses the results of the legs that are done, as far as they are in order.
func (r *relay) deliver(use func([]Result) error) error {
	for len(r.legs) > 0 && r.legs[0].done {
		l := r.legs[0]
		r.legs = slices.Delete(r.legs, 0, 1)
		for _, release := range l.releases {
			r.results = r.stream.collect(r.results, release)
		}
		if len(r.results) > 0 {
			if err := use(r.results); err != nil {
				return err
			}
		}
		l.releases = nil
		if l.results.Free(); r.lends {
			r.results = slices.Delete(r.results, 0, len(r.results))
		} else {
			r.results = nil
		}
	}
	return nil
}

// maxUnderWay is the input, in bytes, from which no further leg starts.
const maxUnderWay = 8 << 20

// tinyRecord is the mean size, in bytes, under which a full batch runs alone.
const tinyRecord = 12

// maxRunning returns how many legs may run at once. Learning takes turns, and a sixth of
// the time, so more than eight would only wait and hold memory.
func maxRunning() int { return min(runtime.GOMAXPROCS(0), 8) }

// hasRoom reports whether a core is free, and few enough legs wait for an earlier one: fewer if their records are large.
func (r *relay) hasRoom() bool {
	if r.running > 0 && r.latest.isTiny {
		return false
	}
	size := 0
	for _, l := range r.legs {
		size += l.size
	}
	return r.running < maxRunning() && (len(r.legs) < 2 || len(r.legs) < cap(r.arrived)-1 && size < maxUnderWay)
}

// start sends a batch on its way. If then is set, it is called once the stream has the batch.
func (r *relay) start(ctx context.Context, b batch, then func()) {
	s, e, before, share := r.stream, r.stream.engine, r.latest, reluctant
	if len(r.legs) == 0 {
		share = eager
	}
	l := &leg{learned: make(chan struct{}), size: sizeOfAll(b.items)}
	l.isTiny = len(b.items) >= frame.MaxBatch && l.size < tinyRecord*len(b.items)
	if r.lends {
		l.results = new(arena.Arena)
	}
	r.legs, r.latest, r.running = append(r.legs, l), l, r.running+1
	r.run(func() {
		e.parseAll(b.arena, b.items, share)
		if before != nil {
			<-before.learned
			l.handedBack = before.handedBack
		}
		if s.add(b.items); then != nil {
			then()
		}
		var backlog sync.WaitGroup
		for s.advance(maxRelease) {
			backlog.Go(l.takeOn(ctx, s, reluctant))
		}
		finish := l.takeOn(ctx, s, share)
		close(l.learned)
		finish()
		backlog.Wait()
		r.arrived <- l
	})
}

// maxRelease is how many bytes are learned from before other cores may start on them.
// There are more only when records have waited.
const maxRelease = 2 * batchSize

// takeOn gives the leg what is ready in the stream, and returns the function that sanitizes it.
func (l *leg) takeOn(ctx context.Context, s *Stream, share int) func() {
	e, release, before, handedBack := s.engine, s.release(), l.handedBack, make(chan struct{})
	l.releases, l.handedBack = append(l.releases, release), handedBack
	return func() {
		if e.sanitizeBlocks(ctx, release, share); before != nil {
			<-before
		}
		release.handBack()
		close(handedBack)
		e.sanitizeFrames(ctx, release, l.results, share)
	}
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
