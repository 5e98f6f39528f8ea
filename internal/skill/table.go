package skill

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A table finds the skills that have a feature.
type table struct {
	// postings are grouped by the top bits of their hash; starts says where each group begins.
	postings []posting
	starts   []uint32
	shift    uint
	filter   filter
}

// A posting says that one skill has a feature.
type posting struct {
	check   uint32 // the low half of the hash
	item    uint32
	skill   uint32
	eighths uint8 // of weight
	class   class
	unit    word.Unit
}

func (p *posting) weight() float32 { return float32(p.eighths) / 8 }

// newTable takes the features of each skill.
func newTable(skills [][]feature) table {
	count := 0
	for _, features := range skills {
		count += len(features)
	}
	size := bits.Len(uint(count / 2))
	t := table{make([]posting, count), make([]uint32, 1<<size+2), uint(64 - size), newFilter(count)}
	for _, features := range skills {
		for _, f := range features {
			t.starts[f.hash>>t.shift+2]++
		}
	}
	for i := 2; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	for skill, features := range skills {
		for _, f := range features {
			next := &t.starts[f.hash>>t.shift+1]
			t.postings[*next] = posting{uint32(f.hash), f.item, uint32(skill), uint8(f.weight * 8), f.class, f.unit}
			*next++
			t.filter.addUnshared(uint32(f.hash))
		}
	}
	for i := range 1 << size {
		if group := t.postings[t.starts[i]:t.starts[i+1]]; len(group) > 1 {
			slices.SortStableFunc(group, func(a, b posting) int { return cmp.Compare(a.check, b.check) })
		}
	}
	return t
}

// lookup returns the postings of a feature, in order of skill.
func (t *table) lookup(hash uint64) []posting {
	if !t.filter.has(uint32(hash)) {
		return nil
	}
	return t.search(hash)
}

func (t *table) search(hash uint64) []posting {
	group := t.postings[t.starts[hash>>t.shift]:t.starts[hash>>t.shift+1]]
	if len(group) > 0 && group[0].check != uint32(hash) {
		group = group[sort.Search(len(group), func(i int) bool { return group[i].check >= uint32(hash) }):]
	}
	if len(group) > 0 && group[len(group)-1].check != uint32(hash) {
		group = group[:sort.Search(len(group), func(i int) bool { return group[i].check > uint32(hash) })]
	}
	return group
}

// postingOf returns the given skill's first posting in a list, or nil.
func postingOf(postings []posting, skill uint32) *posting {
	i := sort.Search(len(postings), func(i int) bool { return postings[i].skill >= skill })
	if i == len(postings) || postings[i].skill != skill {
		return nil
	}
	return &postings[i]
}
