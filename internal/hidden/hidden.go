// Package hidden notes the texts that the gateway kept from a model, and finds them again
// in the trace of the exchange.
package hidden

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// A Set maps the texts that a model was not shown to their kinds. The empty text
// stands for all of an exchange.
type Set map[string]string

// Add notes text[start:end], with the rest of any word that it starts or ends in. The
// telling words of a name or place count on their own too, since a detector that finds
// only one of them leaves the others standing.
func (h Set) Add(kind, text string, start, end int) {
	value := text[start:end]
	if value == "" {
		return
	}
	for splitsWord(text, start) {
		start--
	}
	for splitsWord(text, end) {
		end++
	}
	h[text[start:end]] = kind
	switch kind {
	case "name":
		for _, part := range prose.ReadPerson(value).Words {
			if prose.IsCapital(part) || !word.IsEveryday(part) {
				h[part] = kind
			}
		}
	case "address", "place", "company":
		for w := range prose.Words(value) {
			if part := value[w.Start:w.End]; len(part) > 4 && !word.IsEveryday(part) && !prose.Lists().StreetWords[prose.Fold(part)] && !prose.Lists().Regions[part] {
				h[part] = kind
			}
		}
	}
}

// splitsWord reports whether text[at] is inside a character, or between two letters or two digits.
func splitsWord(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !utf8.RuneStart(text[at]) || !prose.EndsWord(text, at) && prose.IsWordRune(before) && unicode.IsDigit(before) == unicode.IsDigit(after)
}

// A Finder finds hidden texts again, as whole words and in the same case.
type Finder struct {
	// heads holds the start of each text, in order. Comparing no more than that
	// keeps a search linear, whatever the texts are.
	heads  []string
	byHead map[string]value
	opens  [256]bool
}

// maxHead is the length of a head, in bytes.
const maxHead = 256

type value struct{ kind, text string }

// NewFinder returns a finder of the texts in h.
func NewFinder(h Set) *Finder {
	f := &Finder{byHead: make(map[string]value, len(h))}
	for text, kind := range h {
		if head := text[:min(len(text), maxHead)]; len(text) > len(f.byHead[head].text) {
			f.byHead[head], f.opens[head[0]] = value{kind, text}, true
		}
	}
	f.heads = slices.Sorted(maps.Keys(f.byHead))
	return f
}

// Find returns a finding for each place, outside markers, where text has a hidden one.
func (f *Finder) Find(text string) (found []trace.Finding) {
	for at := 0; at < len(text); at++ {
		if !f.opens[text[at]] || splitsWord(text, at) {
			continue
		}
		v := f.longest(text[at:])
		end := min(len(text), at+len(v.text))
		for splitsWord(text, end) {
			end++
		}
		if at < end && !trace.InMarker(text, at, end) {
			found = append(found, trace.Finding{Start: at, End: end, Kind: v.kind, Rule: "gateway", Tier: trace.TierMedium, Confidence: 1, Action: trace.Redact})
		}
	}
	return found
}

// longest returns the longest of the texts that text starts with, or the zero value.
func (f *Finder) longest(text string) value {
	for start := text[:min(len(text), maxHead)]; start != ""; {
		i, equal := slices.BinarySearch(f.heads, start)
		if equal && (len(start) == maxHead || !splitsWord(text, len(start))) {
			return f.byHead[start]
		}
		if i == 0 {
			break
		}
		// Any shorter match is also a prefix of the head before.
		for start = start[:len(start)-1]; !strings.HasPrefix(f.heads[i-1], start); {
			start = start[:len(start)-1]
		}
	}
	return value{}
}
