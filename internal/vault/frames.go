package vault

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
)

// A frame is a line of JSON, then the bytes that it describes, then a newline. The
// bytes stay as they are, which keeps them compressible and lets grep find them.
type frame[T, F any] interface {
	*F
	// wrap sets the frame to describe item, and returns the item's bytes.
	wrap(item T) []byte
	size() int
	unwrap(data []byte) T
}

type recordFrame struct {
	Record
	Size int `json:"size"`
}

func (f *recordFrame) wrap(r Record) []byte      { *f = recordFrame{r, len(r.Data)}; return r.Data }
func (f *recordFrame) size() int                 { return f.Size }
func (f *recordFrame) unwrap(data []byte) Record { f.Data = data; return f.Record }

type flaggedFrame struct {
	Flagged
	Size int `json:"size"`
}

func (f *flaggedFrame) wrap(r Flagged) []byte      { *f = flaggedFrame{r, len(r.Data)}; return r.Data }
func (f *flaggedFrame) size() int                  { return f.Size }
func (f *flaggedFrame) unwrap(data []byte) Flagged { f.Data = data; return f.Flagged }

type versionLine struct {
	Version int `json:"traceveil"`
}

const (
	maxPooled = 16 << 20
	usualLine = 320 // bytes in a frame's line
)

var plainBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// compressFrames returns the zstd of the version line and a frame for each item.
func compressFrames[F, T any, P frame[T, F]](items []T) ([]byte, error) {
	plain := plainBuffers.Get().(*bytes.Buffer)
	defer func() {
		if plain.Cap() <= maxPooled {
			plainBuffers.Put(plain)
		}
	}()
	plain.Reset()
	lines, next, size := json.NewEncoder(plain), P(new(F)), 0
	for _, item := range items {
		size += len(next.wrap(item)) + usualLine
	}
	plain.Grow(size)
	if err := lines.Encode(versionLine{Version}); err != nil {
		return nil, err
	}
	for _, item := range items {
		data := next.wrap(item)
		if err := lines.Encode(next); err != nil {
			return nil, err
		}
		plain.Write(data)
		plain.WriteByte('\n')
	}
	return compressor().EncodeAll(plain.Bytes(), make([]byte, 0, plain.Len()/3)), nil
}

// expandFrames undoes compressFrames. The items share one buffer.
func expandFrames[F, T any, P frame[T, F]](compressed []byte) (items []T, err error) {
	plain, err := decompressor().DecodeAll(compressed, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	line, rest, _ := bytes.Cut(plain, []byte("\n"))
	var first versionLine
	if err := decodeJSON(line, &first, &first.Version); err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		next := P(new(F))
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		if json.Unmarshal(line, next) != nil || next.size() < 0 || next.size() >= len(rest) {
			return nil, fmt.Errorf("%w: record %d is cut short", ErrDamaged, len(items)+1)
		}
		n := next.size()
		items, rest = append(items, next.unwrap(rest[:n:n])), rest[n+1:]
	}
	return items, nil
}

// decodeJSON fills dst, of which version is a field. A newer version is reported
// as such even if its shape no longer fits.
func decodeJSON(data []byte, dst any, version *int) error {
	switch err := json.Unmarshal(data, dst); {
	case *version > Version:
		return fmt.Errorf("format version %d %w", *version, ErrNewer)
	case err != nil || *version < 1:
		return fmt.Errorf("%w: not the expected JSON", ErrDamaged)
	}
	return nil
}
