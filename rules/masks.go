package rules

import "math/bits"

// masks has, for each class of byte, a bit for each byte of a block.
type masks struct{ lower, upper, digit, lead, dash, gap, colon, at uint64 }

// firstLead is the lowest of the bytes that start a letter from Greek up to Chinese.
const firstLead = 0xCE

// lanes gives each byte a 1 in the lane (byte) of every class that it is in, in
// the order of the fields of masks.
var lanes = func() (table [256]uint64) {
	for lane, members := range []string{lowers, uppers, digits, "", "-_", " .-/()", ":", "@"} {
		for _, c := range []byte(members) {
			table[c] |= 1 << (8 * lane)
		}
	}
	for c := firstLead; c < 0xF0; c++ {
		table[c] = 1 << 24
	}
	return table
}()

// fill classifies the first 64 bytes of text.
func (m *masks) fill(text string) {
	var rows [8]uint64
	i := 0
	for ; i < 8 && len(text) >= 8; i, text = i+1, text[8:] {
		rows[i] = lanes[text[0]] + 2*lanes[text[1]] + 4*(lanes[text[2]]+2*lanes[text[3]]) +
			16*(lanes[text[4]]+2*lanes[text[5]]+4*(lanes[text[6]]+2*lanes[text[7]]))
	}
	if i < 8 {
		for j := len(text) - 1; j >= 0; j-- {
			rows[i] = 2*rows[i] + lanes[text[j]]
		}
	}
	// rows is an 8 by 8 matrix of bytes. Its transpose has a row for each class.
	const quads, pairs, singles = 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF, 0x00FF00FF00FF00FF
	a, e := exchange(rows[0], rows[4], quads, 32)
	b, f := exchange(rows[1], rows[5], quads, 32)
	c, g := exchange(rows[2], rows[6], quads, 32)
	d, h := exchange(rows[3], rows[7], quads, 32)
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

// shift marks the bytes that come n after a marked byte.
func shift(cur, prev uint64, n uint) uint64 { return cur<<n | prev>>(64-n) }

// wordEdges marks the first and last letter of each word. It agrees with
// startsWord and endsWord.
func wordEdges(cur, prev *masks, next byte) (starts, ends uint64) {
	letter := cur.lower | cur.upper
	lowerNext := cur.lower>>1 | lanes[next]<<63
	upperNext := cur.upper>>1 | lanes[next]>>8<<63
	starts = letter&^shift(letter, prev.lower|prev.upper, 1) | cur.upper&(shift(cur.lower, prev.lower, 1)|lowerNext)
	ends = letter&^(lowerNext|upperNext) | cur.lower&upperNext
	return starts, ends
}

// tellingLetters marks those words of one letter that can end a phrase: the last of
// "d.o.b" and "a/c", and the one in "7z" and "-u".
func tellingLetters(cur, prev *masks, lone, prevLone uint64) uint64 {
	fresh := ^shift(cur.lower|cur.upper|cur.digit|cur.dash, prev.lower|prev.upper|prev.digit|prev.dash, 2)
	return lone & (shift(cur.gap, prev.gap, 1)&shift(lone, prevLone, 2) | shift(cur.digit|cur.dash, prev.digit|prev.dash, 1)&fresh)
}

// rareShapes marks the last byte of "DE89" and "AB 1" (codes), and of "2a02:",
// "-4f-9a-3c-" and "b.54c2." (colons).
func rareShapes(cur, prev *masks) (codes, colons uint64) {
	alnum, prevAlnum := cur.lower|cur.upper|cur.digit, prev.lower|prev.upper|prev.digit
	joint, prevJoint := cur.colon|cur.dash, prev.colon|prev.dash
	if colons = joint & shift(joint, prevJoint, 3); colons != 0 {
		colons &= shift(joint, prevJoint, 6) & shift(joint, prevJoint, 9) & shift(alnum, prevAlnum, 1)
	}
	if cur.digit|prev.digit>>56 == 0 {
		return 0, colons
	}
	fresh := ^shift(alnum, prevAlnum, 4)
	codes = fresh & shift(cur.upper, prev.upper, 3) & shift(cur.upper, prev.upper, 2) & cur.digit
	colons |= cur.colon & shift(cur.digit, prev.digit, 4) &^ shift(alnum, prevAlnum, 5) & shift(alnum, prevAlnum, 3) & shift(alnum, prevAlnum, 2)
	figure, prevFigure := cur.digit|shift(cur.digit, prev.digit, 1), prev.digit|prev.digit<<1
	colons |= cur.gap &^ cur.dash & shift(cur.gap, prev.gap, 5) & shift(alnum, prevAlnum, 6) & shift(alnum, prevAlnum, 3) & shift(alnum, prevAlnum, 2) &
		(shift(figure, prevFigure, 1) | shift(figure, prevFigure, 3))
	return codes, colons
}

// runs remembers, from the block before, the bytes that end a run of at least
// 1, 2, 4 and 8 marked bytes, and of the length looked for.
type runs struct{ one, two, four, eight, full uint64 }

// reach7 marks the seventh byte of each run in m.
func (r *runs) reach7(m uint64) uint64 {
	two := m & shift(m, r.one, 1)
	four := two & shift(two, r.two, 2)
	full := four & shift(four, r.four, 3)
	first := full &^ shift(full, r.full, 1)
	r.one, r.two, r.four, r.full = m, two, four, full
	return first
}

// reach16 marks the sixteenth byte of each run in m.
func (r *runs) reach16(m uint64) uint64 {
	two := m & shift(m, r.one, 1)
	four := two & shift(two, r.two, 2)
	eight := four & shift(four, r.four, 4)
	full := eight & shift(eight, r.eight, 8)
	first := full &^ shift(full, r.full, 1)
	r.one, r.two, r.four, r.eight, r.full = m, two, four, eight, full
	return first
}

// tailSize returns the length of the word whose last letter is marked at last, or
// tailLength if that is less.
func tailSize(starts, prevStarts uint64, last int) int {
	return bits.LeadingZeros64(starts<<(^last&63)|prevStarts>>1>>(last&63)|1<<(64-tailLength)) + 1
}
