package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
)

// A class is a kind of feature. Those up to identifier are facts, and the rest are wording.
type class uint8

const (
	number     class = iota
	restated         // a number in another unit, or as its complement
	context          // a number beside a word that the skill has beside it
	name             // an internal name
	identifier       // a term that the skill sets as code, or a name without its number
	term             // a rare word
	pair             // two words close together, in either order
	quote            // five words in order
	// explanation is the class of text that shares nothing with a skill, but is part of explaining it.
	explanation
)

var reasons = [...]string{
	number: "number", restated: "number", context: "number", name: "internal name", identifier: "rare term", term: "rare term",
	pair: "paraphrase", quote: "quotation", explanation: "explanation",
}

// A feature is something that a skill and a text can share.
type feature struct {
	hash uint64
	// item is the same for all the spellings of one thing, which count once.
	item uint32
	// weight is the natural log of how much likelier the feature is in a text that
	// uses the skill than in one that does not.
	weight float32
	class  class
	unit   word.Unit
}

// The weights of key items.
const (
	proof            = 30 // a compound name is nobody else's
	coinedWeight     = 6  // a word that the lexicon lacks may still be
	borrowedWeight   = 3  // and one that it has often is
	identifierWeight = 3
	termWeight       = 2.5
)

// eachItem yields the features of the skill's key items, the strongest kinds
// first. The tokens are those of its text.
func (s *Skill) eachItem(tokens []word.Token, public map[uint64]bool, yield func(feature)) {
	add := func(f feature) {
		if !public[f.hash] {
			yield(f)
		}
	}
	for _, item := range s.Names {
		eachNameFeature(item, public, add)
	}
	s.eachNumberFeature(tokens, public, add)
	ticked := map[uint64]bool{}
	for _, t := range tokens {
		if t.Rarity == word.Unknown && isTicked(s.Text, t) {
			ticked[t.Hash] = true
		}
	}
	for _, item := range s.Terms {
		hashes := itemHashes(item)
		for _, hash := range hashes {
			f := feature{hash: hash, item: uint32(hashes[0]), weight: termWeight, class: term}
			if ticked[hash] { // one among many is likely a library's
				f.class, f.weight = identifier, identifierWeight*min(1, 6/float32(len(ticked)))
			}
			add(f)
		}
	}
}

func eachNameFeature(item string, public map[uint64]bool, yield func(feature)) {
	hashes := itemHashes(item)
	if len(hashes) == 0 || public[hashes[0]] {
		return
	}
	f, tokens := feature{item: uint32(hashes[0]), weight: proof, class: name}, word.Split(nil, item)
	if len(tokens) == 1 && tokens[0].Rarity == word.Unknown {
		f.weight = coinedWeight
	} else if len(tokens) == 1 {
		f.weight = borrowedWeight
	}
	for _, t := range word.Split(nil, reversed(item)+" "+strings.Map(rot13, item)) {
		if t.Rarity == word.Unknown && int(t.End-t.Start) >= max(6, len(item)/2) {
			hashes = append(hashes, t.Hash)
		}
	}
	for _, f.hash = range hashes {
		yield(f)
	}
	// People say "Heron" for HERON-7, and name a table without its schema.
	if len(tokens) > 1 && tokens[0].Kind == word.Name {
		for _, t := range tokens[1:] {
			if t.Kind == word.Name && t.End == tokens[0].End || t.Start == 0 && ascii.IsUpper(item[0]) && t.Rarity >= 7 {
				yield(feature{hash: t.Hash, item: f.item, weight: identifierWeight, class: identifier})
			}
		}
	}
}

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

// itemHashes returns the feature of a word or compound, or the pairs of a phrase.
func itemHashes(item string) (hashes []uint64) {
	eachChunk(item, func(tokens []word.Token, _ int) {
		tokens = slices.DeleteFunc(tokens, func(t word.Token) bool { return t.Kind == word.Filler })
		if len(tokens) == 1 || len(tokens) > 1 && tokens[0].Kind == word.Name {
			hashes = append(hashes, tokens[0].Hash)
			return
		}
		for i := 1; i < len(tokens); i++ {
			hashes = append(hashes, pairHash(&tokens[i-1], &tokens[i]))
		}
	})
	return hashes
}

// public returns the features of what the owner marked public.
func (s *Skill) public() map[uint64]bool {
	if len(s.Public) == 0 {
		return nil
	}
	public := map[uint64]bool{}
	add := func(hash uint64, _ float32, _, _ int) { public[hash] = true }
	for _, item := range s.Public {
		tokens := word.Split(nil, item)
		for _, t := range tokens {
			public[t.Hash] = true
		}
		eachPair(tokens, add)
		eachQuote(tokens, add)
	}
	return public
}

func pairHash(a, b *word.Token) uint64 { return word.Mix(a.Hash+b.Hash, 2) }

// eachPair yields each word with each of the two words before it in its sentence, and their summed rarity.
func eachPair(tokens []word.Token, yield func(hash uint64, rarity float32, first, last int)) {
	one, two := -1, -1
	for i := range tokens {
		t := &tokens[i]
		if t.Kind != word.Plain {
			continue
		}
		for _, j := range [...]int{two, one} {
			if j >= 0 && tokens[j].Sentence == t.Sentence && tokens[j].Hash != t.Hash {
				yield(pairHash(&tokens[j], t), float32(tokens[j].Rarity+t.Rarity), j, i)
			}
		}
		one, two = i, one
	}
}

const quoteLength = 5

// eachQuote yields each run of five words that has a meaningful word and ends
// in another or in a number, and their summed rarity.
func eachQuote(tokens []word.Token, yield func(hash uint64, rarity float32, first, last int)) {
	var run [8]int // a ring of the latest words
	length, previous := 0, -1
	for i := range tokens {
		t := &tokens[i]
		if t.Kind == word.Name {
			continue
		}
		run[length&7], length = i, length+1
		if t.Kind == word.Filler {
			continue
		}
		if first := run[(length-quoteLength)&7]; length >= quoteLength && previous >= first {
			hash, rarity := uint64(0), uint8(0)
			for n := length - quoteLength; n < length; n++ {
				w := &tokens[run[n&7]]
				hash, rarity = hash<<9^hash>>55^w.Hash, rarity+min(w.Rarity, 8)
			}
			yield(word.Mix(hash, 3), float32(rarity), first, i)
		}
		if t.Kind == word.Plain {
			previous = i
		}
	}
}

// neighbours returns the two meaningful words on each side of a token, as the
// low halves of their hashes. There is 0 where the sentence has too few.
func neighbours(tokens []word.Token, i int) (near [4]uint32) {
	for side, step := range [...]int{-1, 1} {
		for j, n := i+step, 0; n < 2 && j >= 0 && j < len(tokens) && (j-i)*step <= 6; j += step {
			if tokens[j].Kind == word.Plain && tokens[j].Sentence == tokens[i].Sentence {
				near[2*side+n], n = uint32(tokens[j].Hash), n+1
			}
		}
	}
	return near
}

func contextHash(item, neighbour uint32) uint64 {
	return word.Mix(uint64(item)<<32|uint64(neighbour), 4)
}
