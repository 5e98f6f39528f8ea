package skill

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/skill/word"
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// A gist is the sentences of a skill, each as the meanings of its words. Any text
// from the skill's field has its words, but a retelling also has them together.
type gist struct {
	meanings  []word.Meaning
	sentences []gistSentence
	field     *word.Blend
	foreign   bool // it is in a language of which no meanings are known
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
	g.foreign = isForeign(tokens) || isUnspaced(s.Text)
	g.field = blendOf(topicsOf(slices.Concat(word.Split(nil, s.Name), tokens), public))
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

// isUnspaced reports whether much of a text is in characters of several bytes, as Chinese and Japanese are.
func isUnspaced(text string) bool { return len(text) > utf8.RuneCountInString(text)*3/2 }

// blendOf returns what some lists of topics are about.
func blendOf(lists ...[]feature) *word.Blend {
	b := new(word.Blend)
	for _, topics := range lists {
		for _, t := range topics[:min(len(topics), maxGist)] {
			b.Add(word.MeaningOf(t.hash), t.weight)
		}
	}
	return b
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

// A relative is a word of a gist. Its kinship is 1 if it means much the same as some other word.
type relative struct {
	at      int
	kinship float32
}

// relatives appends the words of the gist that are related to a word, in order.
func (g *gist) relatives(dst []relative, a word.Meaning) []relative {
	const same, unrelated = 125, 172 // differing bits
	for i := range g.meanings {
		if differing := a.Distance(&g.meanings[i]); differing < unrelated {
			dst = append(dst, relative{i, float32(unrelated-max(differing, same)) / (unrelated - same)})
		}
	}
	return dst
}

// echo returns the sentence that some words come closest to saying again, and about
// how many words the two share beyond the first and beyond chance.
func (g *gist) echo(words []word.Token, v *View) (sentence int, score float32) {
	if len(words) < 2 {
		return 0, 0
	}
	covered, shared := make([]float32, len(g.meanings)), make([]struct{ sum, best float32 }, len(g.sentences))
	kin := make([]relative, 0, 128)
	for i, t := range words {
		kin = g.relatives(kin[:0], word.MeaningOf(t.Hash))
		all := float32(0)
		for _, r := range kin {
			all += r.kinship
		}
		// A word that fits many places in the skill says little about any one.
		weight := 1 / sqrt(max(1, all*min(1, 150/float32(len(g.meanings)+1))))
		if v.heard(t.Hash) {
			weight /= 2
		}
		if i > 0 && t.Start < words[i-1].End { // pairs of Chinese characters overlap
			weight /= 3
		}
		n, best := 0, float32(0) // the word's best match in sentence n
		for _, r := range kin {
			for r.at >= g.sentences[n].end {
				n, best = n+1, 0
			}
			match := r.kinship * weight
			covered[r.at] = max(covered[r.at], match)
			shared[n].sum, shared[n].best, best = shared[n].sum+max(0, match-best), max(shared[n].best, match), max(best, match)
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

// retold measures how far some claims say again what different sentences of the skill say.
func (g *gist) retold(claims []claim, v *View) (sum float32) {
	best := make([]float32, len(g.sentences)+1)
	for _, c := range claims {
		n, score := g.echo(c.words, v)
		score = min(score*c.weight, 2.5) // one sentence may be a coincidence
		sum, best[n] = sum+max(0, score-best[n]), max(best[n], score)
	}
	return sum / sqrt(float32(max(3, len(claims))))
}
