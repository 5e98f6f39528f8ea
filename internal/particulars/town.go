package particulars

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
)

// town returns the end of the town that starts at w. A well-known city needs no
// more. Any other needs a word that points to a place, and a name, an ending or a
// state after it that makes it a town.
func town(text string, w prose.Word) (end int, ok bool) {
	if _, end, ok = prose.Lists().CityIndex.Match(text, w, 1); ok {
		return end, (w.Start == 0 || text[w.Start-1] != '/') && !strings.HasPrefix(text[end:], "/") // not a time zone
	}
	if !isProper(text[w.Start:w.End]) {
		return 0, false
	}
	last, next := w, nextWord(text, w.End)
	prefixed := prose.Lists().TownPrefixes[text[w.Start:w.End]] && isProper(text[next.Start:next.End])
	if prefixed {
		last, next = next, nextWord(text, next.End)
	}
	if !prose.Lists().PlaceCues[wordBefore(text, w.Start)] && !prose.Lists().Premises[text[next.Start:next.End]] {
		return 0, false
	}
	name := text[last.Start:last.End]
	switch {
	case prose.Lists().Regions[name] || len(name) <= 3:
		return 0, false
	case strings.HasPrefix(text[last.End:], ", ") && isRegion(text, last.End+1):
		return last.End, prefixed || !word.IsEveryday(name)
	case word.IsEveryday(name):
		return 0, false
	}
	return last.End, prefixed && prose.Lexicon().Identifies(name) || prose.Lexicon().IsTown(name) || isUnheardOf(name) && hasTownEnding(name)
}

func isProper(name string) bool {
	return len(name) > 1 && prose.IsCapital(name) && name[1] >= 'a' && name == prose.Title(name)
}

// nextWord returns the word that follows one space at text[at], or else an empty one.
func nextWord(text string, at int) prose.Word {
	if at+1 < len(text) && text[at] == ' ' && (prose.Folded[text[at+1]] != 0 || text[at+1] >= 0xc3) {
		return prose.WordAt(text, at+1)
	}
	return prose.Word{Start: at, End: at}
}

// wordBefore returns the ASCII word that one space parts from text[at], or "".
func wordBefore(text string, at int) string {
	if at < 2 || text[at-1] != ' ' {
		return ""
	}
	start := at - 1
	for start > 0 && prose.Folded[text[start-1]] != 0 {
		start--
	}
	return text[start : at-1]
}

// isRegion reports whether a state or country follows the space at text[at], as Ohio and New Mexico do.
func isRegion(text string, at int) bool {
	first := nextWord(text, at)
	second := nextWord(text, first.End)
	return prose.Lists().Regions[text[first.Start:first.End]] ||
		prose.Lists().TownPrefixes[text[first.Start:first.End]] && prose.Lists().Regions[text[second.Start:second.End]]
}

func hasTownEnding(name string) bool {
	return slices.ContainsFunc(prose.Lists().Sections["real town endings"], func(ending string) bool {
		return len(name) >= len(ending)+3 && strings.HasSuffix(name, ending)
	})
}

// isUnheardOf reports whether a run of letters is no word of English or of source code.
func isUnheardOf(letters string) bool {
	var room [2]word.Token
	tokens := word.Split(room[:0], letters)
	return len(tokens) == 1 && tokens[0].Kind == word.Plain && tokens[0].Rarity == word.Unknown
}
