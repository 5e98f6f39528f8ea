package people

import (
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/trace"
)

// spreadFrom is the confidence from which a name's other mentions go too. It is
// well above [trace.Sure], because spreading multiplies a mistake.
const spreadFrom = 0.85

// longestHanName is in characters.
const longestHanName = 4

// mentions appends the other places where text has a word of a name in found,
// which must be in order.
func (d *Detector) mentions(dst []trace.Finding, text string, found []trace.Finding) []trace.Finding {
	words := d.nameWords(text, found)
	if len(words) == 0 {
		return dst
	}
	for t := tagger.Read(text, 0); t.Shape != tagger.Edge; t = tagger.Read(text, t.End) {
		for len(found) > 0 && found[0].End <= t.Start {
			found = found[1:]
		}
		if len(found) > 0 && found[0].Start <= t.Start {
			continue
		}
		if end, ok := d.mentionAt(text, t, words); ok {
			dst = append(dst, finding(tagger.Name, t.Start, end, spreadFrom, ruleMention))
			t.End = end
		}
	}
	return dst
}

// nameWords returns the hashes of the words that identify the names in found: a
// Chinese name as a whole, and each word of another name unless it is more often
// an everyday word.
func (d *Detector) nameWords(text string, found []trace.Finding) map[uint64]bool {
	words := map[uint64]bool{}
	for _, f := range found {
		if f.Kind != KindName || f.Confidence < spreadFrom {
			continue
		}
		name := text[f.Start:f.End]
		for t := tagger.Read(name, 0); t.Shape != tagger.Edge; t = tagger.Read(name, t.End) {
			if t.Shape == tagger.Han {
				if utf8.RuneCountInString(name) > 1 {
					words[tagger.Hash(name)] = true
				}
				break
			}
			entry := d.model.Lexicon.Lookup(t.Hash)
			everyday := entry.Level(tagger.Common) > 1 && entry.Level(tagger.Personal) < 4 || entry.Level(tagger.Cue) > 0
			particle := t.Shape == tagger.Lower && t.End-t.Start <= 3
			if t.End-t.Start > 2 && !everyday && !particle {
				words[t.Hash] = true
			}
		}
	}
	return words
}

// mentionAt returns the end of the mention that starts with t, if there is one.
func (d *Detector) mentionAt(text string, t tagger.Token, words map[uint64]bool) (end int, ok bool) {
	if t.Shape != tagger.Han {
		return t.End, words[t.Hash] && (t.Capitalised() || d.model.Lexicon.Lookup(t.Hash).Level(tagger.Common) == 0)
	}
	const size = len("名")
	for end = t.Start + longestHanName*size; end > t.End; end -= size {
		if end <= len(text) && words[tagger.Hash(text[t.Start:end])] {
			return end, true
		}
	}
	return 0, false
}
