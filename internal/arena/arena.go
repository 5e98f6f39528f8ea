// Package arena lets a batch of records give its memory back all at once, for the
// next batch to use. A stream then runs in a few megabytes that stay in the
// processor's cache, and leaves the collector little to do.
//
// Nothing may refer to an arena's memory once it is freed. A string that outlives
// its record must be cloned.
package arena

import (
	"math/bits"
	"sync"
	"unsafe"
)

// An Arena is a set of chunks that are freed together. It is safe for concurrent
// use. A nil arena stands for the heap, which is never freed by hand.
type Arena struct {
	mu     sync.Mutex
	chunks []interface{ free() }
}

// Adopt makes the arena the owner of a chunk, if there is one.
func Adopt[T any](a *Arena, c *Chunk[T]) {
	if a != nil && c != nil && c.home != nil {
		a.mu.Lock()
		a.chunks = append(a.chunks, c)
		a.mu.Unlock()
	}
}

// Free returns the arena's chunks to their pools. The arena can then be used again.
func (a *Arena) Free() {
	if a == nil {
		return
	}
	for _, c := range a.chunks {
		c.free()
	}
	clear(a.chunks)
	a.chunks = a.chunks[:0]
}

// Pooled chunks have sizes from 16 KiB to 4 MiB, each twice the one before.
const (
	minChunk = 16 << 10
	sizes    = 9
)

// A Pool holds the chunks of one type that are not in use. The zero value is empty.
type Pool[T any] struct{ bySize [sizes]sync.Pool }

// Bytes is the pool for text. Unlike all others, its chunks do not come zeroed.
var Bytes Pool[byte]

// A Chunk is a piece of memory from a pool.
type Chunk[T any] struct {
	Items []T
	home  *sync.Pool // nil if it is too large to keep
}

// Get returns a chunk of at least n items.
func (p *Pool[T]) Get(n int) *Chunk[T] {
	item := int(unsafe.Sizeof(*new(T)))
	size := bits.Len(uint(max(n*item-1, 0) / minChunk))
	if size >= sizes {
		return &Chunk[T]{Items: make([]T, n)}
	}
	home := &p.bySize[size]
	if c, ok := home.Get().(*Chunk[T]); ok {
		return c
	}
	return &Chunk[T]{make([]T, minChunk<<size/item), home}
}

// WipesText is set by tests, so that they notice a string that was kept too long.
var WipesText bool

func (c *Chunk[T]) free() {
	if _, isText := any(c).(*Chunk[byte]); !isText || WipesText {
		clear(c.Items)
	}
	c.home.Put(c)
}

// A Slab deals out the items of an arena to one goroutine. The zero value uses the heap.
type Slab[T any] struct {
	arena *Arena
	pool  *Pool[T]
	left  []T
}

// In returns a slab that takes chunks from the pool, and leaves them to the arena.
func (p *Pool[T]) In(a *Arena) Slab[T] { return Slab[T]{arena: a, pool: p} }

// Make returns n items, with no room to append to.
func (s *Slab[T]) Make(n int) []T {
	if n > len(s.left) {
		return s.makeMore(n)
	}
	items := s.left[:n:n]
	s.left = s.left[n:]
	return items
}

func (s *Slab[T]) makeMore(n int) []T {
	if s.arena == nil {
		return make([]T, n)
	}
	c := s.pool.Get(n)
	Adopt(s.arena, c)
	if len(c.Items)-n > len(s.left) {
		s.left = c.Items[n:]
	}
	return c.Items[:n:n]
}

// New returns one item.
func (s *Slab[T]) New() *T { return &s.Make(1)[0] }

// Clone returns a copy of items, or nil if there are none.
func (s *Slab[T]) Clone(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	own := s.Make(len(items))
	copy(own, items)
	return own
}
