package skill

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// A filter answers "no" quickly for most keys that were never added. It can be read while it is added to.
type filter []uint64

// newFilter returns a filter with at least 16 bits for each of n keys.
func newFilter(n int) filter { return make(filter, 1<<bits.Len(uint(n/4+63))) }

func (f filter) place(key uint32) (*uint64, uint64) {
	return &f[int(key>>12)&(len(f)-1)], patterns[key%patternCount]
}

const patternCount = 1 << 10

// patterns are the sets of four bits that a key can have in its word of a filter.
var patterns = func() (all [patternCount]uint64) {
	for i := range all {
		for random := uint64(i); bits.OnesCount64(all[i]) < 4; {
			random = word.Mix(random, uint64(i)+1)
			all[i] |= 1 << (random >> 58)
		}
	}
	return all
}()

func (f filter) add(key uint32) {
	slot, mask := f.place(key)
	atomic.OrUint64(slot, mask)
}

// addUnshared is add for a filter that nobody reads yet.
func (f filter) addUnshared(key uint32) {
	slot, mask := f.place(key)
	*slot |= mask
}

// fetch brings a word into the processor's cache. Such reads overlap, where look-ups would
// wait one at a time. The compiler keeps an atomic load even if nothing uses its result.
func fetch(word *uint64) { atomic.LoadUint64(word) }

// expect fetches the words of some keys.
func (f filter) expect(keys []uint32) {
	for _, key := range keys {
		slot, _ := f.place(key)
		fetch(slot)
	}
}

func (f filter) has(key uint32) bool {
	slot, mask := f.place(key)
	return atomic.LoadUint64(slot)&mask == mask
}

// A set maps keys to a mark and the time at which they were added.
//
// Records are learned from in order, while earlier ones are still being sanitized.
// So a copy of a set can be read while the original is added to. A reader says what
// time it is, and does not see what later records added. That keeps the output
// independent of how records were batched.
type set struct {
	slots []uint64 // entries, with the value above the key
	count int
}

type entry struct {
	key   uint32
	value uint32 // the time above 8 bits of mark; 0 in an empty slot
}

func (e entry) mark() uint8  { return uint8(e.value) }
func (e entry) time() uint32 { return e.value >> 8 }

const maxTime = 1<<24 - 1

func unpack(slot uint64) entry { return entry{uint32(slot), uint32(slot >> 32)} }

// home returns the slot at which the search for a key starts, before it is cut to size.
func home(key uint32) int { return int(key * 0x9E3779B1 >> 8) }

// find returns the slot that has a key or else the one for it, and what is in that.
func (s *set) find(key uint32) (*uint64, entry) {
	slots := s.slots
	for i := home(key); ; i++ {
		slot := &slots[i&(len(slots)-1)]
		if e := unpack(atomic.LoadUint64(slot)); e.value == 0 || e.key == key {
			return slot, e
		}
	}
}

// add keeps the first time and mark that a key is given. The time is above 0.
func (s *set) add(key uint32, time uint32, mark uint8) {
	if s.count*3 >= len(s.slots)*2 {
		s.grow(s.count + 1)
	}
	if slot, e := s.find(key); e.value == 0 {
		atomic.StoreUint64(slot, uint64(time<<8|uint32(mark))<<32|uint64(key))
		s.count++
	}
}

// quickGrowth is the number of slots up to which a set grows fourfold, since most soon need to.
const quickGrowth = 4 << 10

// grow makes room for n keys. Copies keep the old slots.
func (s *set) grow(n int) {
	if n*3 < len(s.slots)*2 {
		return
	}
	old := s.slots
	s.slots = make([]uint64, max(1<<bits.Len(uint(max(n*3/2, 31))), min(4*len(old), quickGrowth)))
	eachFull(old, func(full uint64) {
		slot, _ := s.find(uint32(full))
		*slot = full
	})
}

// eachFull yields the slots that are not empty. Only their writer may call it.
func eachFull(slots []uint64, yield func(uint64)) {
	var full [64]uint64
	for part := range slices.Chunk(slots, len(full)) {
		n := 0
		for _, slot := range part { // a branch here could not be predicted
			full[n%len(full)], n = slot, n+swar.Count(slot != 0)
		}
		for _, slot := range full[:n] {
			yield(slot)
		}
	}
}

// expect makes room for some keys, up to a limit in all, and fetches their slots.
func (s *set) expect(keys []uint32, limit int) {
	s.grow(min(s.count+len(keys), limit))
	for _, key := range keys {
		fetch(&s.slots[home(key)&(len(s.slots)-1)])
	}
}

func (s *set) get(key, now uint32) (entry, bool) {
	if s.count == 0 {
		return entry{}, false
	}
	_, e := s.find(key)
	return e, e.value != 0 && e.time() <= now
}

func (s *set) marshal() (data []byte) {
	eachFull(s.slots, func(slot uint64) { data = binary.LittleEndian.AppendUint64(data, slot) })
	return data
}

func (s *set) unmarshal(data []byte) error {
	if len(data)%8 != 0 {
		return errors.New("a set is cut short")
	}
	s.grow(len(data) / 8)
	for ; len(data) > 0; data = data[8:] {
		e := entry{value: binary.LittleEndian.Uint32(data[4:])}
		s.add(binary.LittleEndian.Uint32(data), max(e.time(), 1), e.mark())
	}
	return nil
}

// A recent is a set that forgets its older half when it is full.
type recent struct{ young, old set }

// generation is how many keys each half of a recent holds.
const generation = 40000

// add reports whether it forgot anything.
func (r *recent) add(key, time uint32, mark uint8) (forgot bool) {
	if r.young.count >= generation {
		forgot = r.old.count > 0
		r.young, r.old = set{}, r.young
	}
	r.young.add(key, time, mark)
	return forgot
}

func (r *recent) get(key, now uint32) (entry, bool) {
	if e, ok := r.young.get(key, now); ok {
		return e, true
	}
	return r.old.get(key, now)
}

func (r *recent) has(key, now uint32) bool {
	_, ok := r.get(key, now)
	return ok
}
