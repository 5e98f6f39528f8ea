package word

import _ "embed"

// Unknown is the rarity of a word that the lexicon lacks. A rarity of 0 is once
// in a thousand words or more often, and each step is about half as often.
const Unknown = 12

// lexicon holds the rarity of common words of English and of source code. It is
// a hash table with linear probing: each slot is two bytes, 12 bits of the word's
// hash above 4 bits of rarity plus one. ./train writes it.
//
//go:embed lexicon.bin
var lexicon string

const lexiconSlots = 1 << 16

func slotOf(hash uint64) (slot int, check uint16) { return int(hash >> 48), uint16(hash>>32) &^ 15 }

func rarityOf(hash uint64) uint8 {
	for slot, check := slotOf(hash); ; slot = (slot + 1) % lexiconSlots {
		switch entry := uint16(lexicon[2*slot]) | uint16(lexicon[2*slot+1])<<8; {
		case entry == 0:
			return Unknown
		case entry&^15 == check:
			return uint8(entry&15) - 1
		}
	}
}

// Lexicon returns the table for the given hashes and rarities, which must be below [Unknown].
func Lexicon(hashes []uint64, rarity map[uint64]uint8) []byte {
	table := make([]byte, 2*lexiconSlots)
	for _, hash := range hashes[:min(len(hashes), lexiconSlots/2)] {
		slot, check := slotOf(hash)
		for table[2*slot] != 0 {
			slot = (slot + 1) % lexiconSlots
		}
		entry := check | uint16(rarity[hash]+1)
		table[2*slot], table[2*slot+1] = byte(entry), byte(entry>>8)
	}
	return table
}

// IsEveryday reports whether a word is among the few thousand most common.
func IsEveryday(word string) bool { return rarityOf(Hash(word)) <= 4 }
