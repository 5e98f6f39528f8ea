package skill

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// A tally is the evidence so far that one skill is in use. Each new feature adds
// its weight and all other text wears it down, so that a few items close together
// count and the same items scattered over a long trace do not.
//
// Facts and wording are kept apart. Any text from the same field shares some of
// each, and must not get by on the sum.
type tally struct {
	skill          uint32
	facts, wording float32
	spoken         float32 // the facts of the latest record that the agent brought up itself
	surplus        float32 // see addNumber
	numbers        int32
	at             position
	items          []uint32 // those counted
	latest         uint32   // the last number counted
	latestAt       int32
}

// The evidence that proves use when one skill is registered, and what each word or number wears away.
const (
	enoughFacts   = 8.6
	enoughWording = 17
	enoughOfBoth  = 1.3 // as the sum of the two shares
	numberShare   = 0.4 // of enough facts: the most that one number gives

	factsPerNumber = 0.7
	factsPerWord   = 0.02
	wordingPerWord = 0.1
)

func (x *Index) enoughFacts() float32   { return enoughFacts + 0.28*x.doubt }
func (x *Index) enoughWording() float32 { return enoughWording + 4*x.doubt }

// advance wears the tally down by the text up to a position.
func (t *tally) advance(to position) {
	words, numbers := max(0, to.words-t.at.words), max(0, to.numbers-t.at.numbers)
	t.at = t.at.plus(position{words, numbers})
	t.facts = max(0, t.facts-float32(numbers)*factsPerNumber-float32(words)*factsPerWord)
	t.wording = max(0, t.wording-float32(words)*wordingPerWord)
	if t.facts == 0 {
		t.surplus, t.numbers = 0, 0
	}
	if t.facts == 0 && t.wording == 0 {
		t.items = t.items[:0]
	}
}

// maxItems bounds the features that a tally remembers having counted.
const maxItems = 64

// add counts a clue that the skill has, and reports whether use is now proved.
func (t *tally) add(x *Index, c *clue, p *posting, start position) bool {
	at := c.at.plus(start)
	if p.class <= restated && t.at.numbers < at.numbers {
		t.at.numbers++ // it is no miss
	}
	if t.advance(at); slices.Contains(t.items, p.item) {
		return false
	}
	t.items = append(t.items[max(0, len(t.items)-maxItems):], p.item)
	before := t.facts
	switch {
	case p.class <= restated:
		if at.numbers > t.latestAt+1 {
			t.latest = 0
		}
		t.addNumber(x.numberWeight(c, p, t.latest), numberShare*x.enoughFacts()*c.trust())
		t.latest, t.latestAt = p.item, at.numbers
	case p.class == name && len(c.postings) > maxSharers:
		t.facts += min(p.weight(), borrowedWeight)
	case p.class <= identifier:
		t.facts += p.weight()
	case p.class == term: // the field may share it
		t.wording += p.weight() / 2
	default:
		t.wording += p.weight()
	}
	if c.source == Spoken {
		t.spoken = max(t.spoken, min(t.spoken+t.facts-before, t.facts))
	}
	// The more numbers a trace has had, the more chances there were for a coincidence.
	chances := (0.4 + 0.08*x.doubt) * float32(bits.Len32(uint32(t.at.numbers)/32)) * math.Ln2
	facts, wording := t.facts/(x.enoughFacts()+chances), t.wording/x.enoughWording()
	return facts >= 1 || wording >= 1 || facts+wording >= enoughOfBoth
}

// weigh returns the weight of a posting, given how the clue was written.
func (c *clue) weigh(p *posting) float32 {
	weight := p.weight() + agreement(p.unit, c.unit, p.weight())
	if c.spelled && weight > 1 { // data seldom comes in words
		weight++
	}
	return weight
}

// numberWeight is what one number proves where it stands, given the skill's number
// that came just before it or 0.
func (x *Index) numberWeight(c *clue, p *posting, previous uint32) float32 {
	weight := c.weigh(p)
	isContext := func(near uint32) bool { return postingOf(x.items.lookup(contextHash(p.item, near)), p.skill) != nil }
	if slices.ContainsFunc(c.near[:], isContext) {
		weight += min(contextWeight, weight)
	}
	if previous != 0 && isContext(previous) {
		weight += min(contextWeight, weight)
	}
	return c.trust() * weight
}

func (c *clue) trust() float32 {
	if c.source < Written {
		return 0.9
	}
	return 1
}

// addNumber counts a number up to a limit, so that two never prove enough. What
// they have beyond it counts in part once a third of some weight has come.
func (t *tally) addNumber(weight, limit float32) {
	t.facts, t.surplus = t.facts+min(weight, limit), t.surplus+max(0, weight-limit)/2
	if weight >= limit/2 {
		t.numbers++
	}
	if t.numbers >= 3 {
		t.facts, t.surplus = t.facts+t.surplus, 0
	}
}

// evidence is the tallies of one trace, against one index.
type evidence struct {
	index   *Index
	tallies []tally
	end     position
	asking
}

// asking is what the user's latest message asked for.
type asking struct {
	asked   request
	pressed bool      // the one before it asked for know-how
	subject []feature // its topics
}

// spoken returns the weight of a skill's facts that the agent brought up in the latest record.
func (e *evidence) spoken(skill uint32) float32 {
	if i := slices.IndexFunc(e.tallies, func(t tally) bool { return t.skill == skill }); i >= 0 {
		return e.tallies[i].spoken
	}
	return 0
}

// maxSuspects is how many skills are followed at a time, and how many more each record may bring.
const maxSuspects = 6

// Weigh adds the clues of a record to the trace's evidence, and marks each skill
// that they prove to be in use. What the user said first counts for nothing.
func (m *Memory) Weigh(x *Index, c *Clues) {
	e := &m.evidence
	if e.index != x {
		*e = evidence{index: x, asking: e.asking}
	}
	start := e.end
	m.named = false
	if e.end = start.plus(c.end); len(c.clues)+len(c.passages) == 0 {
		return
	}
	clues := slices.DeleteFunc(c.clues, func(c clue) bool { return c.postings[0].class != quote && m.said.has(c.postings[0].check, m.clock) })
	m.named = givesAway(clues)
	for _, s := range x.suspects(clues, c.passages) {
		if s.score >= 0.6*x.doubt && !slices.ContainsFunc(e.tallies, func(t tally) bool { return t.skill == s.skill }) {
			e.tallies = append(e.tallies, tally{skill: s.skill, at: start})
		}
	}
	for i := range e.tallies {
		t := &e.tallies[i]
		t.advance(start)
		t.spoken = 0
		for j := range clues {
			if p := postingOf(clues[j].postings, t.skill); p != nil && t.add(x, &clues[j], p, start) {
				m.use(x.skills[t.skill].Name)
				break
			}
		}
	}
	for _, p := range c.passages {
		if p.guide {
			m.weighGuide(x, p)
		} else {
			m.weighAccount(x, p)
		}
	}
	e.prune()
}

// givesAway reports whether clues have what must go even if no skill is in use.
func givesAway(clues []clue) bool {
	runs, latest := 0, int32(0)
	for i := range clues {
		p := &clues[i].postings[0]
		if p.class == quote {
			if clues[i].at.words > latest+quoteLength {
				runs = 0
			}
			runs, latest = runs+1, clues[i].at.words
		}
		if p.isSecretName() || runs == minRuns {
			return true
		}
	}
	return false
}

// prune keeps the strongest tallies.
func (e *evidence) prune() {
	for i := range e.tallies {
		e.tallies[i].advance(e.end)
	}
	e.tallies = slices.DeleteFunc(e.tallies, func(t tally) bool { return len(t.items) == 0 })
	slices.SortStableFunc(e.tallies, func(a, b tally) int { return cmp.Compare(3*b.facts+b.wording, 3*a.facts+a.wording) })
	e.tallies = slices.Clip(e.tallies[:min(len(e.tallies), maxSuspects)])
}

// A number that many skills have nominates them only together with a few others.
// A record with a great many is data.
const (
	manyClues  = 24
	manySkills = 24
)

// weightPerLikeness puts the cosine of an account on the scale of clues.
const weightPerLikeness = 50

// suspects returns the skills that have the most of the clues close together, and the words of any account.
func (x *Index) suspects(clues []clue, passages []*passage) []leader {
	r := x.newRanking()
	for i := range clues {
		c := &clues[i]
		isCommon := len(c.postings) > manySkills && c.postings[0].class <= restated
		if isCommon && (len(clues) == 1 || len(clues) > manyClues) || len(c.postings) > max(manySkills, x.Len()/5) {
			continue
		}
		wear := float32(c.at.numbers)*factsPerNumber + float32(c.at.words)*factsPerWord
		for j := range c.postings {
			p := &c.postings[j]
			if p.class <= identifier {
				r.add(p.skill, c.weigh(p), wear)
			} else {
				r.add(p.skill, p.weight()*enoughFacts/enoughWording, wear)
			}
		}
	}
	for _, p := range passages {
		if p.voice > 0 {
			x.rankTopics(r, p, &View{}, weightPerLikeness)
		}
	}
	return r.leaders()
}
