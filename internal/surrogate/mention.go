package surrogate

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// Mentions appends a finding for each place where text has a value among the
// table's first limit entries. [Table.Surrogate] has its stand-in.
func (t *Table) Mentions(dst []trace.Finding, text string, limit int) []trace.Finding {
	if limit == 0 {
		return dst
	}
	for w := prose.WordAt(text, 0); w.Start < len(text); w = prose.WordAt(text, w.End) {
		if prose.AfterEscape(text, w) {
			w = prose.WordAt(text, w.Start+1)
		} else if text[w.Start] >= 'a' && text[w.Start] <= 'z' && !t.real.Firsts.Has(w.Hash) { // most words
			continue
		}
		at, end, ok := t.real.Match(text, w, limit)
		if !ok && t.phones && ascii.IsDigit(text[w.Start]) {
			at, end, ok = matchPhone(&t.real, text, w.Start)
		}
		if !ok && text[w.End-1] == 's' && w.End-w.Start > 4 && prose.IsCapital(text[w.Start:]) { // the Thompsons
			at, end, ok = t.real.Match(text[:w.End-1], prose.WordAt(text[:w.End-1], w.Start), limit)
		}
		if !ok || at >= limit {
			continue
		}
		if kind := t.entries[at].Kind; kind != domain && kind != Date && (end > w.End || kind == Phone || !isOrdinary(kind, text, w.Start, end)) {
			dst, w.End = append(dst, trace.Finding{Start: w.Start, End: end, Kind: kind, Rule: "mention", Tier: trace.TierLow, Confidence: 1}), max(w.End, end)
		}
	}
	return dst
}

// isOrdinary reports whether a word that is someone's name is here the everyday word: "Will you mark it?"
func isOrdinary(kind, text string, start, end int) bool {
	name := text[start:end]
	if ascii.IsDigit(name[0]) || len(name) > 2 && !word.IsEveryday(name) && (kind != Name || prose.Lexicon().Identifies(name)) {
		return false
	}
	next := prose.WordAt(text, end)
	return !prose.IsCapital(name) || next.Start == end+1 && text[end] == ' ' && (start < 2 || strings.ContainsAny(text[start-2:start], ".!?\n")) &&
		slices.Contains([]string{"i", "you", "he", "she", "it", "we", "they", "the", "a", "this", "that", "all", "as", "my"}, prose.Fold(text[next.Start:next.End]))
}

// Escape gives a surrogate to each word of real text that is already the
// surrogate of something else, so that an answer is never restored to the wrong one.
func (t *Table) Escape(text string) {
	if len(t.entries) == 0 {
		return
	}
	for w := range prose.Words(text) {
		if at, end, ok := t.fake.Match(text, w, len(t.entries)); ok && t.entries[at].Kind != Date {
			t.Surrogate(t.entries[at].Kind, text[w.Start:end])
		}
	}
}
