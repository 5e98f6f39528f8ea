package procedure

import "math/bits"

// The model has two heads, each a logistic regression over hashed features.
type head uint64

const (
	// sentenceHead asks whether a sentence discloses a procedure.
	sentenceHead head = iota + 1
	// clauseHead asks, of a clause in such a sentence, whether it is part of the
	// disclosure and not the outcome.
	clauseHead
)

const weightBits = 17

// A feature is an index into the weights.
type feature uint32

// The families of feature.
const (
	biasFeature = iota
	openingFeature
	wordFeature
	wordPairFeature
	ideaOrderFeature
	ideaWordFeature
	ideaPairFeature
)

func (h head) feature(family, a, b uint64) feature {
	const odd = 0x9e3779b97f4a7c15
	x := (a*odd ^ uint64(h)<<8 ^ family) * odd
	x = (x ^ x>>29 ^ b) * odd
	return feature((x ^ x>>32) * odd >> (64 - weightBits))
}

// features calls visit for each feature of a run of words, which is not empty:
// the words, their neighbours, the order of their ideas and each pair of ideas.
func (h head) features(words []word, visit func(feature)) {
	visit(h.feature(biasFeature, 0, 0))
	visit(h.feature(openingFeature, words[0].key, 0))
	var all, lastIdeas ideas
	var last word
	for _, w := range words {
		w.ideas &^= cue
		visit(h.feature(wordFeature, w.key, 0))
		visit(h.feature(wordPairFeature, last.key, w.key))
		if w.ideas != 0 {
			visit(h.feature(ideaOrderFeature, uint64(lastIdeas), uint64(w.ideas)))
			visit(h.feature(ideaWordFeature, last.key, uint64(w.ideas)))
			all, lastIdeas = all|w.ideas, w.ideas
		}
		last = w
	}
	for first := all; first != 0; first &= first - 1 {
		for second := first; second != 0; second &= second - 1 {
			visit(h.feature(ideaPairFeature, uint64(bits.TrailingZeros64(uint64(first))), uint64(bits.TrailingZeros64(uint64(second)))))
		}
	}
}
