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
	// The code refers to these by the constants below.
	"cue", "secret", "join", "past", "number", "percent", "name", "identifier", "question",
	// These open the gate too.
	"we", "our", "method", "policy", "limit", "weigh", "score", "decide", "beyond", "auto", "source", "told",
	// These only inform the score.
	"i", "you", "private", "org", "tool", "bound", "math", "act", "compare", "when", "every", "data",
	"use", "step", "hush", "must", "public", "code", "intent", "party", "trade", "unit", "not",
}

const (
	cue        ideas = 1 << iota // opens the gate, and means nothing else
	secret                       // calls something internal or confidential
	join                         // starts a clause
	past                         // reports what has happened
	number                       // in digits or in words
	percent                      // a percent sign
	name                         // capitalised in mid-sentence
	identifier                   // snake_case, a path, or in backticks
	question                     // a question mark

	// cues are the first two ideas and the twelve that follow question.
	cues = cue | secret | (1<<12-1)*(question<<1)
)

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
