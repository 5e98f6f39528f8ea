// Package mask sorts 64 bytes of text into classes at once. A mask has a bit for
// each byte of one class, so a few shifts find a shape with no branch on the text.
package mask

import (
	"math/bits"
	"unsafe"

	"github.com/traceveil/traceveil/internal/swar"
)

// Size is how many bytes a mask stands for.
const Size = 64

// A Table gives each byte a 1 in the lane (byte) of every class that it is in. Each
// further row has the bit one higher.
type Table [4][256]uint64

// NewTable returns the table for up to eight classes.
func NewTable(classes ...func(byte) bool) *Table {
	t := new(Table)
	for c := range 256 {
		for lane, holds := range classes {
			t[0][c] |= swar.Bit(holds(byte(c))) << (8 * lane)
		}
		t[1][c], t[2][c], t[3][c] = t[0][c]<<1, t[0][c]<<2, t[0][c]<<3
	}
	return t
}

// Head returns the bytes that text starts with, only to be read: the text itself or,
// if it is short, a copy in spare with zeros after it.
func Head(text string, spare *[Size]byte) *[Size]byte {
	if len(text) >= Size {
		return (*[Size]byte)(unsafe.Pointer(unsafe.StringData(text)))
	}
	*spare = [Size]byte{}
	copy(spare[:], text)
	return spare
}

// Sort returns a mask for each of the table's classes, in order.
func (t *Table) Sort(in *[Size]byte) (a, b, c, d, e, f, g, h uint64) {
	// Each eight bytes give a row of an 8 by 8 matrix of bytes. Its transpose has a
	// row for each class.
	const quads, pairs, singles = 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF, 0x00FF00FF00FF00FF
	a, e = exchange(t.four(in, 0)|t.four(in, 4)<<4, t.four(in, 32)|t.four(in, 36)<<4, quads, 32)
	b, f = exchange(t.four(in, 8)|t.four(in, 12)<<4, t.four(in, 40)|t.four(in, 44)<<4, quads, 32)
	c, g = exchange(t.four(in, 16)|t.four(in, 20)<<4, t.four(in, 48)|t.four(in, 52)<<4, quads, 32)
	d, h = exchange(t.four(in, 24)|t.four(in, 28)<<4, t.four(in, 56)|t.four(in, 60)<<4, quads, 32)
	a, c = exchange(a, c, pairs, 16)
	b, d = exchange(b, d, pairs, 16)
	e, g = exchange(e, g, pairs, 16)
	f, h = exchange(f, h, pairs, 16)
	a, b = exchange(a, b, singles, 8)
	c, d = exchange(c, d, singles, 8)
	e, f = exchange(e, f, singles, 8)
	g, h = exchange(g, h, singles, 8)
	return a, b, c, d, e, f, g, h
}

func (t *Table) four(in *[Size]byte, at int) uint64 {
	return t[0][in[at]] | t[1][in[at+1]] | t[2][in[at+2]] | t[3][in[at+3]]
}

// exchange swaps the bits of b under mask with the bits of a that lie n higher.
func exchange(a, b, mask uint64, n uint) (uint64, uint64) {
	differ := (a>>n ^ b) & mask
	return a ^ differ<<n, b ^ differ
}

// Runs marks the first byte of each run of at least n, which is from 1 to 32.
func Runs(m uint64, n uint) uint64 {
	m &= m >> (n / 2)
	m &= m >> ((n + 1) / 4)
	m &= m >> ((n + 3) / 8)
	m &= m >> ((n + 7) / 16)
	m &= m >> ((n + 15) / 32)
	return m &^ (m << 1)
}

// Across is 1 if a run of at least n goes on from the mask before into m.
func Across(before, m uint64, n int) uint64 {
	return m & swar.Bit(bits.LeadingZeros64(^before)+bits.TrailingZeros64(^m) >= n)
}
