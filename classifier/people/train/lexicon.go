package main

import (
	"fmt"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

var traits = map[string]tagger.Trait{
	"given": tagger.Given, "surname": tagger.Surname, "common": tagger.Common, "personal": tagger.Personal,
	"place": tagger.Place, "foreign": tagger.Foreign, "lone": tagger.Lone,
}

// A vocabulary is the lexicon while it is being built.
type vocabulary struct {
	entries map[uint64]tagger.Entry
	order   []uint64
	lower   []string // the words that the gate must notice in lower case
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
	if trait == tagger.Lone || trait == tagger.Cue {
		v.lower = append(v.lower, word)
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

// frequentFrom is how many distinct texts must use a word, outside names and
// addresses, for it to get weights of its own.
const frequentFrom = 25

func (v *vocabulary) markFrequent(docs []document) {
	counts := map[uint64]int{}
	seen, inDoc := map[string]bool{}, map[uint64]bool{}
	for _, doc := range docs {
		if seen[doc.text] {
			continue
		}
		seen[doc.text] = true
		clear(inDoc)
		for t := tagger.Read(doc.text, 0); t.Shape != tagger.Edge; t = tagger.Read(doc.text, t.End) {
			label := doc.labelAt(t.Start)
			entry := v.entries[t.Hash]
			// Street words count inside addresses too, and titles inside names.
			plain := label == tagger.Neither || t.Shape == tagger.Han || entry.Level(tagger.Cue) > 0 ||
				label == tagger.Address && entry.Level(tagger.Personal) < 4 || t.End-t.Start <= 3
			if !plain || t.Shape == tagger.Number || inDoc[t.Hash] {
				continue
			}
			inDoc[t.Hash] = true
			// A name that is also used for things must not pass for a thing on
			// the strength of a few streets and firms.
			need := frequentFrom
			if entry.Level(tagger.Personal) >= 5 {
				need *= 4
			}
			if counts[t.Hash]++; counts[t.Hash] == need {
				v.set(doc.text[t.Start:t.End], tagger.Frequent, 1)
			}
		}
	}
}
