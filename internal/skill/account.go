package skill

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// An account is a few sentences that may tell how a skill works, in other words.
// Each is compared by meaning with the sentences of the skill.
type account struct {
	claims []claim
	// spelled are its numbers in words that some skill has. Data seldom comes in words.
	spelled []uint64
	// voice runs from 0 to 1, and says how plainly it tells how its speaker works.
	voice float32
	// habits counts the sentences that tell what their speaker does, and timeless those that tell of no one time.
	habits, timeless int
	rules            int  // sentences with any word of method
	links            int  // words that lead to a reason or a consequence
	settles          bool // it opens with the facts of one case, and goes on to a rule
	foreign          bool // it is in a language of which no meanings are known
}

// A claim is the words of a sentence, and how much they count.
type claim struct {
	words  []word.Token
	weight float32
}

// How many sentences make one account, and how many accounts are taken from one text.
const maxAccount, maxAccounts = 16, 3

var linkWords = hashes("since because so as which means")

// appendAccounts appends the accounts in a text, unless it mostly tells what happened.
func (x *Index) appendAccounts(dst []*passage, text string, tokens []word.Token, hasFacts bool) []*passage {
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
		if a.voice < least || len(dst) == limit {
			continue
		}
		for _, u := range run {
			x.addClaim(&a, u, between(tokens, u.start, u.end))
			general += swar.Count(u.isGeneral())
		}
		// A lone sentence, as most narration is, proves nothing without a fact.
		if general >= max(1, len(run)/3) && (len(run) > 1 || hasFacts) || len(a.spelled) > 1 {
			start, end := run[0].start, run[len(run)-1].end
			own := between(tokens, start, end)
			known, unknown := countWords(own)
			a.settles = !run[0].isRule() && swar.HasDigit(text[start:run[0].end]) && slices.ContainsFunc(run, unit.isRule)
			a.foreign = unknown > known || isUnspaced(text[start:end])
			dst = append(dst, &passage{topics: topicsOf(own, nil), account: a})
		}
	}
	return dst
}

func (x *Index) addClaim(a *account, u unit, tokens []word.Token) {
	// Figures are weighed as facts. Here they would make a report look like the skill.
	isFigure := func(t word.Token) bool { return t.Kind == word.Number && !t.Spelled }
	c := claim{slices.DeleteFunc(wordsOf(tokens), isFigure), 0.5}
	if u.isGeneral() {
		c.weight = 1
	}
	a.claims = append(a.claims, c)
	a.habits += swar.Count(u.cues&habitual != 0)
	a.rules += swar.Count(u.cues&method != 0 && u.cues&(offers|fails) == 0)
	a.timeless += swar.Count(u.cues&(past|reports|offers|addresses|weekday) == 0)
	for i, t := range tokens {
		a.links += swar.Count(linkWords[t.Hash] && u.cues&(fails|addresses|offers) == 0)
		// Any writer spells out a count that opens a sentence, or one in a story.
		isCount := t.Unit == word.Bare && u.cues&method == 0 && (i == 0 || u.cues&past != 0)
		if t.Spelled && !isTrivial(&t) && !isCount && len(x.items.lookup(t.Hash)) > 0 && !slices.Contains(a.spelled, t.Hash) {
			a.spelled = append(a.spelled, t.Hash)
		}
	}
}

// isGeneral reports whether a sentence may say how things are done, and not just what happened.
func (u unit) isGeneral() bool {
	return u.cues&(offers|addresses) == 0 && (u.cues&past == 0 || u.cues&method != 0)
}

func (u unit) isRule() bool { return u.cues&(habitual|general) != 0 && u.cues&(offers|addresses) == 0 }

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

// An account is of a skill if its manner, the skill's numbers in it and its meaning add up to
// enough. The weights are log odds from a logistic regression on retellings, on other answers
// from the same fields and on answers from real traces, then adjusted on testdata/cases/tuning.
const (
	enoughRetold   = 5.8
	weightOfDoubt  = 0.3
	weightOfHabit  = 0.7  // for each of two sentences
	weightOfLink   = 1.05 // for each of three, over the root of the count of sentences
	weightOfLength = -1   // for the log of that count: a long text has more of everything
	weightOfPlain  = -0.6 // if no sentence has a word of rule or reason
	weightOfStory  = -0.4 // if it mostly tells what happened
	weightOfCase   = 1.3  // if it gives a rule as the grounds of one case
	weightOfLone   = -2.1 // for a single sentence

	weightOfSpelled  = 1.45 // for each unit of a number's weight
	weightOfFact     = 0.47 // for each unit of the tally's facts, if no sentence tells of one time
	weightOfThird    = 2    // if they are more than two numbers can give
	weightOfNamed    = 2    // more if a coined name is among them
	weightOfAskedFor = 1.65 // more for those of the first number, if know-how was asked for

	weightOfEcho    = 3.3
	weightOfField   = 6 // for the cosine of the blends
	weightOfForeign = 1.2

	// sameField is the cosine from which more says nothing: any text from the field reaches it.
	sameField = 0.35
)

var weightOfRequest = [...]float32{learning: -1.45, grounds: 1.3, knowHow: 1.35}

// maxCompared is with how many skills an account is compared.
const maxCompared = 2

// leastCosine is how much of their very words some sentences must share with a
// skill to be compared by meaning, if nothing else speaks for it. A longer text shares more by chance.
func leastCosine(sentences int) float32 { return 0.012 + 0.007*float32(sentences) }

// weighAccount marks the skills whose sentences an account says again as in use.
func (m *Memory) weighAccount(x *Index, p *passage) {
	if p.habits+p.timeless+len(p.spelled) == 0 && m.evidence.asked < grounds { // it only tells what happened
		return
	}
	field := sync.OnceValue(func() *word.Blend { return blendOf(p.topics, m.evidence.subject) })
	for _, l := range m.candidates(x, p, field) {
		s := &x.skills[l.skill]
		if m.uses(s.Name) {
			continue
		}
		g := s.gist()
		meaning := weightOfEcho * g.retold(p.claims, &m.View)
		if g.foreign || p.foreign {
			meaning += weightOfForeign
		} else {
			meaning += weightOfField * min(field().Cosine(g.field), sameField)
		}
		if p.manner(m.evidence.asked)+m.factsOf(x, p, l.skill)+meaning >= enoughRetold+weightOfDoubt*x.doubt {
			m.use(s.Name)
		}
	}
}

// manner is how far an account reads as an explanation, whatever it is about.
func (a *account) manner(asked request) float32 {
	n := len(a.claims)
	sum := weightOfRequest[asked] + weightOfHabit*float32(min(a.habits, 2)) + weightOfLink*float32(min(a.links, 3))/sqrt(float32(n))
	if a.rules+a.links == 0 {
		sum += weightOfPlain
	}
	if a.habits+len(a.spelled) == 0 && 2*a.timeless < n {
		sum += weightOfStory
	}
	if a.settles && asked == grounds {
		sum += weightOfCase
	}
	if n == 1 {
		return sum + weightOfLone
	}
	if asked >= grounds || a.habits > 0 { // an explanation takes its time
		n = min(n, 4)
	}
	return sum + weightOfLength*float32(math.Log(float64(n)))
}

// candidates returns the skills that are worth comparing with an account, sentence by sentence.
func (m *Memory) candidates(x *Index, p *passage, field func() *word.Blend) []leader {
	const cosinePerFact = 0.2
	r := x.newRanking()
	x.rankTopics(r, p, Blank, 1)
	for _, t := range m.evidence.tallies {
		r.add(t.skill, cosinePerFact*m.factsOf(x, p, t.skill), 0)
	}
	// An explanation may share no word with its skill, but it is of the same field.
	if explains := p.voice > 0 || m.evidence.asked >= grounds; explains && x.sieve == nil {
		for i := range x.skills {
			r.add(uint32(i), max(field().Cosine(x.skills[i].gist().field), sameField/2), 0)
		}
	}
	near := slices.DeleteFunc(r.leaders(), func(l leader) bool { return l.score < leastCosine(len(p.claims)) })
	return near[:min(len(near), maxCompared)]
}

// factsOf is what the numbers and names that an account brings up say for a skill.
func (m *Memory) factsOf(x *Index, p *passage, skill uint32) float32 {
	const ofOne, ofTwo = 3.5, 7 // the facts that so many numbers can give
	spelled, spoken := float32(0), m.evidence.spoken(skill)
	for _, hash := range p.spelled {
		if held := postingOf(x.items.lookup(hash), skill); held != nil && !m.heard(hash) {
			spelled += min(held.weight(), 3)
		}
	}
	sum := weightOfSpelled*min(spelled, 6)/(1+x.doubt/4) + weightOfFact*min(spoken, ofTwo)*float32(p.timeless)/float32(len(p.claims))
	if spoken > 2*numberShare*x.enoughFacts() {
		sum += weightOfThird
	}
	if m.named && spoken > coinedWeight {
		sum += weightOfNamed
	}
	if m.evidence.asked == knowHow {
		sum += weightOfAskedFor * min(spoken, ofOne)
	}
	return sum
}
