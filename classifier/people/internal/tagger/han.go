package tagger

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
	if t.pair.Level(Personal) > 1 || t.triple.Level(Personal) > 1 || t.pair.Level(Place) == 3 {
		return c, true
	}
	return c, t.Entry.has(Surname) && t.pair.Level(Common) < 3 && (t.Entry.Level(Surname) > 1 || m.mayOpenName(text, &t))
}

// mayOpenName reports whether a rare surname, most of which are everyday characters
// too, could be one here: it ends no everyday word, and a given name may follow.
func (m *Model) mayOpenName(text string, t *Token) bool {
	if t.Entry.Level(Common) > 1 && !m.Lexicon.Lookup(extend(hashSeed, hanAt(text, t.End))).has(Given|Surname|Cue) {
		return false
	}
	if t.Start < hanSize {
		return true
	}
	pair := extend(extend(hashSeed, hanAt(text, t.Start-hanSize)), hanAt(text, t.Start))
	return m.Lexicon.Lookup(pair).Level(Common) < 2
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
	second := hanAt(text, t.End)
	if second == 0 {
		return
	}
	hash := extend(t.Hash, second)
	t.pair = m.Lexicon.Lookup(hash)
	if third := hanAt(text, t.End+hanSize); third != 0 {
		t.triple = m.Lexicon.Lookup(extend(hash, third))
	}
}
