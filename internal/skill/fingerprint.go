package skill

import (
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// Withheld text is remembered as fingerprints: a rolling hash of the last 32
// letters, stored at every eighth letter and looked up at every one. Case,
// spacing, digits and punctuation do not enter the hash, so a copy is found when
// it is re-wrapped, numbered, quoted or spaced out.
const (
	window = 32
	stride = 8
)

// A gearbox holds the tables of the rolling hash, where one register can reach them all.
type gearbox struct {
	// gear gives each letter a random number, and other bytes 0.
	gear [256]uint64
	// A letter pushes the hash on by 2 bits, so that it has left after 32 more.
	push     [256]uint64
	patterns [patternCount]uint64
}

var gears = func() *gearbox {
	g := &gearbox{patterns: patterns}
	for c := range g.gear {
		if lower := c | 0x20; lower >= 'a' && lower <= 'z' {
			g.gear[c], g.push[c] = word.Mix(word.Mix(uint64(lower), 5), 6)|3, 2
		} else if c >= utf8.RuneSelf {
			g.gear[c], g.push[c] = word.Mix(word.Mix(uint64(c), 5), 6)|3, 2
		}
	}
	return g
}()

func isLetter(c byte) bool { return gears.push[c] != 0 }

func (g *gearbox) roll(hash uint64, c byte) uint64 { return hash<<(g.push[c]&63) + g.gear[c] }

// fingerprints returns those of a text, in the room of dst: one after the first window of
// letters, one every stride from there, and one at the end. If sparse, it leaves out every other.
func fingerprints(dst []uint32, text string, sparse bool) (prints []uint32, letters int) {
	prints = slices.Grow(dst[:0], len(text)/stride+3)[:len(text)/stride+3]
	// Each byte writes to the place of the next fingerprint, so that no branch depends on the text.
	g, hash, pushed := gears, uint64(0), uint64(2*(stride-1))
	step := func(c byte) {
		hash, pushed = g.roll(hash, c), pushed+g.push[c]
		prints[pushed/(2*stride)] = uint32(hash >> 32)
	}
	for ; len(text) >= 4; text = text[4:] {
		step(text[0])
		step(text[1])
		step(text[2])
		step(text[3])
	}
	for _, c := range []byte(text) {
		step(c)
	}
	last := int(pushed / (2 * stride))
	prints, letters = prints[:last+1], int(pushed/2)-(stride-1)
	kept := prints[:0]
	for i := window / stride; i < last; i += 1 + swar.Count(sparse) {
		kept = append(kept, prints[i])
	}
	return append(kept, prints[last]), letters
}

// seek rolls the hash on from text[at], and returns the offset after the first
// byte at which the filter may hold it, or -1. Inlined, it would lose its registers.
//
//go:noinline
func (f filter) seek(text string, at int, hash uint64) (int, uint64) {
	if len(f) == 0 {
		return -1, hash
	}
	g, mask := gears, uint64(len(f)-1)
	holds := func() bool { return g.patterns[hash>>32%patternCount]&^atomic.LoadUint64(&f[hash>>32>>12&mask]) == 0 }
	for ; at < len(text)-3; at += 4 {
		four := text[at : at+4]
		if hash = g.roll(hash, four[0]); holds() {
			return at + 1, hash
		}
		if hash = g.roll(hash, four[1]); holds() {
			return at + 2, hash
		}
		if hash = g.roll(hash, four[2]); holds() {
			return at + 3, hash
		}
		if hash = g.roll(hash, four[3]); holds() {
			return at + 4, hash
		}
	}
	for ; at < len(text); at++ {
		if hash = g.roll(hash, text[at]); holds() {
			return at + 1, hash
		}
	}
	return -1, hash
}

// back returns where the window that ends at end starts.
func back(text string, end int) int {
	for pushed := uint64(0); end > 0 && pushed < 2*window; end-- {
		pushed += gears.push[text[end-1]]
	}
	return end
}
