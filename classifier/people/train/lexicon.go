package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

var traits = map[string]tagger.Trait{
	"given": tagger.Given, "surname": tagger.Surname, "common": tagger.Common, "personal": tagger.Personal,
	"place": tagger.Place, "foreign": tagger.Foreign, "lone": tagger.Lone,
}

// A vocabulary is the lexicon while it is being built.
type vocabulary struct {
	entries   map[uint64]tagger.Entry
	order     []uint64
	spellings []string // for the gate's filter
	people    []string // the possible names, which that filter must let through
}

// set gives a word a level of a trait, unless it has one.
func (v *vocabulary) set(word string, trait tagger.Trait, level int) {
	hash := tagger.Hash(word)
	entry, known := v.entries[hash]
	if !known {
		v.order = append(v.order, hash)
	}
	if entry.Level(trait) == 0 {
		v.entries[hash] = entry.With(trait, level)
	}
	han := tagger.Read(word, 0).Shape == tagger.Han
	if trait == tagger.Given || trait == tagger.Surname || trait == tagger.Personal && (level >= 4 || han) {
		v.people = append(v.people, recase(word, '^'), recase(word, '!'))
	}
	if trait == tagger.Lone || trait == tagger.Cue || trait == tagger.Place && han {
		v.spellings = append(v.spellings, word)
	}
}

func readVocabulary(path string, rules map[string][]string) (*vocabulary, error) {
	v := &vocabulary{entries: map[uint64]tagger.Entry{}}
	for _, word := range strings.Fields(strings.Join(rules["name-cue"], " ")) {
		v.set(word, tagger.Cue, tagger.NameCue)
	}
	for _, word := range strings.Fields(strings.Join(rules["street-cue"], " ")) {
		v.set(word, tagger.Cue, tagger.StreetCue)
	}
	return v, eachLine(path, func(line string) error {
		var word, name string
		var level int
		if _, err := fmt.Sscan(line, &word, &name, &level); err != nil {
			return err
		}
		trait, ok := traits[name]
		if !ok {
			return fmt.Errorf("unknown trait %q", name)
		}
		v.set(word, trait, level)
		return nil
	})
}

// A usage counts the tokens of one spelling in the corpus.
type usage struct{ neither, name, address int }

func countUsage(docs []document) map[string]usage {
	counts := map[string]usage{}
	for _, doc := range docs {
		for t := tagger.Read(doc.text, 0); t.Shape != tagger.Edge; t = tagger.Read(doc.text, t.End) {
			word := doc.text[t.Start:t.End]
			u := counts[word]
			switch doc.labelAt(t.Start) {
			case tagger.Neither:
				u.neither++
			case tagger.Name:
				u.name++
			case tagger.Address:
				u.address++
			}
			if t.Shape != tagger.Number {
				counts[word] = u
			}
		}
	}
	return counts
}

// frequentFrom is how often a word must occur to get weights of its own.
const frequentFrom = 40

// learn adds the traits that depend on the corpus.
func (v *vocabulary) learn(docs []document) {
	counts := countUsage(docs)
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b].neither-counts[a].neither, cmp.Compare(a, b))
	})
	for _, word := range words {
		t := tagger.Read(word, 0)
		u, e := counts[word], v.entries[t.Hash]
		need := frequentFrom
		if e.Level(tagger.Personal) >= 5 && t.Shape != tagger.Han {
			need *= 4 // a name must not pass for a thing on the strength of a few streets and firms
		}
		// Street words count inside addresses too, and titles and particles inside names.
		if u.neither+u.address >= need || u.name >= need && (t.Shape == tagger.Han || len(word) <= 3 || e.Level(tagger.Cue) > 0) {
			v.set(word, tagger.Frequent, 1)
		}
		switch {
		case t.Shape == tagger.Lower && u.neither >= frequentFrom/2 && e.Level(tagger.Common) > 0 && e.Level(tagger.Given) == 0 && e.Level(tagger.Surname) < 3:
			v.set(word, tagger.Quiet, 1) // a word in daily use that is at most a rare surname
		case u.neither < need:
		case t.Shape == tagger.Title && 25*u.name < u.neither:
			v.set(word, tagger.Quiet, 1)
		case t.Shape == tagger.Lower && 3*u.name < u.neither && e.Level(tagger.Lone) > 0:
			v.entries[t.Hash] = v.entries[t.Hash].With(tagger.Lone, 0)
		}
		if t.Capitalised() {
			v.spellings = append(v.spellings, word)
		}
	}
	v.spellings = append(v.spellings, v.people...)
}

// hush marks as quiet the eponyms and products that few living people are called.
func (v *vocabulary) hush(words []string) {
	for _, word := range words {
		if e := v.entries[tagger.Hash(word)]; e.Level(tagger.Given) < 2 && e.Level(tagger.Surname) < 2 {
			v.set(word, tagger.Quiet, 1)
		}
	}
}
