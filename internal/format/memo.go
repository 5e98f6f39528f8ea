package format

import (
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/swar"
)

// A memo caches a pure function of short strings. Traces use the same few keys and
// words over and over, and a small table of each parser's own finds most of them.
type memo[V any] struct {
	recent [1 << memoBits][2]*remembered[V]
	shared *glossary[V]
}

// A glossary holds all that the parsers of one family have worked out.
type glossary[V any] struct {
	mu      sync.Mutex
	all     map[string]*remembered[V]
	room    []remembered[V] // for new entries, which are looked up together and so lie together
	compute func(string) V
}

type remembered[V any] struct {
	text       string
	head, tail uint64 // see ends
	value      V
}

const memoBits = 12

// memoSize bounds a glossary, which starts again when it is full.
const memoSize = 8192

// ends returns the first and last bytes of s. With its length, they tell apart
// strings of up to 16 bytes.
func ends(s string) (head, tail uint64) {
	if len(s) >= 8 {
		return swar.LoadUnchecked(s, 0), swar.LoadUnchecked(s, len(s)-8)
	}
	if len(s) >= 4 {
		return uint64(swar.Load4(s, 0)), uint64(swar.Load4(s, len(s)-4))
	}
	return swar.Load(s, 0), 0
}

func (m *memo[V]) get(text string) *V {
	head, tail := ends(text)
	slots := &m.recent[(head*31+tail+uint64(len(text)))*0x9E3779B97F4A7C15>>(64-memoBits)]
	for _, r := range slots {
		if r != nil && r.head == head && r.tail == tail && len(r.text) == len(text) && (len(text) <= 16 || r.text == text) {
			return &r.value
		}
	}
	slots[0], slots[1] = m.shared.remember(text), slots[0]
	return &slots[0].value
}

func (g *glossary[V]) remember(text string) *remembered[V] {
	g.mu.Lock()
	r := g.all[text]
	g.mu.Unlock()
	if r != nil {
		return r
	}
	text = strings.Clone(text) // it points into a record
	value := g.compute(text)
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.room) == 0 {
		g.room = make([]remembered[V], 128)
	}
	r, g.room = &g.room[0], g.room[1:]
	r.text, r.value = text, value
	r.head, r.tail = ends(text)
	if g.all == nil || len(g.all) >= memoSize {
		g.all = map[string]*remembered[V]{}
	}
	g.all[text] = r
	return r
}
