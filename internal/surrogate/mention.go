package surrogate

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// Mentions appends a finding for each place where text has a value among the
// table's first limit entries. [Table.Surrogate] has its stand-in.
func (t *Table) Mentions(dst []trace.Finding, text string, limit int) []trace.Finding {
	if limit == 0 {
		return dst
	}
	for w := wordAt(text, 0); w.start < len(text); w = wordAt(text, w.end) {
		if afterEscape(text, w) {
			w = wordAt(text, w.start+1)
		} else if text[w.start] >= 'a' && text[w.start] <= 'z' && !t.real.firsts.has(w.hash) { // most words
			continue
		}
		at, end, ok := t.real.match(text, w, limit)
		if !ok && t.phones && ascii.IsDigit(text[w.start]) {
			at, end, ok = t.real.matchPhone(text, w.start)
		}
		if !ok && text[w.end-1] == 's' && w.end-w.start > 4 && isCapital(text[w.start:]) { // the Thompsons
			at, end, ok = t.real.match(text[:w.end-1], wordAt(text[:w.end-1], w.start), limit)
		}
		if !ok || at >= limit {
			continue
		}
		if kind := t.entries[at].Kind; kind != domain && kind != Date && (end > w.end || kind == Phone || !isOrdinary(kind, text, w.start, end)) {
			dst, w.end = append(dst, finding(kind, "mention", w.start, end)), max(w.end, end)
		}
	}
	return dst
}

// isOrdinary reports whether a word that is someone's name is here the everyday word: "Will you mark it?"
func isOrdinary(kind, text string, start, end int) bool {
	name := text[start:end]
	if ascii.IsDigit(name[0]) || len(name) > 2 && !word.IsEveryday(name) && (kind != Name || lexicon().Identifies(name)) {
		return false
	}
	next := wordAt(text, end)
	return !isCapital(name) || next.start == end+1 && text[end] == ' ' && (start < 2 || strings.ContainsAny(text[start-2:start], ".!?\n")) &&
		slices.Contains([]string{"i", "you", "he", "she", "it", "we", "they", "the", "a", "this", "that", "all", "as", "my"}, fold(text[next.start:next.end]))
}

// Escape gives a surrogate to each word of real text that is already the
// surrogate of something else, so that an answer is never restored to the wrong one.
func (t *Table) Escape(text string) {
	if len(t.entries) == 0 {
		return
	}
	for w := range words(text) {
		if at, end, ok := t.fake.match(text, w, len(t.entries)); ok && t.entries[at].Kind != Date {
			t.Surrogate(t.entries[at].Kind, text[w.start:end])
		}
	}
}
