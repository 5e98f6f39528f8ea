// Package frame cuts a file, a pipe or a message into records, without parsing them:
// JSON values, server-sent events, runs of plain lines and binary exports.
package frame

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
)

// MaxRecord is the size of the largest record, in bytes after decompression.
const MaxRecord = 64 << 20

// The reasons for which a record is refused. Neither quotes it.
var (
	ErrTooLarge   = errors.New("record is larger than 64 MiB")
	ErrUnreadable = errors.New("record is binary, and is neither OTLP traces or logs nor a Bedrock event stream")
)

// How much a Reader asks for at a time: usually, and at least.
const (
	readSize = 256 << 10
	minRead  = 512
)

// MaxBatch bounds the frames that are returned at once, since a parsed frame takes far more room than its text.
const MaxBatch = 256

// A Frame is one record of an input.
type Frame struct {
	Text string
	Line int   // where it starts, from 1
	Err  error // ErrTooLarge, in which case Text is empty
	// Part marks the next of the text of the record that was just refused. See [Reader.KeepsRefused].
	Part bool
	// Resumes marks plain lines that a file would have had in the frame before.
	Resumes bool
}

// A Reader cuts a file or stream into frames as it arrives. It undoes gzip and
// byte-order marks, and drops leading zeros. Binary input is a single frame.
type Reader struct {
	// Arena, if set, is given each buffer that no frame still to come is in.
	Arena *arena.Arena
	// KeepsRefused makes the text of an oversize record follow its refusal, in parts.
	KeepsRefused bool

	buffer  *arena.Chunk[byte]
	frames  []Frame
	head    bufio.Reader // of the input as it comes
	src     io.Reader
	opened  bool
	finite  bool // reading on will not block
	binary  bool
	pending []byte // read, but not yet a whole frame; never overwritten
	sp      splitter
	line    int
	left    int64 // how many more bytes are expected, if that is not negative
	more    bool  // pending may hold whole frames
	skip    bool  // the rest of an oversize record is being thrown away
	err     error
}

// NewReader returns a reader of r, which has about size bytes, or -1 if that is not known.
func NewReader(r io.Reader, size int64) *Reader {
	reader := new(Reader)
	reader.Reset(r, size)
	return reader
}

// SizeOf returns the size of a regular file, and -1 for anything else.
func SizeOf(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

// Reset makes the reader start on another input, as [NewReader] does.
func (r *Reader) Reset(src io.Reader, size int64) {
	r.head.Reset(src)
	room := r.pending[len(r.pending):] // small files share a buffer
	if size < 0 || size+minRead > int64(cap(room)) {
		room = nil
	}
	*r = Reader{head: r.head, frames: r.frames, buffer: r.buffer, pending: room, line: 1, left: size, finite: size >= 0}
}

// Close gives the last buffer to the arena.
func (r *Reader) Close() {
	arena.Adopt(r.Arena, r.buffer)
	r.buffer, r.pending = nil, nil
}

// Next returns the frames that have arrived, at least one, or else an error:
// [io.EOF] at the end. What was read before a failure is returned first. The
// next call reuses the slice.
func (r *Reader) Next() ([]Frame, error) {
	if !r.opened {
		r.opened, r.err = true, r.open()
	}
	for {
		for r.err == nil && !r.more && !r.fill() {
		}
		frames := r.cut()
		if r.more = len(frames) >= MaxBatch; len(frames) > 0 {
			return frames, nil
		}
		if r.err != nil {
			return nil, r.err
		}
	}
}

func (r *Reader) open() error {
	in := &r.head
	if head, _ := in.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return fmt.Errorf("gzip: %w", err)
		}
		in = bufio.NewReader(unzipped)
	}
	r.src = in
	skipHole(in)
	head, err := in.Peek(1)
	if err != nil {
		return err
	}
	if head[0] == 0xEF || head[0] >= 0xFE {
		r.src = transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	} else {
		head, _ = in.Peek(in.Buffered())
		r.binary = IsBinary(unsafe.String(&head[0], len(head)))
	}
	return nil
}

// skipHole drops the zeros that a log starts with if it was truncated while it was open.
// A binary record starts with three at most.
func skipHole(in *bufio.Reader) {
	const least = "\x00\x00\x00\x00"
	if head, _ := in.Peek(1); string(head) != least[:1] {
		return // without waiting for more of a pipe
	}
	if head, _ := in.Peek(len(least)); string(head) != least {
		return
	}
	for zeros := 1; zeros > 0; {
		_, _ = in.Peek(1) // the caller meets any error again
		head, _ := in.Peek(in.Buffered())
		zeros, _ = in.Discard(len(head) - len(bytes.TrimLeft(head, least)))
	}
}

// fill reads once, and reports whether a frame may have ended.
func (r *Reader) fill() bool {
	if cap(r.pending)-len(r.pending) < minRead {
		r.grow()
	}
	n, err := r.src.Read(r.pending[len(r.pending):cap(r.pending)])
	fresh := r.pending[len(r.pending) : len(r.pending)+n]
	r.pending, r.err = r.pending[:len(r.pending)+n], err
	r.left -= int64(n)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		r.err = errors.New("the compressed input is cut short")
	}
	return r.skip || len(r.pending) > MaxRecord || bytes.IndexByte(fresh, '\n') >= 0
}

// grow moves what is pending to a new buffer, since frames still point into the old one.
func (r *Reader) grow() {
	size := min(max(readSize, 2*len(r.pending)), MaxRecord+2*readSize)
	if r.left >= 0 && r.left < int64(size-len(r.pending)) {
		size = len(r.pending) + int(r.left) + minRead
	}
	if arena.Adopt(r.Arena, r.buffer); r.Arena == nil {
		r.buffer = &arena.Chunk[byte]{Items: make([]byte, size)}
	} else {
		r.buffer = arena.Bytes.Get(max(size, readSize))
	}
	r.pending = append(r.buffer.Items[:0], r.pending...)
}

func (r *Reader) cut() []Frame {
	frames, text := r.frames[:0], arena.AsString(r.pending)
	keep := func(part string) {
		if r.KeepsRefused && part != "" {
			frames = append(frames, Frame{Text: part, Part: true})
		}
	}
	if r.skip {
		rest := r.skipRest(text)
		if r.err != nil && r.skip { // no next line will decide
			rest = ""
		}
		keep(text[:len(text)-len(rest)])
		text = rest
	}
	partial := 0 // the length of a last line that is still arriving
	if r.err == nil {
		partial = len(text) - strings.LastIndexByte(text, '\n') - 1
	}
	for text != "" && !r.skip && len(frames) < MaxBatch {
		n := len(text)
		if !r.binary {
			n = r.sp.next(text[:n-partial], r.err != nil)
		} else if r.err == nil {
			n = 0
		}
		if n > MaxRecord || n == 0 && len(text) > MaxRecord {
			frames, r.sp.given = append(frames, Frame{Line: r.line, Err: ErrTooLarge}), 0
			if n == 0 {
				n, r.skip = len(text), true
			}
			keep(text[:n])
		} else if n == 0 || n == len(text)-partial && n < maxPlainFrame && len(text) <= MaxRecord && r.finite && r.err == nil {
			// A frame that stops where the read did may go on, and a file's frames must not depend on its reads.
			break
		} else {
			frames = append(frames, Frame{Text: text[:n], Line: r.line, Resumes: r.sp.resumes})
			r.sp.took(n)
		}
		if r.sp.oneLine && text[n-1] == '\n' {
			r.line++
		} else {
			r.line += strings.Count(text[:n], "\n")
		}
		text = text[n:]
	}
	r.frames, r.pending = frames, r.pending[len(r.pending)-len(text):]
	return frames
}

// skipRest throws away the rest of an oversize record: its line or, if it is a
// document of several lines, everything up to the line that closes it.
func (r *Reader) skipRest(text string) string {
	for at := 0; at < len(text) && !r.binary; {
		end := ascii.LineEnd(text, at)
		if text[end-1] != '\n' {
			break
		}
		if r.sp.scanned > 0 && end == len(text) { // the next line decides
			return text[end-1:]
		}
		r.line++
		if r.sp.scanned == 0 || text[end] == '}' || text[end] == ']' {
			r.skip = r.sp.scanned > 0
			r.sp = splitter{}
			if !r.skip {
				return text[end:]
			}
		}
		at = end
	}
	return ""
}
