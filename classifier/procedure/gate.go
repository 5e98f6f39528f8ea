package procedure

import (
	"math/bits"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

// foldCase makes eight ASCII letters lower case at once. It garbles other bytes,
// which costs only a few more look-ups.
const foldCase = 0x20 * swar.Ones

// A gate skips text that holds none of its words.
type gate struct {
	wants ideas
	keys  block.Set
	grams *grams // nil unless all its words are long
}

// inflections is what may follow a root.
var inflections = [...]string{"", "s", "ed", "ing", "e", "es", "eed", "eing"}

// add lets word and its inflections through.
func (g *gate) add(word string) {
	first, _ := utf8.DecodeRuneInString(word)
	if !isHan(first) {
		word = root(word)
	}
	if g.grams != nil && !g.grams.add(word) {
		g.grams = nil
	}
	switch x := swar.Load(word, 0); {
	case isHan(first) && len(word) > utf8.RuneLen(first):
		g.keys.Add(block.PairKey(x | foldCase))
	case first >= utf8.RuneSelf:
		g.keys.Add(block.RuneKey(x | foldCase))
	case len(word) >= 8:
		g.keys.Add(block.WordKey(x | foldCase))
	default:
		for _, ending := range inflections {
			g.keys.Add(block.WordKey(x | swar.Load(ending, 0)<<(8*len(word)) | foldCase))
		}
		g.keys.Add(block.WordKey(x | 0x80<<(8*len(word)) | foldCase))
	}
}

// nextCue returns the position of the first of g's words from i on, or
// len(text). Part of a path or of an identifier does not count.
func (l *lexicon) nextCue(g *gate, text string, i int) int {
	var spare block.Block
	for ; i < len(text); i += block.Size {
		if g.grams != nil {
			if i = g.grams.leap(text, i); i == len(text) {
				break
			}
		}
		b, layout := block.At(text, i, &spare)
		picked := g.keys.PickWords(b, layout.Words, layout.Starts()&^layout.Digits(), foldCase)
		if layout.Leads() != 0 {
			picked |= g.keys.PickRunes(b, layout.Leads(), foldCase)
		}
		for ; picked != 0; picked &= picked - 1 {
			at := i + bits.TrailingZeros64(picked)
			if (at == 0 || text[at] >= utf8.RuneSelf || !glued[text[at-1]]) && l.wordAt(text, at).ideas&g.wants != 0 {
				return at
			}
		}
	}
	return len(text)
}
