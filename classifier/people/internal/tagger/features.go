package tagger

import "math/bits"

// Features describe a token in its context, as row numbers of the network.
type Features struct {
	Head  int         // the output layer to use
	ids   [256]uint16 // more than needed, so that count is always in bounds
	count uint8
}

// IDs returns the row numbers.
func (f *Features) IDs() []uint16 { return f.ids[:f.count] }

// add hashes a value with the number of its slot, so that one word gets
// different rows in different places.
func (f *Features) add(slot int, value uint64) {
	high, low := bits.Mul64(value+uint64(slot*Heads+f.Head+1)*hashSeed, golden)
	f.ids[f.count] = uint16((high ^ low) >> (64 - rowBits))
	f.count++
}

func join(a, b uint64) uint64 { return a*hashPrime + b }

// word identifies a frequent word, and gives rare ones a value by shape.
func (t *Token) word() uint64 {
	if t.Entry.has(Frequent) {
		return t.Hash
	}
	return t.size()
}

// size is the shape, with a rough length for numbers, acronyms and short words.
func (t *Token) size() uint64 { return uint64(t.Shape) | uint64(min(t.End-t.Start, 7))<<4 }

// nameness and wordness split an entry in two, to keep the values few.
func (t *Token) nameness() uint64 {
	return uint64(t.Entry&Entry(Given|Surname|Personal))<<4 | uint64(t.Shape)
}

func (t *Token) wordness() uint64 {
	return uint64(t.Entry&Entry(Common|Place|Foreign|Cue|Lone|Quiet))<<4 | uint64(t.Shape)
}

// Features returns the features of the current token. They are valid until the
// next call.
func (w *Walker) Features() *Features {
	f, t := &w.feats, w.Token()
	f.count, f.Head = 0, 0
	if t.Shape == Han {
		f.Head = 1
	}
	for i := -behind; i <= ahead; i++ {
		near, slot := w.token(i), 8*(i+behind)
		f.add(slot, near.word())
		if i > -behind {
			f.add(slot+1, uint64(near.gap))
		}
		if i == -behind || i == ahead && t.Shape != Han {
			continue
		}
		f.add(slot+2, near.nameness())
		f.add(slot+3, near.wordness())
		if near.Shape == Han {
			f.add(slot+4, uint64(near.pair&^Entry(Frequent)))
			f.add(slot+5, uint64(near.triple&^Entry(Frequent)))
		}
	}
	before, after := w.token(-1), w.token(1)
	history := uint64(w.label(-1))
	f.add(64, history|uint64(w.label(-2))<<2|uint64(w.label(-3))<<4)
	f.add(65, join(uint64(t.gap), history<<4|uint64(t.Shape)))
	f.add(66, join(w.token(-2).word(), before.word()))
	f.add(67, join(after.word(), w.token(2).word()))
	f.add(68, uint64(byte(t.gap))<<8|uint64(firstMark(after.gap)))
	f.add(69, uint64(t.Entry&Entry(Personal|Common))<<4|uint64(t.Shape))
	if t.Shape != Han {
		f.add(70, uint64(before.Shape)<<8|uint64(t.Shape)<<4|uint64(after.Shape))
		f.add(71, ending(w.text[after.Start:after.End], 3))
		f.add(72, ending(w.text[before.Start:before.End], 3))
		f.spell(w.text[t.Start:t.End], t.Entry)
	}
	return f
}

// spell adds a word's letters, which carry rare names and street words.
func (f *Features) spell(word string, e Entry) {
	f.add(73, ending(word, 2))
	f.add(74, ending(word, 3))
	if e.has(Frequent | Common) {
		return
	}
	f.add(75, ending(word, 4))
	f.add(76, ending(word[:min(len(word), 3)], 3))
	for end := 4; end < min(len(word), 12); end++ {
		f.add(77, ending(word[:end], 3))
	}
}

// ending packs the last n bytes of a word, ignoring ASCII case.
func ending(word string, n int) uint64 {
	var packed uint64
	for i := max(0, len(word)-n); i < len(word); i++ {
		packed = packed<<8 | uint64(word[i]|0x20)
	}
	return packed
}
