package skill

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// An Index holds the features of the registered skills. It is safe for concurrent use.
type Index struct {
	itemless itemless

	skills []registered
	byName map[string][]uint32

	// The tables hold what it takes to notice a skill.
	items, quotes, topics table
	// One of these picks what is read of a long text.
	sieve   *sieve // if there are many skills
	skimmer *skimmer
	// phrases means that some key item has several words.
	phrases bool
	// doubt raises the evidence needed: the more skills, the more coincidences.
	doubt float32
	cache clueCache
	loads loads
}

type registered struct {
	*Skill
	norm float32 // the length of its topics
	// What is needed of a skill only once it is suspected is built then.
	signs func() *set
	gist  func() *gist
}

// maxSharers is how many skills may have a name or a phrase that still says which is in use.
const maxSharers = 8

// NewIndex compiles skills, and keeps them.
func NewIndex(skills []Skill) *Index {
	x := &Index{byName: map[string][]uint32{}, doubt: float32(math.Log(float64(max(len(skills), 1))))}
	var items, quotes, topics [][]feature
	var tokens []word.Token
	var scratch features
	for i := range skills {
		s := &skills[i]
		tokens = word.Split(tokens[:0], s.Text)
		public := s.public()
		s.eachItem(tokens, public, scratch.add)
		items = append(items, scratch.take())
		s.eachQuotation(tokens, public, scratch.add)
		quotes = append(quotes, scratch.take())
		topics = append(topics, topicsOf(tokens, public))

		x.byName[s.Name] = append(x.byName[s.Name], uint32(i))
		x.phrases = x.phrases || slices.ContainsFunc(s.Names, isPhrase) || slices.ContainsFunc(s.Terms, isPhrase)
		x.skills = append(x.skills, registered{s, lengthOf(topics[i]), sync.OnceValue(s.signs), sync.OnceValue(s.gist)})
	}
	x.items, x.quotes, x.topics = newTable(items), newTable(quotes), newTable(topics)
	if len(skills) > maxUnsieved {
		x.sieve = newSieve(skills)
	} else if len(skills) > 0 {
		x.skimmer = newSkimmer(skills)
	}
	return x
}

// isPhrase reports whether an item may have several words.
func isPhrase(item string) bool {
	for _, r := range item {
		if r == ' ' || word.IsUnspaced(r) {
			return true
		}
	}
	return false
}

// features collects features, and keeps the first with each hash.
type features struct {
	list []feature
	seen set
}

func (f *features) add(one feature) {
	before := f.seen.count
	if f.seen.add(uint32(one.hash), 1, 0); f.seen.count > before {
		f.list = append(f.list, one)
	}
}

// take returns the features, and starts again.
func (f *features) take() []feature {
	list := slices.Clone(f.list)
	if len(f.seen.slots) > 16*len(list)+4096 {
		f.seen = set{}
	}
	clear(f.seen.slots)
	f.list, f.seen.count = f.list[:0], 0
	return list
}

// eachQuotation yields the runs of the skill's words. Those in its code count
// for less, since much of any code is everyone's.
func (s *Skill) eachQuotation(tokens []word.Token, public map[uint64]bool, yield func(feature)) {
	code := codeBlocks(s.Text)
	eachQuote(tokens, func(hash uint64, rarity float32, _, last int) {
		at := int(tokens[last].Start)
		for len(code) > 0 && code[0][1] <= at {
			code = code[1:]
		}
		weight := min(rarity/3, 5)
		if len(code) > 0 && code[0][0] <= at {
			weight /= 2
		}
		if weight >= 0.5 && !public[hash] {
			yield(feature{hash: hash, item: uint32(hash), weight: weight, class: quote})
		}
	})
}

// isSieved reports whether a text is long enough for the sieve to find a quotation, and there is one to ask.
func (x *Index) isSieved(text string) bool { return x.sieve != nil && len(text) > 3*shortText }

// Len returns the number of skills.
func (x *Index) Len() int { return len(x.skills) }

// Has reports whether a skill of that name is registered.
func (x *Index) Has(name string) bool { return x.byName[name] != nil }

var tokenPool = sync.Pool{New: func() any { return new([]word.Token) }}

// chunk is how much text is split into tokens at a time, to bound memory.
const chunk, chunkReach = 64 << 10, 4 << 10

// eachChunk calls yield with the tokens of each part of text, and the part's offset.
func eachChunk(text string, yield func(tokens []word.Token, offset int)) {
	eachPart(text, func(part string, room *[]word.Token, offset int) {
		*room = word.Split(*room, part)
		yield(*room, offset)
	})
}

// eachPart calls yield with each part of text, empty room for its tokens, and its offset.
func eachPart(text string, yield func(part string, room *[]word.Token, offset int)) {
	tokens := tokenPool.Get().(*[]word.Token)
	defer tokenPool.Put(tokens)
	for at := 0; at < len(text); {
		end := lineEnd(text, at+chunk, chunkReach)
		*tokens = (*tokens)[:0]
		yield(text[at:end], tokens, at)
		at = end
	}
}

// lineEnd returns the end of the line that text[at] is in or, if that is beyond reach, of the word.
func lineEnd(text string, at, reach int) int {
	if at >= len(text) {
		return len(text)
	}
	ahead := text[at:min(len(text), at+reach)]
	if n := strings.IndexByte(ahead, '\n'); n >= 0 {
		return at + n
	}
	if at+len(ahead) == len(text) {
		return len(text)
	}
	if n := strings.IndexAny(ahead, " ,"); n >= 0 {
		return at + n
	}
	return at + max(0, slices.IndexFunc([]byte(ahead[:utf8.UTFMax]), utf8.RuneStart))
}
