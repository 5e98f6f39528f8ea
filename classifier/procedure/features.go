package procedure

import (
	"math/bits"

	"github.com/traceveil/traceveil/classifier/internal/block"
)

// The model has two heads, each a logistic regression.
type head uint64

const (
	// sentenceHead asks whether a sentence discloses a procedure.
	sentenceHead head = iota + 1
	// clauseHead asks, of a clause in such a sentence, whether it is part of the
	// disclosure and not the outcome.
	clauseHead
)

// The weights of words are hashed. After them come those of ideas: for each head,
// rows with a weight for each idea.
const (
	weightBits  = 17
	hashed      = 1 << weightBits
	weightCount = hashed + 2*rowsPerHead*ideaCount

	withRows    = 0             // by another idea in the sentence
	afterRows   = ideaCount     // by an idea of the word before
	eachRow     = 2 * ideaCount // for every word that has the idea
	rowsPerHead = eachRow + 1
)

const odd = block.Golden

// A feature is an index into the weights.
type feature uint32

// The families of hashed feature.
const (
	biasFeature = iota
	wordFeature
	wordPairFeature
	ideaOrderFeature
	ideaPairFeature // only in version 1
	// Since version 3:
	wordThenIdeaFeature
	ideaThenWordFeature
	ideaGapFeature
)

func (h head) feature(family, a, b uint64) feature {
	x := (a*odd ^ uint64(h)<<8 ^ family) * odd
	x = (x ^ x>>29 ^ b) * odd
	return feature((x ^ x>>32) * odd >> (64 - weightBits))
}

func (h head) row(n int) feature { return feature(hashed + (int(h-1)*rowsPerHead+n)*ideaCount) }

// first returns the number of the lowest idea in a set.
func (set ideas) first() int { return bits.TrailingZeros64(uint64(set)) }

// A tally adds up the weights of features, or lists them if it has no weights.
type tally struct {
	weights *[weightCount]int16
	sum     int
	list    []feature
}

func (t *tally) add(f feature) {
	if t.weights == nil {
		t.list = append(t.list, f)
	} else {
		t.sum += int(t.weights[f])
	}
}

// addRow adds the feature of each idea in a row.
func (t *tally) addRow(row feature, set ideas) {
	if t.weights == nil {
		for ; set != 0; set &= set - 1 {
			t.list = append(t.list, row+feature(set.first()))
		}
		return
	}
	sum, weights := 0, t.weights[row:]
	for ; set != 0; set &= set - 1 {
		sum += int(weights[set.first()])
	}
	t.sum += sum
}

// features tallies the features of a run of words: the words, their neighbours, their
// ideas, the order of those and each pair of them. A word whose key is zero counts
// for its ideas alone.
func (h head) features(t *tally, words []word) {
	t.add(h.feature(biasFeature, 0, 0))
	var all, lastIdeas, before ideas
	var lastKey uint64
	for _, w := range words {
		if w.key != 0 {
			t.add(h.feature(wordFeature, w.key, 0))
			t.add(h.feature(wordPairFeature, lastKey, w.key))
		}
		these := w.ideas &^ (cue | hint)
		t.addRow(h.row(eachRow), max(these, 1)) // the column of cue counts the words with no idea
		if these != 0 {
			t.add(h.feature(ideaOrderFeature, uint64(lastIdeas), uint64(these)))
			for ; before != 0; before &= before - 1 {
				t.addRow(h.row(afterRows+before.first()), these)
			}
			all, lastIdeas = all|these, these
		}
		lastKey, before = w.key, these
	}
	for ; all != 0; all &= all - 1 {
		t.addRow(h.row(withRows+all.first()), all)
	}
}

// phrasing tallies the sentence head's finer features: each word with the ideas on
// either side of it, and the ideas that stand one word apart. They tell "are refused"
// from "was refused" even for a verb that is only in the lexicon.
func phrasing(t *tally, words []word) {
	for i := 1; i < len(words); i++ {
		t.addEach(wordThenIdeaFeature, words[i-1].key, words[i].ideas)
		t.addEach(ideaThenWordFeature, words[i].key, words[i-1].ideas)
		if i > 1 {
			for before := words[i-2].ideas; before != 0; before &= before - 1 {
				t.addEach(ideaGapFeature, 1<<before.first(), words[i].ideas)
			}
		}
	}
}

// addEach adds a hashed feature for key with each idea in a set, unless key is zero.
func (t *tally) addEach(family, key uint64, set ideas) {
	for ; set != 0 && key != 0; set &= set - 1 {
		t.add(sentenceHead.feature(family, key, uint64(set.first())))
	}
}
