package files

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// partBytes is the size of the parts in which an oversize record is passed on.
const partBytes = 4 << 20

// A batch is sealed as one pack, so those of a file are gathered up to batchBytes. A
// message counts for perMessage beside its data.
const batchBytes, perMessage = 1 << 20, 128

// A source is one file or pipe. An oversize record becomes its parts, and then its refusal.
type source struct {
	name     string
	reader   *frame.Reader
	queue    []delivery.Message
	isFile   bool      // so reading on will not block
	queued   int       // bytes
	err      error     // comes after the queue
	count    int       // of records
	followed bool      // see [delivery.Batch]
	now      time.Time // of the last read

	refusal error  // of the oversize record that is being read
	part    []byte // of it, not yet full
	parts   int    // of it, so far
}

func newSource(name string, r io.Reader) *source {
	size := frame.SizeOf(r)
	s := &source{name: name, reader: frame.NewReader(r, size), isFile: size >= 0}
	s.reader.KeepsRefused = true
	return s
}

// Next gives each part a batch of its own.
func (s *source) Next(context.Context) (delivery.Batch, error) {
	for s.err == nil && (len(s.queue) == 0 || s.queued < batchBytes && s.isFile) {
		s.read()
	}
	if len(s.queue) == 0 {
		return delivery.Batch{Followed: s.followed}, s.err
	}
	n := 1
	for s.queue[0].Part == 0 && n < len(s.queue) && s.queue[n].Part == 0 {
		n++
	}
	messages := s.queue[:n:n]
	if s.queue = s.queue[n:]; len(s.queue) == 0 {
		s.queue, s.queued = nil, 0 // which lets go of what was in it
		if s.err == nil && s.isFile {
			s.queue = make([]delivery.Message, 0, n+frame.MaxBatch)
		}
	}
	return delivery.Batch{Messages: messages, Followed: s.followed}, nil
}

func (s *source) read() {
	frames, err := s.reader.Next()
	if s.now, s.err = time.Now(), err; err != nil {
		s.endOversize()
	}
	for _, f := range frames {
		if f.Part {
			s.addToParts(f.Text)
			continue
		}
		s.endOversize()
		if s.count++; f.Err != nil {
			s.refusal, s.parts = f.Err, 0
		} else {
			s.add(delivery.Message{Data: []byte(f.Text)})
		}
	}
}

func (s *source) addToParts(text string) {
	for text != "" {
		n := min(len(text), partBytes-len(s.part))
		if s.part, text = append(s.part, text[:n]...), text[n:]; len(s.part) == partBytes {
			s.endPart()
		}
	}
}

func (s *source) endPart() {
	s.parts++
	s.add(delivery.Message{Data: s.part, Part: s.parts})
	s.part = nil
}

// endOversize queues the rest of the oversize record, if there is one, and then its refusal.
func (s *source) endOversize() {
	if len(s.part) > 0 {
		s.endPart()
	}
	if s.refusal != nil {
		s.add(delivery.Message{Err: s.refusal})
		s.refusal = nil
	}
}

func (s *source) add(m delivery.Message) {
	m.Time, m.Origin = s.now, "file://"+s.name+"#"+strconv.Itoa(s.count)
	s.queue, s.queued = append(s.queue, m), s.queued+len(m.Data)+perMessage
}
