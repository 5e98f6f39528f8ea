package tagger

import (
	"encoding/binary"
	"math/bits"
)

const (
	loudBits   = 18
	loudSize   = 1 << loudBits / 8
	quietBits  = 13
	filterSize = loudSize + 2<<quietBits
)

// A Filter spares most words a lookup in the lexicon. Its first part is a bit set
// of the lower-case words that matter. Its second holds 16-bit fingerprints of
// capitalised words that do not. Both go by a word's first eight bytes.
type Filter string

// NewFilter returns the filter for words, spelled as in text, most frequent first.
func NewFilter(lexicon Lexicon, words []string) Filter {
	loud, quiet := make([]byte, loudSize), make([]uint16, 1<<quietBits)
	needed := map[uint64]bool{} // the keys of capitalised words that do matter
	for _, word := range words {
		t := Read(word, 0)
		entry, key := lexicon.Lookup(t.Hash), filterKey(loadPadded(word, 0))
		switch {
		case t.Shape == Lower && entry.has(Lone|Cue):
			bit := key >> (64 - loudBits)
			loud[bit/8] |= 1 << (bit % 8)
		case t.Capitalised() && (entry.has(Cue) || mayBeName(word, t.Shape, entry)):
			needed[key] = true
		}
	}
	for _, word := range words {
		t, x := Read(word, 0), loadPadded(word, 0)
		key, ascii := filterKey(x), leading(alphanumerics(x)) == min(8, len(word))
		if slot := &quiet[key>>(64-quietBits)]; *slot == 0 && t.Capitalised() && ascii && !needed[key] {
			*slot = uint16(key >> 32)
		}
	}
	return Filter(appendBinary(loud, quiet))
}

// filterKey hashes the word that x starts with, and whether the next byte is ASCII.
func filterKey(x uint64) uint64 { return x & siftTables.keyMask[leading(alphanumerics(x))] * golden }

// Dismisses reports whether text is a key, an id or a path that the gate would pass
// by: letters, digits and "_-./", with capitals only after small letters, and a
// first word of no interest. It is much quicker than [Model.Skim] on such text.
func (f Filter) Dismisses(text string) bool {
	x := loadPadded(text, 0)
	if bit := filterKey(x) >> (64 - loudBits); f[bit/8]>>(bit%8)&1 != 0 {
		return false
	}
	var carry uint64
	for at := 8; ; at += 8 {
		small := within(x, '_', 'z')
		others := highs ^ (small | within(x, '-', '9') | within(x, 'A', 'Z')&(small<<8|carry))
		if at >= len(text) {
			return others<<(8*uint(at-len(text))) == 0
		}
		if others != 0 {
			return false
		}
		x, carry = loadPadded(text, at), small>>56
	}
}

// Text is read in blocks, each with enough of the next to load any word in it.
const (
	blockSize = 56
	overlap   = 24
)

type block [blockSize + overlap]byte

// sift marks the positions in the block at this position where a word starts that
// may matter.
func (f Filter) sift(text string, at int) uint64 {
	if rest := text[at:]; len(rest) < len(block{}) {
		var padded block
		copy(padded[:], rest)
		return f.siftBlock(&padded, len(rest))
	}
	return f.siftBlock((*block)([]byte(text[at:at+len(block{})])), 64)
}

// siftBlock does not branch on the words, since that would be unpredictable.
func (f Filter) siftBlock(b *block, size int) uint64 {
	table, t := (*[filterSize]byte)([]byte(f)), &siftTables
	words, sifted := b.masks(size)
	for starts := words &^ (words << 1) & (1<<blockSize - 1); starts != 0; starts &= starts - 1 {
		start := starts & -starts
		at := uint(t.position[start*deBruijn>>58]) & 63
		n := uint(t.run[uint8(words>>at)]) & 15
		key := binary.LittleEndian.Uint64(b[at:]) & t.keyMask[n] * golden
		loud := table[key>>(64-loudBits+3)] & t.bit[key>>(64-loudBits)&7]
		slot := loudSize + key>>(64-quietBits)*2
		unusual := bitOf(uint16(table[slot])|uint16(table[slot+1])<<8 != uint16(key>>32))
		pass := loud | t.opens[b[at]]&(t.closes[b[at+n]]|uint8(unusual))
		sifted |= start & uint64(-int64(pass)>>63)
	}
	return sifted
}

const deBruijn = 0x03f79d71b4ca8b09

// siftTables stand in for bit-scan instructions. On x86 those wait for the old
// value of their result, which chains each word to the last and triples the time.
var siftTables = func() (t struct {
	position [64]uint8  // of a lone bit, by its de Bruijn product
	run      [256]uint8 // the number of trailing ones
	bit      [8]uint8
	keyMask  [16]uint64 // n bytes, and the high bit of the next
	opens    [256]uint8 // 1 for a capital, 2 for a digit
	closes   [256]uint8 // 2 for what may follow a house number
}) {
	for i := range 256 {
		t.position[uint64(deBruijn)<<(i%64)>>58] = uint8(i % 64)
		t.run[i] = uint8(bits.TrailingZeros8(^uint8(i)))
		t.bit[i%8] = 1 << (i % 8)
		t.keyMask[i%16] = 1<<(i%16*8) - 1 | 0x80<<(i%16*8)
		t.opens['A'+i%26], t.opens['0'+i%10] = 1, 2
	}
	t.closes[' '], t.closes[','] = 2, 2
	return t
}()

// masks has a bit for each ASCII letter or digit in the first 64 bytes, and one
// for the first byte of each longer rune in the block.
func (b *block) masks(size int) (words, leads uint64) {
	var all uint64
	for i := min(size, 63) &^ 7; i >= 0; i -= 8 {
		x := binary.LittleEndian.Uint64(b[i&63:])
		words = words<<8 | gather(alphanumerics(x))
		all |= x
	}
	if all&highs != 0 {
		for i := 0; i < blockSize; i += 8 {
			x := binary.LittleEndian.Uint64(b[i:])
			leads |= gather(x&(x<<1)&highs) << i
		}
	}
	return words, leads
}

func bitOf(yes bool) uint64 {
	if yes {
		return 1
	}
	return 0
}
