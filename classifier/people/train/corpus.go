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

// slots are the places in a real sentence where a proper noun could stand.
var slots = []struct {
	pattern  *regexp.Regexp
	template string
}{
	{regexp.MustCompile(`\b([Hh]e|[Ss]he|him|[Tt]he user)\b`), "{who}"},
	{regexp.MustCompile(`\b([Hh]is|[Mm]y|[Yy]our|[Tt]heir) `), "{who}'s"},
	{regexp.MustCompile(`\b([Ii]t)\b`), "{{product}|{product}|{org}|the {eponym}}"},
	// These contexts say little, so the model must go by the word.
	{regexp.MustCompile(`\b(me|them|us|you|[Tt]hey|[Ww]e)\b`), "{{known}|{known}|{known}|{product}|{org}}"},
	{regexp.MustCompile(`\b(?:to|with|for|from|by|about|and|of|than|like|on) ((?:the|an?|this) [a-z]+)(?:[.,]|$)`), "{{known}|{known}|{known}|{product}|{org}|{place}}"},
	{regexp.MustCompile(`\b(?:at|to|near) ((?:the|an?|this) [a-z]+)(?:[.,]|$)`), "{{address}|{place}}"},
	{regexp.MustCompile(`(我们|你们|用户|您|他|她)`), "{zh-who}"},
}

var anyWord = regexp.MustCompile(`\b[A-Za-z]{3,}\b`)

// scattered puts a proper noun or an address in place of any word of a sentence.
// The result is rarely grammatical. It teaches that a plain name is a name in
// contexts that no template foresaw.
func (g *grammar) scattered(doc document) (document, bool) {
	words := anyWord.FindAllStringIndex(doc.text, 30)
	if len(doc.spans) > 0 || len(words) < 4 {
		return doc, false
	}
	at := pick(g.rng, words)
	if at[0] > 0 && doc.text[at[0]-1] != ' ' {
		return doc, false
	}
	return g.replaced(doc.text, at, "{{known}|{known}|{known}|{known}|{address}|{product}|{product}|{city}|{|the }{eponym}}"), true
}

func (g *grammar) replaced(text string, at []int, template string) document {
	out := document{text: text[:at[0]]}
	out.append(g.write(template))
	out.text += text[at[1]:]
	return out
}

// populated puts a person, a place or a product into a real sentence. It reports
// whether the slot that it tried was there.
func (g *grammar) populated(doc document) (document, bool) {
	slot := pick(g.rng, slots)
	if len(doc.spans) > 0 || len(doc.text) > 300 {
		return doc, false
	}
	at := slot.pattern.FindStringSubmatchIndex(doc.text)
	if at == nil {
		return doc, false
	}
	return g.replaced(doc.text, at[2:], slot.template), true
}
