package skill

import (
	"math/bits"
	"slices"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A retelling in other words shares few features with its skill, but it is about
// the same things and it teaches. Either alone is innocent: a report from the same
// field is about the same things, and any how-to teaches.
//
// A long retelling, a guide, shows its subject by its vocabulary. A short one, an
// account, may share hardly a word: see account.go.

// topicsOf returns the words that say what a text is about. Each weighs more the
// rarer it is, and the more often the text has it.
func topicsOf(tokens []word.Token, public map[uint64]bool) (topics []feature) {
	places := make([]int32, 1<<bits.Len(uint(len(tokens)))) // a hash table of places in topics, from 1
	for i := range tokens {
		t := &tokens[i]
		if t.Kind != word.Plain || t.Rarity < 2 || public[t.Hash] {
			continue
		}
		slot := int(t.Hash) & (len(places) - 1)
		for places[slot] != 0 && topics[places[slot]-1].hash != t.Hash {
			slot = (slot + 1) & (len(places) - 1)
		}
		if places[slot] == 0 {
			topics = append(topics, feature{hash: t.Hash, weight: float32(min(t.Rarity, 9) - 1), class: term})
			places[slot] = int32(len(topics))
		}
		topics[places[slot]-1].item++
	}
	for i := range topics {
		topics[i].weight = sqrt(topics[i].weight * float32(min(topics[i].item, 6)))
	}
	return topics
}

// lengthOf returns the length of topics as a vector.
func lengthOf(topics []feature) float32 {
	sum := float32(0)
	for _, t := range topics {
		sum += t.weight * t.weight
	}
	return sqrt(sum)
}

// A passage is text that teaches.
type passage struct {
	topics  []feature
	guide   bool
	account // if it is no guide
}

// Sizes of passages, in tokens.
const minPassage, minGuide = 16, 200

// appendGuide appends a text if it is a guide to the subject of some skill.
func (x *Index) appendGuide(dst []*passage, text string, tokens []word.Token) []*passage {
	if len(tokens) < minGuide {
		return dst
	}
	p := &passage{topics: topicsOf(tokens, nil), guide: true}
	if near := x.nearest(p, &View{}); len(near) > 0 && near[0].score >= x.enoughCosine() && teaches(split(text, nil)) {
		dst = append(dst, p)
	}
	return dst
}

func (x *Index) enoughCosine() float32 { return 0.17 + 0.004*x.doubt }

func between(tokens []word.Token, start, end int) []word.Token {
	place := func(at int) int {
		i, _ := slices.BinarySearchFunc(tokens, at, func(t word.Token, at int) int { return int(t.Start) - at })
		return i
	}
	return tokens[place(start):max(place(start), place(end))]
}

// teaches reports whether a long text reads as a guide, and not as a report.
func teaches(units []unit) bool {
	teaching, reporting := 0, 0
	for _, u := range units {
		if u.cues&method != 0 {
			teaching++
		} else if u.cues&reports != 0 {
			reporting++
		}
	}
	return teaching >= 4 && teaching*6 >= len(units) && teaching >= 2*reporting
}

// nearest returns the skills that share the most topics with a passage, scored by cosine.
func (x *Index) nearest(p *passage, v *View) []leader {
	r := x.newRanking()
	x.rankTopics(r, p, v, 1)
	return r.leaders()
}

// rankTopics adds to each skill's score a multiple of the cosine between its topics and those of a passage.
func (x *Index) rankTopics(r *ranking, p *passage, v *View, multiple float32) {
	norm := lengthOf(p.topics) / multiple
	for _, t := range p.topics {
		// The user's words are not the agent's doing, but a retelling needs them too.
		if v.heard(t.hash) {
			t.weight /= 2
		}
		postings := x.topics.lookup(t.hash)
		if len(postings) > max(manySkills, x.Len()/25) {
			continue
		}
		for i := range postings {
			skill := postings[i].skill
			r.add(skill, t.weight*postings[i].weight()/(norm*x.skills[skill].norm), 0)
		}
	}
}

// weighGuide marks the skills that a guide retells as in use.
func (m *Memory) weighGuide(x *Index, p *passage) {
	for _, near := range x.nearest(p, &m.View) {
		if near.score >= x.enoughCosine() {
			m.use(x.skills[near.skill].Name)
		}
	}
}
