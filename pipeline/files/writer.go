package files

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

var newline = []byte("\n")

// maxKept is the most room that is kept between batches.
const maxKept = 4 << 20

// A Writer is a [delivery.Sink] that ends each record with a newline, and writes
// OTLP as JSON.
type Writer struct {
	w      io.Writer
	sync   func() error
	turn   chan struct{} // a lock that a caller can give up waiting for
	lines  []byte        // room for a batch
	ledger *ledger       // nil for a stream
	torn   bool          // the last write may have ended inside a record
}

// NewWriter writes to a stream such as stdout.
func NewWriter(w io.Writer) *Writer {
	return &Writer{w: w, sync: func() error { return nil }, turn: make(chan struct{}, 1)}
}

// Append writes to the end of a file, and acknowledges once it is on the disk. It notes
// the policy of the records in the file's [Ledger].
func Append(path string) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	w := NewWriter(file)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return w, err
	}
	last := []byte{'\n'}
	if info.Size() > 0 {
		_, err = file.ReadAt(last, info.Size()-1)
	}
	w.sync, w.ledger, w.torn = file.Sync, &ledger{records: file}, last[0] != '\n'
	return w, err
}

// Publish implements [delivery.Sink]. It returns when ctx ends even if a pipe's
// reader has stalled.
func (w *Writer) Publish(ctx context.Context, messages []delivery.Message) (int, error) {
	if len(messages) == 0 {
		return 0, nil
	}
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	size := 1
	for i := range messages {
		size += len(messages[i].Data) + 1
	}
	lines := append(slices.Grow(w.lines[:0], size), '\n') // which is used only after a torn record
	for _, m := range messages {
		text := otlp.Text(m)
		if lines = append(lines, text...); !bytes.HasSuffix(text, newline) {
			lines = append(lines, '\n')
		}
	}
	if cap(lines) <= maxKept {
		w.lines = lines
	}
	written := make(chan error, 1)
	go func() {
		defer func() { <-w.turn }()
		written <- w.write(lines, messages[0].Headers) // a batch has one policy
	}()
	select {
	case err := <-written:
		if err != nil {
			return 0, err
		}
		return len(messages), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (w *Writer) write(lines []byte, headers []delivery.Header) error {
	if w.ledger != nil {
		if err := w.ledger.note(headers); err != nil {
			return err
		}
	}
	if !w.torn {
		lines = lines[1:]
	}
	n, err := w.w.Write(lines)
	if n > 0 {
		w.torn = lines[n-1] != '\n'
	}
	if err != nil {
		return err
	}
	return w.sync()
}
