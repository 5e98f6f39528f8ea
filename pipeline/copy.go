package pipeline

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/traceveil/traceveil/internal/frame"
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

// Each sanitizes the inputs one after another, and calls use with the results, in
// order, as they are ready. A trace may go on from one input to a later one, as a
// sub-agent's log does.
//
// Every input ends with a result that has no Data, whose Err says if it could not
// be read to its end. Each stops early only if use fails or ctx ends.
func (e *Engine) Each(ctx context.Context, inputs []Input, use func([]Result) error) error {
	return e.relay(ctx, inputs, use, false)
}

// Lend is a faster [Engine.Each] for a caller who keeps nothing. The results, and
// the slices in them, are overwritten once use returns.
func (e *Engine) Lend(ctx context.Context, inputs []Input, use func([]Result) error) error {
	return e.relay(ctx, inputs, use, true)
}

// A Reader cuts a file or pipe into records, for a [Stream].
type Reader struct{ frames *frame.Reader }

// NewReader returns a reader of r, which may be gzipped.
func NewReader(r io.Reader) *Reader { return &Reader{frame.NewReader(r, frame.SizeOf(r))} }

// Next returns the records that have arrived, at least one, or else an error: [io.EOF] at the end.
func (r *Reader) Next() ([]Record, error) {
	frames, err := r.frames.Next()
	records := make([]Record, len(frames))
	for i, f := range frames {
		records[i] = Record{Data: []byte(f.Text), Err: f.Err}
	}
	return records, err
}
