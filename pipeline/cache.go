package pipeline

import (
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/warm"
	"github.com/traceveil/traceveil/trace"
)

// A findingCache remembers what the detectors found in recent texts, since traces
// repeat themselves. It holds hashes under a random seed, and no text.
type findingCache struct {
	// keys has each text's key, with its lowest bit set unless the text is clean.
	keys  [1 << 15]atomic.Uint64
	found [1 << 13]atomic.Pointer[cached]
}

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
	switch c.keys[key>>1%uint64(len(c.keys))].Load() {
	case key:
		return &clean
	case key | 1:
		if found := c.found[key>>1%uint64(len(c.found))].Load(); found != nil && found.key == key {
			return found
		}
	}
	return nil
}

func (c *findingCache) put(key uint64, findings []trace.Finding, hasViews bool) {
	slot := &c.keys[key>>1%uint64(len(c.keys))]
	if len(findings) == 0 && !hasViews {
		slot.Store(key)
	} else if len(findings) <= maxCached {
		c.found[key>>1%uint64(len(c.found))].Store(&cached{key, slices.Clone(findings), hasViews})
		slot.Store(key | 1)
	}
}

func (w *worker) warmDetectors() {
	warm.Table(w.cache.keys[:])
	if w.people.Warm(); w.guards() {
		w.procedure.Warm()
	}
}
