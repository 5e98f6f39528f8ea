package skill

import (
	"math"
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
