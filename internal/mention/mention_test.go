package mention

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/trace"
)

func TestMentionsOfKnownNames(t *testing.T) {
	var knowns Set
	names := people.New(people.Config{})
	for _, k := range []struct {
		trace, name string
		confidence  float32
	}{{"a", "Imogen Thackeray", 1}, {"a", "Imre Pizza", 1}, {"a", "周文博", 1}, {"a", "Quillon", 0.8}, {"b", "Okpelumo", 1}} {
		knowns.Learn(names, k.trace, k.name, trace.Finding{End: len(k.name), Kind: people.KindName, Confidence: k.confidence})
	}
	const text = "Imre sent Pizza to Okpelumo, Quillon and the Thackerays, 给周文博的, not to Thackeray"
	var got []string
	for f := range knowns.In("a", text) {
		got = append(got, text[f.Start:f.End])
	}
	if want := []string{"Imre", "周文博", "Thackeray"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKnownValuesOfAnyLengthAreFoundAnywhere(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var knowns Set
	for range 500 {
		words := make([]string, 40)
		for i := range words {
			for range 2 + rng.IntN(1+rng.IntN(14)) {
				words[i] += string(rune('a' + rng.IntN(3)))
			}
		}
		values := words[:1+rng.IntN(3)]
		knowns.Reset()
		for _, value := range values {
			knowns.Add(value, "", trace.Finding{})
		}
		var got, want []string
		text := strings.Join(words, " ")
		for f := range knowns.In("", text) {
			got = append(got, text[f.Start:f.End])
		}
		for _, word := range words {
			if slices.Contains(values, word) {
				want = append(want, word)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %q: got %q, want %q", text, got, want)
		}
	}
}
