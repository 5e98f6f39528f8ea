package procedure

import (
	"fmt"
	"slices"
	"strings"
)

// ideas is a set of the ideas in ideaNames, one bit each.
type ideas uint64

// ideaNames gives each idea its bit. The order is part of the weights format.
var ideaNames = []string{
	"cue", "secret", "join", "past", "number", "percent", "name", "identifier", "question",
	"we", "our", "method", "policy", "limit", "weigh", "score", "decide", "beyond", "auto", "source", "told",
	"i", "you", "private", "org", "tool", "bound", "math", "act", "compare", "when", "every", "data",
	"use", "step", "hush", "must", "code", "intent", "party", "trade", "unit", "not",
	"usual", "advice", "law", "study", "school", "life", "shop", "sorry", "given", "change",
}

// The ideas that the code needs by name.
var (
	cue    = named("cue")    // opens the gate, and means nothing else
	secret = named("secret") // calls something internal or confidential
	join   = named("join")   // starts a clause

	// These are told by shape.
	number, percent, question = named("number"), named("percent"), named("question")
	name                      = named("name")       // capitalised in mid-sentence
	identifier                = named("identifier") // snake_case, a path, or in backticks

	// telling ideas are the marks of a disclosure, and neutral ones say nothing.
	telling = secret | named("we", "our", "method", "policy", "limit", "weigh", "score", "decide", "beyond", "auto", "source", "told")
	neutral = join | number | name | named("past")
	// cues open the gate: a sentence without one is never scored.
	cues = cue | telling
	// business ideas give a sentence a subject that someone could want to protect.
	business = cues&^named("beyond", "auto") | named("party", "trade")
	// owned ideas tie a method to an operator or to the people it is used on.
	owned = secret | named("we", "our", "i", "told", "private", "org", "party")
)

func named(names ...string) (set ideas) {
	for _, name := range names {
		set |= 1 << slices.Index(ideaNames, name)
	}
	return set
}

// A lexicon knows the ideas behind words, and finds the words that make a
// sentence worth scoring.
type lexicon struct {
	source string // as in data/lexicon.txt
	ideas  map[uint64]ideas
	// wide finds every cue, narrow only the words for secrecy.
	wide, narrow gate
}

func parseLexicon(source string) (*lexicon, error) {
	l := &lexicon{source: source, ideas: make(map[uint64]ideas, 2048)}
	l.wide.wants, l.narrow.wants = cues, secret
	for line := range strings.Lines(source) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		bit := slices.Index(ideaNames, fields[0])
		if bit < 0 {
			return nil, fmt.Errorf("unknown idea %q in the lexicon", fields[0])
		}
		for _, word := range fields[1:] {
			l.add(word, 1<<bit)
		}
	}
	return l, nil
}

func (l *lexicon) add(word string, idea ideas) {
	l.ideas[wordKey(word)] |= idea
	for _, g := range []*gate{&l.wide, &l.narrow} {
		if idea&g.wants != 0 {
			g.add(word)
		}
	}
}
