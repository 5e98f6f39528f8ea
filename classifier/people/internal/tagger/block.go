package tagger

import (
	"encoding/binary"
	"math/bits"

	"github.com/traceveil/traceveil/internal/swar"
)

// Text is read in blocks, each with enough of the next to load any word in it.
const (
	blockSize = 56
	overlap   = 16
	inBlock   = 1<<blockSize - 1
)

type block [blockSize + overlap]byte

// blockAt returns the block at this position, and how much of it is text. At the
// end of the text it is a copy in spare.
func blockAt(text string, at int, spare *block) (b *block, size int) {
	if rest := []byte(text[at:]); len(rest) >= len(spare) {
		return (*block)(rest), len(spare)
	}
	*spare = block{}
	return spare, copy(spare[:], text[at:])
}

// from returns the eight bytes at a position.
func (b *block) from(at uint) uint64 { return binary.LittleEndian.Uint64(b[at&63:]) }

// A layout has a bit for each of the first 64 bytes of a block that is of a class. It is
// small enough to stay in registers.
type layout struct {
	words, spaces uint64 // words are the ASCII letters and digits
	upper, other  uint64 // two classes each, which words tells apart
}

func (l layout) capitals() uint64 { return l.upper & l.words }
func (l layout) commas() uint64   { return l.upper &^ l.words }
func (l layout) digits() uint64   { return l.other & l.words }
func (l layout) small() uint64    { return l.words &^ (l.upper | l.other) }
func (l layout) starts() uint64   { return l.words &^ (l.words << 1) & inBlock }

// leads marks the first bytes of the runes beyond ASCII.
func (l layout) leads() uint64 { return l.other &^ l.words }

// tables holds all that the loops over a block look up, so that one register finds it.
type tables struct {
	classes  [4][256]uint64 // for a byte in each of four places, 16 bits for each mask of a layout
	keyMasks [256]uint64    // a byte for each trailing one, and the high bit of the next
	patterns [256]uint32    // of four bits, for a set
	places   [64]uint8      // of a lone bit, by its de Bruijn product
}

var lookups = func() *tables {
	t := new(tables)
	for i, kind := range asciiKinds {
		lanes := swar.Bit(kind != gapRune) | swar.Bit(i == ' ')<<16 | swar.Bit(kind == upper || i == ',')<<32 | swar.Bit(kind == digit || i >= 0xc0)<<48
		for place := range t.classes {
			t.classes[place][i] = lanes << place
		}
		n := 8 * bits.TrailingZeros8(^uint8(i))
		t.keyMasks[i] = 1<<n - 1 | 0x80<<n
		for x := uint64(i + 1); bits.OnesCount32(t.patterns[i]) < 4; {
			x = (x ^ x>>32) * golden
			t.patterns[i] |= 1 << (x >> 59)
		}
		t.places[uint64(deBruijn)<<(i%64)>>58] = uint8(i % 64)
	}
	return t
}()

const deBruijn = 0x03f79d71b4ca8b09

// place returns the number of a lone bit. On x86 a bit-scan instruction would wait for
// the old value of its result, which chains each word to the last and triples the time.
func (t *tables) place(bit uint64) uint { return uint(t.places[bit*deBruijn>>58]) & 63 }

// layout classifies a block of which size bytes are text.
func (t *tables) layout(b *block, size int) layout {
	var q1, q2, q3 uint64
	q0 := ((t.four(b[12:])<<4+t.four(b[8:]))<<4+t.four(b[4:]))<<4 + t.four(b[:])
	if size > 16 {
		q1 = ((t.four(b[28:])<<4+t.four(b[24:]))<<4+t.four(b[20:]))<<4 + t.four(b[16:])
	}
	if size > 32 {
		q2 = ((t.four(b[44:])<<4+t.four(b[40:]))<<4+t.four(b[36:]))<<4 + t.four(b[32:])
	}
	if size > 48 {
		q3 = ((t.four(b[60:])<<4+t.four(b[56:]))<<4+t.four(b[52:]))<<4 + t.four(b[48:])
	}
	// Each has a quarter of every mask. Two rounds of swaps transpose them.
	const even = 0x0000ffff0000ffff
	x, y := (q0>>16^q1)&even, (q2>>16^q3)&even
	q0, q1, q2, q3 = q0^x<<16, q1^x, q2^y<<16, q3^y
	x, y = uint64(uint32(q0>>32^q2)), uint64(uint32(q1>>32^q3))
	return layout{q0 ^ x<<32, q1 ^ y<<32, q2 ^ x, q3 ^ y}
}

func (t *tables) four(b []byte) uint64 {
	return t.classes[0][b[0]] + t.classes[1][b[1]] + t.classes[2][b[2]] + t.classes[3][b[3]]
}
