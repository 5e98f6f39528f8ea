package procedure

import (
	"bytes"
	"cmp"
	_ "embed"
	"math"
	"math/rand/v2"
	"slices"
	"unicode"
	"unicode/utf8"
)

var (
	//go:embed data/lexicon.txt
	builtinLexicon string
	//go:embed data/train.jsonl
	builtinExamples []byte
)

const (
	// runs is how many fits are averaged, since any one is off on some rare words.
	runs   = 3
	epochs = 30
	// Hashed weights learn faster than those of ideas, and lose a share each epoch,
	// so that only words which keep proving useful hold any weight.
	ideaRate, hashedRate = 0.09, 0.17
	hashedDecay          = 0.06
	// dropRate is the share of words left out at each step, and blurRate the share
	// reduced to their ideas, so that no one word decides a sentence.
	dropRate = 0.27
	blurRate = 0.1
	// ownRepeats is how many built-in examples one of the user's counts for.
	ownRepeats = 8
	// outcomeRepeats makes up for outcomes being rare among clauses.
	outcomeRepeats = 4
	// outcomeLean is taken from the log-odds of every clause, to the same end.
	outcomeLean = 1.5
	// sentenceLean is added to the log-odds of every sentence. It buys recall, as far
	// as false alarms on ordinary prose allow.
	sentenceLean = 0.125
	// cuesPerSentence is how many words one of the user's sentences may add to the gate.
	cuesPerSentence = 3
)

// Train fits a model to the built-in examples and the user's own, so that it
// learns the new without forgetting the old. The same examples give the same
// model, and none give the embedded one.
func Train(own []Example) (*Model, error) {
	builtin, err := ReadExamples("built-in examples", bytes.NewReader(builtinExamples))
	if err != nil {
		return nil, err
	}
	return train(builtin, own)
}

func train(builtin, own []Example) (*Model, error) {
	lexicon, err := parseLexicon(builtinLexicon)
	if err != nil {
		return nil, err
	}
	m := &Model{lexicon: lexicon, phrased: true, weights: fit(lexicon.samples(builtin), slices.Repeat(lexicon.samples(own), ownRepeats))}
	m.weights[clauseHead.feature(biasFeature, 0, 0)] -= outcomeLean * weightScale
	m.weights[sentenceHead.feature(biasFeature, 0, 0)] += sentenceLean * weightScale
	for _, e := range own {
		if e.Procedure {
			m.learnCues(e.Text)
		}
	}
	return m, nil
}

// fit averages seeded runs of logistic regression.
func fit(builtin, own []sample) []int16 {
	random, sums := rand.New(rand.NewPCG(1, 2)), make([]float64, weightCount)
	for range runs {
		descend(sums, builtin, own, random)
	}
	packed := make([]int16, len(sums))
	for i, sum := range sums {
		packed[i] = int16(max(math.MinInt16, min(math.MaxInt16, math.Round(sum/(runs*epochs/2)*weightScale))))
	}
	return packed
}

// descend runs AdaGrad, and adds the weights of each later epoch to sums. The user's
// samples get no variations, since their telling words may be ones that the lexicon
// takes for neutral.
func descend(sums []float64, builtin, own []sample, random *rand.Rand) {
	weights, squares := make([]float64, weightCount), make([]float64, weightCount)
	var words []word
	var features tally
	for epoch := range epochs {
		round := slices.Concat(builtin, variations(builtin, random), own)
		random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		for _, s := range round {
			words, features.list = appendNoisy(words[:0], s.words, random), features.list[:0]
			s.head.features(&features, words)
			if s.head == sentenceHead {
				phrasing(&features, words)
			}
			step(weights, squares, features.list, lengthNorm(len(words)), s.yes)
		}
		for i := range hashed {
			weights[i] *= 1 - hashedDecay
		}
		if epoch >= epochs/2 {
			for i, w := range weights {
				sums[i] += w
			}
		}
	}
}

func appendNoisy(dst, words []word, random *rand.Rand) []word {
	for _, w := range words {
		if random.Float64() < blurRate {
			w.key = 0
		}
		if random.Float64() >= dropRate {
			dst = append(dst, w)
		}
	}
	return dst
}

func step(weights, squares []float64, features []feature, norm float64, yes bool) {
	sum := 0.0
	for _, f := range features {
		sum += weights[f]
	}
	gradient := sigmoid(sum * norm)
	if yes {
		gradient--
	}
	for _, f := range features {
		squares[f] += gradient * gradient
		rate := ideaRate
		if f < hashed {
			rate = hashedRate
		}
		// The 1 keeps a rare word from getting a large weight on first sight.
		weights[f] -= rate * gradient / math.Sqrt(1+squares[f])
	}
}

// learnCues opens the gate for each sentence of text that it would skip, by
// making cues of the sentence's most telling words.
func (m *Model) learnCues(text string) {
	weight := func(w word) int16 { return m.weights[sentenceHead.feature(wordFeature, w.key, 0)] }
	for words := range m.lexicon.sentences(text) {
		if slices.ContainsFunc(words, func(w word) bool { return w.ideas&cues&business != 0 }) {
			continue
		}
		words = slices.DeleteFunc(words, func(w word) bool {
			first, _ := utf8.DecodeRuneInString(text[w.start:])
			return !unicode.IsLetter(first) || w.ideas&identifier != 0 || w.end-w.start < 4 && !isHan(first)
		})
		slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(weight(b), weight(a)) })
		for _, w := range words[:min(len(words), cuesPerSentence)] {
			m.lexicon.source += "cue " + text[w.start:w.end] + "\n"
			m.lexicon.add(text[w.start:w.end], cue)
		}
	}
}
