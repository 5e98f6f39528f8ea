package tagger

import (
	"iter"
	"math/bits"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

// A Sieve finds the tokens that may equal one of a few words, in any case.
type Sieve [64]uint64

func sieveKey(x uint64) uint64 { return x & 0x1f1f1f * block.Golden >> 52 }

// Add adds a word of at least three bytes.
func (s *Sieve) Add(word string) {
	key := sieveKey(swar.Load(word, 0))
	s[key/64] |= 1 << (key % 64)
}

// Starts yields, in order, where the tokens start that begin like a word in the sieve.
func (s *Sieve) Starts(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text); from += block.Size {
			for sifted := s.sift(text, from); sifted != 0; sifted &= sifted - 1 {
				if at := from + bits.TrailingZeros64(sifted); startsToken(text, at) && !yield(at) {
					return
				}
			}
		}
	}
}

func (s *Sieve) sift(text string, from int) (sifted uint64) {
	var spare block.Block
	b, l := block.At(text, from, &spare)
	for starts := l.Lettered() | l.Leads(); starts != 0; starts &= starts - 1 {
		start := starts & -starts
		if key := sieveKey(b.From(start)); s[key/64]>>(key%64)&1 != 0 {
			sifted |= start
		}
	}
	return sifted
}
