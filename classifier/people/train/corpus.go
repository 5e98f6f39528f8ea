package main

import (
	"regexp"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// unsure labels text that is no example of anything.
const unsure tagger.Label = tagger.Labels

type span struct {
	start, end int
	label      tagger.Label
}

// A document is a text whose tokens outside the spans are neither name nor address.
type document struct {
	text  string
	spans []span
}

func (d *document) labelAt(at int) tagger.Label {
	for _, s := range d.spans {
		if s.start <= at && at < s.end {
			return s.label
		}
	}
	return tagger.Neither
}

func (d *document) append(other document) {
	for _, s := range other.spans {
		d.spans = append(d.spans, span{s.start + len(d.text), s.end + len(d.text), s.label})
	}
	d.text += other.text
}

// generated returns a few texts of the grammar run together, at times among real
// prose or in one case.
func (g *grammar) generated(filler []document) document {
	doc := g.write("{text}")
	for g.rng.IntN(5) < 2 {
		doc.text += pick(g.rng, []string{" ", " ", "\n", "\n", "\n\n"})
		doc.append(g.write("{text}"))
	}
	if g.rng.IntN(5) == 0 {
		var led document
		led.append(pick(g.rng, filler))
		led.text += pick(g.rng, []string{". ", "\n"})
		led.append(doc)
		doc = led
	}
	switch n := g.rng.IntN(100); {
	case n < 9:
		doc.text = recase(doc.text, '~')
	case n < 11:
		doc.text = recase(doc.text, '!')
	}
	return doc
}

// renamed returns doc with other people in it, so that the model learns real
// contexts and not the corpus's own few names.
func (g *grammar) renamed(doc document) document {
	var out document
	from := 0
	for _, s := range doc.spans {
		if s.start < from {
			continue
		}
		out.text += doc.text[from:s.start]
		from = s.end
		old := doc.text[s.start:s.end]
		if s.label != tagger.Name {
			out.append(document{old, []span{{0, len(old), s.label}}})
			continue
		}
		template := "{who}"
		if tagger.Read(old, 0).Shape == tagger.Han {
			template = "{N:{zh-name-text}}"
		}
		name := g.write(template)
		if old == strings.ToLower(old) {
			name.text = recase(name.text, '~')
		}
		out.append(name)
	}
	out.text += doc.text[from:]
	return out
}

var pronoun = regexp.MustCompile(`\b(?:[Hh]e|[Ss]he|him|[Hh]is|[Tt]he user|[Ii]t|[Tt]his (?:is|was))\b`)

// populated puts a person in place of the first "he" or "she" of a real sentence,
// or a product in place of "it". It reports whether there was one.
func (g *grammar) populated(doc document) (document, bool) {
	at := pronoun.FindStringIndex(doc.text)
	if at == nil || len(doc.spans) > 0 {
		return doc, false
	}
	template := "{who}"
	switch word := strings.ToLower(doc.text[at[0]:at[1]]); {
	case word == "his":
		template = "{who}'s"
	case word == "it":
		template = "{{product}|{product}|{org}|the {eponym}}"
	case strings.HasPrefix(word, "this"):
		template = "{{product}|{place}|{org}}" + word[len("this"):]
	}
	out := document{text: doc.text[:at[0]]}
	out.append(g.write(template))
	out.text += doc.text[at[1]:]
	return out, true
}

// A screen labels text that has no labels. It takes the text to hold no names or
// addresses, except that it is unsure wherever the lexicon suggests one.
type screen struct {
	entries   map[uint64]tagger.Entry
	namesakes map[uint64]bool // products with a person's name
}

func newScreen(entries map[uint64]tagger.Entry, namesakes []string) screen {
	s := screen{entries, map[uint64]bool{}}
	for _, word := range strings.FieldsFunc(namesakes[0], func(r rune) bool { return strings.ContainsRune("{|}", r) }) {
		s.namesakes[tagger.Hash(word)] = true
	}
	return s
}

func (s screen) label(text string) document {
	doc := document{text: text}
	var run span // of capitalised words
	length := 0
	for t := tagger.Read(text, 0); ; t = tagger.Read(text, t.End) {
		if !t.Capitalised() || t.Start-run.end > 2 || length == 0 {
			if run.label == unsure {
				doc.spans = append(doc.spans, run)
			}
			run, length = span{start: t.Start}, 0
		}
		if t.Shape == tagger.Edge {
			return doc
		}
		if !t.Capitalised() {
			continue
		}
		run.end = t.End
		length++
		e := s.entries[t.Hash]
		personal := e.Level(tagger.Personal)
		switch {
		case s.namesakes[t.Hash] || t.Shape != tagger.Title:
		case length > 1 && e.Level(tagger.Cue) == tagger.StreetCue:
			run.label, run.start, run.end = unsure, max(0, run.start-8), t.End
		case personal >= 5, personal == 4 && e.Level(tagger.Common) == 0, personal >= 3 && e.Level(tagger.Given) == 3:
			run.label = unsure
		}
	}
}
