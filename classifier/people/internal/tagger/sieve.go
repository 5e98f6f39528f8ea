package tagger

import (
	"encoding/binary"
	"math/bits"
)

// A Sieve finds the tokens that may equal one of a few words, in any case.
type Sieve [64]uint64

func sieveKey(x uint64) uint64 { return x & 0x1f1f1f * golden >> 52 }

// Add adds a word of at least three bytes.
func (s *Sieve) Add(word string) {
	key := sieveKey(loadPadded(word, 0))
	s[key/64] |= 1 << (key % 64)
}

// Next returns the first token at or after from that may start like a word in
// the sieve, as [Read] would.
func (s *Sieve) Next(text string, from int) Token {
	for ; from < len(text); from += blockSize {
		var b block
		words, leads := b.masks(copy(b[:], text[from:]))
		for starts := words&^(words<<1)&(1<<blockSize-1) | leads; starts != 0; starts &= starts - 1 {
			i := bits.TrailingZeros64(starts) & 63
			if key := sieveKey(binary.LittleEndian.Uint64(b[i:])); s[key/64]>>(key%64)&1 != 0 && startsToken(text, from+i) {
				return Read(text, from+i)
			}
		}
	}
	return Read(text, len(text))
}
