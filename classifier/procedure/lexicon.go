package procedure

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
)

// ideas is a set of the ideas in ideaNames, one bit each.
type ideas uint64

const ideaCount = 64

// ideaNames gives each idea its bit. The order is part of the weights format.
var ideaNames = []string{
	"cue", "secret", "join", "past", "number", "percent", "name", "identifier", "question",
	"we", "our", "method", "policy", "limit", "weigh", "score", "decide", "beyond", "auto", "source", "told",
	"i", "you", "private", "org", "tool", "bound", "math", "act", "compare", "when", "every", "data",
	"use", "step", "hush", "must", "code", "intent", "party", "trade", "unit", "not",
	"usual", "advice", "law", "study", "school", "life", "shop", "sorry", "given", "change",
	"hint", "favour", "frank", "part", "extreme", "who", "be", "aim", "done", "plural", "news",
}

// The ideas that the code needs by name.
var (
	cue    = named("cue")    // opens the gate, and means nothing else
	hint   = named("hint")   // the same, but only in prose
	secret = named("secret") // calls something internal or confidential
	join   = named("join")   // starts a clause

	// These are told by shape.
	number, percent, question = named("number"), named("percent"), named("question")
	name                      = named("name")       // capitalised in mid-sentence
	identifier                = named("identifier") // snake_case, a path, or in backticks

	// telling ideas are the marks of a disclosure, and neutral ones say nothing.
	telling = secret | named("we", "our", "method", "policy", "limit", "weigh", "score", "decide", "beyond", "auto", "source", "told")
	neutral = join | number | name | named("past", "who", "be", "aim", "done", "plural")
	// cues open the gate: a sentence without one, or a hint, is never scored.
	cues = cue | telling
	// business ideas give a sentence a subject that someone could want to protect.
	business = cues&^named("beyond", "auto") | hint | named("party", "trade")
	// dealing ideas say what is done about such a subject.
	dealing = named("favour", "frank", "tool", "beyond", "percent")
	// owned ideas tie a method to an operator or to the people it is used on.
	owned = secret | named("we", "our", "i", "told", "private", "org", "party", "favour", "frank")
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
	ideas  table
	// endings holds the ideas of all words that end in -s, -ed or -ing, by last letter.
	endings [32]ideas
	// longest is the length of the longest Chinese word that starts with each character.
	longest [lastHan + 1]uint8
	// openers holds the keys of the cues and hints.
	openers block.Set
	// secrets finds the words for secrecy faster. It is nil if one of them is too short.
	secrets *grams
}

func parseLexicon(source string) (*lexicon, error) {
	l := &lexicon{source: source, ideas: newTable(13), secrets: new(grams)}
	for line := range strings.Lines(source) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		var set ideas
		for name := range strings.SplitSeq(fields[0], "+") {
			if !slices.Contains(ideaNames, name) {
				return nil, fmt.Errorf("unknown idea %q in the lexicon", name)
			}
			set |= named(name)
		}
		for _, word := range fields[1:] {
			l.add(word, set)
		}
	}
	return l, nil
}

func (l *lexicon) add(word string, set ideas) {
	if word[0] == '-' {
		l.endings[word[len(word)-1]%32] |= set
		return
	}
	if spelling, ok := strings.CutPrefix(word, "="); ok {
		l.ideas.add(spellingKey(spelling, len(spelling)), set)
		return
	}
	l.ideas.add(wordKey(word), set)
	if first, size := utf8.DecodeRuneInString(word); isHan(first) {
		l.longest[first] = max(l.longest[first], uint8(len(word)/size))
	}
	if set&(cues|hint) != 0 {
		l.open(word, set)
	}
}
