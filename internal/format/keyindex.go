package format

import (
	"github.com/traceveil/traceveil/internal/swar"
)

// A keyIndex knows a key by the bytes ahead of the reader, so that most keys
// are neither scanned for their end nor looked up again when they are labelled.
type keyIndex struct {
	slots [1 << keyBits]keySlot
	known []*keyInfo // by number, from 1
	study func(key string) *keyInfo
}

type keySlot struct {
	head, tail     uint64 // see spelling
	number, length uint16
}

const (
	keyBits  = 12
	maxKnown = 1 << 15
	// spelled is how many bytes of a key, with its closing quote, a slot holds.
	spelled = 16
)

func (x *keyIndex) slot(head, tail uint64) *keySlot {
	return &x.slots[(head+tail*3)*0x9E3779B97F4A7C15>>(64-keyBits)]
}

// spelling clears whatever follows the first quote in two words.
func spelling(head, tail uint64) (uint64, uint64) {
	marks := swar.Equal(head, '"')
	return swar.Through(head, marks), swar.Through(tail, swar.Equal(tail, '"')) & -swar.Bit(marks == 0)
}

// number returns the number of a key, given its spelling, or 0 if there is no room for it.
func (x *keyIndex) number(key string, head, tail uint64) uint16 {
	slot := x.slot(head, tail)
	if len(key) >= spelled && slot.number != 0 { // long keys often start alike
		tail = tail*31 + swar.LoadUnchecked(key, len(key)-8) + uint64(len(key))
		slot = x.slot(head, tail)
	}
	if slot.head == head && slot.tail == tail && slot.number != 0 && key == x.known[slot.number].text {
		return slot.number
	}
	if len(x.known) == maxKnown {
		return 0
	}
	*slot = keySlot{head, tail, uint16(len(x.known)), uint16(len(key))}
	x.known = append(x.known, x.study(key))
	return slot.number
}

// makeRoom starts the index again if it is filling up. No node may be using its numbers.
func (x *keyIndex) makeRoom() {
	if len(x.known) > maxKnown/2 {
		clear(x.slots[:])
		x.known = x.known[:1]
	}
}
