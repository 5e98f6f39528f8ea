package tagger

import (
	"slices"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

const (
	openersAt  = len(block.Set{})
	quietAt    = 2 * openersAt
	filterSize = quietAt + len(block.Prints{})
)

// A Filter spares most words a lookup in the lexicon. It has three parts:
//
//	loud     a set of the lower-case words that matter
//	openers  a set of the runes beyond ASCII, and the pairs of Han characters, that matter
//	quiet    16-bit fingerprints of the capitalised words that do not
//
// Words go by their first eight bytes.
type Filter string

// NewFilter returns the filter for words, spelled as in text, most frequent first.
func NewFilter(lexicon Lexicon, words []string) Filter {
	loud, openers, quiet := new(block.Set), new(block.Set), new(block.Prints)
	needed := map[uint64]bool{} // the keys of capitalised words that do matter
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		entry := lexicon.Lookup(Hash(word))
		switch {
		case t.Shape == Lower && entry.has(Lone|Cue):
			loud.Add(block.WordKey(x))
		case t.Capitalised() && (entry.has(Cue) || mayBeName(word, t.Shape, entry)):
			needed[block.WordKey(x)] = true
		case t.Shape == Han && t.End == len(word) && entry.has(Cue|Surname):
			openers.Add(block.RuneKey(x))
		case t.Shape == Han && t.End < len(word) && (entry.Level(Personal) > 1 || entry.Level(Place) == 3):
			openers.Add(block.PairKey(x))
		}
	}
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		key, ascii := block.WordKey(x), block.WordLength(x) == min(8, len(word))
		if t.Capitalised() && ascii && !needed[key] {
			quiet.Add(key)
		}
	}
	for r := range rune(1 << 16) {
		if r >= utf8.RuneSelf && isLatin(string(r)) {
			openers.Add(block.RuneKey(swar.Load(string(r), 0)))
		}
	}
	return Filter(slices.Concat(loud[:], openers[:], quiet[:]))
}

func (f Filter) bytes() *[filterSize]byte { return (*[filterSize]byte)([]byte(f)) }

// Dismisses reports whether text is a key, an id or a path that the gate would pass
// by: letters, digits and "_-./", with capitals only after small letters, and a
// first word of no interest. It is much quicker than [Model.Skim] on such text.
func (f Filter) Dismisses(text string) bool {
	x := swar.Load(text, 0)
	if (*block.Set)(f.bytes()[:]).Holds(block.WordKey(x)) {
		return false
	}
	var carry uint64
	for at := 8; ; at += 8 {
		small := swar.Within(x, '_', 'z')
		others := swar.Highs ^ (small | swar.Within(x, '-', '9') | swar.Within(x, 'A', 'Z')&(small<<8|carry))
		if at >= len(text) {
			return others<<(8*uint(at-len(text))) == 0
		}
		if others != 0 {
			return false
		}
		x, carry = swar.Load(text, at), small>>56
	}
}
