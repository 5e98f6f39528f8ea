package tagger

import "unicode/utf8"

// considerHan passes surnames that start no everyday word, cues, and large places.
func (m *Model) considerHan(text string, at int) (Call, bool) {
	t := Read(text, at)
	m.describe(text, &t)
	c := Call{at: at, end: t.End}
	switch t.Entry.Level(Cue) {
	case StreetCue:
		c.before = 6
		return c, !t.pair.has(Common) || t.pair.has(Place) || nearDigit(text, at, t.End)
	case NameCue:
		c.after = 1
		return c, true
	}
	return c, t.Entry.has(Surname) && t.pair.Level(Common) < 3 || t.pair.Level(Personal) > 1 || t.triple.Level(Personal) > 1 || t.pair.Level(Place) == 3
}

// describe adds what the lexicon knows to a token.
func (m *Model) describe(text string, t *Token) {
	if t.Shape == Edge || t.Shape == Number {
		return
	}
	t.Entry = m.Lexicon.Lookup(t.Hash)
	if t.Shape != Han {
		return
	}
	second, size := utf8.DecodeRuneInString(text[t.End:])
	if !isHan(second) {
		return
	}
	hash := (t.Hash ^ uint64(second)) * hashPrime
	t.pair = m.Lexicon.Lookup(hash)
	if third, _ := utf8.DecodeRuneInString(text[t.End+size:]); isHan(third) {
		t.triple = m.Lexicon.Lookup((hash ^ uint64(third)) * hashPrime)
	}
}
