package tagger

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	filterBits = 18
	filterSize = 1 << filterBits / 8
)

// A Filter is a bit set of the lower-case words that deserve a lexicon lookup,
// keyed by their first eight ASCII letters.
type Filter string

// NewFilter returns the filter that passes words.
func NewFilter(words []string) Filter {
	set := make([]byte, filterSize)
	for _, word := range words {
		key := filterKey(loadPadded(word, 0))
		set[key>>3] |= 1 << (key & 7)
	}
	return Filter(set)
}

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// within sets the high bit of each byte of x that lies between lo and hi. The
// bytes must be ASCII.
func within(x uint64, lo, hi byte) uint64 {
	return (x + ones*uint64(0x80-lo)) &^ (x + ones*uint64(0x7f-hi)) & highs
}

func filterKey(x uint64) uint64 {
	stop := (within(x&^highs, 'a', 'z') &^ x) ^ highs
	return x & (stop&-stop>>7 - 1) * golden >> (64 - filterBits)
}

// loadPadded reads eight bytes at a position, with zeros past the end.
func loadPadded(text string, at int) uint64 {
	switch {
	case at+8 <= len(text):
		return load64(text, at)
	case len(text) >= 8:
		return load64(text, len(text)-8) >> (8 * uint(at+8-len(text)))
	}
	var x uint64
	for i := len(text) - 1; i >= at; i-- {
		x = x<<8 | uint64(text[i])
	}
	return x
}

// wordStarts has a bit for each of the 64 bytes from at that starts a run of
// ASCII letters and digits, or is the first byte of another rune.
func wordStarts(text string, at int) uint64 {
	const gather = 0x0002040810204081 // moves the high bit of each byte into the top byte
	var words, leads uint64
	for i := 0; i < 64 && at+i < len(text); i += 8 {
		x := loadPadded(text, at+i)
		ascii := x &^ highs
		word := within(ascii|0x20*ones, 'a', 'z') | within(ascii, '0', '9')
		if x&highs != 0 {
			word &^= x
			leads |= x & (x << 1) & highs * gather >> 56 << (i & 63)
		}
		words |= word * gather >> 56 << (i & 63)
	}
	return words&^(words<<1) | leads
}

// A Call asks for the tokens around text[at:end] to be scored.
type Call struct {
	at, end       int
	before, after int // counts of tokens
}

// Skim is the gate. It returns the first call at or after from, which must not
// lie inside a token.
func (m *Model) Skim(text string, from int) (Call, bool) {
	for block := from; block < len(text); block += 64 {
		// Sifting has no branches, since most words fail it at random.
		var sifted uint64
		for starts := wordStarts(text, block); starts != 0; starts &= starts - 1 {
			i := bits.TrailingZeros64(starts)
			x := loadPadded(text, block+i)
			key := filterKey(x)
			notLower := (^x>>5 | x>>7 | ^x>>6) & 1
			sifted |= (uint64(m.Filter[key>>3]>>(key&7))&1 | notLower) << i
		}
		for ; sifted != 0; sifted &= sifted - 1 {
			if c, ok := m.consider(text, block+bits.TrailingZeros64(sifted)); ok {
				return c, true
			}
		}
	}
	return Call{}, false
}

// consider decides whether a token starts at this position and is worth scoring.
func (m *Model) consider(text string, at int) (Call, bool) {
	if text[at] >= utf8.RuneSelf {
		r, _ := utf8.DecodeRuneInString(text[at:])
		switch kindOf(r) {
		case gapRune:
			return Call{}, false
		case han:
			return m.considerHan(text, at)
		}
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	if kindOf(before)&^han != gapRune {
		return Call{}, false
	}
	if asciiKind(text[at]) == digit {
		return considerNumber(text, at, before)
	}
	end, hash, shape := readWord(text, at)
	if shape == Identifier || shape == Initial || end-at > longestWord || inCode(text, end) {
		return Call{}, false
	}
	entry := m.Lexicon.Lookup(hash)
	inPath := before == '_' || before == '/' || before == '\\' || before == '$'
	switch cue := entry.Level(Cue); {
	case cue == StreetCue && !inPath && nearDigit(text, at, end):
		return Call{at: at, end: end, before: 4, after: 1}, true
	case shape == Lower && entry.has(Lone) && !inPath && before != '.' && before != '-':
		return Call{at: at, end: end}, true
	case shape != Lower && before != '_' && mayBeName(text[at:end], shape, entry):
		return Call{at: at, end: end, before: leadIn(text, at)}, true
	case cue == NameCue:
		return m.considerCued(text, end)
	}
	return Call{}, false
}

// longestWord is in bytes.
const longestWord = 40

// inCode reports whether the word that ends here is called, indexed or joined to
// an identifier.
func inCode(text string, end int) bool {
	if end+1 >= len(text) {
		return false
	}
	mark, next := text[end], text[end+1]
	return mark == '_' && asciiKind(next) != gapRune || mark == '(' && next == ')' || mark == ':' && next == ':'
}

func mayBeName(word string, shape Shape, e Entry) bool {
	personal := e.Level(Personal)
	switch shape {
	case Upper:
		return personal >= 5 && len(word) > 2 || e.has(Lone)
	case Camel:
		return personal >= 3 || e.has(Given|Surname) || strings.HasPrefix(word, "Mc")
	}
	switch {
	case personal >= 2 || e.Level(Given) >= 2 || e.Level(Surname) == 3:
		return true
	case personal == 1:
		return !e.has(Common|Foreign) && e.has(Given|Surname)
	}
	return !e.has(Common|Foreign) || e.has(Given|Surname)
}

// leadIn is 1 if the word at this position directly follows a capitalised one,
// which may be part of the same name although the gate passed it by.
func leadIn(text string, at int) int {
	if at < 2 || strings.IndexByte(" .'-", text[at-1]) < 0 && !strings.HasSuffix(text[:at], "’") {
		return 0
	}
	start := stepBack(text, 0, at, 1)
	if end, _, shape := readWord(text, start); Title <= shape && shape <= Camel && at-end <= 3 {
		return 1
	}
	return 0
}

// considerCued looks at the word after a cue, which needs less to be scored.
func (m *Model) considerCued(text string, from int) (Call, bool) {
	next := Read(text, from)
	if next.Hash == isHash { // "name is"
		from = next.End
		next = Read(text, from)
	}
	if next.Shape == Edge || next.Start-from > 6 || inCode(text, next.End) || text[from:next.Start] == "_" {
		return Call{}, false
	}
	entry := m.Lexicon.Lookup(next.Hash)
	plain := entry.has(Common|Foreign) && entry.Level(Given) < 2 && entry.Level(Surname) < 3
	c := Call{at: next.Start, end: next.End}
	if text[from] != ':' {
		c.before = leadIn(text, next.Start) // a title is part of the name
	}
	return c, next.Capitalised() || next.Shape == Han || next.Shape == Lower && !plain
}

var isHash = Hash("is")

// considerNumber passes a house number: up to six characters, then a space and a
// capitalised word, or the other way round with a comma after it.
func considerNumber(text string, at int, before rune) (Call, bool) {
	end := at + 1
	for end < len(text) && end-at <= 6 && asciiKind(text[end]) != gapRune {
		end++
	}
	if end-at > 6 || end+2 >= len(text) || before == '.' || before == '_' {
		return Call{}, false
	}
	if text[end] == ',' && before == ' ' && text[end+1] == ' ' && leadIn(text, at) == 1 {
		return Call{at: at, end: end, before: 3}, true
	}
	ok := text[end] == ' ' && asciiKind(text[end+1]) == upper
	return Call{at: at, end: end}, ok
}

// nearDigit reports whether a house number could belong to text[at:end].
func nearDigit(text string, at, end int) bool {
	if end < len(text) && strings.IndexByte("=(_[/", text[end]) >= 0 {
		return false
	}
	return strings.ContainsAny(text[max(0, at-32):min(len(text), end+32)], "0123456789")
}

func (m *Model) considerHan(text string, at int) (Call, bool) {
	t := Read(text, at)
	m.describe(text, &t)
	c := Call{at: at, end: t.End}
	cue := t.Entry.Level(Cue)
	switch {
	case cue == StreetCue:
		c.before = 6
		return c, !t.pair.has(Common) || t.pair.has(Place) || nearDigit(text, at, t.End)
	case cue == NameCue:
		c.after = 1
		return c, true
	}
	return c, t.Entry.has(Surname) && t.pair.Level(Common) < 3 || t.pair.Level(Personal) > 1 || t.triple.Level(Personal) > 1 || t.pair.Level(Place) == 3
}

// describe adds what the lexicon knows to a token.
func (m *Model) describe(text string, t *Token) {
	if t.Shape == Edge {
		return
	}
	t.Entry = m.Lexicon.Lookup(t.Hash)
	if t.Shape != Han {
		return
	}
	second, size := utf8.DecodeRuneInString(text[t.End:])
	if !isHan(second) {
		return
	}
	hash := (t.Hash ^ uint64(second)) * hashPrime
	t.pair = m.Lexicon.Lookup(hash)
	if third, _ := utf8.DecodeRuneInString(text[t.End+size:]); isHan(third) {
		t.triple = m.Lexicon.Lookup((hash ^ uint64(third)) * hashPrime)
	}
}
