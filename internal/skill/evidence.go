package skill

import "slices"

// A tally is the evidence so far that one skill is in use. Each new feature adds
// its weight and all other text wears it down, so that a few items close together
// count and the same items scattered over a long trace do not.
//
// Facts (numbers and names) and wording are kept apart. Any text from the same
// field shares some of each, and must not get by on the sum.
type tally struct {
	facts, wording float32
	words, numbers int32 // the position at which they were last brought up to date
	items          []uint32
}

// The evidence that proves use, and what each word or number wears away.
const (
	enoughFacts   = 9.5
	enoughWording = 26
	enoughOfBoth  = 1.3 // as the sum of the two shares

	factsPerNumber = 0.3
	factsPerWord   = 0.02
	wordingPerWord = 0.1
)

func (t *tally) advance(words, numbers int32) {
	dw, dn := float32(words-t.words), float32(numbers-t.numbers)
	t.facts = max(0, t.facts-dn*factsPerNumber-dw*factsPerWord)
	t.wording = max(0, t.wording-dw*wordingPerWord)
	if t.words, t.numbers = words, numbers; t.facts == 0 && t.wording == 0 {
		t.items = t.items[:0]
	}
}

// evidence is the tallies of one trace, against one index.
type evidence struct {
	index          *Index
	tallies        map[uint32]*tally
	words, numbers int32
}

// maxItems bounds the features that a tally remembers having counted.
const maxItems = 256

// Weigh adds the clues of a record to the trace's evidence, and marks each skill
// that they prove to be in use. What the user said first counts for nothing.
func (m *Memory) Weigh(x *Index, c *Clues) {
	e := &m.evidence
	if e.index != x {
		*e = evidence{index: x, tallies: map[uint32]*tally{}}
	}
	for _, h := range c.hits {
		if h.class != quote && m.said.has(h.check, m.clock) {
			continue
		}
		t := e.tallies[h.skill]
		if t == nil {
			t = new(tally)
			e.tallies[h.skill] = t
		}
		t.advance(e.words+h.words, e.numbers+h.numbers)
		if slices.Contains(t.items, h.item) {
			continue
		}
		t.items = append(t.items[max(0, len(t.items)-maxItems):], h.item)
		switch weight := float32(h.weight) / 8; h.class {
		case number:
			t.facts += weight + factsPerNumber
		case name, context:
			t.facts += weight
		default:
			t.wording += weight
		}
		facts, wording := t.facts/(enoughFacts+0.7*x.doubt), t.wording/(enoughWording+2*x.doubt)
		if facts >= 1 || wording >= 1 || facts+wording >= enoughOfBoth {
			m.use(x.names[h.skill])
		}
		m.named = m.named || h.class == name
	}
	for _, p := range c.passages {
		if p.proves(x, func(word uint32) bool { return m.said.has(word, m.clock) }) {
			m.use(x.names[p.skill])
		}
	}
	e.words, e.numbers = e.words+c.words, e.numbers+c.numbers
	if len(e.tallies) > maxSharers {
		for skill, t := range e.tallies {
			if t.advance(e.words, e.numbers); len(t.items) == 0 {
				delete(e.tallies, skill)
			}
		}
	}
}
