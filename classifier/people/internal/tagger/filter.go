package tagger

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/swar"
)

const (
	setBits    = 13
	setSize    = 4 << setBits
	quietBits  = 14
	quietSize  = 2 << quietBits
	filterSize = 2*setSize + quietSize
)

// A Filter spares most words a lookup in the lexicon. It has three parts:
//
//	loud     a set of the lower-case words that matter
//	openers  a set of the runes beyond ASCII, and the pairs of Han characters, that matter
//	quiet    16-bit fingerprints of the capitalised words that do not
//
// Words go by their first eight bytes.
type Filter string

// A set is a Bloom filter in which a key has a few bits of one 32-bit word.
type set [setSize]byte

func (s *set) add(key uint64) {
	word := s[key>>(64-setBits)*4:]
	binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|lookups.pattern(key))
}

func (t *tables) holds(s *set, key uint64) bool {
	return t.pattern(key)&^binary.LittleEndian.Uint32(s[key>>(64-setBits)*4:]) == 0
}

func (t *tables) pattern(key uint64) uint32 { return t.patterns[uint8(key>>(56-setBits))] }

// NewFilter returns the filter for words, spelled as in text, most frequent first.
func NewFilter(lexicon Lexicon, words []string) Filter {
	loud, openers, quiet := new(set), new(set), make([]uint16, 1<<quietBits)
	needed := map[uint64]bool{} // the keys of capitalised words that do matter
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		entry := lexicon.Lookup(Hash(word))
		switch {
		case t.Shape == Lower && entry.has(Lone|Cue):
			loud.add(filterKey(x))
		case t.Capitalised() && (entry.has(Cue) || mayBeName(word, t.Shape, entry)):
			needed[filterKey(x)] = true
		case t.Shape == Han && t.End == len(word) && entry.has(Cue|Surname):
			openers.add(runeKey(x))
		case t.Shape == Han && t.End < len(word) && (entry.Level(Personal) > 1 || entry.Level(Place) == 3):
			openers.add(pairKey(x))
		}
	}
	for _, word := range words {
		t, x := Read(word, 0), swar.Load(word, 0)
		key, ascii := filterKey(x), leading(alphanumerics(x)) == min(8, len(word))
		if slot := &quiet[key>>(64-quietBits)]; *slot == 0 && t.Capitalised() && ascii && !needed[key] {
			*slot = uint16(key >> 32)
		}
	}
	for r := range rune(1 << 16) {
		if r >= utf8.RuneSelf && isLatin(string(r)) {
			openers.add(runeKey(swar.Load(string(r), 0)))
		}
	}
	return Filter(appendBinary(append(loud[:], openers[:]...), quiet))
}

func (f Filter) bytes() *[filterSize]byte { return (*[filterSize]byte)([]byte(f)) }

// runeKey hashes the rune of two or three bytes that x starts with, and pairKey the
// two Han characters.
func runeKey(x uint64) uint64 { return x & (0xffff | x&0x20*(0xff0000/0x20)) * golden }
func pairKey(x uint64) uint64 { return x & (1<<(16*hanSize) - 1) * golden }

// filterKey hashes the word that x starts with, and whether the next byte is ASCII.
func filterKey(x uint64) uint64 { return lookups.wordKey(x, 1<<leading(alphanumerics(x))-1) }

// wordKey is filterKey for one who has a mask of the letters and digits.
func (t *tables) wordKey(x, words uint64) uint64 { return x & t.keyMasks[uint8(words)] * golden }

// Dismisses reports whether text is a key, an id or a path that the gate would pass
// by: letters, digits and "_-./", with capitals only after small letters, and a
// first word of no interest. It is much quicker than [Model.Skim] on such text.
func (f Filter) Dismisses(text string) bool {
	x := swar.Load(text, 0)
	if lookups.holds((*set)(f.bytes()[:]), filterKey(x)) {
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
