package files

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// A cutter turns text into batches. A [format.Reader] passes over a record that is too
// large, so the cutter keeps what that has read until it comes back as a frame.
type cutter struct {
	name  string
	yield func(delivery.Batch, error) bool
	text  io.Reader

	unframed bytes.Buffer
	batch    []delivery.Message
	count    int           // of records
	oversize *format.Frame // the record that unframed begins in; its Line moves with it
	parts    int           // of oversize, so far
}

func (c *cutter) run(r io.Reader) (err error) {
	if c.text, err = decode(r); err != nil {
		return err
	}
	for reader := format.NewReader(c, -1); ; c.flush() {
		frames, err := reader.Next()
		if err != nil {
			c.endOversize(c.unframed.Len())
			c.flush()
			return err
		}
		for _, frame := range frames {
			c.endOversize(c.lengthBefore(frame.Line))
			if c.count++; frame.Err != nil {
				c.oversize, c.parts = new(frame), 0
			} else {
				c.batch = append(c.batch, c.message(c.unframed.Next(len(frame.Text))))
			}
		}
	}
}

// decode undoes gzip and a byte-order mark, so that the cutter sees what is framed.
func decode(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(r)
	if head, _ := in.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(unzipped)
	}
	head, err := in.Peek(1)
	if err == nil && (head[0] == 0xEF || head[0] >= 0xFE) {
		return transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder())), nil
	}
	return in, err
}

// Read feeds the reader, which never holds much more than the largest record. So what
// lies further back than that is of the oversize one.
func (c *cutter) Read(p []byte) (int, error) {
	for c.oversize != nil && c.unframed.Len() > format.MaxRecord+2*partBytes {
		c.passPart(partBytes)
	}
	n, err := c.text.Read(p)
	c.unframed.Write(p[:n])
	return n, err
}

// lengthBefore returns how much of the oversize record is left, if the next starts at line.
func (c *cutter) lengthBefore(line int) (n int) {
	if c.oversize != nil {
		for range line - c.oversize.Line {
			n += bytes.IndexByte(c.unframed.Bytes()[n:], '\n') + 1
		}
	}
	return n
}

// endOversize passes on the last n bytes of the oversize record, if there is one, and
// then its refusal.
func (c *cutter) endOversize(n int) {
	if c.oversize == nil {
		return
	}
	for ; n > 0; n -= partBytes {
		c.passPart(min(n, partBytes))
	}
	refusal := c.message(nil)
	refusal.Err, c.oversize = c.oversize.Err, nil
	c.batch, c.unframed = append(c.batch, refusal), *bytes.NewBuffer(bytes.Clone(c.unframed.Bytes()))
}

func (c *cutter) passPart(n int) {
	c.flush()
	c.parts++
	part := c.message(c.unframed.Next(n))
	part.Part = c.parts
	c.oversize.Line += bytes.Count(part.Data, []byte("\n"))
	c.batch = append(c.batch, part)
	c.flush()
}

func (c *cutter) message(data []byte) delivery.Message {
	return delivery.Message{Data: bytes.Clone(data), Time: time.Now(), Origin: "file://" + c.name + "#" + strconv.Itoa(c.count)}
}

func (c *cutter) flush() {
	if len(c.batch) > 0 {
		c.yield(delivery.Batch{Messages: c.batch}, nil)
		c.batch = nil
	}
}
