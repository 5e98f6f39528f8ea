package rules

import (
	"math/bits"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// A wordSet matches words in any case. It is an open table of their fingerprints, so that a
// look-up reads one line of memory and compares no text.
type wordSet []uint64

func newWordSet(words string) wordSet {
	list := strings.Fields(words)
	set := make(wordSet, 4<<bits.Len(uint(len(list))))
	for _, word := range list {
		sum := fingerprint(word)
		set[set.find(sum)] = sum
	}
	return set
}

func (w wordSet) has(word string) bool {
	return word != "" && len(word) <= longestWord && w[w.find(fingerprint(word))] != 0
}

// find returns the slot that holds sum, or the free one where it belongs.
func (w wordSet) find(sum uint64) int {
	for i := int(sum >> 48); ; i++ {
		if i &= len(w) - 1; w[i] == 0 || w[i] == sum {
			return i
		}
	}
}

// fingerprint hashes a word of 1 to 24 bytes, with its ASCII letters in lower case. It is never 0.
func fingerprint(word string) uint64 {
	mix := func(sum, part uint64) uint64 {
		high, low := bits.Mul64(sum^(part|swar.Within(part, 'A', 'Z')>>2), 0x9E3779B97F4A7C15)
		return high ^ low
	}
	n := len(word)
	sum := uint64(n) * 0xD6E8FEB86659FD93
	switch {
	case n < 4:
		sum = mix(sum, uint64(word[0])|uint64(word[n/2])<<8|uint64(word[n-1])<<16)
	case n <= 8:
		sum = mix(sum, uint64(swar.Load4(word, 0))|uint64(swar.Load4(word, n-4))<<32)
	default:
		sum = mix(mix(mix(sum, swar.Load(word, 0)), swar.Load(word, n/2-4)), swar.Load(word, n-8))
	}
	return sum | 1
}
