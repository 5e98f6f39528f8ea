package pipeline

import (
	"slices"

	"github.com/traceveil/traceveil/internal/format"
)

// Some proxies give every chunk of a stream a new id, so that each opens a block.
// That looks the same as many streams that have just begun, until they end or
// there are too many for chance.

// minDrifting is how many chunks of that kind are taken for a stream when one with a new id says that it ends.
const minDrifting = 2

func withoutStream(key format.Block) format.Block {
	key.Stream = ""
	return key
}

// knowsStream reports whether an earlier record opened a block of a stream that an item ends.
func (s *Stream) knowsStream(it *item) bool {
	return slices.ContainsFunc(s.blocks[it.home], func(b *block) bool {
		return b.frames[0] != it && slices.Contains(it.doc.Ends, b.key.Stream)
	})
}

// mergeDrifting joins a trace's open blocks that differ only in their ids, if there
// are at least so many and no id has come twice.
func (s *Stream) mergeDrifting(name string, least int) {
	open := s.blocks[name]
	isLone := func(b *block) bool { return b.key.Stream != "" && b.key.Thread == 0 && len(b.frames) == 1 }
	if len(open) < least || slices.ContainsFunc(open, func(b *block) bool { return b.key.Stream != "" && len(b.frames) > 1 }) {
		return
	}
	var left []*block
	for _, b := range open {
		i := slices.IndexFunc(left, func(first *block) bool { return first.drifts && first.key == withoutStream(b.key) })
		switch {
		case !isLone(b):
			left = append(left, b)
		case i < 0:
			b.key, b.drifts, left = withoutStream(b.key), true, append(left, b)
		default:
			first := left[i]
			first.pieces, first.frames = append(first.pieces, b.pieces...), append(first.frames, b.frames...)
			first.size, first.broken = first.size+b.size, first.broken || b.broken
			b.closed = true // and stays without a doc
		}
	}
	s.blocks[name] = left
}
