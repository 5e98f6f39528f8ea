package skill

import (
	"math"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A class is a kind of feature.
type class uint8

const (
	number  class = iota
	name          // an internal name
	context       // a number beside a word that the skill has beside it
	term          // a rare word or identifier
	pair          // two words close together, in either order
	quote         // five words in order
)

var reasons = [...]string{number: "number", name: "internal name", context: "number", term: "rare term", pair: "paraphrase", quote: "quotation",
	explanation: "explanation"}

// A feature is something that a skill and a text can share.
type feature struct {
	hash  uint64
	class class
	// weight is the natural log of how much likelier the feature is in a text that
	// uses the skill than in one that does not.
	weight float32
	// item is the same for all the spellings of one thing, which count once.
	item uint32
}

const (
	quoteLength  = 5
	contextReach = 4 // words on each side of a number
)

// eachFeature calls yield with every hash that the tokens could share with a
// skill, and the first and last token it covers. Numbers, names and terms are
// all just a token's hash, and are passed with the class term.
func eachFeature(tokens []word.Token, yield func(hash uint64, c class, first, last int)) {
	var run [quoteLength]int
	runLength, one, two := 0, -1, -1 // the last two meaningful words
	for i := range tokens {
		t := &tokens[i]
		if i > 0 && tokens[i-1].Sentence != t.Sentence {
			one, two = -1, -1
		}
		if t.Kind != word.Filler {
			yield(t.Hash, term, i, i)
		}
		if t.Kind == word.Name {
			continue
		}
		copy(run[:], run[1:])
		run[quoteLength-1], runLength = i, runLength+1
		switch t.Kind {
		case word.Number:
			eachNeighbour(tokens, i, func(j int) { yield(word.Mix(t.Hash, tokens[j].Hash), context, i, i) })
		case word.Plain:
			for _, j := range [...]int{one, two} {
				if j >= 0 && tokens[j].Hash != t.Hash {
					yield(word.Mix(t.Hash+tokens[j].Hash, 2), pair, j, i)
				}
			}
			if runLength >= quoteLength && one >= run[0] {
				hash := uint64(0)
				for _, j := range run {
					hash = hash<<9 ^ hash>>55 ^ tokens[j].Hash
				}
				yield(word.Mix(hash, 3), quote, run[0], i)
			}
			one, two = i, one
		}
	}
}

func eachNeighbour(tokens []word.Token, i int, yield func(j int)) {
	for _, step := range [...]int{-1, 1} {
		left := contextReach
		for j := i + step; left > 0 && j >= 0 && j < len(tokens) && (j-i)*step <= 3*contextReach && tokens[j].Sentence == tokens[i].Sentence; j += step {
			if tokens[j].Kind == word.Plain {
				left--
				yield(j)
			}
		}
	}
}

// features returns all that identifies the skill, given the tokens of its text.
func (s *Skill) features(tokens []word.Token) []feature {
	var all []feature
	add := func(hash uint64, c class, weight float32, item uint64) {
		all = append(all, feature{hash, c, weight, uint32(item)})
	}
	public := s.public()
	spellings := s.numberSpellings(public)
	for hash, forms := range spellings {
		for _, f := range forms {
			add(f.key, number, f.weight, hash)
		}
	}
	for _, item := range s.Names {
		// One word may be somebody else's word too. A compound is proof.
		weight := float32(proof)
		if !strings.ContainsAny(item, "_.- 0123456789") {
			weight = wordNameWeight
		}
		own, _ := itemHash(item)
		if own == 0 || public[own] {
			continue
		}
		add(own, name, weight, own)
		for _, t := range word.Split(nil, reversed(item)+" "+strings.Map(rot13, item)) {
			if t.Rarity == word.Unknown && t.End-t.Start >= 7 {
				add(t.Hash, name, weight, own)
			}
		}
	}
	for _, item := range s.Terms {
		if hash, ok := itemHash(item); ok {
			add(hash, term, termWeight, hash)
		}
	}

	foreign := isForeign(tokens)
	rarity := func(i int) float32 {
		if foreign {
			return min(float32(tokens[i].Rarity), 5)
		}
		return float32(tokens[i].Rarity)
	}
	eachFeature(tokens, func(hash uint64, c class, first, last int) {
		switch c {
		case pair:
			if weight := (rarity(first)+rarity(last))/6 - 0.3; weight >= 0.5 {
				add(hash, pair, min(weight, 3), hash)
			}
		case quote:
			sum := float32(0)
			for i := first; i <= last; i++ {
				if tokens[i].Kind == word.Plain {
					sum += rarity(i)
				}
			}
			add(hash, quote, min(sum/3, 5), hash)
		case term:
			forms := spellings[hash]
			if len(forms) == 0 {
				return
			}
			eachNeighbour(tokens, first, func(j int) {
				for _, f := range forms {
					add(word.Mix(f.key, tokens[j].Hash), context, min(f.weight+0.5, 1+rarity(j)/3, 3), word.Mix(hash, tokens[j].Hash))
				}
			})
		}
	})
	return slices.DeleteFunc(all, func(f feature) bool { return public[f.hash] })
}

const (
	proof          = 30
	wordNameWeight = 6
	termWeight     = 2.5
)

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func rot13(r rune) rune {
	if lower := r | 0x20; lower >= 'a' && lower <= 'z' {
		return r - lower + 'a' + (lower-'a'+13)%26
	}
	return r
}

// itemHash returns the feature for a name or term: that of the word or compound,
// or for a phrase that of its last two words.
func itemHash(item string) (hash uint64, ok bool) {
	tokens := word.Split(nil, item)
	if len(tokens) > 0 && tokens[0].Kind == word.Name {
		return tokens[0].Hash, true
	}
	eachFeature(tokens, func(h uint64, c class, _, _ int) {
		if c == pair || c == term && !ok {
			hash, ok = h, true
		}
	})
	return hash, ok
}

// public returns the features of what the owner marked public.
func (s *Skill) public() map[uint64]bool {
	public := map[uint64]bool{}
	for _, item := range s.Public {
		eachFeature(word.Split(nil, item), func(hash uint64, _ class, _, _ int) { public[hash] = true })
	}
	return public
}

// A spelling is one value that can stand for a skill's number.
type spelling struct {
	key    uint64
	weight float32
}

// numberSpellings returns the spellings of each key number, by its own hash.
func (s *Skill) numberSpellings(public map[uint64]bool) map[uint64][]spelling {
	var numbers []word.Token
	for _, item := range s.Numbers {
		numbers = word.Split(numbers, item)
	}
	numbers = slices.DeleteFunc(numbers, func(t word.Token) bool { return t.Kind != word.Number || public[t.Hash] })
	all := map[uint64][]spelling{}
	for _, t := range numbers {
		eachSpelling(t, func(value, doubt float64) {
			// Half the numbers in a text that uses the skill are taken to be the skill's.
			weight := math.Log(0.5/(max(float64(len(numbers)), 10)*chance(value))+0.5) - doubt
			all[t.Hash] = append(all[t.Hash], spelling{word.Key(value), float32(min(max(weight, 0.25), 4))})
		})
	}
	return all
}

// conversions are the factors by which a quantity turns up in another unit.
var conversions = map[word.Unit][]float64{
	word.Milliseconds: {0.001},
	word.Seconds:      {1000, 1.0 / 60},
	word.Minutes:      {60, 60000, 1.0 / 60},
	word.Hours:        {60, 3600, 1.0 / 24},
	word.Days:         {24, 86400, 1.0 / 7, 1.0 / 30},
	word.Weeks:        {7},
	word.Months:       {30, 1.0 / 12},
	word.Years:        {12, 365},
	word.Bytes:        {1 << 10, 1 << 20, 1 << 30, 1e6},
	word.Money:        {100, 0.001},
	word.Bare:         {0.1},
}

// eachSpelling yields the values that restate a number, each with how much less it proves.
func eachSpelling(t word.Token, yield func(value, doubt float64)) {
	v := t.Value
	yield(v, 0)
	if v < 10 && (t.Unit <= word.Share || t.Unit == word.Measure) {
		yield(v*100, 0.2)
	}
	if v > 1 && v <= 100 && (t.Unit == word.Bare || t.Unit == word.Measure) {
		yield(v/100, 0.2)
	}
	if t.Unit == word.Share {
		yield(v*10000, 0.5)
	}
	switch ratio := t.Unit <= word.Share || t.Unit == word.Measure; {
	case ratio && v < 1:
		yield(1-v, 0.5)
		yield(1+v, 0.5)
	case ratio && v > 1 && v < 2:
		yield(v-1, 0.5)
	}
	for _, factor := range conversions[t.Unit] {
		yield(v*factor, 0.5)
	}
}

// chance estimates how often a number in any text has this value.
func chance(value float64) float64 {
	digits, last := word.Digits(value)
	switch whole := int(value); {
	case digits <= 1:
		return 0.04
	case float64(whole) == value && (whole&(whole-1) == 0 || whole >= 1990 && whole <= 2040 ||
		slices.Contains([]int{12, 24, 180, 201, 255, 360, 365, 401, 403, 404, 429, 443, 503, 3600, 8080, 86400}, whole)):
		return 0.015
	case digits == 2 && last == 5:
		return 0.007
	case digits == 2:
		return 0.003
	case digits == 3:
		return 0.0004
	}
	return 0.00005
}
