package tagger

import (
	"math/bits"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

const mostFeatures = 64

// Features describe a token in its context, as row numbers of the network.
type Features struct {
	Head  int // the output layer to use
	ids   [mostFeatures]uint16
	count int
}

// IDs returns the row numbers.
func (f *Features) IDs() []uint16 { return f.ids[:f.count] }

// salts has a number for each output layer and slot, so that one word gets different
// rows in different places.
var salts = func() (all [Heads]salt) {
	for head := range all {
		for slot := range all[head] {
			all[head][slot] = uint64(head+1+slot*Heads) * hashSeed
		}
	}
	return all
}()

type salt [80]uint64

func (s *salt) row(slot int, value uint64) uint16 {
	high, low := bits.Mul64(value+s[slot], block.Golden)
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
	f, text, t, before, after := &w.feats, w.text, w.Token(), w.token(-1), w.token(1)
	f.Head = swar.Count(t.Shape == Han)
	s, history := &salts[f.Head], uint64(w.label(-1))
	f.ids[0] = s.row(64, history|uint64(w.label(-2))<<2|uint64(w.label(-3))<<4)
	f.ids[1] = s.row(65, join(uint64(t.gap), history<<4|uint64(t.Shape)))
	f.ids[2] = s.row(0, w.token(-behind).word())
	for i := 1; i < window-1; i++ {
		near, ids := w.token(i-behind), (*[4]uint16)(f.ids[4*i-1:])
		ids[0] = s.row(8*i, near.word())
		ids[1] = s.row(8*i+1, uint64(near.gap))
		ids[2] = s.row(8*i+2, near.nameness())
		ids[3] = s.row(8*i+3, near.wordness())
	}
	const last = window - 1
	ids := append(f.ids[:4*last-1],
		s.row(8*last, w.token(ahead).word()),
		s.row(8*last+1, uint64(w.token(ahead).gap)),
		s.row(66, join(w.token(-2).word(), before.word())),
		s.row(67, join(after.word(), w.token(2).word())),
		s.row(68, uint64(byte(t.gap))<<8|uint64(firstMark(after.gap))),
		s.row(69, uint64(t.Entry&Entry(Personal|Common))<<4|uint64(t.Shape)))
	compounds := last
	if t.Shape == Han {
		ids = append(ids, s.row(8*last+2, w.token(ahead).nameness()), s.row(8*last+3, w.token(ahead).wordness()))
		compounds++
	} else {
		ids = append(ids,
			s.row(70, uint64(before.Shape)<<8|uint64(t.Shape)<<4|uint64(after.Shape)),
			s.row(71, ending(text, after.Start, after.End)&threeBytes),
			s.row(72, ending(text, before.Start, before.End)&threeBytes))
		ids = spell(ids, s, text, t)
	}
	for i := 1; i < compounds; i++ {
		if near := w.token(i - behind); near.Shape == Han {
			ids = append(ids, s.row(8*i+4, uint64(near.pair&^Entry(Frequent))), s.row(8*i+5, uint64(near.triple&^Entry(Frequent))))
		}
	}
	f.count = len(ids)
	return f
}

const threeBytes = 1<<24 - 1

// spell appends a word's letters, which carry rare names and street words.
func spell(ids []uint16, s *salt, text string, t *Token) []uint16 {
	last := ending(text, t.Start, t.End)
	ids = append(ids, s.row(73, last&0xffff), s.row(74, last&threeBytes))
	if t.Entry.has(Frequent | Common) {
		return ids
	}
	three := ending(text, t.Start, min(t.End, t.Start+3))
	ids = append(ids, s.row(75, last), s.row(76, three))
	for at := t.Start + 3; at < min(t.End-1, t.Start+11); at++ {
		three = three<<8&threeBytes | uint64(text[at]|0x20)
		ids = append(ids, s.row(77, three))
	}
	return ids
}

// ending packs the last four bytes of text[start:end], ignoring ASCII case.
func ending(text string, start, end int) uint64 {
	start = max(start, end-4)
	return bits.ReverseBytes64(swar.Load(text, start)|0x20*swar.Ones) >> (64 - 8*uint(end-start))
}
