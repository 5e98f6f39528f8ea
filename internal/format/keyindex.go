package format

import (
	"strings"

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
	keyBits  = 11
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

// fill makes slot stand for the key that s starts with, which is new or longer than
// a slot can spell. It reports false for a key that must be read the slow way.
func (x *keyIndex) fill(slot *keySlot, s string, head, tail uint64) bool {
	if n := int(slot.length); slot.number != 0 && n < len(s) && s[n] == '"' && s[:n] == x.known[slot.number].text {
		return true
	}
	length := plainEnd(s, 0, '"')
	if length > maxKey || !strings.HasPrefix(s[length:], `"`) || len(x.known) == maxKnown {
		return false
	}
	*slot = keySlot{head, tail, uint16(len(x.known)), uint16(length)}
	x.known = append(x.known, x.study(s[:length]))
	return true
}

// makeRoom starts the index again if it is filling up. No node may be using its numbers.
func (x *keyIndex) makeRoom() {
	if len(x.known) > maxKnown/2 {
		clear(x.slots[:])
		x.known = x.known[:1]
	}
}
