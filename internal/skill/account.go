package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// An account is a few sentences that may tell how a skill works, in other words.
// Each is compared by meaning with the sentences of the skill.
type account struct {
	claims []claim
	// spelled are its numbers in words that some skill has. Data seldom comes in words.
	spelled []uint64
	// voice runs from 0 to 1, and says how plainly it tells how its speaker works.
	voice float32
}

// A claim is the words of a sentence, and how much they count.
type claim struct {
	words  []word.Token
	weight float32
}

// How many sentences make one account, and how many accounts are taken from one text.
const maxAccount, maxAccounts = 16, 3

// appendAccounts appends the accounts in a text, unless it mostly tells what happened.
func (x *Index) appendAccounts(dst []*passage, text string, tokens []word.Token) []*passage {
	// Code is known by its identifiers, so it takes a plain voice to look further.
	least := float32(0)
	if strings.Contains(text, "`") {
		least = 0.5
	} else if x.sieve != nil {
		least = 0.01
	}
	units := slices.DeleteFunc(split(text, nil), func(u unit) bool { return u.shape == heading })
	limit := len(dst) + maxAccounts
	for run := range slices.Chunk(units, maxAccount) {
		a, general := account{voice: voiceOf(run)}, 0
		if a.voice < least {
			continue
		}
		for _, u := range run {
			// Figures are weighed as facts. Here they would make a report look like the skill.
			isFigure := func(t word.Token) bool { return t.Kind == word.Number && !t.Spelled }
			c := claim{slices.DeleteFunc(wordsOf(between(tokens, u.start, u.end)), isFigure), 0.5}
			if u.isGeneral() {
				c.weight, general = 1, general+1
			}
			if u.cues&past == 0 || u.cues&method != 0 {
				a.spelled = x.appendSpelled(a.spelled, c.words)
			}
			a.claims = append(a.claims, c)
		}
		if (general >= max(2, len(run)/2) || len(a.spelled) > 1) && len(dst) < limit {
			dst = append(dst, &passage{topics: topicsOf(between(tokens, run[0].start, run[len(run)-1].end), nil), account: a})
		}
	}
	return dst
}

// isGeneral reports whether a sentence may say how things are done, and not just what happened.
func (u unit) isGeneral() bool {
	return u.cues&(offers|addresses) == 0 && (u.cues&past == 0 || u.cues&method != 0)
}

func (x *Index) appendSpelled(dst []uint64, words []word.Token) []uint64 {
	for _, t := range words {
		if t.Spelled && !isTrivial(&t) && len(x.items.lookup(t.Hash)) > 0 && !slices.Contains(dst, t.Hash) {
			dst = append(dst, t.Hash)
		}
	}
	return dst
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

// What proves an account to be of a skill, and what adds to the echoes of its claims. The weights
// are rounded from a logistic regression on retellings and on other answers from the same fields.
const (
	enoughRetold = 1.45

	weightOfVoice   = 0.14
	weightOfTopic   = 2.6  // for the cosine with the skill, in a plain voice
	weightOfFact    = 0.04 // for each unit of the tally's facts, in a plain voice
	weightOfForeign = 0.22 // more for them where words cannot be compared
	weightOfSpelled = 0.34 // for each unit of a number's weight
	maxSpelled      = 1.2
)

// maxCompared is with how many skills an account is compared.
const maxCompared = 2

var weightOfRequest = [...]float32{grounds: 0.24, knowHow: 0.4}

// leastCosine is how much of their very words some sentences must share with a
// skill to be compared by meaning, if nothing else speaks for it. A longer text shares more by chance.
func leastCosine(sentences int) float32 { return 0.012 + 0.007*float32(sentences) }

// weighAccount marks the skills whose sentences an account says again as in use.
func (m *Memory) weighAccount(x *Index, p *passage) {
	manner := weightOfVoice*p.voice + weightOfRequest[m.evidence.asked]
	r := x.newRanking()
	x.rankTopics(r, p, Blank, 1)
	for _, t := range m.evidence.tallies {
		r.add(t.skill, m.spelledWeight(x, p, t.skill)+weightOfFact*t.spoken*p.voice, 0)
	}
	for skill := 0; x.Len() <= maxCompared && skill < x.Len(); skill++ {
		r.add(uint32(skill), manner, 0)
	}
	near := r.leaders()
	for _, l := range near[:min(len(near), maxCompared)] {
		s := &x.skills[l.skill]
		if l.score < leastCosine(len(p.claims)) || m.uses(s.Name) {
			continue
		}
		spoken, perFact := m.evidence.spoken(l.skill), weightOfFact*p.voice
		if spoken > 2*numberShare*x.enoughFacts() { // more than two numbers can give
			perFact = weightOfFact
		}
		if s.gist().foreign {
			perFact += weightOfForeign * p.voice
		}
		facts := perFact*spoken + m.spelledWeight(x, p, l.skill)
		words := s.gist().retold(p.claims, &m.View) + weightOfTopic*p.voice*x.cosine(p, l.skill)
		if manner+facts+words >= enoughRetold+0.1*x.doubt {
			m.use(s.Name)
		}
	}
}

// spelledWeight is what an account's numbers in words say for a skill.
func (v *View) spelledWeight(x *Index, p *passage, skill uint32) (sum float32) {
	for _, hash := range p.spelled {
		if held := postingOf(x.items.lookup(hash), skill); held != nil && !v.heard(hash) {
			sum += min(held.weight(), 3)
		}
	}
	return min(sum*weightOfSpelled/(1+x.doubt/4), maxSpelled)
}
