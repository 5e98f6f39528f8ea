package procedure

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
	wordFeature
	wordPairFeature
	ideaOrderFeature
	ideaPairFeature
)

func (h head) feature(family, a, b uint64) feature {
	const odd = 0x9e3779b97f4a7c15
	x := (a*odd ^ uint64(h)<<8 ^ family) * odd
	x = (x ^ x>>29 ^ b) * odd
	return feature((x ^ x>>32) * odd >> (64 - weightBits))
}

// features calls visit for each feature of a run of words: the words, their
// neighbours, the order of their ideas and each pair of ideas. A word whose key
// is zero counts for its ideas alone.
func (h head) features(words []word, visit func(feature)) {
	visit(h.feature(biasFeature, 0, 0))
	var all, lastIdeas ideas
	var lastKey uint64
	for _, w := range words {
		if w.key != 0 {
			visit(h.feature(wordFeature, w.key, 0))
			visit(h.feature(wordPairFeature, lastKey, w.key))
		}
		if these := w.ideas &^ cue; these != 0 {
			visit(h.feature(ideaOrderFeature, uint64(lastIdeas), uint64(these)))
			all, lastIdeas = all|these, these
		}
		lastKey = w.key
	}
	for first := all; first != 0; first &= first - 1 {
		for second := first; second != 0; second &= second - 1 {
			visit(h.feature(ideaPairFeature, uint64(first&-first), uint64(second&-second)))
		}
	}
}
