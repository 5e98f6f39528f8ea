package tagger

import (
	"encoding/binary"
	"math/bits"

	"github.com/traceveil/traceveil/internal/swar"
)

// sift finds the first block from this position on in which words start that may
// matter. It returns the block's end and a mark for each, or no marks.
func (f Filter) sift(text string, at int) (end int, sifted uint64) {
	var spare block
	for t, parts := lookups, f.bytes(); sifted == 0 && at < len(text); at += blockSize {
		b, size := blockAt(text, at, &spare)
		l := t.layout(b, size)
		if l.starts()&l.digits() != 0 {
			sifted = l.houseNumbers()
		}
		starts := l.starts() &^ l.digits() & ((l.words ^ l.other) >> 1) // of two letters or more
		sifted |= t.loud(b, (*set)(parts[:]), l.words, starts&^l.upper)
		if starts&l.upper != 0 {
			sifted |= t.unusual(b, (*[quietSize]byte)(parts[2*setSize:]), l.words, starts&l.upper)
		}
		if l.leads() != 0 {
			sifted |= t.openers(b, (*set)(parts[setSize:]), l.leads()&inBlock)
		}
	}
	return at, sifted
}

// houseNumbers marks the starts of the numbers with the surroundings that
// [Model.considerNumber] asks for. What lies before the block may be anything.
func (l layout) houseNumbers() uint64 {
	starts, small := l.starts()&l.digits(), l.small()
	afterSpace := starts & (l.spaces<<1 | 1)
	afterShortWord := afterSpace & (small<<2 | 3) & (small<<3 | 7) & (l.spaces<<4 | 15)
	// Adding a start to its word sets the bit after the word.
	ends := func(starts uint64) uint64 { return (l.words + starts) &^ l.words }
	marks := ends(starts)&l.spaces&(l.capitals()>>1)&^(l.capitals()>>2) |
		ends(afterShortWord)&l.spaces&(small>>1) |
		ends(afterSpace)&l.commas()&(l.spaces>>1)
	var picked uint64
	for ; marks != 0; marks &= marks - 1 {
		picked |= 1 << (bits.Len64(starts&(marks^(marks-1))) - 1)
	}
	return picked
}

// loud picks from the starts of lower-case words.
//
//go:noinline
func (t *tables) loud(b *block, s *set, words, starts uint64) (picked uint64) {
	for _, _, _ = *t, *b, *s; starts != 0; starts &= starts - 1 { // the nil checks, once
		start := starts & -starts
		if at := t.place(start); t.holds(s, t.wordKey(b.from(at), words>>at)) {
			picked |= start
		}
	}
	return picked
}

// unusual picks the capitalised words that are not quiet.
//
//go:noinline
func (t *tables) unusual(b *block, quiet *[quietSize]byte, words, starts uint64) (picked uint64) {
	for ; starts != 0; starts &= starts - 1 {
		start := starts & -starts
		at := t.place(start)
		key := t.wordKey(b.from(at), words>>at)
		picked |= start & -swar.Bit(binary.LittleEndian.Uint16(quiet[key>>(64-quietBits)*2:]) != uint16(key>>32))
	}
	return picked
}

// openers picks from the runes beyond ASCII.
func (t *tables) openers(b *block, s *set, leads uint64) (picked uint64) {
	for ; leads != 0; leads &= leads - 1 {
		lead := leads & -leads
		x := b.from(t.place(lead))
		picked |= lead & -(swar.Bit(t.holds(s, runeKey(x))) | swar.Bit(t.holds(s, pairKey(x))))
	}
	return picked
}
