package surrogate

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// town returns the end of the town that starts at w. A well-known city needs no
// more. Any other needs a word that points to a place, and a name, an ending or a
// state after it that makes it a town.
func town(text string, w token) (end int, ok bool) {
	if _, end, ok = lists().cityIndex.match(text, w, 1); ok {
		return end, (w.start == 0 || text[w.start-1] != '/') && !strings.HasPrefix(text[end:], "/") // not a time zone
	}
	if !isProper(text[w.start:w.end]) {
		return 0, false
	}
	last, next := w, nextWord(text, w.end)
	prefixed := lists().townPrefixes[text[w.start:w.end]] && isProper(text[next.start:next.end])
	if prefixed {
		last, next = next, nextWord(text, next.end)
	}
	if !lists().placeCues[wordBefore(text, w.start)] && !lists().premises[text[next.start:next.end]] {
		return 0, false
	}
	name := text[last.start:last.end]
	switch {
	case lists().regions[name] || len(name) <= 3:
		return 0, false
	case strings.HasPrefix(text[last.end:], ", ") && isRegion(text, last.end+1):
		return last.end, prefixed || !word.IsEveryday(name)
	case word.IsEveryday(name):
		return 0, false
	}
	return last.end, prefixed && lexicon().Identifies(name) || lexicon().IsTown(name) || isUnheardOf(name) && hasTownEnding(name)
}

func isProper(name string) bool {
	return len(name) > 1 && isCapital(name) && name[1] >= 'a' && name == title(name)
}

// nextWord returns the word that follows one space at text[at], or else an empty one.
func nextWord(text string, at int) token {
	if at+1 < len(text) && text[at] == ' ' && (folded[text[at+1]] != 0 || text[at+1] >= 0xc3) {
		return wordAt(text, at+1)
	}
	return token{start: at, end: at}
}

// wordBefore returns the ASCII word that one space parts from text[at], or "".
func wordBefore(text string, at int) string {
	if at < 2 || text[at-1] != ' ' {
		return ""
	}
	start := at - 1
	for start > 0 && folded[text[start-1]] != 0 {
		start--
	}
	return text[start : at-1]
}

// isRegion reports whether a state or country follows the space at text[at], as Ohio and New Mexico do.
func isRegion(text string, at int) bool {
	first := nextWord(text, at)
	second := nextWord(text, first.end)
	return lists().regions[text[first.start:first.end]] ||
		lists().townPrefixes[text[first.start:first.end]] && lists().regions[text[second.start:second.end]]
}

func hasTownEnding(name string) bool {
	return slices.ContainsFunc(lists().sections["real town endings"], func(ending string) bool {
		return len(name) >= len(ending)+3 && strings.HasSuffix(name, ending)
	})
}

// isUnheardOf reports whether a run of letters is no word of English or of source code.
func isUnheardOf(letters string) bool {
	var room [2]word.Token
	tokens := word.Split(room[:0], letters)
	return len(tokens) == 1 && tokens[0].Kind == word.Plain && tokens[0].Rarity == word.Unknown
}
