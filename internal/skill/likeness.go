package skill

import (
	"math"
	"slices"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A retelling in other words shares few features with its skill, but it is about
// the same things and it explains. Either alone is innocent: a report from the same
// field is about the same things, and any how-to explains.

// topics holds the vocabulary of each skill, for comparing a passage with it as a whole.
type topics struct {
	holders map[uint64][]uint32 // the skills that have each word
	norms   []float32           // of each skill's vocabulary
}

// topicWeight is how much a word says about a text's subject.
func topicWeight(t word.Token) float32 {
	if t.Kind != word.Plain || t.Rarity < 3 {
		return 0
	}
	return float32(min(t.Rarity, 9) - 2)
}

func (t *topics) add(tokens []word.Token, public map[uint64]bool) {
	if t.holders == nil {
		t.holders = map[uint64][]uint32{}
	}
	skill, norm := uint32(len(t.norms)), float32(0)
	for _, token := range tokens {
		weight := topicWeight(token)
		if weight == 0 || public[token.Hash] {
			continue
		}
		if holders := t.holders[token.Hash]; len(holders) == 0 || holders[len(holders)-1] != skill {
			t.holders[token.Hash], norm = append(holders, skill), norm+weight
		}
	}
	t.norms = append(t.norms, norm)
}

// finish drops the words that too many skills have.
func (t *topics) finish() {
	for hash, holders := range t.holders {
		if len(holders) > max(2*maxSharers, len(t.norms)/20) {
			delete(t.holders, hash)
		}
	}
}

// A passage is spoken text that is somewhat like a skill.
type passage struct {
	skill  uint32
	shared []sharedWord
	norm   float32 // of its own vocabulary
	facts  []hit   // the skill's numbers and names in it
	// explains means that it reads as an account of how the speaker works.
	explains bool
}

type sharedWord struct {
	hash   uint32
	weight float32
}

// minPassage is the number of tokens from which a text is compared as a whole.
const minPassage = 20

// compare adds a passage to c for the skills that a text is most like.
func (x *Index) compare(c *Clues, text string, tokens []word.Token, hits []hit) {
	var words []sharedWord
	var holders [][]uint32
	var seen set
	scores, norm := make([]float32, len(x.norms)), float32(0)
	for _, t := range tokens {
		if weight, before := topicWeight(t), seen.count; weight > 0 {
			if seen.add(uint32(t.Hash), 1, 0); seen.count == before {
				continue
			}
			norm += weight
			if skills := x.holders[t.Hash]; skills != nil {
				words, holders = append(words, sharedWord{uint32(t.Hash), weight}), append(holders, skills)
				for _, skill := range skills {
					scores[skill] += weight
				}
			}
		}
	}
	facts := map[uint32][]hit{}
	for _, h := range hits {
		if h.class <= context && !slices.ContainsFunc(facts[h.skill], func(o hit) bool { return o.item == h.item }) && len(facts[h.skill]) < 16 {
			facts[h.skill] = append(facts[h.skill], h)
		}
	}
	explains, asked := false, false
	for skill, score := range scores {
		p := passage{skill: uint32(skill), norm: norm, facts: facts[uint32(skill)], explains: true}
		if !p.enough(x, score, math.MaxInt, func(uint32) bool { return false }) {
			continue
		}
		if !asked {
			explains, asked = isAccount(text), true
		}
		for i, skills := range holders {
			if _, ok := slices.BinarySearch(skills, p.skill); ok {
				p.shared = append(p.shared, words[i])
			}
		}
		p.explains = explains
		c.passages = append(c.passages, p)
	}
}

// isAccount reports whether a text tells how its speaker works.
func isAccount(text string) bool {
	units := split(text, nil)
	rules, habits := 0, 0
	for _, u := range units {
		if u.cues&explains != 0 && u.cues&reports == 0 || u.cues&habitual != 0 {
			rules++
		}
		if u.cues&habitual != 0 {
			habits++
		}
	}
	return habits > 0 && rules >= 2 && rules*3 >= len(units)
}

// proves reports whether the passage shows the skill in use, once the words that the user said are left out.
func (p *passage) proves(x *Index, said func(uint32) bool) bool {
	score, count := float32(0), 0
	for _, w := range p.shared {
		// The user's words are not the agent's doing, but a retelling needs them too.
		if said(w.hash) {
			score += w.weight / 2
		} else {
			score, count = score+w.weight, count+1
		}
	}
	return p.enough(x, score, count, said)
}

func (p *passage) enough(x *Index, score float32, count int, said func(uint32) bool) bool {
	facts := float32(0)
	for _, h := range p.facts {
		if !said(h.check) {
			facts += float32(h.weight) / 8
		}
	}
	likeness := score / float32(math.Sqrt(float64(p.norm*x.norms[p.skill])+1))
	if count >= 12 && likeness >= retelling+0.008*x.doubt {
		return true
	}
	return p.explains && facts/(enoughFacts+0.7*x.doubt)+likeness/retelling*min(float32(count)/6, 1)/2 >= 0.55+0.05*x.doubt
}

// retelling is the cosine between vocabularies from which a long text retells a skill.
const retelling = 0.2
