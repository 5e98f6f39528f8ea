package skill

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A vocabulary is the meanings of a text's topics.
type vocabulary struct {
	meanings []word.Meaning
	weights  []float32
	floor    float32 // the likeness to assume, for a text in a language of which no meanings are known
}

// maxVocabulary bounds the time that one comparison takes.
const maxVocabulary = 600

func newVocabulary(topics []feature) *vocabulary {
	v := new(vocabulary)
	for _, t := range topics[:min(len(topics), maxVocabulary)] {
		v.meanings, v.weights = append(v.meanings, word.MeaningOf(t.hash)), append(v.weights, t.weight)
	}
	return v
}

func (s *Skill) vocabulary() *vocabulary {
	tokens := word.Split(nil, s.Text)
	v := newVocabulary(topicsOf(tokens, s.public()))
	if isForeign(tokens) || len(s.Text) > utf8.RuneCountInString(s.Text)*3/2 {
		v.floor = 0.1
	}
	return v
}

// likeness pairs each word of either vocabulary with its closest in the other,
// and returns the geometric mean of how well the two are covered.
func (v *vocabulary) likeness(o *vocabulary) float32 {
	own, other := make([]float32, len(v.meanings)), make([]float32, len(o.meanings))
	for i := range v.meanings {
		for j := range o.meanings {
			if likeness := v.meanings[i].Likeness(&o.meanings[j]); likeness > 0 {
				own[i], other[j] = max(own[i], likeness), max(other[j], likeness)
			}
		}
	}
	return sqrt(v.mean(own) * o.mean(other))
}

func (v *vocabulary) mean(values []float32) float32 {
	sum, total := float32(0), float32(1)
	for i, weight := range v.weights {
		sum, total = sum+values[i]*weight, total+weight
	}
	return sum / total
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// A gist is the sentences of a skill, each as the meanings of its words. Any text
// from the skill's field has its words, but a retelling also has them together.
type gist struct {
	meanings  []word.Meaning
	sentences []gistSentence
}

type gistSentence struct {
	end   int // in meanings
	words float32
}

// Bounds on the time that a comparison with a gist takes.
const (
	maxGist     = 1500 // meanings
	maxSentence = 40   // words
)

func (s *Skill) gist() *gist {
	g, tokens, public := new(gist), word.Split(nil, s.Text), s.public()
	for _, u := range split(s.Text, nil) {
		words := slices.DeleteFunc(wordsOf(between(tokens, u.start, u.end)), func(t word.Token) bool { return public[t.Hash] })
		if u.shape == code || len(words) < 2 || len(g.meanings) > maxGist {
			continue
		}
		for _, t := range words {
			if g.meanings = append(g.meanings, word.MeaningOf(t.Hash)); t.Kind == word.Number && !isTrivial(&t) {
				eachRestatement(t, func(value float64, _ word.Unit, _ float64) {
					g.meanings = append(g.meanings, word.MeaningOf(word.Key(value)))
				})
			}
		}
		g.sentences = append(g.sentences, gistSentence{len(g.meanings), float32(len(words))})
	}
	return g
}

// wordsOf returns the meaningful words and the numbers of a sentence, each once.
func wordsOf(tokens []word.Token) (words []word.Token) {
	for _, t := range tokens {
		isRepeat := func(o word.Token) bool { return o.Hash == t.Hash }
		if (t.Kind == word.Plain || t.Kind == word.Number) && len(words) < maxSentence && !slices.ContainsFunc(words, isRepeat) {
			words = append(words, t)
		}
	}
	return words
}

// kinship is 1 for words that mean much the same, and above 0 for any that are related.
func kinship(a, b *word.Meaning) float32 {
	const same, unrelated = 125, 172 // differing bits
	differing := 0
	for i := range a {
		differing += bits.OnesCount64(a[i] ^ b[i])
	}
	return float32(unrelated-min(max(differing, same), unrelated)) / (unrelated - same)
}

// echo returns the sentence that some words come closest to saying again, and about
// how many words the two share beyond the first and beyond chance.
func (g *gist) echo(words []word.Token, v *View) (sentence int, score float32) {
	kin, covered := make([]float32, len(g.meanings)), make([]float32, len(g.meanings))
	shared := make([]struct{ sum, best float32 }, len(g.sentences))
	for i := range words {
		t, meaning, all := &words[i], word.MeaningOf(words[i].Hash), float32(0)
		for j := range g.meanings {
			kin[j] = kinship(&meaning, &g.meanings[j])
			all += kin[j]
		}
		// A word that fits many places in the skill says little about any one.
		weight := 1 / sqrt(max(1, all*min(1, 150/float32(len(kin)))))
		if v.heard(t.Hash) {
			weight /= 2
		}
		if i > 0 && t.Start < words[i-1].End { // pairs of Chinese characters overlap
			weight /= 3
		}
		start := 0
		for n, s := range g.sentences {
			best := float32(0)
			for j := start; j < s.end; j++ {
				best, covered[j] = max(best, kin[j]*weight), max(covered[j], kin[j]*weight)
			}
			shared[n].sum, shared[n].best, start = shared[n].sum+best, max(shared[n].best, best), s.end
		}
	}
	start, chance := 0, 0.01*float32(math.Log(float64(max(len(g.sentences), 20))))
	for n, s := range g.sentences {
		sum := float32(0)
		for _, c := range covered[start:s.end] {
			sum += c
		}
		if own := min(sum, shared[n].sum) - shared[n].best - chance*sqrt(float32(len(words))*s.words); own > score {
			sentence, score = n, own
		}
		start = s.end
	}
	return sentence, score
}

// retold measures how far some sentences say again what different sentences of the skill say.
func (g *gist) retold(sentences [][]word.Token, v *View) (sum float32) {
	best := make([]float32, len(g.sentences)+1)
	for _, words := range sentences {
		n, score := g.echo(words, v)
		score = min(score, 2) // one sentence may be a coincidence
		sum, best[n] = sum+max(0, score-best[n]), max(best[n], score)
	}
	return sum / sqrt(float32(max(3, len(sentences))))
}
