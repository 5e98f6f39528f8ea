package format

import (
	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/escape"
)

// A room is where a parser puts what its docs are made of.
type room struct {
	docs     arena.Slab[Doc]
	segments arena.Slab[Segment]
	pieces   arena.Slab[Piece]
	sources  arena.Slab[source]
	scopes   arena.Slab[Scope]
	calls    arena.Slab[*Scope]
	names    arena.Slab[string]
}

var pools struct {
	docs     arena.Pool[Doc]
	segments arena.Pool[Segment]
	pieces   arena.Pool[Piece]
	sources  arena.Pool[source]
	scopes   arena.Pool[Scope]
	calls    arena.Pool[*Scope]
	names    arena.Pool[string]
}

// Use makes the parser put its next docs in an arena, or on the heap if that is nil.
// The names of traces are on the heap either way.
func (p *Parser) Use(a *arena.Arena) {
	p.room = room{
		pools.docs.In(a), pools.segments.In(a), pools.pieces.In(a), pools.sources.In(a),
		pools.scopes.In(a), pools.calls.In(a), pools.names.In(a),
	}
	p.slab = escape.NewSlab(arena.Bytes.In(a))
}
