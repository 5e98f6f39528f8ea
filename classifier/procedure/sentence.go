package procedure

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
)

const (
	// reach is how far a sentence may extend on either side of its cue, in bytes.
	// A longer one is scored in pieces.
	reach = 400
	// maxWords is the most words in such a piece.
	maxWords = 96
)

// stop holds the last bytes of all that can end a sentence, 。！？ included.
var stop = ascii.Set("\n.!?\x82\x81\x9f")

// The marks that isProse counts, each in 16 bits of one sum.
const (
	symbol  = 1 << (16 * iota) // common in code and rare in prose
	space                      // a run counts once
	hanLead                    // Chinese has no spaces
)

var proseMarks = func() (marks [256]uint64) {
	for _, c := range []byte(`{}[]=<>|&\$;_()"`) {
		marks[c] = symbol
	}
	for c := 0xe3; c < len(marks); c++ {
		marks[c] = hanLead
	}
	marks[' '] = space
	return marks
}()

// endsSentence reports whether a sentence ends with the byte text[i].
func endsSentence(text string, i int) bool {
	before, after := text[:i+1], text[i+1:]
	switch text[i] {
	case '\n':
		// Prose that was wrapped runs on.
		before = strings.TrimSuffix(text[:i], "\r")
		return before == "" || after == "" || !isLower(after[0]) ||
			!isLower(before[len(before)-1]) && before[len(before)-1] != ','
	case '.', '!', '?':
		if after == "" {
			return true
		}
		next, _ := utf8.DecodeRuneInString(after)
		return isHan(next) || (next == ' ' || next == '"' || next == '*') && !abbreviated(before)
	}
	return strings.HasSuffix(before, "。") || strings.HasSuffix(before, "！") || strings.HasSuffix(before, "？")
}

func abbreviated(text string) bool {
	for _, short := range [...]string{"e.g.", "i.e.", " vs.", "approx.", "Mr.", "Ms.", "Mrs.", "Dr.", "No.", "U.S."} {
		if strings.HasSuffix(text, short) {
			return true
		}
	}
	return false
}

// sentenceAround returns the bounds of the sentence that holds text[at]. It
// looks no further back than from, and end is always past at.
func sentenceAround(text string, from, at int) (start, end int) {
	from = max(from, at-reach)
	for start = at; start > from; start-- {
		if start = from + afterLastStop(text[from:start]); start == from || endsSentence(text, start-1) {
			break
		}
	}
	limit := min(at+reach, len(text))
	for end = at + 1; end < limit; end++ {
		if end += beforeStop(text[end-1 : limit-1]); end == limit || endsSentence(text, end-1) {
			break
		}
	}
	for start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	for n := 1; n < utf8.UTFMax && end < len(text) && !utf8.RuneStart(text[end]); n++ {
		end++
	}
	return start, end
}

// beforeStop and afterLastStop make no calls, which keeps their loops tight.
func beforeStop(s string) (n int) {
	for n < len(s) && !stop[s[n]] {
		n++
	}
	return n
}

func afterLastStop(s string) int {
	n := len(s)
	for n > 0 && !stop[s[n-1]] {
		n--
	}
	return n
}

// isProse tells a sentence from a line of code or data.
func isProse(s string) bool {
	var sum uint64
	last := uint64(space)
	for _, c := range []byte(s) {
		sum += proseMarks[c] &^ (last & space)
		last = proseMarks[c]
	}
	symbols, gaps := uint16(sum/symbol), uint16(sum/space)+uint16(sum/hanLead)
	return gaps >= 3 && symbols*3 <= gaps*2
}

// clauseEnd returns the number of words in the first clause, with its punctuation.
func clauseEnd(words []word) int {
	for i, w := range words {
		switch {
		case i > 1 && w.ideas&join != 0:
			return i
		case i > 0 && w.isMark(",;:-—–，；："):
			return i + 1
		}
	}
	return len(words)
}

// contentEnd returns where words end, leaving out their closing punctuation.
func contentEnd(words []word) int {
	if n := len(words); n > 1 && words[n-1].isMark(".!,;:-—–。！，；：") {
		return words[n-2].end
	}
	return words[len(words)-1].end
}
