package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/traceveil/traceveil/internal/arena"
)

// A release is the items that left a stream's queue together. They can be
// sanitized while the stream goes on.
type release struct{ blocks, frames []*item }

// release returns what is ready.
func (s *Stream) release() release {
	r := release{frames: s.ready[:0]}
	for _, it := range s.ready {
		if it.block != nil {
			r.blocks = append(r.blocks, it)
		} else {
			r.frames = append(r.frames, it)
		}
	}
	s.ready = nil
	return r
}

func (e *Engine) sanitizeBlocks(ctx context.Context, r release, share int) {
	e.eachIn(nil, r.blocks, share, func(w *worker, it *item) { w.sanitize(ctx, it) })
}

// handBack gives the blocks' edits to their frames, some of which may be in later releases.
func (r release) handBack() {
	for _, it := range r.blocks {
		it.handBack()
	}
}

// sanitizeFrames makes the frames' results, in an arena if there is one.
func (e *Engine) sanitizeFrames(ctx context.Context, r release, a *arena.Arena, share int) {
	for _, it := range r.frames {
		if it.result.Err == nil {
			it.result.Err = it.blockErr
		}
	}
	e.eachIn(a, r.frames, share, func(w *worker, it *item) {
		w.sanitize(ctx, it)
		w.splice(it)
	})
}

// collect appends a result for each record that a release completes. Releases come to it in order.
func (s *Stream) collect(results []Result, r release) []Result {
	results = slices.Grow(results, len(r.frames))
	for _, it := range r.frames {
		it.finish()
		it.doc, it.traces = nil, nil
		if it.last && len(s.frames) == 0 {
			results = append(results, it.result)
		} else if s.frames = append(s.frames, it); it.last {
			results = append(results, combine(s.frames))
			s.frames = slices.Delete(s.frames, 0, len(s.frames))
		}
		it.frees.Free()
	}
	return results
}

// handBack gives a block's edits, and all that was decided about it, to its frames.
func (it *item) handBack() {
	if it.doc != nil && it.result.Err == nil {
		it.survives(it.doc.Sink)
	}
	first := &it.block.frames[0].result
	first.Removals, first.Steps = joined(first.Removals, it.result.Removals), joined(first.Steps, it.result.Steps)
	for _, frame := range it.block.frames {
		if frame.result.reroute(it.result.Route, it.result.Reasons...); it.result.Err != nil || it.notice != "" {
			frame.blockErr, frame.notice = cmp.Or(frame.blockErr, it.result.Err), cmp.Or(frame.notice, it.notice)
		}
	}
}

// joined returns a followed by b. It may use the room of either.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(a, b...)
}
