package main

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// A screen labels text that has no labels, by the lexicon alone. A known given name
// before a surname is a name. It is unsure of anything else that suggests a person
// or a street, and takes the rest to be neither.
type screen struct {
	entries   map[uint64]tagger.Entry
	namesakes map[uint64]bool // products with a person's name
}

// choices returns the words of a rule's first template.
func choices(rule []string) []string {
	return strings.FieldsFunc(rule[0], func(r rune) bool { return strings.ContainsRune("{|}", r) })
}

func newScreen(entries map[uint64]tagger.Entry, namesakes []string) screen {
	s := screen{entries, map[uint64]bool{}}
	for _, word := range choices(namesakes) {
		s.namesakes[tagger.Hash(word)] = true
	}
	return s
}

func (s screen) label(text string) document {
	doc := document{text: text}
	var run []tagger.Token // of capitalised words
	for t := tagger.Read(text, 0); ; t = tagger.Read(text, t.End) {
		joins := t.Capitalised() || len(run) > 0 && tagger.IsParticle(text[t.Start:t.End])
		if n := len(run); n > 0 && (!joins || t.Start-run[n-1].End > 2 || text[run[n-1].End] == ',') {
			if found := s.judge(text, run); found.label != tagger.Neither {
				doc.spans = append(doc.spans, found)
			}
			run = run[:0]
		}
		if t.Shape == tagger.Edge {
			return doc
		}
		if joins {
			t.Entry = s.entries[t.Hash]
			run = append(run, t)
		}
	}
}

func (s screen) judge(text string, run []tagger.Token) span {
	first, last := run[0], run[len(run)-1]
	found := span{start: first.Start, end: last.End}
	switch {
	case len(run) == 2 && text[first.End:last.Start] == " " && s.suggestsPerson(first) && s.suggestsPerson(last) &&
		first.Entry.Level(tagger.Given) >= 2 && first.Entry.Level(tagger.Personal) >= 6:
		found.label = tagger.Name
	case len(run) > 1 && last.Entry.Level(tagger.Cue) == tagger.StreetCue:
		found.label, found.start = unsure, max(0, found.start-8) // with its house number
	case slices.ContainsFunc(run, s.suggestsPerson):
		found.label = unsure
	}
	return found
}

func (s screen) suggestsPerson(t tagger.Token) bool {
	personal, popular := t.Entry.Level(tagger.Personal), t.Entry.Level(tagger.Given) == 3
	if s.namesakes[t.Hash] || t.Shape != tagger.Title || t.Entry.Level(tagger.Place) == 3 && !popular {
		return false
	}
	return personal >= 5 || personal == 4 && t.Entry.Level(tagger.Common) == 0 || personal >= 3 && popular
}
