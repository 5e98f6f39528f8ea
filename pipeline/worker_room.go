package pipeline

import "github.com/traceveil/traceveil/internal/arena"

// A room is where a worker puts the parts of results.
type room struct {
	arena    *arena.Arena
	text     arena.Slab[byte]
	names    arena.Slab[string]
	removals arena.Slab[Removal]
}

var pools struct {
	names    arena.Pool[string]
	removals arena.Pool[Removal]
	blocks   arena.Pool[smallBlock]
	items    arena.Pool[item]
}

// use makes the worker put docs and results in an arena, or on the heap if that is nil.
func (w *worker) use(a *arena.Arena) {
	if a != w.room.arena {
		w.parser.Use(a)
		w.room = room{a, arena.Bytes.In(a), pools.names.In(a), pools.removals.In(a)}
	}
}

// minArena is the least input, in bytes, whose docs are worth an arena. Many small
// batches may be waiting, and each would hold whole chunks.
const minArena = 32 << 10

// perItem is what an item costs beside its text, in bytes of text.
const perItem = 128

// newArena returns an arena for a batch, or nil if trace text may outlive its record:
// in the steps of a result, or in a call to the model that is given up on.
func (e *Engine) newArena() *arena.Arena {
	if e.inspects || e.model != nil {
		return nil
	}
	return new(arena.Arena)
}

// parseAll parses a batch of items into its arena, which is freed once they have left the stream.
func (e *Engine) parseAll(a *arena.Arena, items []*item, share int) {
	if len(items) == 0 {
		return
	}
	items[len(items)-1].frees = a
	e.eachIn(arenaOf(items), items, share, (*worker).parse)
}

// arenaOf returns the arena of a batch, or nil if the batch is too small to be worth using it.
func arenaOf(items []*item) *arena.Arena {
	if sizeOfAll(items)+perItem*len(items) < minArena {
		return nil
	}
	return items[len(items)-1].frees
}

// A blockRoom is where a stream puts the blocks that it opens and joins while it takes in a
// batch. They leave its queue before the batch's last item does. The zero value is the heap.
type blockRoom struct {
	worker *worker
	blocks arena.Slab[smallBlock]
}

func (r *blockRoom) open(e *Engine, a *arena.Arena) {
	*r = blockRoom{e.workers.Get().(*worker), pools.blocks.In(a)}
	r.worker.use(a)
}

func (r *blockRoom) close() {
	if w := r.worker; w != nil {
		w.use(nil)
		w.workers.Put(w)
	}
	*r = blockRoom{}
}

func sizeOfAll(items []*item) (size int) {
	for _, it := range items {
		size += len(it.raw)
	}
	return size
}
