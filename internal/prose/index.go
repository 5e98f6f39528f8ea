package prose

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
)

// A HashSet holds the hashes of words. It errs towards having a word.
type HashSet []uint64

// NewHashSet returns the set of the words of some texts.
func NewHashSet(texts []string) HashSet {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	set := make(HashSet, max(1<<10, 1<<bits.Len(uint(size/16))))
	for _, text := range texts {
		for hash := range grams(text) {
			set.add(hash)
		}
	}
	return set
}

// grams yields the hash of each word of text and, since one character says little
// in a script without spaces, of each pair of those.
func grams(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		last := Word{End: -1}
		for w := WordAt(text, 0); w.Start < len(text); last, w = w, WordAt(text, w.End) {
			if !yield(w.Hash) || w.Start == last.End && !yield(last.Hash*31+w.Hash) {
				return
			}
		}
	}
}

// HasText reports whether the set has every word of text.
func (s HashSet) HasText(text string) bool {
	for hash := range grams(text) {
		if !s.Has(hash) {
			return false
		}
	}
	return true
}

func (s HashSet) place(hash uint64) (slot int, bit uint64) {
	hash *= 0x9e3779b97f4a7c15 // short words differ in few bits
	return int(hash>>26) & (len(s) - 1), 1 << (hash >> 58)
}

func (s HashSet) add(hash uint64) {
	slot, bit := s.place(hash)
	s[slot] |= bit
}

// Has reports whether the set has the word with this hash.
func (s HashSet) Has(hash uint64) bool {
	slot, bit := s.place(hash)
	return s[slot]&bit != 0
}

// An Index finds numbered entries in text, in any case.
type Index struct {
	Whole map[string]int // the first entry with this folded text
	// Lengths lists, longest first, the sizes of the texts that start with a word.
	Lengths map[uint64][]int
	Firsts  HashSet
}

// NewIndex returns an empty index.
func NewIndex() Index { return Index{map[string]int{}, map[uint64][]int{}, make(HashSet, 256)} }

// Clone returns an index that can be added to without changing x.
func (x *Index) Clone() Index {
	return Index{maps.Clone(x.Whole), maps.Clone(x.Lengths), slices.Clone(x.Firsts)}
}

// Add gives text the number at, unless it has one.
func (x *Index) Add(text string, at int) {
	key, first := Fold(text), WordAt(text, 0).Hash
	if _, ok := x.Whole[key]; ok {
		return
	}
	x.Whole[key] = at
	x.Firsts.add(first)
	if i, ok := slices.BinarySearchFunc(x.Lengths[first], len(text), func(a, b int) int { return b - a }); !ok {
		x.Lengths[first] = slices.Insert(slices.Clip(x.Lengths[first]), i, len(text))
	}
}

// Match returns the longest of the first limit entries that starts at w, and where it ends.
func (x *Index) Match(text string, w Word, limit int) (at, end int, ok bool) {
	if !x.Firsts.Has(w.Hash) {
		return 0, 0, false
	}
	for _, length := range x.Lengths[w.Hash] {
		if end = w.Start + length; end <= len(text) && EndsWord(text, end) {
			if at, ok = x.Whole[Fold(text[w.Start:end])]; ok && at < limit {
				return at, end, true
			}
		}
	}
	return 0, 0, false
}
