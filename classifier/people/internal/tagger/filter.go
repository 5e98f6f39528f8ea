package tagger

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/swar"
)

const (
	setBits    = 18
	setSize    = 1 << setBits / 8
	quietBits  = 13
	quietAt    = setSize
	openersAt  = quietAt + 2<<quietBits
	filterSize = openersAt + setSize
)

// A Filter spares most words a lookup in the lexicon. It has three parts:
//
//	loud     a bit set of the lower-case words that matter
//	quiet    16-bit fingerprints of the capitalised words that do not
//	openers  a bit set of the runes beyond ASCII, and the pairs of Han characters, that matter
//
// The first two go by a word's first eight bytes.
type Filter string

// NewFilter returns the filter for words, spelled as in text, most frequent first.
func NewFilter(lexicon Lexicon, words []string) Filter {
	loud, quiet, openers := make([]byte, setSize), make([]uint16, 1<<quietBits), make([]byte, setSize)
	needed := map[uint64]bool{} // the keys of capitalised words that do matter
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		entry := lexicon.Lookup(Hash(word))
		switch {
		case t.Shape == Lower && entry.has(Lone|Cue):
			addKey(loud, filterKey(x))
		case t.Capitalised() && (entry.has(Cue) || mayBeName(word, t.Shape, entry)):
			needed[filterKey(x)] = true
		case t.Shape == Han && t.End == len(word) && entry.has(Cue|Surname):
			addKey(openers, runeKey(x))
		case t.Shape == Han && t.End < len(word) && (entry.Level(Personal) > 1 || entry.Level(Place) == 3):
			addKey(openers, pairKey(x))
		}
	}
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		key, ascii := filterKey(x), leading(alphanumerics(x)) == min(8, len(word))
		if slot := &quiet[key>>(64-quietBits)]; *slot == 0 && t.Capitalised() && ascii && !needed[key] {
			*slot = uint16(key >> 32)
		}
	}
	for r := range rune(1 << 16) {
		if r >= utf8.RuneSelf && isLatin(string(r)) {
			addKey(openers, runeKey(swar.Load(string(r), 0)))
		}
	}
	return Filter(append(appendBinary(loud, quiet), openers...))
}

func addKey(set []byte, key uint64) { set[key>>(64-setBits+3)] |= 1 << (key >> (64 - setBits) & 7) }

// holds returns all ones if the key is in a bit set, and else zero.
func holds(set *[setSize]byte, key uint64) uint64 {
	return uint64(-int64(set[key>>(64-setBits+3)]&siftTables.bit[key>>(64-setBits)&7]) >> 63)
}

func (f Filter) part(at int) *[setSize]byte { return (*[setSize]byte)([]byte(f[at : at+setSize])) }

// runeKey hashes the rune of two or three bytes that x starts with, and pairKey the
// two Han characters.
func runeKey(x uint64) uint64 { return x & (0xffff | x&0x20*(0xff0000/0x20)) * golden }
func pairKey(x uint64) uint64 { return x & (1<<(16*hanSize) - 1) * golden }

// filterKey hashes the word that x starts with, and whether the next byte is ASCII.
func filterKey(x uint64) uint64 { return x & siftTables.keyMask[leading(alphanumerics(x))] * golden }

// Dismisses reports whether text is a key, an id or a path that the gate would pass
// by: letters, digits and "_-./", with capitals only after small letters, and a
// first word of no interest. It is much quicker than [Model.Skim] on such text.
func (f Filter) Dismisses(text string) bool {
	x := swar.Load(text, 0)
	if holds(f.part(0), filterKey(x)) != 0 {
		return false
	}
	var carry uint64
	for at := 8; ; at += 8 {
		small := swar.Within(x, '_', 'z')
		others := swar.Highs ^ (small | swar.Within(x, '-', '9') | swar.Within(x, 'A', 'Z')&(small<<8|carry))
		if at >= len(text) {
			return others<<(8*uint(at-len(text))) == 0
		}
		if others != 0 {
			return false
		}
		x, carry = swar.Load(text, at), small>>56
	}
}

// Text is read in blocks, each with enough of the next to load any word in it.
const (
	blockSize = 56
	overlap   = 32
	inBlock   = 1<<blockSize - 1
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
	words, raised, leads := b.masks(size)
	starts := wordStarts(words)
	sifted := b.loud(f.part(0), words, starts&^raised)
	if starts&raised != 0 {
		sifted |= b.unusual(f.part(quietAt), words, starts&raised)
	}
	if leads != 0 {
		sifted |= b.openers(f.part(openersAt), leads)
	}
	return sifted
}

func wordStarts(words uint64) uint64 { return words &^ (words << 1) & inBlock }

// position returns the number of a lone bit.
func position(bit uint64) uint { return uint(siftTables.position[bit*deBruijn>>58]) & 63 }

// key returns the [filterKey] of the word at a position, and its length up to eight.
func (b *block) key(words uint64, at uint) (key uint64, n uint) {
	n = uint(siftTables.run[uint8(words>>at)]) & 15
	return binary.LittleEndian.Uint64(b[at:]) & siftTables.keyMask[n] * golden, n
}

// loud picks from the starts of lower-case words.
func (b *block) loud(set *[setSize]byte, words, starts uint64) (picked uint64) {
	for ; starts != 0; starts &= starts - 1 {
		start := starts & -starts
		key, _ := b.key(words, position(start))
		picked |= start & holds(set, key)
	}
	return picked
}

// unusual picks the capitalised words that are not quiet, and the numbers that could
// be a house's.
func (b *block) unusual(quiet *[setSize]byte, words, starts uint64) (picked uint64) {
	for t := &siftTables; starts != 0; starts &= starts - 1 {
		start := starts & -starts
		at := position(start)
		key, n := b.key(words, at)
		unknown := swar.Bit(binary.LittleEndian.Uint16(quiet[key>>(64-quietBits)*2:]) != uint16(key>>32))
		pass := t.opens[b[at]] & (t.closes[b[at+n]]&t.follows[b[at+n+1]] | uint8(unknown))
		picked |= start & uint64(-int64(pass)>>63)
	}
	return picked
}

// openers picks from the runes beyond ASCII.
func (b *block) openers(set *[setSize]byte, leads uint64) (picked uint64) {
	for ; leads != 0; leads &= leads - 1 {
		lead := leads & -leads
		x := binary.LittleEndian.Uint64(b[position(lead):])
		picked |= lead & (holds(set, runeKey(x)) | holds(set, pairKey(x)))
	}
	return picked
}

const deBruijn = 0x03f79d71b4ca8b09

// siftTables stand in for bit-scan instructions. On x86 those wait for the old
// value of their result, which chains each word to the last and triples the time.
var siftTables = func() (t struct {
	position [64]uint8  // of a lone bit, by its de Bruijn product
	run      [256]uint8 // the number of trailing ones
	bit      [8]uint8
	keyMask  [16]uint64 // n bytes, and the high bit of the next
	opens    [256]uint8 // 1 for a capital, 6 for a digit
	closes   [256]uint8 // what may follow a house number: 2 for a space, 4 for a comma
	follows  [256]uint8 // and what may follow that
}) {
	for i := range 256 {
		t.position[uint64(deBruijn)<<(i%64)>>58] = uint8(i % 64)
		t.run[i] = uint8(bits.TrailingZeros8(^uint8(i)))
		t.bit[i%8] = 1 << (i % 8)
		t.keyMask[i%16] = 1<<(i%16*8) - 1 | 0x80<<(i%16*8)
		t.opens['A'+i%26], t.opens['0'+i%10] = 1, 6
		t.follows['A'+i%26], t.follows['a'+i%26] = 2, 2
	}
	t.closes[' '], t.closes[','], t.follows[' '] = 2, 4, 4
	return t
}()

// masks has a bit for each ASCII letter or digit in the first 64 bytes, one for each
// that is no small letter, and one for the first byte of each longer rune in the block.
func (b *block) masks(size int) (words, raised, leads uint64) {
	for i := min(size, 63) &^ 15; i >= 0; i -= 16 {
		q := (*[16]byte)(b[i&48:])
		x := classes4((*[4]byte)(q[:])) + classes4((*[4]byte)(q[4:]))<<4 + classes4((*[4]byte)(q[8:]))<<8 + classes4((*[4]byte)(q[12:]))<<12
		words, raised, leads = words<<16|uint64(uint16(x)), raised<<16|uint64(uint32(x)>>16), leads<<16|x>>32
	}
	return words, raised, leads & inBlock
}

func classes4(b *[4]byte) uint64 {
	return classes[b[0]] + 2*classes[b[1]] + 4*(classes[b[2]]+2*classes[b[3]])
}

// classes has a lane of 16 bits for each of the masks.
var classes = func() (lanes [256]uint64) {
	for c, kind := range asciiKinds {
		lanes[c] = swar.Bit(kind != gapRune) | swar.Bit(kind > lower)<<16 | swar.Bit(c >= 0xc0)<<32
	}
	return lanes
}()
