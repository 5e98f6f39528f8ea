package ollama

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A span is text[start:end] of some text.
type span struct{ start, end int }

// split covers text with spans of at most size bytes, cut between sentences or
// words where it can. Each repeats about overlap bytes of the one before, so that
// a phrase on a cut is whole in one of them. overlap is under half of size.
func split(text string, size, overlap int) []span {
	var spans []span
	for start := 0; ; {
		if len(text)-start <= size {
			return append(spans, span{start, len(text)})
		}
		end := cutBetween(text, start+size/2, start+size)
		spans = append(spans, span{start, end})
		if start = end; overlap > 0 {
			start = cutBetween(text, end-overlap, end-overlap/2)
		}
	}
}

// cutBetween returns the best place after from and up to to at which to cut.
func cutBetween(text string, from, to int) int {
	for _, separator := range []string{"\n", ". ", "。", "，", " "} {
		if i := strings.LastIndex(text[from:to], separator); i >= 0 {
			return from + i + len(separator)
		}
	}
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(text[to]); n++ {
		to--
	}
	return to
}

// sentences returns the sentences of text that are prose, without their outer
// space. One that is longer than size is split.
func sentences(text string, size int) []span {
	var spans []span
	start := 0
	flush := func(end int) {
		for _, s := range split(text[start:end], size, 0) {
			piece := text[start+s.start : start+s.end]
			if trimmed := strings.TrimSpace(piece); isProse(trimmed) {
				at := start + s.start + strings.Index(piece, trimmed)
				spans = append(spans, span{at, at + len(trimmed)})
			}
		}
		start = end
	}
	for i, r := range text {
		if strings.ContainsRune("\n。！？", r) || strings.ContainsRune(".!?", r) && strings.HasPrefix(text[i+1:], " ") {
			flush(i + utf8.RuneLen(r))
		}
	}
	flush(len(text))
	return spans
}

// isProse reports whether text has at least a few words and is mostly letters,
// which spares the model ids, paths and most code.
func isProse(text string) bool {
	var letters, gaps, others int
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Han, r):
			letters, gaps = letters+1, gaps+1
		case unicode.IsLetter(r):
			letters++
		case unicode.IsSpace(r):
			gaps++
		default:
			others++
		}
	}
	return gaps >= 2 && letters >= 2*others && letters > 0
}
