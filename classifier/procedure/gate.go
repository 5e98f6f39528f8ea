package procedure

import "unicode/utf8"

const (
	gateBits = 17
	// foldCase makes four ASCII letters lower case at once. It garbles other
	// bytes, which costs only a few more look-ups.
	foldCase = 0x20202020
)

// A gate skips text that holds none of its words. It is a bit set of the hashes
// of their first four bytes, tested at every position without a branch per word.
type gate struct {
	wants ideas
	bits  [1 << gateBits / 64]uint64
}

func gateHash(four uint32) uint32 { return (four | foldCase) * 0x9e3779b1 >> (32 - gateBits) }

func (g *gate) has(four uint32) uint64 {
	h := gateHash(four)
	return g.bits[h/64] >> (h % 64) & 1
}

// add lets word and its inflections through.
func (g *gate) add(word string) {
	if len(word) >= 4 {
		g.addPrefix(word)
		if len(word) == 4 && word[3] == 'e' {
			g.addPrefix(word[:3] + "i")
		}
		return
	}
	endings := []string{" ", "'", ",", ".", ":", "-", "\n", "s", "ed", "ing", "’"}
	if word[0] >= utf8.RuneSelf {
		endings = []string{""}
	}
	for _, ending := range endings {
		g.addPrefix(word + ending)
	}
}

func (g *gate) addPrefix(prefix string) {
	if len(prefix) >= 4 {
		h := gateHash(uint32(prefix[0]) | uint32(prefix[1])<<8 | uint32(prefix[2])<<16 | uint32(prefix[3])<<24)
		g.bits[h/64] |= 1 << (h % 64)
		return
	}
	for b := range 256 {
		if b&0x20 != 0 {
			g.addPrefix(prefix + string([]byte{byte(b)}))
		}
	}
}

// skip returns the first position from i on at which one of the words may
// start, or len(text).
func (g *gate) skip(text string, i int) int {
	for ; i+8 <= len(text); i += 4 {
		s := text[i : i+8]
		x := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if g.has(uint32(x))|g.has(uint32(x>>8))|g.has(uint32(x>>16))|g.has(uint32(x>>24)) != 0 {
			break
		}
	}
	for ; i+4 <= len(text); i++ {
		s := text[i : i+4]
		if g.has(uint32(s[0])|uint32(s[1])<<8|uint32(s[2])<<16|uint32(s[3])<<24) != 0 {
			return i
		}
	}
	return len(text)
}

// nextCue returns the position of the first of g's words from i on, or
// len(text). Part of a path or of an identifier does not count.
func (l *lexicon) nextCue(g *gate, text string, i int) int {
	for i = g.skip(text, i); i < len(text); i = g.skip(text, i+1) {
		if text[i] < utf8.RuneSelf && i > 0 && glued[text[i-1]] || !utf8.RuneStart(text[i]) {
			continue
		}
		if word := l.wordAt(text, i); word.ideas&g.wants != 0 {
			return i
		}
	}
	return len(text)
}
