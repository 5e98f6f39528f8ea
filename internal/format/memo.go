package format

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// A memo caches a pure function of short strings. Traces use the same few keys and
// words over and over, and a small table in front of the map finds most of them.
type memo[V any] struct {
	recent [1024]struct {
		text  string
		value *V
	}
	all     map[string]*V
	compute func(string) *V
}

// memoSize bounds a memo, which starts again when it is full.
const memoSize = 8192

// load64 returns the eight bytes of s from at.
func load64(s string, at int) uint64 {
	_, _ = s[at], s[at+7]
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

func (m *memo[V]) get(text string) *V {
	hash := uint64(len(text))
	if n := len(text); n >= 8 {
		hash += load64(text, 0)*31 + load64(text, n-8)
	} else if n > 0 {
		hash += uint64(text[0])<<8 | uint64(text[n/2])<<16 | uint64(text[n-1])<<24
	}
	slot := &m.recent[hash*0x9E3779B97F4A7C15>>54]
	if slot.value != nil && slot.text == text {
		return slot.value
	}
	text = strings.Clone(text) // it points into a record
	value := m.all[text]
	if value == nil {
		if value = m.compute(text); m.all == nil || len(m.all) >= memoSize {
			m.all = map[string]*V{}
		}
		m.all[text] = value
	}
	slot.text, slot.value = text, value
	return value
}
