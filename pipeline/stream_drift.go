package pipeline

import (
	"hash/maphash"
	"slices"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill/word"
)

// Some proxies give every chunk of a stream a new id, so that each opens a block.
// That looks the same as many streams that have just begun, until they end or
// there are too many for chance. Should one of their ids come again after all, the
// rest of its stream is withheld.

// minDrifting is how many chunks of that kind are taken for a stream when one with a new id says that it ends.
const minDrifting = 8

// maxDrifted bounds the ids that are remembered.
const maxDrifted = 1 << 16

func driftKey(name string, key format.Block) uint64 {
	return word.Mix(maphash.String(cacheSeed, name), maphash.String(cacheSeed, key.Stream))
}

func (s *Stream) noteDrifted(name string, key format.Block) {
	if s.drifted == nil || len(s.drifted) >= maxDrifted {
		s.drifted = map[uint64]bool{}
	}
	s.drifted[driftKey(name, key)] = true
}

// driftingBlock returns the block that takes a piece whose id no open block has, if there is one.
func (s *Stream) driftingBlock(name string, key format.Block, returned bool) *block {
	if len(s.blocks[name]) >= maxOpenBlocks && !s.hasSteadyStream(name) {
		s.mergeDrifting(name, maxOpenBlocks)
	}
	for _, b := range s.blocks[name] {
		if b.drifts && b.key == withoutStream(key) {
			b.broken = b.broken || returned
			s.noteDrifted(name, key)
			return b
		}
	}
	return nil
}

// hasSteadyStream reports whether some id has come twice, which shows that ids mean something here.
func (s *Stream) hasSteadyStream(name string) bool {
	return slices.ContainsFunc(s.blocks[name], func(b *block) bool { return b.key.Stream != "" && len(b.frames) > 1 })
}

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

// mergeDrifting joins a trace's open blocks of one chunk that differ only in their ids, if it has at least so many open.
func (s *Stream) mergeDrifting(name string, least int) {
	open := s.blocks[name]
	if len(open) < least {
		return
	}
	var left []*block
	for _, b := range open {
		if b.key.Stream == "" || b.key.Thread != 0 || len(b.frames) != 1 {
			left = append(left, b)
			continue
		}
		s.noteDrifted(name, b.key)
		key := withoutStream(b.key)
		i := slices.IndexFunc(left, func(first *block) bool { return first.drifts && first.key == key })
		if i < 0 {
			b.key, b.drifts, left = key, true, append(left, b)
			continue
		}
		first := left[i]
		first.pieces, first.frames = append(first.pieces, b.pieces...), append(first.frames, b.frames...)
		first.size, first.broken = first.size+b.size, first.broken || b.broken
		b.closed = true // and stays without a doc
	}
	s.blocks[name] = left
}
