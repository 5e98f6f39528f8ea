package procedure

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

const (
	gateBits = 15
	// foldCase makes four ASCII letters lower case at once. It garbles other
	// bytes, which costs only a few more look-ups.
	foldCase = 0x20202020
	// longWord is the length of a word that one test in every three bytes must hit.
	longWord = 6
	// stretch is the number of bytes that four such tests cover.
	stretch = 12
	// shortWord marks the start of a word that is shorter than longWord.
	shortWord = 1 << 3
)

// A gate skips text that holds none of its words. It is a set of the hashes of
// their first four bytes, tested without a branch per word: at every position,
// or at every third if all its words are long.
type gate struct {
	wants ideas
	open  [1 << gateBits]uint8 // for each hash, a bit for each of the first three offsets in a word, and shortWord
	short bool                 // it has a word shorter than longWord
}

func gateHash(s string) uint32 {

	four := swar.Load4(s, 0)
	return (four | foldCase) * 0x9e3779b1 >> (32 - gateBits)
}

// has sets bit n if one of the words may have the first four bytes of s at offset n.
func (g *gate) has(s string) uint32 { return uint32(g.open[gateHash(s)]) }

// add lets word and its inflections through.
func (g *gate) add(word string) {
	marks := uint8(1)
	if len(root(word)) < longWord {
		g.short, marks = true, 1|shortWord
	} else {
		g.open[gateHash(word[1:])] |= 1 << 1
		g.open[gateHash(word[2:])] |= 1 << 2
	}
	if len(word) >= 4 {
		g.addPrefix(word, marks)
		if len(word) == 4 && word[3] == 'e' {
			g.addPrefix(word[:3]+"i", marks)
		}
		return
	}
	endings := []string{" ", "'", ",", ".", ":", "-", "\n", "s", "ed", "ing", "’"}
	if word[0] >= utf8.RuneSelf {
		endings = []string{""}
	}
	for _, ending := range endings {
		g.addPrefix(word+ending, marks)
	}
}

func (g *gate) addPrefix(prefix string, marks uint8) {
	if len(prefix) >= 4 {
		g.open[gateHash(prefix)] |= marks
		return
	}
	for b := range 256 {
		if b&0x20 != 0 {
			g.addPrefix(prefix+string([]byte{byte(b)}), marks)
		}
	}
}

// skip returns the first position from i on at which one of the words may
// start, or len(text).
func (g *gate) skip(text string, i int) int {
	if !g.short {
		i = g.leap(text, i)
	}
	for ; i+8+longWord <= len(text); i += 8 {
		s := text[i : i+8+longWord]
		hits := uint64(g.has(s)|g.has(s[1:])<<8|g.has(s[2:])<<16|g.has(s[3:])<<24) |
			uint64(g.has(s[4:])|g.has(s[5:])<<8|g.has(s[6:])<<16|g.has(s[7:])<<24)<<32
		for hits &= mayStart(s); hits != 0; hits &= hits - 1 {
			if j := bits.TrailingZeros64(hits) / 8 & 7; g.has(s[j:])&shortWord|g.has(s[j+2:])&(1<<2) != 0 {
				return i + j
			}
		}
	}
	for ; i+4 <= len(text); i++ {
		if g.has(text[i:])&1 != 0 {
			return i
		}
	}
	return len(text)
}

// mayStart has a 1 in each of the first eight bytes, unless it lies within a rune or is
// ASCII after a letter.
func mayStart(s string) uint64 {
	const ones = 0x0101010101010101
	x := binary.LittleEndian.Uint64([]byte(s[:8]))
	folded := x&(0x7f*ones) | 0x20*ones
	letter := ((folded + (0x80-'a')*ones) ^ (folded + (0x7f-'z')*ones)) &^ x
	return ^(letter<<8&^x | x&^(x<<1)) >> 7 & ones
}

// leap is skip for long words. It stops a little short of the end of text.
func (g *gate) leap(text string, i int) int {
	for ; i+stretch+longWord <= len(text); i += stretch {
		s := text[i : i+stretch+longWord]
		if g.has(s[2:])|g.has(s[5:])|g.has(s[8:])|g.has(s[11:]) == 0 {
			continue
		}
		for j := range stretch {
			if g.has(s[j:])&(g.has(s[j+2:])>>2)&1 != 0 {
				return i + j
			}
		}
	}
	return i
}

// nextCue returns the position of the first of g's words from i on, or
// len(text). Part of a path or of an identifier does not count.
func (l *lexicon) nextCue(g *gate, text string, i int) int {
	for i = g.skip(text, i); i < len(text); i = g.skip(text, i+1) {
		if text[i] < utf8.RuneSelf && i > 0 && glued[text[i-1]] || !utf8.RuneStart(text[i]) {
			continue
		}
		word := l.wordAt(text, i)
		if word.ideas&g.wants != 0 {
			return i
		}
		if ascii.IsDigit(text[i]) { // a long list of numbers is one word, and is read once
			i = word.end - 1
		}
	}
	return len(text)
}
