package rules

import "github.com/traceveil/traceveil/internal/swar"

// masks has, for each class of byte, a bit for each byte of a block.
type masks struct{ lower, upper, digit, lead, dash, gap, colon, at uint64 }

// lanes gives each byte a 1 in the lane (byte) of every class that it is in, in
// the order of the fields of masks. Each further table has the bit one higher.
var lanes = func() (tables [4][256]uint64) {
	for n := range tables {
		for b, own := range classes {
			for lane, c := range [...]class{lower, upper, digit, scriptLead, dash, numberGap, colon, atSign} {
				tables[n][b] |= swar.Bit(own&c != 0) << (8*lane + n)
			}
		}
	}
	return tables
}()

// A block is 64 bytes of text, and room to read a word from the last of them. It has zeros
// outside the text. Blocks overlap: the margin and the 64th byte only show what surrounds the body.
type block [64 + 7]byte

const (
	margin = 8
	stride = 64 - margin - 1
	body   = (1<<stride - 1) << margin
)

func (b *block) quad(i int) uint64 {
	return lanes[0][b[i]] | lanes[1][b[i+1]] | lanes[2][b[i+2]] | lanes[3][b[i+3]]
}

// fill classifies the bytes of a block.
func (m *masks) fill(in *block) {
	// Each eight bytes give a row of an 8 by 8 matrix of bytes. Its transpose has a
	// row for each class.
	const quads, pairs, singles = 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF, 0x00FF00FF00FF00FF
	a, e := exchange(in.quad(0)|in.quad(4)<<4, in.quad(32)|in.quad(36)<<4, quads, 32)
	b, f := exchange(in.quad(8)|in.quad(12)<<4, in.quad(40)|in.quad(44)<<4, quads, 32)
	c, g := exchange(in.quad(16)|in.quad(20)<<4, in.quad(48)|in.quad(52)<<4, quads, 32)
	d, h := exchange(in.quad(24)|in.quad(28)<<4, in.quad(56)|in.quad(60)<<4, quads, 32)
	a, c = exchange(a, c, pairs, 16)
	b, d = exchange(b, d, pairs, 16)
	e, g = exchange(e, g, pairs, 16)
	f, h = exchange(f, h, pairs, 16)
	m.lower, m.upper = exchange(a, b, singles, 8)
	m.digit, m.lead = exchange(c, d, singles, 8)
	m.dash, m.gap = exchange(e, f, singles, 8)
	m.colon, m.at = exchange(g, h, singles, 8)
}

// exchange swaps the bits of b under mask with the bits of a that lie n higher.
func exchange(a, b, mask uint64, n uint) (uint64, uint64) {
	differ := (a>>n ^ b) & mask
	return a ^ differ<<n, b ^ differ
}

// words marks the first and last letter of each word, as startsWord and endsWord have
// them. Of the words of one letter, only those end that can end a phrase: the last of
// "d.o.b" and "a/c", and the one in "7z" and "-u".
func (m *masks) words() (starts, ends uint64) {
	letter := m.lower | m.upper
	starts = first(letter) | m.upper&(m.lower<<1|m.lower>>1)
	ends = letter&^(letter>>1) | m.lower&(m.upper>>1)
	lone, mark := starts&ends, m.digit|m.dash
	return starts, ends &^ (lone &^ (m.gap<<1&(lone<<2) | first(mark)<<1&^(letter<<2)))
}

// rareShapes marks the last byte of "DE89" and "AB 1" (codes), and of "2a02:",
// "4f-9a-3c-" and "b.54c2." (groups).
func (m *masks) rareShapes() (codes, groups uint64) {
	alnum, joint := m.lower|m.upper|m.digit, m.colon|m.dash
	codes = m.digit & (longer(m.upper, 1) &^ (alnum << 2) << 2)
	two := longer(alnum, 1)
	pair := joint & (two << 1)
	quad := m.colon & (m.digit &^ (alnum << 1) << 4)
	dotted := m.gap &^ m.dash & (m.gap & (alnum << 1) << 5) & (m.digit<<1 | m.digit<<2 | m.digit<<3 | m.digit<<4)
	return codes, longer(longer(pair, 3), 3) | (quad|dotted)&(two<<2)
}

// longer keeps those ends of runs that have another n bytes before them.
func longer(ends uint64, n uint) uint64 { return ends & (ends << n) }

// first keeps the first of each row of marks.
func first(marks uint64) uint64 { return marks &^ (marks << 1) }

// A run remembers the ends of runs that are too long to be seen in a block's margin.
type run uint64

// carry returns ends with its margin filled from the block before.
func (r *run) carry(ends uint64) uint64 {
	*r = run(ends&body) | *r>>stride
	return uint64(*r)
}
