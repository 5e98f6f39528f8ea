package files

import (
	"bytes"
	"context"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// partBytes is the size of the parts in which an oversize record is passed on.
const partBytes = 4 << 20

// A source is one file or pipe.
type source struct {
	next func() (delivery.Batch, error, bool)
}

func newSource(name string, r io.Reader) source {
	// It is never stopped early, since a read of a pipe may be under way.
	next, _ := iter.Pull2(func(yield func(delivery.Batch, error) bool) {
		c := &cutter{name: name, yield: yield}
		yield(delivery.Batch{}, c.run(r))
	})
	return source{next}
}

func (s source) Next(context.Context) (delivery.Batch, error) {
	batch, err, ok := s.next()
	if !ok {
		err = io.EOF
	}
	return batch, err
}

// A cutter turns text into batches. An oversize record becomes its parts, and then its refusal.
type cutter struct {
	name  string
	yield func(delivery.Batch, error) bool

	batch   []delivery.Message
	count   int   // of records
	refusal error // of the oversize record that is being read
	unsent  bytes.Buffer
	parts   int // of it, so far
}

func (c *cutter) run(r io.Reader) error {
	reader := format.NewReader(r, -1)
	for reader.KeepsRefused = true; ; c.flush() {
		frames, err := reader.Next()
		if err != nil {
			c.endOversize()
			c.flush()
			return err
		}
		for _, frame := range frames {
			if frame.Part {
				c.unsent.WriteString(frame.Text)
				c.passParts(partBytes)
				continue
			}
			c.endOversize()
			if c.count++; frame.Err != nil {
				c.refusal, c.parts = frame.Err, 0
			} else {
				c.batch = append(c.batch, c.message([]byte(frame.Text)))
			}
		}
	}
}

// endOversize passes on the rest of the oversize record, if there is one, and then its refusal.
func (c *cutter) endOversize() {
	if c.refusal == nil {
		return
	}
	c.passParts(1)
	refusal := c.message(nil)
	refusal.Err, c.refusal = c.refusal, nil
	c.batch, c.unsent = append(c.batch, refusal), bytes.Buffer{}
}

// passParts passes on parts, each in a batch of its own, while there are at least so many bytes.
func (c *cutter) passParts(least int) {
	for c.unsent.Len() >= least {
		c.flush()
		c.parts++
		part := c.message(bytes.Clone(c.unsent.Next(partBytes)))
		part.Part = c.parts
		c.batch = append(c.batch, part)
		c.flush()
	}
}

func (c *cutter) message(data []byte) delivery.Message {
	return delivery.Message{Data: data, Time: time.Now(), Origin: "file://" + c.name + "#" + strconv.Itoa(c.count)}
}

func (c *cutter) flush() {
	if len(c.batch) > 0 {
		c.yield(delivery.Batch{Messages: c.batch}, nil)
		c.batch = nil
	}
}
