package rules

import (
	"math/bits"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// A wordSet matches words in any case. It is an open table of their fingerprints, so that a
// look-up reads at most one line of memory and compares no text. The maps of internal/wordset
// match exactly, and would need a copy of each word in lower case.
type wordSet struct {
	lengths, initials uint32 // a bit for each that some word has
	slots             []uint32
}

func newWordSet(words string) wordSet {
	list := strings.Fields(words)
	set := wordSet{slots: make([]uint32, 2<<bits.Len(uint(len(list))))}
	for _, word := range list {
		set.lengths |= 1 << len(word)
		set.initials |= 1 << (word[0] % 32)
		slot, sum := set.find(word)
		*slot = sum
	}
	return set
}

func (w *wordSet) has(word string) bool {
	if w.lengths>>len(word)&(w.initials>>(at(word, 0)%32))&1 == 0 {
		return false
	}
	slot, _ := w.find(word)
	return *slot != 0
}

// find returns the slot that holds word, or else the free one where it belongs, and what it would hold.
func (w *wordSet) find(word string) (slot *uint32, sum uint32) {
	whole := fingerprint(word)
	for i := int(whole >> 48); ; i++ {
		if slot, sum = &w.slots[i&(len(w.slots)-1)], uint32(whole)|1; *slot == 0 || *slot == sum {
			return slot, sum
		}
	}
}

// fingerprint hashes a word of 1 to 24 bytes, with its ASCII letters in lower case.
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
	return sum
}
