package pipeline

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// A block is streamed text, or a run of plain lines, that is sanitized as one.
// Its item stands in the queue before the frame of its first piece.
type block struct {
	key    format.Block
	trace  string
	item   *item
	pieces []*format.Piece
	frames []*item // that its pieces are in
	size   int
	quotes int // in plain text
	closed bool
	// broken means that part of it could not be waited for, so no part can be trusted alone.
	broken bool
	// drifts means that each of its chunks has an id of its own.
	drifts bool
	guess  *guess // if no format says that it is a stream
}

// maxOpenBlocks bounds the blocks that one trace can have open.
const maxOpenBlocks = 256

func (b *block) add(it *item, piece *format.Piece) {
	b.pieces, b.size = append(b.pieces, piece), b.size+len(piece.Text)
	if b.key.IsPlain() {
		b.quotes += strings.Count(piece.Text, `"`)
	}
	if n := len(b.frames); n == 0 || b.frames[n-1] != it {
		b.frames = append(b.frames, it)
	}
}

// canStop reports whether a block can be closed before its end without harm.
func (b *block) canStop() bool { return b.key.IsPlain() || b.guess != nil }

// seemsOver reports whether a block is not worth holding for records that have not come.
func (b *block) seemsOver() bool {
	if b.guess != nil {
		return b.guess.cues < convincing || !b.guess.holds()
	}
	return b.key.IsPlain() && !b.mayContinue()
}

// gather adds an item's pieces to their blocks, and closes the blocks that it ends.
func (s *Stream) gather(it *item) {
	doc, hasLines := it.doc, false
	for i := range doc.Pieces {
		piece := &doc.Pieces[i]
		hasLines = hasLines || piece.Block.IsPlain()
		s.blockFor(it, piece).add(it, piece)
	}
	s.guessStreams(it)
	if len(doc.Ends) > 0 {
		s.memory.mend(it.home, doc.Ends)
	}
	if len(s.blocks) == 0 {
		return
	}
	movesOn := hasRole(doc, trace.User, trace.ToolResult)
	ends := func(b *block) bool {
		if b.key.IsPlain() {
			return !hasLines && !isBlank(doc) || b.size >= maxPlainBlock
		}
		return b.key.Thread != 0 || movesOn && b.key.Stream == "" || slices.Contains(doc.Ends, "") || slices.Contains(doc.Ends, b.key.Stream) ||
			b.drifts && (movesOn || len(doc.Ends) > 0)
	}
	if len(doc.Ends) > 0 && !s.hasSteadyStream(it.home) && !s.knowsStream(it) {
		s.mergeDrifting(it.home, minDrifting)
	}
	s.closeIn(it.home, ends)
	for _, name := range doc.Traces {
		s.closeIn(name, ends)
	}
}

func hasRole(doc *format.Doc, one, other trace.Role) bool {
	for i := range doc.Segments {
		if role := doc.Segments[i].Role; role == one || role == other {
			return true
		}
	}
	return false
}

func (s *Stream) blockFor(it *item, piece *format.Piece) *block {
	name := it.traceOf(piece.Scope)
	for _, b := range slices.Backward(s.blocks[name]) {
		if b.key.Role != piece.Block.Role || b.key != piece.Block {
			continue
		}
		if b.broken && len(b.pieces) >= plainPieces {
			s.cutOff(b) // it goes whatever follows, so nothing need wait for that
		} else if !b.endsBefore(it, piece) {
			return b
		}
		s.closeOne(b)
		break
	}
	returned := len(s.drifted) > 0 && s.drifted[driftKey(name, piece.Block)]
	if b := s.driftingBlock(name, piece.Block, returned); b != nil {
		return b
	}
	if open := s.blocks[name]; len(open) >= maxOpenBlocks {
		oldest := open[0]
		s.closeIn(name, func(b *block) bool { return b == oldest && (b.key.Thread != 0 || s.cutOff(b)) })
	}
	b := s.open(name, piece.Block)
	b.broken = returned || s.memory.isBroken(name, piece.Block)
	return b
}

// A smallBlock is a block with room for a line or two, which most are.
type smallBlock struct {
	block
	item   item
	pieces [2]*format.Piece
	frames [2]*item
}

func (s *Stream) open(name string, key format.Block) *block {
	room := s.room.blocks.New()
	b := &room.block
	b.key, b.trace, b.item, b.pieces, b.frames = key, name, &room.item, room.pieces[:0], room.frames[:0]
	b.item.block, b.item.home = b, name
	open := s.blocks[name]
	if open == nil {
		open, s.spare = s.spare, nil
	}
	s.blocks[name], s.queue = append(open, b), append(s.queue, b.item)
	return b
}

// cutOff marks a block that will be closed before its end. It returns true, for use with closeBlocks.
func (s *Stream) cutOff(b *block) bool {
	if !b.canStop() {
		b.broken = true
		s.memory.breakBlock(b.trace, b.key)
	}
	return true
}

func (s *Stream) closeBlocks(ends func(*block) bool) {
	for name := range s.blocks {
		s.closeIn(name, ends)
	}
}

func (s *Stream) closeOne(b *block) {
	if b != nil {
		s.closeIn(b.trace, func(other *block) bool { return other == b })
	}
}

func (s *Stream) closeIn(name string, ends func(*block) bool) {
	open := s.blocks[name]
	if len(open) == 0 {
		return
	}
	left := slices.DeleteFunc(open, func(b *block) bool {
		if ends(b) {
			s.close(b)
		}
		return b.closed
	})
	if len(left) == 0 {
		delete(s.blocks, name)
		s.spare = left
	} else if len(left) < len(open) {
		s.blocks[name] = left
	}
}

func (s *Stream) close(b *block) {
	if b.closed = true; b.guess != nil && !b.guess.close() {
		return // and it stays without a doc
	}
	w := s.room.worker
	if w == nil {
		w = s.engine.workers.Get().(*worker)
	}
	if !b.item.survives(func() { s.join(w.parser, b) }) {
		s.room.worker = nil
	} else if w != s.room.worker {
		s.engine.workers.Put(w)
	}
}

// join makes the doc of a closed block.
func (s *Stream) join(parser *format.Parser, b *block) {
	it := b.item
	if b.key.IsPlain() {
		it.doc = s.joinPlain(parser, b)
	} else {
		it.doc = parser.Join(b.pieces, format.Section{}, "")
	}
	it.raw = it.doc.Source()
	s.follow(it)
}
