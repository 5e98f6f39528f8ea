package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// A memo caches a pure function of short strings. Traces use the same few keys and
// words over and over, and a small table in front of the map finds most of them.
type memo[V any] struct {
	recent  [1 << memoBits]*remembered[V]
	all     map[string]*remembered[V]
	compute func(string) V
}

type remembered[V any] struct {
	text       string
	head, tail uint64 // see ends
	value      V
}

const memoBits = 12

// memoSize bounds a memo, which starts again when it is full.
const memoSize = 8192

// ends returns the first and last bytes of s. With its length, they tell apart
// strings of up to 16 bytes.
func ends(s string) (head, tail uint64) {
	return swar.Load(s, 0), swar.Load(s, max(len(s)-8, 0))
}

func (m *memo[V]) get(text string) *V {
	head, tail := ends(text)
	slot := &m.recent[(head*31+tail+uint64(len(text)))*0x9E3779B97F4A7C15>>(64-memoBits)]
	r := *slot
	if r == nil || r.head != head || r.tail != tail || len(r.text) != len(text) || len(text) > 16 && r.text != text {
		r = m.remember(text)
		*slot = r
	}
	return &r.value
}

func (m *memo[V]) remember(text string) *remembered[V] {
	r := m.all[text]
	if r == nil {
		if m.all == nil || len(m.all) >= memoSize {
			m.all = map[string]*remembered[V]{}
		}
		text = strings.Clone(text) // it points into a record
		r = &remembered[V]{text: text, value: m.compute(text)}
		r.head, r.tail = ends(text)
		m.all[text] = r
	}
	return r
}
