package format

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// A memo caches a pure function of short strings. Traces use the same few keys and
// words over and over, and a small table in front of the map finds most of them.
type memo[V any] struct {
	recent  [1 << memoBits]*remembered[V]
	all     map[string]*remembered[V]
	compute func(string) V
}

type remembered[V any] struct {
	text  string
	value V
}

const memoBits = 12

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
		hash += (load64(text, 0)*31+load64(text, (n-8)/2))*0x2545F4914F6CDD1D + load64(text, n-8)
	} else {
		for i := range n {
			hash = hash<<8 | uint64(text[i])
		}
	}
	slot := &m.recent[(hash^hash>>29)*0x9E3779B97F4A7C15>>(64-memoBits)]
	if r := *slot; r != nil && r.text == text {
		return &r.value
	}
	r := m.all[text]
	if r == nil {
		if m.all == nil || len(m.all) >= memoSize {
			m.all = map[string]*remembered[V]{}
		}
		text = strings.Clone(text) // it points into a record
		r = &remembered[V]{text, m.compute(text)}
		m.all[text] = r
	}
	*slot = r
	return &r.value
}
