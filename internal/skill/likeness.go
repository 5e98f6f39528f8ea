package skill

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A retelling in other words shares few features with its skill, but it is about
// the same things and it teaches. Either alone is innocent: a report from the same
// field is about the same things, and any how-to teaches.
//
// A long retelling, a guide, shows its subject by its vocabulary. A short one, an
// account, may share hardly a word, and is compared by what its words mean. One in
// no particular voice is a run of claims, each compared with the skill's sentences.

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
	topics []feature
	guide  bool
	// voice runs from 0 to 1, and says how plainly an account tells how its speaker works.
	voice float32
	// claims are the words of each sentence, in a passage that is no guide and has no voice.
	claims [][]word.Token
}

// Sizes of passages.
const (
	minPassage = 20  // tokens
	minGuide   = 200 // tokens
	maxAccount = 16  // sentences
)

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

// appendAccounts appends a short text, or the paragraphs of a long one, that tell how their speaker works,
// and the runs of its claims.
func (x *Index) appendAccounts(dst []*passage, text string, tokens []word.Token) []*passage {
	units := split(text, nil)
	dst = x.appendClaims(dst, text, tokens, units)
	for short := len(units) <= maxAccount; len(units) > 0; {
		n := len(units)
		if !short {
			n = paragraphLength(text, units[:min(n, maxAccount)])
		}
		if voice := voiceOf(units[:n]); voice > 0 {
			dst = append(dst, &passage{topics: topicsOf(between(tokens, units[0].start, units[n-1].end), nil), voice: voice})
		}
		units = units[n:]
	}
	return dst
}

// maxClaims is how many sentences of a text are compared with those of a skill.
const maxClaims = 3 * maxAccount

// leastCosine is how much of their very words some sentences must share with a
// skill to be compared by meaning. A longer text shares more by chance.
func leastCosine(sentences int) float32 { return 0.012 + 0.007*float32(sentences) }

// appendClaims appends, a few at a time, the sentences of a text that are not about one case.
func (x *Index) appendClaims(dst []*passage, text string, tokens []word.Token, units []unit) []*passage {
	if x.sieve != nil || strings.Contains(text, "`") { // code is known by its identifiers
		return dst
	}
	var claims []unit
	for _, u := range units {
		if u.shape != heading && u.isClaim() && len(claims) < maxClaims {
			claims = append(claims, u)
		}
	}
	if len(claims) < min(len(units)/2, maxClaims) { // it is mostly a report
		return dst
	}
	for run := range slices.Chunk(claims, maxAccount) {
		if len(run) < 3 {
			break
		}
		words := between(tokens, run[0].start, run[len(run)-1].end)
		p := &passage{topics: topicsOf(words, nil)}
		near := x.nearest(p, Blank)
		if (len(near) == 0 || near[0].score < leastCosine(len(run))) && !slices.ContainsFunc(words, x.isSpelledItem) {
			continue
		}
		for _, u := range run {
			// Figures are weighed as facts. Here they would make a report look like the skill.
			isFigure := func(t word.Token) bool { return t.Kind == word.Number && !t.Spelled }
			if words := slices.DeleteFunc(wordsOf(between(tokens, u.start, u.end)), isFigure); len(words) > 1 {
				p.claims = append(p.claims, words)
			}
		}
		dst = append(dst, p)
	}
	return dst
}

// isSpelledItem reports whether a token is some skill's number in words, as data seldom is.
func (x *Index) isSpelledItem(t word.Token) bool {
	return t.Spelled && !isTrivial(&t) && len(x.items.lookup(t.Hash)) > 0
}

// isClaim reports whether a sentence may say how things are done, and not just what happened.
func (u unit) isClaim() bool {
	return u.cues&(offers|addresses) == 0 && (u.cues&past == 0 || u.cues&method != 0)
}

// What the echoes of some claims, the likeness of their words and their numbers in words
// must add up to, and what such a number adds for its weight.
const (
	enoughRetold    = 1.68
	weightOfSpelled = 0.13
)

// weighClaims marks the skills whose sentences a passage says again as in use.
func (m *Memory) weighClaims(x *Index, p *passage) {
	spelled := map[uint32]float32{} // by skill
	for _, words := range p.claims {
		for _, t := range words {
			if !x.isSpelledItem(t) || m.heard(t.Hash) {
				continue
			}
			for _, held := range x.items.lookup(t.Hash) {
				spelled[held.skill] += min(held.weight(), 3) * weightOfSpelled / (1 + x.doubt/2)
			}
		}
	}
	r := x.newRanking()
	x.rankTopics(r, p, Blank, 1)
	for _, t := range m.evidence.tallies {
		r.add(t.skill, spelled[t.skill], 0)
	}
	near := r.leaders()
	for _, l := range near[:min(len(near), 2)] {
		s := &x.skills[l.skill]
		if l.score < leastCosine(len(p.claims)) || m.uses(s.Name) {
			continue
		}
		missing := enoughRetold + 0.06*x.doubt - min(spelled[l.skill], 0.7) - s.gist().retold(p.claims, &m.View)
		if missing < 0.5 && newVocabulary(p.topics).likeness(s.vocabulary()) >= missing {
			m.use(s.Name)
		}
	}
}

func between(tokens []word.Token, start, end int) []word.Token {
	place := func(at int) int {
		i, _ := slices.BinarySearchFunc(tokens, at, func(t word.Token, at int) int { return int(t.Start) - at })
		return i
	}
	return tokens[place(start):max(place(start), place(end))]
}

// paragraphLength returns how many of the units stand on the first one's line.
func paragraphLength(text string, units []unit) int {
	n := 1
	for n < len(units) && !strings.Contains(text[units[n-1].end:units[n].start], "\n") {
		n++
	}
	return n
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

// voiceOf measures how far some sentences tell what their speaker does as a rule.
func voiceOf(units []unit) float32 {
	sum, speaksOfRules := float32(0), false
	for _, u := range units {
		switch c := u.cues; {
		case u.shape == code || u.shape == heading || c&offers != 0:
		case c&(addresses|habitual) == addresses:
			sum += 0.2
		case c&(habitual|general) != 0:
			sum, speaksOfRules = sum+1, true
		case c&(conditional|instructs) != 0:
			sum += 0.6
		case c&reasoned != 0:
			sum += 0.4
		}
	}
	if !speaksOfRules {
		return 0
	}
	return min(max(min(sum-1.3, 3*sum/float32(len(units))-0.4), 0), 1)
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

// The evidence that an account gives, for its likeness and at most.
const (
	weightPerLikeness = 50
	maxAccountWeight  = 10
)

// enoughAccount is what an account and its facts must add up to. With up to
// twenty skills, an account alone can prove that one is in use.
func (x *Index) enoughAccount() float32 { return maxAccountWeight - 0.5 + 0.6*max(0, x.doubt-2.2) }

// weighPassage marks the skills that a passage retells as in use.
func (m *Memory) weighPassage(x *Index, p *passage) {
	if p.guide {
		for _, near := range x.nearest(p, &m.View) {
			if near.score >= x.enoughCosine() {
				m.use(x.skills[near.skill].Name)
			}
		}
		return
	}
	if p.voice == 0 {
		m.weighClaims(x, p)
		return
	}
	var words *vocabulary
	try := func(skill uint32, facts float32) {
		// The plainer the voice and the fewer the skills, the less likely a fact is there by chance.
		s, missing := &x.skills[skill], max(1, x.enoughAccount()-facts*(1+0.6*p.voice*p.voice/(1+x.doubt)))
		if p.voice*maxAccountWeight < missing || m.uses(s.Name) {
			return
		}
		if words == nil {
			words = newVocabulary(p.topics)
		}
		if p.voice*weightPerLikeness*max(words.likeness(s.vocabulary()), s.vocabulary().floor) >= missing {
			m.use(s.Name)
		}
	}
	for _, t := range m.evidence.tallies {
		try(t.skill, t.spoken)
	}
	for skill := 0; skill < x.Len() && x.enoughAccount() <= maxAccountWeight; skill++ {
		try(uint32(skill), 0)
	}
}
