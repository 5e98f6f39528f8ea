package rules

import (
	"math/bits"
	"strings"
	"testing"
)

func TestEveryPhraseCanBeFound(t *testing.T) {
	words := loadLexicon()
	for _, p := range words.phrases[1:] {
		var in block
		var m masks
		copy(in[margin:], p.text)
		m.fill(&in)
		starts, ends := m.words()
		start, end := anchor(p.text)
		if start < end && words.sift(&in, starts, ends&body)>>(margin+end-1)&1 == 0 || start == end && bits.TrailingZeros64(m.lead) != margin {
			t.Errorf("the scan does not stop at %q", p.text)
		}
		if found := words.match(p.text, start, end, false); found.start != 0 || found.end != len(p.text) {
			t.Errorf("%q does not match itself", p.text)
		}
		if p.label.topic.hasValue() && p.label.topic != aboutParameter && words.labelOf(p.text).topic == noTopic {
			t.Errorf("%q names nothing as a field", p.text)
		}
	}
}

func TestWordSetsMatchWholeWordsInAnyCase(t *testing.T) {
	set := newWordSet("a to key token credential août authentication-failures")
	for word, want := range map[string]bool{
		"A": true, "To": true, "KEY": true, "token": true, "Credential": true, "août": true, "Authentication-Failures": true,
		"": false, "t": false, "kay": false, "tokens": false, "credxntial": false, "authenticatiom-failures": false, strings.Repeat("a", 33): false,
	} {
		if set.has(word) != want {
			t.Errorf("has(%q) is not %v", word, want)
		}
	}
}
