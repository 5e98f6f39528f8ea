package tagger

import (
	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

// An Entry is what the lexicon knows about a word. It is zero for an unknown word.
type Entry uint32

// A Trait is a small number inside an [Entry], given by its mask.
type Trait uint32

// The traits. In each, a higher level means more so.
const (
	Given    Trait = 3 << 0  // a given name, or a Han character used in them
	Surname  Trait = 3 << 2  // a family name
	Common   Trait = 3 << 4  // an ordinary word of English or Chinese
	Personal Trait = 7 << 6  // from word vectors: 1 is never a person, 7 always, 0 no vector
	Place    Trait = 3 << 9  // a town, region or country
	Foreign  Trait = 1 << 11 // an ordinary word of another language
	Frequent Trait = 1 << 12 // seen often enough in training to have weights of its own
	Cue      Trait = 3 << 13 // one of the cue levels below
	Lone     Trait = 1 << 15 // likely a name even in lower case and without a cue
	Quiet    Trait = 1 << 16 // hardly ever a name in training, whatever the lists say
)

// The levels of [Cue].
const (
	NameCue   = 1 // a name may follow: "dear", "mrs", "author"
	StreetCue = 2 // an address may surround it: "avenue", "rue", "路"
)

// Level returns the level of a trait.
func (e Entry) Level(t Trait) int { return int(Trait(e) & t / (t & -t)) }

// With returns e with a trait set to level.
func (e Entry) With(t Trait, level int) Entry { return e&^Entry(t) | Entry(Trait(level)*(t&-t)&t) }

func (e Entry) has(t Trait) bool { return Trait(e)&t != 0 }

// A Lexicon is an open-addressed hash table of 4-byte slots: a 17-bit [Entry],
// then 15 bits of the word's hash. It holds no words. Empty slots are zero.
type Lexicon string

const entryBits = 17

// NewLexicon builds a table from entries keyed by [Hash]. Words that come early
// in order are the quickest to find.
func NewLexicon(entries map[uint64]Entry, order []uint64) Lexicon {
	slots := make([]uint32, len(order)*10/7+1)
	for _, hash := range order {
		if entries[hash] == 0 {
			continue
		}
		at, tag := probe(hash, len(slots))
		for slots[at] != 0 {
			at = (at + 1) % len(slots)
		}
		slots[at] = tag<<entryBits | uint32(entries[hash])
	}
	return Lexicon(appendBinary(nil, slots))
}

// Lookup returns the entry of the word with this hash.
func (l Lexicon) Lookup(hash uint64) Entry {
	slots := len(l) / 4
	at, tag := probe(hash, slots)
	for {
		slot := swar.Load4(string(l), 4*at)
		if slot == 0 || slot>>entryBits == tag {
			return Entry(slot & (1<<entryBits - 1))
		}
		if at++; at == slots {
			at = 0
		}
	}
}

func probe(hash uint64, slots int) (at int, tag uint32) {
	hash = (hash ^ hash>>29) * block.Golden
	return int(hash >> 32 * uint64(slots) >> 32), uint32(hash) >> entryBits
}
