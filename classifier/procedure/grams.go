package procedure

import "github.com/traceveil/traceveil/internal/swar"

const (
	gramBits = 15
	// stride is the distance between tests of four bytes, of which one lies within
	// the first longWord bytes of any word.
	stride   = 3
	longWord = stride + 3
	// stretch is the number of bytes that are tested without a branch.
	stretch = 8 * stride
)

// grams is a quicker gate for a few long words. For the hash of four bytes, bit n
// says that one of the words may have them at offset n.
type grams [1 << gramBits]uint8

func gramHash(x uint64) uint32 { return uint32(x|foldCase) * 0x9e3779b1 >> (32 - gramBits) }

// add reports whether the word was long enough to add.
func (g *grams) add(word string) bool {
	for offset := range stride {
		g[gramHash(swar.Load(word, offset))] |= 1 << offset
	}
	return len(word) >= longWord
}

// leap returns the first position from i on at which one of the words may start,
// or len(text).
func (g *grams) leap(text string, i int) int {
	for ; i+longWord <= len(text); i += stretch {
		for ; i+stretch+8 <= len(text); i += stretch {
			at := func(n int) uint8 { return g[gramHash(swar.LoadUnchecked(text, i+stride*n+stride-1))] }
			if at(0)|at(1)|at(2)|at(3)|at(4)|at(5)|at(6)|at(7) != 0 {
				break
			}
		}
		for j := i; j < i+stretch && j+longWord <= len(text); j += stride {
			for offsets, start := g.at(text, j+stride-1), j; offsets != 0; offsets, start = offsets<<1&(1<<stride-1), start+1 {
				if offsets>>(stride-1) != 0 && g.at(text, start)&(g.at(text, start+stride-1)>>(stride-1))&1 != 0 {
					return start
				}
			}
		}
	}
	return len(text)
}

func (g *grams) at(text string, i int) uint8 {
	if i+4 > len(text) {
		return 0
	}
	return g[gramHash(uint64(swar.Load4(text, i)))]
}
