package rules

import "github.com/traceveil/traceveil/internal/mask"

// masks has, for each class of byte, a bit for each byte of a block.
type masks struct{ lower, upper, digit, lead, dash, gap, colon, at uint64 }

var byteClasses = mask.NewTable(ofClass(lower), ofClass(upper), ofClass(digit), ofClass(scriptLead), ofClass(dash), ofClass(numberGap), ofClass(colon), ofClass(atSign))

func ofClass(c class) func(byte) bool { return func(b byte) bool { return is(b, c) } }

// A block is 64 bytes of text, and room to read a word from the last of them. It has zeros
// outside the text. Blocks overlap: the margin and the 64th byte only show what surrounds the body.
type block [64 + 7]byte

const (
	margin = 8
	stride = 64 - margin - 1
	body   = (1<<stride - 1) << margin
)

// fill classifies the bytes of a block.
func (m *masks) fill(b *block) {
	m.lower, m.upper, m.digit, m.lead, m.dash, m.gap, m.colon, m.at = byteClasses.Sort((*[mask.Size]byte)(b[:]))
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
