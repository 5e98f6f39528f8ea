package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

func TestWriteLabelsSpans(t *testing.T) {
	g := &grammar{
		rules:    map[string][]string{"who": {"{N:{^given} {!given}}"}},
		pools:    map[string][]string{"given": {"éva"}},
		cultures: []string{"common"},
		rng:      rand.New(rand.NewPCG(1, 2)),
	}
	doc := g.write(`\{{who}\} {at|at}\n{A:{=7} {who} Road}`)
	if want := "{Éva ÉVA} at\n7 Éva ÉVA Road"; doc.text != want {
		t.Errorf("got %q, want %q", doc.text, want)
	}
	if want := []span{{1, 10, tagger.Name}, {15, 31, tagger.Address}}; !slices.Equal(doc.spans, want) {
		t.Errorf("got %v, want %v", doc.spans, want)
	}
}
