package pipeline

import (
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// A findingCache remembers what the detectors found in recent texts, since traces
// repeat themselves. It holds hashes under a random seed, and no text.
type findingCache struct {
	// keys has each text's key, with its lowest bit set unless the text is clean.
	keys  [1 << 13][ways]atomic.Uint64
	found [1 << 11][ways]atomic.Pointer[cached]
}

// ways is how many slots a key may be in.
const ways = 4

// bucket returns the slots of a table that a key may be in.
func bucket[T any](table [][ways]T, key uint64) *[ways]T { return &table[key>>3%uint64(len(table))] }

type cached struct {
	key      uint64
	findings []trace.Finding
	hasViews bool
}

// clean stands for texts with neither findings nor disguises, which most are.
var clean cached

// maxCached is the most findings that are kept for one text.
const maxCached = 256

var cacheSeed = maphash.MakeSeed()

// keyOfText identifies all that the detectors go by. Its lowest bit is clear.
func keyOfText(s trace.Segment, guard bool) uint64 {
	return (maphash.Comparable(cacheSeed, [2]string{s.Text, s.Field}) ^ uint64(roleIndex(s.Role))<<2 ^ swar.Bit(guard)<<1) &^ 1
}

func (c *findingCache) get(key uint64) *cached {
	for keys, i := bucket(c.keys[:], key), 0; i < ways; i++ {
		switch keys[i].Load() {
		case key:
			return &clean
		case key | 1:
			return c.findingsOf(key)
		}
	}
	return nil
}

func (c *findingCache) findingsOf(key uint64) *cached {
	for slots, i := bucket(c.found[:], key), 0; i < ways; i++ {
		if found := slots[i].Load(); found != nil && found.key == key {
			return found
		}
	}
	return nil
}

func (c *findingCache) put(key uint64, findings []trace.Finding, hasViews bool) {
	if len(findings) > maxCached {
		return
	}
	if len(findings) > 0 || hasViews {
		slots := bucket(c.found[:], key)
		slots[vacancy(key, func(i uint64) bool { return slots[i].Load() == nil })].Store(&cached{key, slices.Clone(findings), hasViews})
		key |= 1
	}
	keys := bucket(c.keys[:], key)
	keys[vacancy(key, func(i uint64) bool { return keys[i].Load() == 0 })].Store(key)
}

// vacancy returns an empty slot if there is one, and else one that the key picks.
func vacancy(key uint64, isEmpty func(uint64) bool) uint64 {
	for i := range uint64(ways) {
		if isEmpty(i) {
			return i
		}
	}
	return key >> 32 % ways
}
