package pipeline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/trace"
)

// A Stream sanitizes a sequence of records, in order, and remembers what each
// trace has shown so far. It is not safe for concurrent use.
//
// A record waits while it holds part of a block of streamed text, since a secret
// may continue in the next. Records behind it wait too.
type Stream struct {
	engine *Engine
	// patient makes assistant text wait until it shows whether it is the final
	// answer, and plain text wait for the lines after it.
	patient bool

	queue   []*item
	queued  int     // bytes
	ready   []*item // that wait for nothing, and have been learned from
	frames  []*item // sanitized, of a record that has more
	pending int     // records

	blocks     map[string][]*block   // open ones, by trace
	spare      []*block              // room for the next trace's
	leads      map[string]string     // of the tables that plain text is in the middle of, by trace
	drifted    map[uint64]bool       // see stream_drift.go
	answers    map[string]*undecided // by trace
	guesses    map[guessKey]*guess
	guessed    map[string]bool // traces that have a guess, or lately had
	guessesDue int             // when stale guesses are next dropped, by admitted
	unclaimed  unclaimed
	admitted   int // how much input there has been, for telling when a trace has fallen silent
	passed     int // the same, as cutAbandoned counts it
	memory     memories
	room       blockRoom
}

// The window: how much may wait. When it is full, what is waited for is withheld.
const (
	maxQueuedBytes = 16 << 20
	maxQueuedItems = 1 << 15
)

// NewStream returns a stream that remembers nothing yet.
func (e *Engine) NewStream() *Stream {
	return &Stream{
		engine: e, blocks: map[string][]*block{}, answers: map[string]*undecided{}, leads: map[string]string{},
		guesses: map[guessKey]*guess{}, guessed: map[string]bool{},
	}
}

// Use switches to another engine, as after a reload. The memory stays.
func (s *Stream) Use(e *Engine) { s.engine = e }

// Pending returns how many records were pushed and not yet returned.
func (s *Stream) Pending() int { return s.pending }

// Push adds records, and returns the results that are ready. Each record gets
// one result, in order, from this call or a later one. Push keeps no reference
// to the records' bytes.
func (s *Stream) Push(ctx context.Context, records ...Record) []Result {
	items, size := make([]*item, 0, len(records)), 0
	for i := range records {
		size += len(records[i].Data)
	}
	last := s.engine.newArena() // it is freed last, so it holds the text of all
	var text arena.Slab[byte]
	if size >= minArena {
		text = arena.Bytes.In(last)
	}
	for _, r := range records {
		if r.Err != nil || len(r.Data) > MaxRecord {
			items = append(items, &item{last: true, result: Result{Err: cmp.Or(r.Err, ErrTooLarge)}})
			continue
		}
		frames := []string{unsafe.String(unsafe.SliceData(text.Clone(r.Data)), len(r.Data))}
		if s.engine.level != trace.LevelNone && !frame.IsBinary(frames[0]) {
			frames = frame.Split(frames[0])
		}
		for i, raw := range frames {
			items = append(items, &item{raw: raw, key: r.Key, last: i == len(frames)-1})
		}
		if len(r.Flags) > 0 {
			items[len(items)-1].result.reroute(trace.Flag, r.Flags...)
		}
	}
	var results []Result
	s.pending += len(records)
	for part := range slices.Chunk(items, frame.MaxBatch) {
		a := last
		if part[len(part)-1] != items[len(items)-1] {
			a = s.engine.newArena()
		}
		s.engine.parseAll(a, part, eager)
		s.add(part)
		results = s.take(ctx, results)
	}
	if !s.patient {
		s.stopWaiting((*block).seemsOver)
	}
	return s.take(ctx, results)
}

// Expire stops waiting, as when the input has been idle for too long. Blocks that
// are still open are withheld, now and when they continue.
func (s *Stream) Expire(ctx context.Context) []Result {
	s.stopWaiting(s.cutOff)
	return s.take(ctx, nil)
}

// Flush returns the remaining results, once the input has ended for good.
func (s *Stream) Flush(ctx context.Context) []Result {
	s.end()
	return s.take(ctx, nil)
}

// take sanitizes what is ready, and appends the results.
func (s *Stream) take(ctx context.Context, results []Result) []Result {
	s.advance(math.MaxInt)
	r := s.release()
	s.engine.sanitizeBlocks(ctx, r, eager)
	r.handBack()
	s.engine.sanitizeFrames(ctx, r, nil, eager)
	from := len(results)
	results = s.collect(results, r)
	s.pending -= len(results) - from
	return results
}

// end closes all blocks, since their input has ended.
func (s *Stream) end() {
	for name := range s.blocks {
		s.mergeDrifting(name, 2)
	}
	s.stopWaiting(func(*block) bool { return true })
	clear(s.leads)
	clear(s.guesses)
	s.drifted = nil
}

// letGo closes the chosen blocks, and puts all that has come out of reach of later guesses.
func (s *Stream) letGo(ends func(*block) bool) {
	s.closeBlocks(ends)
	s.unclaimed.floor = s.admitted
}

// stopWaiting is letGo that also takes undecided text for the answer.
func (s *Stream) stopWaiting(ends func(*block) bool) {
	s.letGo(ends)
	s.settleAll(trace.Answer)
}

// add queues parsed items.
func (s *Stream) add(items []*item) {
	if a := arenaOf(items); a != nil {
		s.room.open(s.engine, a)
		defer s.room.close()
	}
	for _, it := range items {
		if it.ends {
			s.end()
		} else if it.doc != nil && it.result.Err == nil {
			it.survives(func() { s.admit(it) })
		}
		s.queue, s.queued = append(s.queue, it), s.queued+len(it.raw)
		if it.last && !s.patient {
			s.settleAll(trace.Answer)
		}
		for s.isFull() {
			if s.advance(math.MaxInt); s.isFull() {
				s.overflow()
			}
		}
	}
}

// isFull leaves the newest item out of the count, so that one large record can wait.
func (s *Stream) isFull() bool {
	n := len(s.queue)
	return n > maxQueuedItems || n > 1 && s.queued-len(s.queue[n-1].raw) > maxQueuedBytes/s.memory.share()
}

// overflow withholds all that the older half of the queue waits for.
func (s *Stream) overflow() {
	for i, size := 0, 0; i < (len(s.queue)+1)/2 && size <= s.queued/2; i++ {
		s.queue[i].overdue, size = true, size+len(s.queue[i].raw)
	}
	s.closeBlocks(func(b *block) bool { return b.item.overdue && s.cutOff(b) })
	for name, w := range s.answers {
		if w.items[0].overdue {
			s.settle(name, trace.Narration)
		}
	}
}

// admit finds an item's trace, and notes what it continues, ends or decides.
func (s *Stream) admit(it *item) {
	it.home = s.memory.home(it.key, it.doc)
	s.noteActivity(it)
	s.cutAbandoned(it)
	s.gather(it)
	s.continueSection(it)
	s.follow(it)
}

func (it *item) traceOf(scope *format.Scope) string {
	if scope.Trace != "" {
		return scope.Trace
	}
	return it.home
}

// advance learns from the items at the head of the queue that wait for nothing. It
// reports whether it stopped early, after the given bytes.
func (s *Stream) advance(limit int) (more bool) {
	n, floor := 0, s.queued-limit
	for free := s.firstHeld(); n < free && s.isDecided(s.queue[n]) && (s.queue[n].block == nil || s.queue[n].block.closed); n++ {
		if more = s.queued < floor; more {
			break
		}
		if s.queue[n].block == nil {
			s.queued -= len(s.queue[n].raw)
		}
	}
	if n > 0 {
		s.learn(s.queue[:n])
		s.ready = append(s.ready, s.queue[:n]...)
		s.queue = slices.Delete(s.queue, 0, n)
	}
	return more
}
