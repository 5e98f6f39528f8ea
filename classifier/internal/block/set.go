package block

import (
	"encoding/binary"

	"github.com/traceveil/traceveil/internal/swar"
)

// Golden spreads the bits of a key towards the top of the product.
const Golden = 0x9e3779b97f4a7c15

// Alphanumerics marks the ASCII letters and digits in eight bytes.
func Alphanumerics(x uint64) uint64 {
	return swar.Within(x|0x20*swar.Ones, 'a', 'z') | swar.Within(x, '0', '9')
}

// WordLength counts the ASCII letters and digits that eight bytes start with.
func WordLength(x uint64) int { return swar.First(Alphanumerics(x) ^ swar.Highs) }

// WordKey hashes the word that eight bytes start with, and whether the next byte is ASCII.
func WordKey(x uint64) uint64 { return lookups.wordKey(x, 1<<WordLength(x)-1) }

func (t *tables) wordKey(x, words uint64) uint64 { return x & t.keyMasks[uint8(words)] * Golden }

// RuneKey hashes the rune of two or three bytes that eight bytes start with.
func RuneKey(x uint64) uint64 { return x & (0xffff | x&0x20*(0xff0000/0x20)) * Golden }

// PairKey hashes the two runes of three bytes that eight bytes start with.
func PairKey(x uint64) uint64 { return x & (1<<48 - 1) * Golden }

const setBits = 13

// A Set is a Bloom filter in which a key has four bits of one 32-bit word. It suits
// up to about ten thousand keys. Its bytes are the same on every machine.
type Set [4 << setBits]byte

// Add adds a key.
func (s *Set) Add(key uint64) {
	word := s[key>>(64-setBits)*4:]
	binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|lookups.pattern(key))
}

// Holds reports whether the key may have been added.
func (s *Set) Holds(key uint64) bool { return lookups.holds(s, key) }

func (t *tables) holds(s *Set, key uint64) bool {
	return t.pattern(key)&^binary.LittleEndian.Uint32(s[key>>(64-setBits)*4:]) == 0
}

func (t *tables) pattern(key uint64) uint32 { return t.patterns[uint8(key>>(56-setBits))] }

// PickWords returns the starts whose [WordKey] the set holds, once the bits of fold
// are set in their bytes. It stays out of line to keep its loop in registers.
//
//go:noinline
func (s *Set) PickWords(b *Block, words, starts, fold uint64) (picked uint64) {
	t := lookups
	for _, _, _ = *t, *b, *s; starts != 0; starts &= starts - 1 { // the nil checks, once
		start := starts & -starts
		if at := t.place(start); t.holds(s, t.wordKey(b.load(at)|fold, words>>at)) {
			picked |= start
		}
	}
	return picked
}

// PickRunes is the same for leads, by [RuneKey] and [PairKey].
func (s *Set) PickRunes(b *Block, leads, fold uint64) (picked uint64) {
	for t := lookups; leads != 0; leads &= leads - 1 {
		lead := leads & -leads
		x := b.load(t.place(lead)) | fold
		picked |= lead & -(swar.Bit(t.holds(s, RuneKey(x))) | swar.Bit(t.holds(s, PairKey(x))))
	}
	return picked
}

const printBits = 14

// Prints holds the 16-bit fingerprints of some keys, one to a slot. Unlike a [Set], it
// forgets keys and hardly ever mistakes one.
type Prints [2 << printBits]byte

func (p *Prints) slot(key uint64) []byte { return p[key>>(64-printBits)*2:] }

// Add adds a key, unless an earlier one has its slot.
func (p *Prints) Add(key uint64) {
	if binary.LittleEndian.Uint16(p.slot(key)) == 0 {
		binary.LittleEndian.PutUint16(p.slot(key), uint16(key>>32))
	}
}

// PickOthers returns the starts whose [WordKey] has no print.
//
//go:noinline
func (p *Prints) PickOthers(b *Block, words, starts uint64) (picked uint64) {
	for t := lookups; starts != 0; starts &= starts - 1 {
		start := starts & -starts
		at := t.place(start)
		key := t.wordKey(b.load(at), words>>at)
		picked |= start & -swar.Bit(binary.LittleEndian.Uint16(p.slot(key)) != uint16(key>>32))
	}
	return picked
}
