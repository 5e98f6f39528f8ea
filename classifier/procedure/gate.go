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

// inflections is what may follow a root.
var inflections = [...]string{"", "s", "ed", "ing", "e", "es", "eed", "eing"}

// open lets word and its inflections through the gate.
func (l *lexicon) open(word string, set ideas) {
	first, _ := utf8.DecodeRuneInString(word)
	if !isHan(first) {
		word = root(word)
	}
	if set&secret != 0 && l.secrets != nil && !l.secrets.add(word) {
		l.secrets = nil
	}
	switch x := swar.Load(word, 0); {
	case isHan(first) && len(word) > utf8.RuneLen(first):
		l.openers.Add(block.PairKey(x | foldCase))
	case first >= utf8.RuneSelf:
		l.openers.Add(block.RuneKey(x | foldCase))
	case len(word) >= 8:
		l.openers.Add(block.WordKey(x | foldCase))
	default:
		for _, ending := range inflections {
			l.openers.Add(block.WordKey(x | swar.Load(ending, 0)<<(8*len(word)) | foldCase))
		}
		l.openers.Add(block.WordKey(x | 0x80<<(8*len(word)) | foldCase))
	}
}

// nextCue is the gate. It returns the position of the first word from i on that has
// a wanted idea, or len(text). Part of a path or of an identifier does not count.
func (l *lexicon) nextCue(wanted ideas, text string, i int) int {
	var spare block.Block
	for ; i < len(text); i += block.Size {
		if wanted == secret && l.secrets != nil {
			if i = l.secrets.leap(text, i); i == len(text) {
				break
			}
		}
		b, layout := block.At(text, i, &spare)
		picked := l.openers.PickWords(b, layout.Words, layout.Starts()&^layout.Digits(), foldCase)
		if layout.Leads() != 0 {
			picked |= l.openers.PickRunes(b, layout.Leads(), foldCase)
		}
		for ; picked != 0; picked &= picked - 1 {
			at := i + bits.TrailingZeros64(picked)
			if (at == 0 || text[at] >= utf8.RuneSelf || !glued[text[at-1]]) && l.wordAt(text, at).ideas&wanted != 0 {
				return at
			}
		}
	}
	return len(text)
}
