package tagger

import (
	"math/bits"

	"github.com/traceveil/traceveil/internal/swar"
)

// Features describe a token in its context, as row numbers of the network.
type Features struct {
	Head  int // the output layer to use
	ids   [80]uint16
	count int
}

// IDs returns the row numbers.
func (f *Features) IDs() []uint16 { return f.ids[:f.count] }

// A salt stands for an output layer and a slot, so that one word gets different
// rows in different places.
type salt uint64

// plus returns the salt that is some slots further on.
func (s salt) plus(slots salt) salt { return s + slots*Heads*hashSeed }

func (s salt) row(slot salt, value uint64) uint16 {
	high, low := bits.Mul64(value+uint64(s.plus(slot)), golden)
	return uint16((high ^ low) >> (64 - rowBits))
}

func join(a, b uint64) uint64 { return a*hashPrime + b }

// word identifies a frequent word. A rare one goes by its shape, with a rough length
// for numbers, acronyms and short words.
func (t *Token) word() uint64 {
	word, hash := uint64(t.Shape)|uint64(min(t.End-t.Start, 7))<<4, t.Hash
	if t.Entry.has(Frequent) {
		word = hash
	}
	return word
}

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
	f.Head = swar.Count(t.Shape == Han)
	head := salt(f.Head+1) * hashSeed
	ids, s := append(f.ids[:0], head.row(0, w.token(-behind).word())), head
	for i := 1 - behind; i <= ahead; i++ {
		near := w.token(i)
		s = s.plus(8)
		ids = append(ids, s.row(0, near.word()), s.row(1, uint64(near.gap)))
		if i == ahead && t.Shape != Han {
			break
		}
		ids = append(ids, s.row(2, near.nameness()), s.row(3, near.wordness()))
		if near.Shape == Han {
			ids = append(ids, s.row(4, uint64(near.pair&^Entry(Frequent))), s.row(5, uint64(near.triple&^Entry(Frequent))))
		}
	}
	before, after := w.token(-1), w.token(1)
	history := uint64(w.label(-1))
	ids = append(ids,
		head.row(64, history|uint64(w.label(-2))<<2|uint64(w.label(-3))<<4),
		head.row(65, join(uint64(t.gap), history<<4|uint64(t.Shape))),
		head.row(66, join(w.token(-2).word(), before.word())),
		head.row(67, join(after.word(), w.token(2).word())),
		head.row(68, uint64(byte(t.gap))<<8|uint64(firstMark(after.gap))),
		head.row(69, uint64(t.Entry&Entry(Personal|Common))<<4|uint64(t.Shape)))
	if t.Shape != Han {
		ids = append(ids,
			head.row(70, uint64(before.Shape)<<8|uint64(t.Shape)<<4|uint64(after.Shape)),
			head.row(71, ending(w.text, after.Start, after.End)&threeBytes),
			head.row(72, ending(w.text, before.Start, before.End)&threeBytes))
		ids = spell(ids, head, w.text, t)
	}
	f.count = len(ids)
	return f
}

const threeBytes = 1<<24 - 1

// spell appends a word's letters, which carry rare names and street words.
func spell(ids []uint16, head salt, text string, t *Token) []uint16 {
	last := ending(text, t.Start, t.End)
	ids = append(ids, head.row(73, last&0xffff), head.row(74, last&threeBytes))
	if t.Entry.has(Frequent | Common) {
		return ids
	}
	three := ending(text, t.Start, min(t.End, t.Start+3))
	ids = append(ids, head.row(75, last), head.row(76, three))
	for at := t.Start + 3; at < min(t.End-1, t.Start+11); at++ {
		three = three<<8&threeBytes | uint64(text[at]|0x20)
		ids = append(ids, head.row(77, three))
	}
	return ids
}

// ending packs the last four bytes of text[start:end], ignoring ASCII case.
func ending(text string, start, end int) uint64 {
	start = max(start, end-4)
	return bits.ReverseBytes64(swar.Load(text, start)|0x20*swar.Ones) >> (64 - 8*uint(end-start))
}
