package tagger

import (
	"math/bits"

	"github.com/traceveil/traceveil/classifier/internal/block"
)

// sift finds the first block from this position on in which words start that may
// matter. It returns the block's end and a mark for each, or no marks.
func (f Filter) sift(text string, at int) (end int, sifted uint64) {
	var spare block.Block
	for parts := f.bytes(); sifted == 0 && at < len(text); at += block.Size {
		b, l := block.At(text, at, &spare)
		if l.Starts()&l.Digits() != 0 {
			sifted = houseNumbers(l)
		}
		capitals := l.Lettered() & l.Capitals()
		sifted |= (*block.Set)(parts[:]).PickWords(b, l.Words, l.Lettered()^capitals, 0)
		if capitals != 0 {
			sifted |= (*block.Prints)(parts[quietAt:]).PickOthers(b, l.Words, capitals)
		}
		if l.Leads() != 0 {
			sifted |= (*block.Set)(parts[openersAt:]).PickRunes(b, l.Leads(), 0)
		}
	}
	return at, sifted
}

// houseNumbers marks the starts of the numbers with the surroundings that
// [Model.considerNumber] asks for. What lies before the block may be anything.
func houseNumbers(l block.Layout) uint64 {
	starts, small := l.Starts()&l.Digits(), l.Small()
	afterSpace := starts & (l.Spaces<<1 | 1)
	afterShortWord := afterSpace & (small<<2 | 3) & (small<<3 | 7) & (l.Spaces<<4 | 15)
	// Adding a start to its word sets the bit after the word.
	ends := func(starts uint64) uint64 { return (l.Words + starts) &^ l.Words }
	marks := ends(starts)&l.Spaces&(l.Capitals()>>1)&^(l.Capitals()>>2) |
		ends(afterShortWord)&l.Spaces&(small>>1) |
		ends(afterSpace)&l.Commas()&(l.Spaces>>1)
	var picked uint64
	for ; marks != 0; marks &= marks - 1 {
		picked |= 1 << (bits.Len64(starts&(marks^(marks-1))) - 1)
	}
	return picked
}
