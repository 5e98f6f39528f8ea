// Package tagger labels the words of a text as name, address or neither. It is
// shared by detection and training, so that both see the same features.
//
// A gate skims the text for the few words that could matter. Only those, and the
// words that continue a finding, are scored: hashed features of the word and its
// neighbours feed a network with one hidden layer.
package tagger

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/swar"
)

// A Shape is the pattern of case and digits in a token.
type Shape uint8

// The shapes.
const (
	Edge       Shape = iota // no token: the start or end of the text
	Lower                   // smith
	Title                   // Smith
	Upper                   // SMITH
	Initial                 // J
	Camel                   // McDonald, GitHub
	Identifier              // fileName, utf8
	Number                  // 221
	Numbered                // 221b, 5th
	Han                     // one Chinese character
)

// A Token is a run of letters and digits, or one Han character. Punctuation and
// spaces are the gaps between tokens.
type Token struct {
	Start, End int
	Hash       uint64 // of the text in lower case
	Entry      Entry
	Shape      Shape

	gap    uint32 // the gap before the token, see gapCode
	pair   Entry  // of the two Han characters that start here
	triple Entry  // and of the three
}

// Capitalised reports whether the token starts with a capital letter.
func (t *Token) Capitalised() bool { return Title <= t.Shape && t.Shape <= Camel }

// Kinds of rune.
const (
	gapRune = 0
	upper   = 1
	digit   = 2
	lower   = 4
	han     = 8
)

func isHan(r rune) bool { return 0x3400 <= r && r <= 0x9fff }

// hanSize is the length of a Han character in bytes.
const hanSize = 3

// hanAt returns the Han character at this position, or zero if there is none.
func hanAt(text string, at int) rune {
	if at+hanSize <= len(text) {
		a, b, c := rune(text[at]^0xe0), rune(text[at+1]^0x80), rune(text[at+2]^0x80)
		if r := a<<12 | b<<6 | c; b|c < 0x40 && isHan(r) {
			return r
		}
	}
	return 0
}

// asciiKinds is zero for the bytes of longer runes.
var asciiKinds = func() (kinds [256]uint8) {
	for c := range 26 {
		kinds['a'+c], kinds['A'+c], kinds['0'+c%10] = lower, upper, digit
	}
	return kinds
}()

// kindOf treats scripts other than Latin and Han as gaps, since the model knows
// nothing about them.
func kindOf(r rune) uint8 {
	switch {
	case r < utf8.RuneSelf:
		return asciiKinds[byte(r)]
	case isHan(r):
		return han
	case '０' <= r && r <= '９':
		return digit
	case 0x300 <= r && r <= 0x36f: // combining accents
		return lower
	case r < 0xc0 || r == '×' || r == '÷' || r > 0x2af && (r < 0x1e00 || r > 0x1eff):
		return gapRune
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

const (
	hashSeed  = 0xcbf29ce484222325
	hashPrime = 0x100000001b3
)

// Hash returns the key of a word in the lexicon. It ignores case.
func Hash(word string) uint64 {
	if end, hash, _ := readWord(word, 0); end == len(word) {
		return hash
	}
	return hashRunes(word)
}

func extend(hash uint64, r rune) uint64 { return (hash ^ uint64(r)) * hashPrime }

func hashRunes(word string) uint64 {
	h := uint64(hashSeed)
	for _, r := range word {
		h = extend(h, unicode.ToLower(r))
	}
	return h
}

// Read returns the first token at or after from, without its lexicon entry. At
// the end of the text the token is empty and has the shape [Edge].
func Read(text string, from int) (t Token) {
	t.read(text, from)
	return t
}

func (t *Token) read(text string, from int) {
	*t = Token{}
	for from < len(text) {
		size, kind := 1, asciiKinds[text[from]]
		if text[from] >= utf8.RuneSelf {
			r := hanAt(text, from)
			if r != 0 {
				t.Start, t.End, t.Hash, t.Shape = from, from+hanSize, extend(hashSeed, r), Han
				return
			}
			r, size = utf8.DecodeRuneInString(text[from:])
			kind = kindOf(r)
		}
		if kind != gapRune {
			t.Start = from
			t.End, t.Hash, t.Shape = readWord(text, from)
			return
		}
		from += size
	}
	t.Start, t.End = len(text), len(text)
}

// follow reads the token after a position, with the gap before it.
func (t *Token) follow(text string, from int) {
	t.read(text, from)
	switch gap := text[from:t.Start]; {
	case len(gap) == 1 && gap[0] >= ' ' && gap[0] < utf8.RuneSelf:
		t.gap = uint32(gap[0])
	case gap != "":
		t.gap = gapCode(gap)
	}
}

// readWord reads the run of Latin letters and digits at start, eight bytes at a time.
func readWord(text string, start int) (end int, hash uint64, shape Shape) {
	x := swar.Load(text, start)
	first := asciiKinds[byte(x)]
	end, hash, rest := start, uint64(0), uint64(0)
	for skip := uint64(0xff); ; skip = 0 { // the first byte
		// The first of the stops is all that counts, so carries out of it do no harm.
		folded := x | 0x20*swar.Ones
		letters := (folded + (0x80-'a')*swar.Ones) ^ (folded + (0x7f-'z')*swar.Ones)
		stops := (x | ^(letters | ((x + (0x80-'0')*swar.Ones) ^ (x + (0x7f-'9')*swar.Ones)))) & swar.Highs
		mask := stops&-stops>>7 - 1
		high, low := bits.Mul64(hash^folded&mask^hashSeed, block.Golden)
		hash, end = high^low, end+swar.First(stops)
		// Bit 5 is clear in a capital and bit 6 in a digit. Bit 7 is made to mark a small letter.
		rest |= (x ^ 0x60*swar.Ones | x<<2&letters&swar.Highs) & mask &^ skip
		if stops != 0 {
			break
		}
		x = swar.Load(text, end)
	}
	if byteAt(text, end) >= utf8.RuneSelf && isLatin(text[end:]) {
		return readAccented(text, start)
	}
	rest |= rest >> 32
	rest |= rest >> 16
	return end, hash, shapes[first&7][byte(rest|rest>>8)>>5]
}

func isLatin(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return kindOf(r)&^han != gapRune
}

func readAccented(text string, start int) (end int, hash uint64, shape Shape) {
	r, size := utf8.DecodeRuneInString(text[start:])
	first, rest := kindOf(r), uint8(0)
	for end = start + size; isLatin(text[end:]); end += size {
		r, size = utf8.DecodeRuneInString(text[end:])
		rest |= kindOf(r)
	}
	return end, hashRunes(text[start:end]), shapes[first][rest]
}

// shapes is indexed by the kind of a word's first rune, and the union of the others.
var shapes = [8][8]Shape{
	lower: {Lower, Identifier, Identifier, Identifier, Lower, Identifier, Identifier, Identifier},
	upper: {Initial, Upper, Identifier, Identifier, Title, Camel, Identifier, Identifier},
	digit: {Number, Numbered, Number, Numbered, Numbered, Numbered, Numbered, Numbered},
}

// kindBefore returns the kind and size of the rune that ends at a position above zero.
func kindBefore(text string, at int) (kind uint8, size int) {
	if c := text[at-1]; c < utf8.RuneSelf {
		return asciiKinds[c], 1
	}
	if at >= hanSize && hanAt(text, at-hanSize) != 0 {
		return han, hanSize
	}
	r, size := utf8.DecodeLastRuneInString(text[:at])
	return kindOf(r), size
}

// startsToken reports whether a token starts at this position.
func startsToken(text string, at int) bool {
	kind := asciiKinds[text[at]]
	if text[at] >= utf8.RuneSelf {
		r, _ := utf8.DecodeRuneInString(text[at:])
		kind = kindOf(r)
	}
	if kind == gapRune || kind == han || at == 0 {
		return kind != gapRune
	}
	before, _ := kindBefore(text, at)
	return before&^han == gapRune
}

// stepBack returns the start of the nth token before at, or of the first token
// if there are fewer. The position must lie outside a token.
func stepBack(text string, at, n int) int {
	start := at
	for ; n > 0; n-- {
		kind, size := uint8(gapRune), 0
		for ; kind == gapRune; at -= size {
			if at == 0 {
				return start
			}
			if kind, size = asciiKinds[text[at-1]], 1; text[at-1] >= utf8.RuneSelf {
				kind, size = kindBefore(text, at)
			}
		}
		for kind != han && at > 0 {
			if at >= 8 {
				at -= bits.LeadingZeros64(block.Alphanumerics(swar.LoadUnchecked(text, at-8))^swar.Highs) / 8
			}
			if c := byteAt(text, at-1); c < utf8.RuneSelf && asciiKinds[c] == gapRune {
				break
			}
			if kind, size = kindBefore(text, at); kind&^han == gapRune {
				break
			}
			at -= size
		}
		start = at
	}
	return start
}
