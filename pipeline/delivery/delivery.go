// Package delivery says what the service asks of the places that records come
// from and go to. Kafka, OTLP and files each implement it.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Message is a record in transit: raw from a [Source], sanitized to a [Sink].
type Message struct {
	Data    []byte
	Format  Format // a source that does not know it leaves it zero
	Key     []byte
	Headers []Header
	// Partition is the input partition whose order the message must keep, or
	// [ByKey] if only messages with the same key need stay in order.
	Partition int

	// Set by a source.
	Origin   string    // where the message lies, without any of its content
	Position int64     // where to resume so as to read it again
	Time     time.Time // when the source received it
	Err      error     // why it could not be read whole; content-free
	Flags    []string  // reasons to flag it for review; content-free
	// Hidden maps the texts that a gateway kept from its upstream to their kinds. It is as raw as Data.
	Hidden map[string]string
	// Part numbers, from 1, the parts of a record that is too large to process. Each
	// comes in a batch of its own, and is only sealed. A message with Err follows the last.
	Part int

	// Set for a sink.
	ID string // the same for every duplicate of the record
	// Credentials are the headers with which a Langfuse SDK identifies itself. They
	// are for Langfuse alone.
	Credentials map[string]string
}

// ByKey is the [Message.Partition] of a message that is placed by its key.
const ByKey = -1

// A Header travels beside a record in Kafka.
type Header struct {
	Name  string
	Value []byte
}

// The headers that the service adds. It drops any that arrive with the prefix.
const (
	HeaderPrefix = "traceveil-"
	PolicyHeader = HeaderPrefix + "policy"
	LevelHeader  = HeaderPrefix + "level"
)

// A Format says which OTLP payload a message is. It is zero for any other record.
type Format struct {
	Signal Signal
	JSON   bool // or else protobuf
}

// OTLP reports whether the message is an OTLP payload.
func (f Format) OTLP() bool { return f.Signal != "" }

// A Signal is a kind of telemetry, spelt as in the OTLP paths.
type Signal string

// The signals that carry agent traces.
const (
	Traces Signal = "traces"
	Logs   Signal = "logs"
)

// An Input is a topic or a set of files.
type Input interface {
	// Run gives the consumer each source, maybe several at once. It returns when the
	// input ends, or ctx does, and every call of Consume has returned.
	Run(ctx context.Context, consumer Consumer) error
}

// A Consumer reads the sources of an input.
type Consumer interface {
	// Consume reads a source until it ends, or ctx does because it was taken away.
	Consume(ctx context.Context, source Source) error
	// InputFailed is told of a failure that the input will retry by itself.
	InputFailed(err error)
}

// A Serial consumer can follow a trace from one source into the next, as from a session's
// file into those of its sub-agents.
type Serial interface {
	// Series returns a consumer of sources that come one after another.
	Series() Consumer
}

// A Source yields messages in order: one Kafka partition, or one file.
type Source interface {
	// Next waits for more messages, but may return none. It returns io.EOF at the
	// end. A [Resumable] source may be asked again after any other error.
	Next(ctx context.Context) (Batch, error)
}

// A Batch is a few megabytes of messages at most, or one larger message.
type Batch struct {
	Messages []Message
	Next     int64 // the position after the batch
	Lost     int64 // positions that the source dropped before they were read
	CaughtUp bool  // the source had no more when it was read
	// Followed promises a [Serial] consumer another source straight after this one, so that
	// small ones can be shipped together. It counts with io.EOF too.
	Followed bool
}

// A Resumable source remembers how far it was read. Commit and End may be called
// during Next.
type Resumable interface {
	Source
	// Place names the source the same way on every worker, like a folder, and
	// gives the position that reading starts at.
	Place() (name string, position int64)
	// Commit records that everything before position is done with.
	Commit(ctx context.Context, position int64) error
	// End returns the position after the newest message.
	End(ctx context.Context) (int64, error)
}

// A Sink is a destination. It is safe for concurrent use.
type Sink interface {
	// Publish returns how many messages, from the first on, the destination has
	// acknowledged; later ones may have arrived too. It may stop early with no
	// error. An error other than [ErrRefused] and [Rejected] is worth another try.
	Publish(ctx context.Context, messages []Message) (int, error)
}

var (
	// ErrRefused means that the first unacknowledged message will never be taken.
	ErrRefused = errors.New("refused")
	// ErrDenied means that credentials were turned down.
	ErrDenied = errors.New("access denied")
)

// Rejected reports how many spans or log records a destination dropped from
// messages that it acknowledged. OTLP forbids sending them again.
type Rejected int64

func (r Rejected) Error() string { return fmt.Sprintf("the destination dropped %d items", int64(r)) }

// Busy is a failure whose destination said when to try again.
type Busy struct {
	Err  error
	Wait time.Duration
}

func (b Busy) Error() string { return b.Err.Error() }
func (b Busy) Unwrap() error { return b.Err }
