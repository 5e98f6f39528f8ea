package pipeline

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/format"
)

// An Input is a file or a pipe: lines, documents or event streams, gzipped or not.
type Input struct {
	// Name is the trace of the records that name none.
	Name string
	Open func() (io.ReadCloser, error)
}

// Copy sanitizes src into dst as it arrives, in order, using all cores.
//
// A record that cannot be processed becomes a notice, and the others go on. Copy
// then returns the first such error, as it does when src fails.
func (e *Engine) Copy(ctx context.Context, dst io.Writer, src io.Reader) error {
	var refused error
	out := bufio.NewWriter(dst)
	input := Input{Open: func() (io.ReadCloser, error) { return io.NopCloser(src), nil }}
	err := e.Lend(ctx, []Input{input}, func(results []Result) error {
		for _, r := range results {
			if _, _ = out.Write(r.Data); refused == nil { // Flush reports a failure to write
				refused = r.Err
			}
		}
		return out.Flush()
	})
	return errors.Join(err, refused)
}

// patience is how long [Engine.Each] holds text back for input that does not come.
const patience = 500 * time.Millisecond

// Each sanitizes the inputs one after another, and calls use with the results, in
// order, as they are ready. A trace may go on from one input to a later one, as a
// sub-agent's log does.
//
// Every input ends with a result that has no Data, whose Err says if it could not
// be read to its end. Each stops early only if use fails or ctx ends.
func (e *Engine) Each(ctx context.Context, inputs []Input, use func([]Result) error) error {
	return e.feed(ctx, nil, inputs, use)
}

// Lend is a faster [Engine.Each] for a caller who keeps nothing. The results, and
// the slices in them, are overwritten once use returns.
func (e *Engine) Lend(ctx context.Context, inputs []Input, use func([]Result) error) error {
	return e.feed(ctx, new(arena.Arena), inputs, use)
}

func (e *Engine) feed(ctx context.Context, lent *arena.Arena, inputs []Input, use func([]Result) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := e.NewStream()
	s.patient, s.lent = true, lent
	f := &feeder{engine: e, batches: make(chan []*item, 1)}
	f.begin()
	go f.run(ctx, inputs)
	stop := func() error {
		if results := s.Expire(ctx); len(results) > 0 { // only if ctx ended
			return errors.Join(use(results), ctx.Err())
		}
		return ctx.Err()
	}
	idle := time.NewTicker(patience / 2)
	defer idle.Stop()
	for {
		select {
		case items, ok := <-f.batches:
			if !ok {
				return stop()
			}
			s.add(ctx, items)
		case <-idle.C:
			if since := f.reading.Load(); since != nil && time.Since(*since) >= patience && len(f.batches) == 0 {
				s.stopWaiting(func(b *block) bool { return b.key == format.Plain }) // and so only for deltas
			}
		case <-ctx.Done():
			return stop()
		}
		if results := s.take(ctx); len(results) > 0 {
			if err := use(results); err != nil {
				return err
			}
			s.reclaim()
		}
	}
}

// A feeder reads and parses ahead of a stream.
type feeder struct {
	engine  *Engine
	batches chan []*item
	src     io.Reader
	reading atomic.Pointer[time.Time] // when the read in progress began

	reader format.Reader
	// The batch being gathered:
	arena *arena.Arena
	room  arena.Slab[item]
	items []*item
	size  int
}

// batchSize is how much of small files is gathered, so that all cores have work.
const batchSize = 256 << 10

func (f *feeder) Read(p []byte) (int, error) {
	f.reading.Store(new(time.Now()))
	defer f.reading.Store(nil)
	return f.src.Read(p)
}

func (f *feeder) run(ctx context.Context, inputs []Input) {
	defer close(f.batches)
	for i := range inputs {
		err := f.feed(ctx, i, inputs[i])
		if ctx.Err() != nil { // the input did not end, so what is open stays cut off
			return
		}
		f.items = append(f.items, &item{last: true, ends: true, result: Result{Input: i, Err: err}})
	}
	f.send(ctx)
}

func (f *feeder) feed(ctx context.Context, index int, input Input) error {
	src, err := input.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	f.src = src
	size := sizeOf(src)
	for f.reader.Reset(f, size); ctx.Err() == nil; {
		if f.size >= batchSize || len(f.items) >= format.MaxBatch || size < 0 { // a pipe's next read may take for ever
			f.send(ctx)
		}
		f.reader.Arena = f.arena
		frames, err := f.reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		items := f.newItems(len(frames))
		for i, frame := range frames {
			it := &items[i]
			it.raw, it.key, it.last = frame.Text, input.Name, true
			it.result.Input, it.result.Line, it.result.Err = index, frame.Line, frame.Err
			f.items, f.size = append(f.items, it), f.size+len(frame.Text)
		}
	}
	return nil
}

func (f *feeder) send(ctx context.Context) {
	if len(f.items) == 0 {
		return
	}
	f.engine.parseAll(f.arena, f.items)
	select {
	case f.batches <- f.items:
	case <-ctx.Done():
	}
	f.begin()
}

// begin starts a batch.
func (f *feeder) begin() {
	f.arena, f.items, f.size = f.engine.newArena(), make([]*item, 0, len(f.items)), 0
	f.room = pools.items.In(f.arena)
}

// newItems keeps the batch of a pipe that gives a line at a time from holding a whole chunk.
func (f *feeder) newItems(n int) []item {
	if n < 8 {
		return make([]item, n)
	}
	return f.room.Make(n)
}

// sizeOf returns the size of a regular file, and -1 for anything else.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

// A Reader cuts a file or pipe into records, for a [Stream].
type Reader struct{ frames *format.Reader }

// NewReader returns a reader of r, which may be gzipped.
func NewReader(r io.Reader) *Reader { return &Reader{format.NewReader(r, sizeOf(r))} }

// Next returns the records that have arrived, at least one, or else an error: [io.EOF] at the end.
func (r *Reader) Next() ([]Record, error) {
	frames, err := r.frames.Next()
	records := make([]Record, len(frames))
	for i, frame := range frames {
		records[i] = Record{Data: []byte(frame.Text), Err: frame.Err}
	}
	return records, err
}
