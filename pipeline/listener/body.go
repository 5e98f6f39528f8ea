package listener

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/sync/semaphore"

	"github.com/traceveil/traceveil/pipeline"
)

const (
	// admitTimeout is how long a request waits for room. It leaves an SDK, whose own
	// timeout is ten seconds, time to hear the answer and try again.
	admitTimeout = 3 * time.Second
	firstRead    = 32 << 10
)

var (
	tooLarge   = &refusal{status: http.StatusRequestEntityTooLarge, text: "a record may be at most 64 MiB after decompression"}
	unreadable = &refusal{status: http.StatusBadRequest, text: "the body is cut short or wrongly compressed"}
	overloaded = &refusal{status: http.StatusServiceUnavailable, text: "too much is waiting to be shipped; try again"}
)

// A budget bounds the bytes of all request bodies in memory. One request at a time
// may overdraw it, so that a body larger than the budget gets through, and requests
// that each hold a part cannot wait on one another for ever.
type budget struct {
	bytes     *semaphore.Weighted
	overdraft chan struct{}
}

func newBudget(bytes int64) *budget {
	return &budget{semaphore.NewWeighted(bytes), make(chan struct{}, 1)}
}

// A claim is one request's share of a budget.
type claim struct {
	*budget
	held      int64
	overdrawn bool
}

func (c *claim) grow(ctx context.Context, n int) bool {
	for !c.overdrawn {
		if c.bytes.TryAcquire(int64(n)) {
			c.held += int64(n)
			break
		}
		select {
		case c.overdraft <- struct{}{}:
			c.overdrawn = true
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (c *claim) release() {
	c.bytes.Release(c.held)
	if c.overdrawn {
		<-c.overdraft
	}
}

// read returns a body, decompressed, waiting for room until ctx ends. The caller
// must call release, even after a refusal. Room is taken as bytes arrive, so a
// client cannot hold it by announcing a length.
func (b *budget) read(ctx context.Context, body io.Reader, encoding string, length int64) (data []byte, release func(), _ *refusal) {
	c := &claim{budget: b}
	if length > pipeline.MaxRecord {
		return nil, c.release, tooLarge
	}
	reader, refused := decompress(body, encoding)
	if reader != body || length < 0 {
		length = pipeline.MaxRecord
	}
	for refused == nil {
		if len(data) == cap(data) {
			step := max(1, min(max(firstRead, len(data)), int(length)+1-len(data))) // one more, to meet the end
			if !c.grow(ctx, max(step, firstRead)) {                                 // a small request still costs a connection
				return nil, c.release, overloaded
			}
			data = slices.Grow(data, step)
		}
		n, err := reader.Read(data[len(data):cap(data)])
		switch data = data[:len(data)+n]; {
		case len(data) > pipeline.MaxRecord:
			refused = tooLarge
		case errors.Is(err, io.EOF):
			return data, c.release, nil
		case err != nil:
			refused = unreadable
		}
	}
	return nil, c.release, refused
}

func decompress(body io.Reader, encoding string) (reader io.Reader, _ *refusal) {
	var err error
	switch strings.ToLower(encoding) {
	case "", "identity":
		reader = body
	case "gzip":
		reader, err = gzip.NewReader(body)
	case "deflate":
		reader, err = zlib.NewReader(body)
	default:
		return nil, &refusal{status: http.StatusUnsupportedMediaType, text: "compression must be gzip, deflate or none"}
	}
	if err != nil {
		return nil, unreadable
	}
	return reader, nil
}
