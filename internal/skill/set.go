package skill

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// A filter answers "no" quickly for most keys that were never added.
type filter []uint64

// newFilter returns a filter with at least 16 bits for each of n keys.
func newFilter(n int) filter { return make(filter, 1<<bits.Len(uint(n/4+63))) }

func (f filter) place(key uint32) (*uint64, uint64) {
	return &f[int(key>>12)&(len(f)-1)], patterns[uint8(key)]
}

// patterns are the sets of three bits that a key can have in its word of a filter.
var patterns = func() (all [256]uint64) {
	for i := range all {
		all[i] = 1<<(i&63) | 1<<((i>>2+i>>6*13+21)&63) | 1<<((i*11+i>>6*29+40)&63)
	}
	return all
}()

func (f filter) add(key uint32) {
	slot, mask := f.place(key)
	*slot |= mask
}

func (f filter) has(key uint32) bool {
	slot, mask := f.place(key)
	return *slot&mask == mask
}

// A set maps keys to a mark and the time at which they were added.
//
// Records are learned from in order but sanitized in parallel, so a reader says
// what time it is, and does not see what later records added. That keeps the
// output independent of how records were batched.
type set struct {
	slots []entry
	count int
}

type entry struct {
	key   uint32
	value uint32 // the time above 8 bits of mark; 0 in an empty slot
}

func (e entry) mark() uint8  { return uint8(e.value) }
func (e entry) time() uint32 { return e.value >> 8 }

const maxTime = 1<<24 - 1

func (s *set) slot(key uint32) *entry {
	mask := len(s.slots) - 1
	for i := int(key*0x9E3779B1>>8) & mask; ; i = (i + 1) & mask {
		if e := &s.slots[i]; e.value == 0 || e.key == key {
			return e
		}
	}
}

// add keeps the first time and mark that a key is given. The time is above 0.
func (s *set) add(key uint32, time uint32, mark uint8) {
	if s.count*3 >= len(s.slots)*2 {
		s.grow(s.count * 2)
	}
	if e := s.slot(key); e.value == 0 {
		*e = entry{key, time<<8 | uint32(mark)}
		s.count++
	}
}

// grow makes room for n keys.
func (s *set) grow(n int) {
	if n*3 < len(s.slots)*2 {
		return
	}
	old := s.slots
	s.slots = make([]entry, 1<<bits.Len(uint(max(n*3/2, 31))))
	for _, e := range old {
		if e.value != 0 {
			*s.slot(e.key) = e
		}
	}
}

func (s *set) get(key, now uint32) (entry, bool) {
	if s == nil || s.count == 0 {
		return entry{}, false
	}
	e := *s.slot(key)
	return e, e.value != 0 && e.time() <= now
}

func (s *set) size() int {
	if s == nil {
		return 0
	}
	return 8 * len(s.slots)
}

func (s *set) entries(yield func(entry) bool) {
	if s == nil {
		return
	}
	for _, e := range s.slots {
		if e.value != 0 && !yield(e) {
			return
		}
	}
}

func (s *set) marshal() (data []byte) {
	for e := range s.entries {
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, e.key), e.value)
	}
	return data
}

func unmarshalSet(data []byte) (*set, error) {
	if len(data)%8 != 0 {
		return nil, errors.New("a set is cut short")
	}
	s := new(set)
	s.grow(len(data) / 8)
	for ; len(data) > 0; data = data[8:] {
		e := entry{value: binary.LittleEndian.Uint32(data[4:])}
		s.add(binary.LittleEndian.Uint32(data), max(e.time(), 1), e.mark())
	}
	return s, nil
}

// A recent is a set that forgets its older half when it is full.
type recent struct{ young, old *set }

// generation is how many keys each half of a recent holds.
const generation = 40000

// add reports whether it forgot anything.
func (r *recent) add(key, time uint32, mark uint8) (forgot bool) {
	if r.young == nil || r.young.count >= generation {
		forgot = r.old != nil
		r.young, r.old = new(set), r.young
	}
	r.young.add(key, time, mark)
	return forgot
}

func (r recent) get(key, now uint32) (entry, bool) {
	if e, ok := r.young.get(key, now); ok {
		return e, true
	}
	return r.old.get(key, now)
}

func (r recent) has(key, now uint32) bool {
	_, ok := r.get(key, now)
	return ok
}
