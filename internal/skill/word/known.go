package word

import (
	"sync"

	"github.com/traceveil/traceveil/internal/swar"
)

// known holds what was worked out for recent words, by their spelling.
type known struct {
	words [1 << knownBits]knownWord
	long  knownWord // the latest that has no place among them
}

type knownWord struct {
	head, tail uint64 // its bytes, and zeros after them
	hash       uint64
	kind       Kind
	rarity     uint8
	mayCount   bool
}

const (
	knownBits = 12
	maxKnown  = 16 // bytes
)

var knownPool = sync.Pool{New: func() any { return new(known) }}

// find returns what is known of the word text[start:end], until the next call.
func (k *known) find(text string, start, end int) *knownWord {
	head, tail := swar.Load(text, start), uint64(0)
	switch n := uint(end - start); {
	case n < 8:
		head &= 1<<(8*n&63) - 1
	case n <= maxKnown:
		tail = swar.Load(text, end-8) >> (8 * (maxKnown - n))
	default:
		return k.long.study(text[start:end])
	}
	w := &k.words[(head+tail)*0x9E3779B97F4A7C15>>(64-knownBits)]
	if w.head != head || w.tail != tail {
		w.head, w.tail = head, tail
		w.study(text[start:end])
	}
	return w
}

func (w *knownWord) study(text string) *knownWord {
	w.hash, w.kind, w.mayCount = Hash(text), Plain, MayCount(text)
	if w.rarity = rarityOf(w.hash); w.rarity == 0 || len(text) <= 2 {
		w.kind, w.rarity = Filler, 0
	}
	return w
}
