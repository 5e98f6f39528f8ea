package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// newGrammar returns a grammar over the rules and pools, with makers for the
// values that no list can supply.
func newGrammar(rules, pools map[string][]string, entries map[uint64]tagger.Entry, rng *rand.Rand) *grammar {
	g := &grammar{rules: rules, pools: pools, rng: rng}
	var given, surnames []string
	for _, pool := range slices.Sorted(maps.Keys(pools)) {
		if culture, ok := strings.CutPrefix(pool, "given/"); ok && len(pools[pool]) > 20 && len(pools["surname/"+culture]) > 20 {
			g.cultures = append(g.cultures, culture)
			given = append(given, sample(rng, pools[pool], 400)...)
			surnames = append(surnames, sample(rng, pools["surname/"+culture], 400)...)
		}
	}
	// The lexicon knows every name in the pools. Invented ones teach the model
	// what to do with the many that it will not know.
	inventGiven, inventSurname := newInventor(given, rng), newInventor(surnames, rng)
	inventThing := newInventor(slices.Concat(pools["noun"], pools["verb"], pools["company"]), rng)
	characters := strings.Split(strings.Join(pools["zh-known-name"], ""), "")
	g.makers = map[string]func() string{
		"given":            func() string { return g.nameFrom("given/", entries) },
		"surname":          func() string { return g.nameFrom("surname/", entries) },
		"invented-given":   inventGiven,
		"invented-surname": inventSurname,
		"invented-thing": func() string {
			return recase(inventThing(), '^') + pick(rng, []string{"", "", "", "", "", "ly", "ify", "ix", "io", "base", "flow"})
		},
		"zh-given-character": func() string { return characters[rng.IntN(len(characters)/3)*3+1+rng.IntN(2)] },
	}
	return g
}

func (g *grammar) anyCulture() string {
	if g.rng.IntN(2) == 0 {
		return pick(g.rng, []string{"common", "common", "common", "us", "us", "world", "rated", "rated"})
	}
	return pick(g.rng, g.cultures)
}

// nameFrom draws a name, mostly of the current culture. The long lists hold
// words like "Order" and "Boston" that hardly anyone is called, so it avoids those.
func (g *grammar) nameFrom(prefix string, entries map[uint64]tagger.Entry) string {
	for {
		culture := g.culture
		if g.rng.IntN(6) == 0 {
			culture = g.anyCulture()
		}
		name := pick(g.rng, g.pools[prefix+culture])
		if name == strings.ToUpper(name) {
			name = recase(recase(name, '~'), '^')
		}
		e := entries[tagger.Hash(name)]
		likely := (e.Level(tagger.Common) < 2 || e.Level(tagger.Personal) > 2) && e.Level(tagger.Place) < 3
		if culture == "common" || likely || g.rng.IntN(8) == 0 {
			return name
		}
	}
}

// newInventor returns a source of words spelled like the examples: each letter
// is drawn from those that follow the same two letters in an example.
func newInventor(examples []string, rng *rand.Rand) func() string {
	next := map[[2]rune][]rune{}
	for _, example := range examples {
		word, _, _ := strings.Cut(example, " ")
		var last [2]rune
		for _, r := range word + " " {
			next[last] = append(next[last], r)
			last = [2]rune{last[1], r}
		}
	}
	return func() string {
		for {
			var word []rune
			var last [2]rune
			for r := pick(rng, next[last]); r != ' '; r = pick(rng, next[last]) {
				word, last = append(word, r), [2]rune{last[1], r}
			}
			if 4 <= len(word) && len(word) <= 11 {
				return string(word)
			}
		}
	}
}

// sample draws n values, with replacement.
func sample[T any](rng *rand.Rand, values []T, n int) []T {
	drawn := make([]T, n)
	for i := range drawn {
		drawn[i] = pick(rng, values)
	}
	return drawn
}
