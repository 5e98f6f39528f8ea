// Package block finds the few words of a text that may matter, without a branch for
// each word. It turns a block of text into bit masks, and tests the words that they
// mark against a small set.
package block

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/mask"
)

// Size is the number of bytes from one block to the next.
const Size = 56

const inBlock = 1<<Size - 1

// A Block is a piece of text, with enough of the next to load any word in it.
type Block [Size + 16]byte

// At returns the block at a position in text, and its layout. The block is only to be
// read: it is the text itself or, at its end, a copy in spare.
func At(text string, at int, spare *Block) (*Block, Layout) {
	b, rest := spare, text[at:]
	if len(rest) >= len(spare) {
		b = (*Block)(unsafe.Pointer(unsafe.StringData(rest)))
	} else {
		*spare = Block{}
		copy(spare[:], rest)
	}
	words, spaces, upper, other, _, _, _, _ := classes.Sort((*[mask.Size]byte)(b[:]))
	return b, Layout{words, spaces, upper, other}
}

var classes = mask.NewTable(
	func(c byte) bool { return ascii.IsUpper(c&^0x20) || ascii.IsDigit(c) },
	func(c byte) bool { return c == ' ' },
	func(c byte) bool { return ascii.IsUpper(c) || c == ',' },
	func(c byte) bool { return ascii.IsDigit(c) || c >= 0xc0 },
)

// From returns the eight bytes at the position of a lone bit.
func (b *Block) From(bit uint64) uint64 { return b.load(lookups.place(bit)) }

func (b *Block) load(at uint) uint64 { return binary.LittleEndian.Uint64(b[at&63:]) }

// A Layout has a bit for each of the first 64 bytes of a block that is of a class. It is
// small enough to stay in registers.
type Layout struct {
	Words, Spaces uint64 // words are the ASCII letters and digits
	upper, other  uint64 // two classes each, which Words tells apart
}

// Capitals marks A to Z.
func (l Layout) Capitals() uint64 { return l.upper & l.Words }

// Small marks a to z.
func (l Layout) Small() uint64 { return l.Words &^ (l.upper | l.other) }

// Digits marks 0 to 9.
func (l Layout) Digits() uint64 { return l.other & l.Words }

// Commas marks the commas.
func (l Layout) Commas() uint64 { return l.upper &^ l.Words }

// Starts marks where words start, short of the next block. A word that runs into
// the block counts as starting with it.
func (l Layout) Starts() uint64 { return l.Words &^ (l.Words << 1) & inBlock }

// Lettered marks the starts that are a letter and come before another, or before
// a rune beyond ASCII.
func (l Layout) Lettered() uint64 { return l.Starts() &^ l.other & ((l.Words ^ l.other) >> 1) }

// Leads marks where the runes beyond ASCII start, short of the next block.
func (l Layout) Leads() uint64 { return l.other &^ l.Words & inBlock }

// tables holds all that the loops over a block look up, so that one register finds it.
type tables struct {
	keyMasks [256]uint64 // a byte for each trailing one, and the high bit of the next
	patterns [256]uint32 // of four bits, for a set
	places   [64]uint8   // of a lone bit, by its de Bruijn product
}

var lookups = func() *tables {
	t := new(tables)
	for i := range 256 {
		c := byte(i)
		n := 8 * bits.TrailingZeros8(^c)
		t.keyMasks[i] = 1<<n - 1 | 0x80<<n
		for x := uint64(i + 1); bits.OnesCount32(t.patterns[i]) < 4; {
			x = (x ^ x>>32) * Golden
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
