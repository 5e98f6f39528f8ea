package tagger

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

// A Call asks for the tokens around text[at:end] to be scored.
type Call struct {
	at, end       int
	before, after int // counts of tokens

	// The gate goes on from here: the end of its block, and what is left to consider in it.
	blockEnd int
	sifted   uint64
}

// Skim is the gate. It returns the first call in text. On its way it appends to joined where
// a well-known name starts that a mark joins to another word, since the model passes those by.
func (m *Model) Skim(text string, joined *[]int) (Call, bool) { return m.resume(text, 0, 0, 0, joined) }

// resume skims on, without sifting the last call's block again.
func (m *Model) resume(text string, from, blockEnd int, sifted uint64, joined *[]int) (Call, bool) {
	if from < blockEnd {
		sifted &^= 1<<max(0, from-blockEnd+block.Size) - 1
	} else {
		blockEnd, sifted = from, 0
	}
	for {
		for ; sifted != 0; sifted &= sifted - 1 {
			if c, ok := m.consider(text, blockEnd-block.Size+bits.TrailingZeros64(sifted), joined); ok {
				c.blockEnd, c.sifted = blockEnd, sifted
				return c, true
			}
		}
		if blockEnd, sifted = m.Filter.sift(text, blockEnd); sifted == 0 {
			return Call{}, false
		}
	}
}

// longestWord is in bytes.
const longestWord = 40

// consider decides whether a token starts at this position and is worth scoring.
func (m *Model) consider(text string, at int, joined *[]int) (Call, bool) {
	switch {
	case asciiKinds[text[at]] == digit:
		return m.considerNumber(text, at)
	case hanAt(text, at) != 0:
		return m.considerHan(text, at)
	case !startsToken(text, at):
		return Call{}, false
	}
	end, hash, shape := readWord(text, at)
	if shape >= Identifier || shape == Initial || end-at > longestWord {
		return Call{}, false
	}
	c, entry := Call{at: at, end: end}, m.Lexicon.Lookup(hash)
	if (isJoiner(byteAt(text, end)) || isJoiner(byteAt(text, at-1))) && isJoinedName(text, at, end, shape, entry) {
		*joined = append(*joined, at)
	}
	switch cue := entry.Level(Cue); {
	case cue == NameCue && shape == Lower:
		return m.considerCued(text, end)
	case inCode(text, at, end) && (shape == Lower || entry.Level(Personal) < 6 || entry.has(Quiet)):
		return Call{}, false
	case cue == StreetCue && (nearDigit(text, at, end) && (shape != Lower || hash != viaHash) || shape == Title && len(text) > end-at):
		c.before, c.after = 4, 1
		return c, true
	case shape == Lower:
		return c, entry.has(Lone) && byteAt(text, at-1) != '-' && !strings.HasPrefix(text[end:], "'t")
	case mayBeName(text[at:end], shape, entry):
		c.before = m.leadIn(text, at)
		return c, true
	case cue == NameCue:
		return m.considerCued(text, end)
	}
	return Call{}, false
}

func byteAt(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func isJoiner(c byte) bool { return c == '_' || c == '.' || c == '-' }

// isJoinedName reports whether text[at:end] is a well-known name that is joined to another
// word, or may be two names in one, as in AnnKim_cv.
func isJoinedName(text string, at, end int, shape Shape, e Entry) bool {
	if e.has(Lone) || e.Level(Personal) >= 5 {
		return joins(text, end, 1) || joins(text, at-1, -1)
	}
	return shape == Camel && joins(text, end, 1) && (text[end] != '.' || strings.HasPrefix(text[end:], ".pdf"))
}

// joins reports whether the mark at this position leads on to a word, one step further.
func joins(text string, at, step int) bool {
	return isJoiner(byteAt(text, at)) && (asciiKinds[byteAt(text, at+step)] != gapRune || byteAt(text, at+step) >= utf8.RuneSelf)
}

// inCode reports whether text[at:end] is part of a path, a call or a longer identifier.
func inCode(text string, at, end int) bool {
	switch byteAt(text, at-1) {
	case '/', '\\', '$', '+':
		return true
	case '_', '.':
		if asciiKinds[byteAt(text, at-2)]&(lower|digit) != 0 {
			return true
		}
	}
	next := byteAt(text, end+1)
	switch byteAt(text, end) {
	case '_', '/', '+':
		return asciiKinds[next] != gapRune
	case '.':
		return asciiKinds[next] == lower
	case '(', '[', '`':
		return true
	case ':':
		return next == ':'
	}
	return false
}

// mayBeName reports whether a capitalised word could be a name with no other name
// or cue beside it.
func mayBeName(word string, shape Shape, e Entry) bool {
	personal := e.Level(Personal)
	switch {
	case e.has(Quiet) || shape == Initial:
		return false
	case shape == Upper:
		return personal >= 5 && len(word) > 2 && (e.has(Given|Surname) || len(word) > 5) || e.has(Lone)
	case shape == Camel:
		return personal >= 4 || e.has(Given|Surname) || strings.HasPrefix(word, "Mc")
	case personal >= 4 || e.Level(Given) == 3:
		return true
	case e.Level(Common) == 3:
		return false
	case e.has(Common | Foreign):
		return personal == 3 && e.has(Given|Surname) || e.Level(Surname) == 3
	}
	return personal == 0 && len(word) > 2 || personal == 3 && e.Level(Place) < 2 || e.has(Given|Surname)
}

// IsParticle reports whether a lower-case word can be part of a surname.
func IsParticle(word string) bool {
	switch word {
	case "van", "von", "der", "den", "de", "la", "da", "di", "dos", "al", "el", "bin":
		return true
	}
	return false
}

// leadIn counts the words just before this position that may be part
// of the same name, although the gate passed them by.
func (m *Model) leadIn(text string, at int) (n int) {
	for ; n < behind; n++ {
		t := wordBefore(text, at)
		if t.Shape == Lower && IsParticle(text[t.Start:t.End]) {
			at = t.Start
			continue
		}
		if !t.Capitalised() {
			break
		}
		if e := m.Lexicon.Lookup(t.Hash); t.Shape != Initial && e.Level(Cue) != NameCue {
			everyday := e.Level(Common) == 3 && e.has(Quiet) && e.Level(Given) < 3
			return n + swar.Count(!everyday)
		}
		at = t.Start
	}
	return n
}

// wordBefore returns the token before the one at this position, if the gap between
// them could lie inside a name.
func wordBefore(text string, at int) Token {
	switch byteAt(text, at-1) {
	case ' ', '.', '\'', '-', "’"[2]:
		if t := Read(text, stepBack(text, at, 1)); t.End < at && at-t.End <= 3 && text[t.End] != ':' && text[t.End] != ',' {
			return t
		}
	}
	return Token{}
}

var isHash, viaHash = Hash("is"), Hash("via")

// considerCued looks at the word after a cue, which needs less to be scored.
func (m *Model) considerCued(text string, from int) (Call, bool) {
	if mark := byteAt(text, from); mark == '_' || mark == '(' || mark == ')' {
		return Call{}, false
	}
	next := Read(text, from)
	if next.Hash == isHash { // "name is"
		from = next.End
		next = Read(text, from)
	}
	if next.Shape == Edge || next.Start-from > 6 || inCode(text, next.End, next.End) {
		return Call{}, false
	}
	c, e := Call{at: next.Start, end: next.End}, m.Lexicon.Lookup(next.Hash)
	if next.Capitalised() {
		c.before = m.leadIn(text, next.Start) // a title is part of the name
		return c, !e.has(Quiet) || e.has(Given|Surname) || next.Shape == Initial
	}
	plain := e.has(Common|Foreign|Quiet) && e.Level(Given) < 3 && e.Level(Surname) < 3
	return c, next.Shape == Han || next.Shape == Lower && !plain
}

// considerNumber passes a house number: up to six characters before a space and a
// capitalised word, or after one and before a comma, or after "at" or "is".
func (m *Model) considerNumber(text string, at int) (Call, bool) {
	end := at + block.WordLength(swar.Load(text, at))
	c, before := Call{at: at, end: end}, byteAt(text, at-1)
	if end-at > 6 || before == '.' || before == '_' || before == ':' {
		return c, false
	}
	switch byteAt(text, end) {
	case ' ':
		if asciiKinds[byteAt(text, end+1)] == lower {
			lead := text[max(0, at-4):at]
			return c, lead == " at " || lead == " is "
		}
		titled := asciiKinds[byteAt(text, end+1)] == upper && asciiKinds[byteAt(text, end+2)] != upper
		return c, titled && startsToken(text, at) && !IsMonth(text[end+1:Read(text, end).End])
	case ',':
		if before == ' ' && byteAt(text, end+1) == ' ' {
			t := wordBefore(text, at)
			c.before = 3
			return c, t.Shape == Title && !IsMonth(text[t.Start:t.End]) && !m.Lexicon.Lookup(t.Hash).has(Quiet)
		}
	}
	return c, false
}

// IsMonth reports whether a word is an English month, in full or in short.
func IsMonth(word string) bool {
	switch word {
	case "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
		"Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec":
		return true
	}
	return false
}

// nearDigit reports whether a house number could belong to text[at:end].
func nearDigit(text string, at, end int) bool {
	for i := max(0, at-32); i < min(len(text), end+32); i += 8 {
		if swar.Within(swar.Load(text, i), '0', '9') != 0 {
			return true
		}
	}
	return false
}
