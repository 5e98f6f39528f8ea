package pipeline

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/frame"
)

// A batch is items that have been read, and the arena that they are in.
type batch struct {
	items []*item
	arena *arena.Arena
}

// A feeder reads a stream's first batch, and then another whenever one is wanted.
type feeder struct {
	engine  *Engine
	wanted  chan struct{}
	batches chan batch
	src     io.Reader
	reading atomic.Pointer[time.Time] // when the read in progress began

	reader frame.Reader
	batch  // being gathered
	room   arena.Slab[item]
	size   int
}

// batchSize is how much of files is gathered. More would keep each step's code in the
// processor's cache for longer, but push the text out of it between steps.
const batchSize = 256 << 10

func (f *feeder) Read(p []byte) (int, error) {
	f.reading.Store(new(time.Now()))
	defer f.reading.Store(nil)
	return f.src.Read(p)
}

// isStalled reports whether the input has kept the feeder waiting for so long.
func (f *feeder) isStalled(wait time.Duration) bool {
	since := f.reading.Load()
	return since != nil && time.Since(*since) >= wait
}

func (f *feeder) run(ctx context.Context, inputs []Input) {
	defer close(f.batches)
	f.begin()
	for i := range inputs {
		err := f.feed(ctx, i, inputs[i])
		if ctx.Err() != nil { // the input did not end, so what is open stays cut off
			return
		}
		f.items = append(f.items, &item{last: true, ends: true, result: Result{Input: i, Err: err}})
	}
	f.reader.Arena = f.arena
	f.reader.Close()
	f.send(ctx)
}

func (f *feeder) feed(ctx context.Context, index int, input Input) error {
	src, err := input.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	f.src = src
	size := frame.SizeOf(src)
	for f.reader.Reset(f, size); ctx.Err() == nil; {
		if f.size >= batchSize || len(f.items) >= frame.MaxBatch || size < 0 { // a pipe's next read may take for ever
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
		for i, next := range frames {
			it := &items[i]
			it.raw, it.key, it.last, it.resumes = next.Text, input.Name, true, next.Resumes
			it.result.Input, it.result.Line, it.result.Err = index, next.Line, next.Err
			f.items, f.size = append(f.items, it), f.size+len(next.Text)
		}
	}
	return nil
}

func (f *feeder) send(ctx context.Context) {
	if len(f.items) == 0 {
		return
	}
	select {
	case f.batches <- f.batch:
	case <-ctx.Done():
	}
	select {
	case <-f.wanted:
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
