package procedure

// A table holds the ideas of words by key. It is open-addressed and sparse, since
// a map's look-up would be most of the cost of reading a word.
type table struct {
	slots []slot
	shift uint
	used  int
}

// A slot with no ideas is free.
type slot struct {
	key   uint64
	ideas ideas
}

func newTable(bits uint) table { return table{slots: make([]slot, 1<<bits), shift: 64 - bits} }

// find returns the slot that has this key, or the free one where it belongs.
func (t *table) find(key uint64) *slot {
	for i := int(key * odd >> (t.shift & 63)); ; i = (i + 1) & (len(t.slots) - 1) {
		if s := &t.slots[i]; s.key == key || s.ideas == 0 {
			return s
		}
	}
}

func (t *table) add(key uint64, set ideas) {
	s := t.find(key)
	if s.ideas == 0 {
		t.used++
	}
	s.key, s.ideas = key, s.ideas|set
	if 2*t.used <= len(t.slots) {
		return
	}
	old := t.slots
	*t = newTable(64 - t.shift + 1)
	for _, s := range old {
		if s.ideas != 0 {
			t.add(s.key, s.ideas)
		}
	}
}
