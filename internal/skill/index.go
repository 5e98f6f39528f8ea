package skill

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// An Index holds the features of the registered skills. It is safe for concurrent use.
type Index struct {
	names []string
	// postings are grouped by the top bits of their hash; starts says where each group begins.
	postings []posting
	starts   []uint32
	shift    uint
	filter   filter
	// public is what owners marked so. It holds when a trace loads the skill, too.
	public map[publicItem]bool
	// doubt raises the evidence needed: the more skills, the more coincidences.
	doubt float32
	topics
}

type publicItem struct {
	skill string
	hash  uint64
}

type posting struct {
	check  uint32
	item   uint32
	skill  uint32
	weight uint8 // in eighths
	class  class
	shared bool // so many skills have it that it says nothing about which is in use
}

// maxSharers is how many skills may have a feature that still counts as evidence.
const maxSharers = 8

// NewIndex compiles skills.
func NewIndex(skills []Skill) *Index {
	x := &Index{public: map[publicItem]bool{}, doubt: float32(math.Log(float64(max(len(skills), 1))))}
	var all []posting
	var hashes []uint64
	for i := range skills {
		x.names = append(x.names, skills[i].Name)
		for hash := range skills[i].public() {
			x.public[publicItem{skills[i].Name, hash}] = true
		}
		tokens := word.Split(nil, skills[i].Text)
		x.topics.add(tokens, skills[i].public())
		for _, f := range skills[i].features(tokens) {
			all = append(all, posting{check: uint32(f.hash), item: f.item, skill: uint32(i), weight: uint8(f.weight * 8), class: f.class})
			hashes = append(hashes, f.hash)
		}
	}
	x.topics.finish()
	bits := uint(math.Log2(float64(len(all)+2))) + 1
	x.shift, x.starts, x.filter = 64-bits, make([]uint32, 1<<bits+2), newFilter(len(all))
	for _, hash := range hashes {
		x.starts[hash>>x.shift+2]++
	}
	for i := 2; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	x.postings = make([]posting, len(all))
	for i, hash := range hashes {
		next := &x.starts[hash>>x.shift+1]
		x.postings[*next] = all[i]
		*next++
		x.filter.add(uint32(hash))
	}
	for i := range 1 << bits {
		if group := x.postings[x.starts[i]:x.starts[i+1]]; len(group) > 1 {
			markShared(group)
		}
	}
	return x
}

// markShared orders a group, so that a feature's postings lie together and a skill's strongest comes first.
func markShared(group []posting) {
	slices.SortFunc(group, func(a, b posting) int {
		return cmp.Or(cmp.Compare(a.check, b.check), cmp.Compare(a.skill, b.skill), cmp.Compare(b.weight, a.weight), cmp.Compare(a.item, b.item))
	})
	for from := 0; from < len(group); {
		to, sharers := from+1, 1
		for ; to < len(group) && group[to].check == group[from].check; to++ {
			if group[to].skill != group[to-1].skill {
				sharers++
			}
		}
		for ; from < to; from++ {
			group[from].shared = sharers > maxSharers && group[from].class != quote && group[from].weight < 8*proof
		}
	}
}

// Len returns the number of skills.
func (x *Index) Len() int { return len(x.names) }

// Has reports whether a skill of that name is registered.
func (x *Index) Has(name string) bool { return slices.Contains(x.names, name) }

// lookup returns the postings of a feature, by skill.
func (x *Index) lookup(hash uint64) []posting {
	if !x.filter.has(uint32(hash)) {
		return nil
	}
	group := x.postings[x.starts[hash>>x.shift]:x.starts[hash>>x.shift+1]]
	byCheck := func(p posting, check uint64) int { return cmp.Compare(uint64(p.check), check) }
	from, _ := slices.BinarySearchFunc(group, uint64(uint32(hash)), byCheck)
	to, _ := slices.BinarySearchFunc(group, uint64(uint32(hash))+1, byCheck)
	return group[from:to]
}

// Clues are what one text shares with the registered skills.
type Clues struct {
	hits           []hit
	passages       []passage
	words, numbers int32
}

type hit struct {
	*posting
	words, numbers int32 // how many came before it in the text
}

var tokenPool = sync.Pool{New: func() any { return new([]word.Token) }}

// chunk is how much text is split into tokens at a time, to bound memory.
const chunk = 64 << 10

// eachChunk calls yield with the tokens of each part of text, and the part's offset.
func eachChunk(text string, yield func(tokens []word.Token, offset int)) {
	tokens := tokenPool.Get().(*[]word.Token)
	defer tokenPool.Put(tokens)
	for at := 0; at < len(text); {
		end := min(at+chunk, len(text))
		for limit := min(end+4096, len(text)); end < limit && text[end] != '\n'; {
			end++
		}
		*tokens = word.Split((*tokens)[:0], text[at:end])
		yield(*tokens, at)
		at = end
	}
}

// Scan adds the clues in text to c. Text that is spoken, by the agent and in
// prose, is also weighed as a whole.
func (x *Index) Scan(c *Clues, text string, spoken bool) {
	eachChunk(text, func(tokens []word.Token, offset int) {
		if from := len(c.hits); spoken && len(tokens) >= minPassage {
			defer func() { x.compare(c, text[offset:offset+int(tokens[len(tokens)-1].End)], tokens, c.hits[from:]) }()
		}
		eachFeature(tokens, func(hash uint64, class class, _, last int) {
			if class == term && tokens[last].Kind == word.Number {
				c.numbers++
			} else if class == term {
				c.words++
			}
			postings := x.lookup(hash)
			if len(postings) > 0 && postings[0].shared {
				return
			}
			for i := range postings {
				if i == 0 || postings[i].skill != postings[i-1].skill {
					c.hits = append(c.hits, hit{&postings[i], c.words, c.numbers})
				}
			}
		})
	})
}
