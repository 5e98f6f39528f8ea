package people

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/trace"
)

// spreadFrom is the confidence from which a name's other mentions go too. It is
// well above [trace.Sure], because spreading multiplies a mistake.
const spreadFrom = 0.9

// longestHanName is in characters.
const longestHanName = 4

// A roster holds the words that identify the people in one text: a Chinese name as
// a whole, and each word of another name unless it is mostly an everyday word.
type roster struct {
	sieve tagger.Sieve
	// words is keyed by hash, and true for a word that goes in lower case too.
	words map[uint64]bool
}

// mentions appends the other places where text has a word of a name in found,
// which must be in order.
func (d *Detector) mentions(dst []trace.Finding, text string, found []trace.Finding) []trace.Finding {
	if spreadFrom < d.thresholds[tagger.Name] {
		return dst
	}
	r := roster{words: make(map[uint64]bool, min(2*len(found), 1024))}
	for _, f := range found {
		if f.Kind == KindName && f.Confidence >= spreadFrom {
			r.add(text[f.Start:f.End], d.model.Lexicon)
		}
	}
	if len(r.words) == 0 {
		return dst
	}
	done := 0 // the end of the last mention
	for at := range r.sieve.Starts(text) {
		for len(found) > 0 && found[0].End <= at {
			found = found[1:]
		}
		if at < done || len(found) > 0 && found[0].Start <= at {
			continue
		}
		if end, ok := r.match(text, tagger.Read(text, at)); ok {
			dst, done = arena.Push(dst, finding(tagger.Name, at, end, spreadFrom, ruleMention)), end
		}
	}
	return dst
}

func (r *roster) add(name string, lexicon tagger.Lexicon) {
	if tagger.Read(name, 0).Shape == tagger.Han {
		if utf8.RuneCountInString(name) > 1 {
			r.words[tagger.Hash(name)] = true
			r.sieve.Add(name)
		}
		return
	}
	for t := tagger.Read(name, 0); t.Shape != tagger.Edge; t = tagger.Read(name, t.End) {
		word, e := name[t.Start:t.End], lexicon.Lookup(t.Hash)
		particle := t.Shape == tagger.Lower && len(word) == 3 && word != name
		if len(word) < 3 || particle || t.Shape > tagger.Camel || !identifies(e) {
			continue
		}
		// A lone word that no list has may be a product, whose lower case is all over the code.
		certain := e.Level(tagger.Given) > 0 || e.Level(tagger.Surname) > 0 || strings.Contains(name, " ")
		r.words[t.Hash] = r.words[t.Hash] || e.Level(tagger.Common) == 0 && (certain || t.Shape == tagger.Lower)
		r.sieve.Add(word)
	}
}

// Identifies reports whether one word of a name still points to the person where it
// stands alone. Titles, everyday words and large places do not.
func (d *Detector) Identifies(word string) bool {
	return identifies(d.model.Lexicon.Lookup(tagger.Hash(word)))
}

func identifies(e tagger.Entry) bool {
	personal := e.Level(tagger.Personal)
	thing := personal > 0 && personal < 5 && e.Level(tagger.Surname) < 3 && (personal < 3 || e.Level(tagger.Common) > 0 || e.Level(tagger.Place) == 3)
	return !thing && e.Level(tagger.Quiet) == 0 && e.Level(tagger.Cue) == 0
}

// match returns the end of the mention that starts with t, if there is one.
func (r *roster) match(text string, t tagger.Token) (end int, ok bool) {
	if t.Shape != tagger.Han {
		anyCase, ok := r.words[t.Hash]
		return t.End, anyCase || ok && t.Capitalised()
	}
	const size = len("名")
	for end = t.Start + longestHanName*size; end > t.End; end -= size {
		if end <= len(text) && r.words[tagger.Hash(text[t.Start:end])] {
			return end, true
		}
	}
	return 0, false
}
