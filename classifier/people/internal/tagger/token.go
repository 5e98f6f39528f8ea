// Package tagger labels the words of a text as name, address or neither. It is
// shared by detection and training, so that both see the same features.
//
// A gate skims the text for the few words that could matter. Only those, and the
// words that continue a finding, are scored: hashed features of the word and its
// neighbours feed a network with one hidden layer.
package tagger

import (
	"unicode"
	"unicode/utf8"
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
	Shape      Shape
	Entry      Entry

	gap    uint32 // the gap before the token, see gapCode
	pair   Entry  // of the two Han characters that start here
	triple Entry  // and of the three
}

// Capitalised reports whether the token starts with a capital letter.
func (t *Token) Capitalised() bool { return Title <= t.Shape && t.Shape <= Camel }

// Kinds of rune.
const (
	gapRune = 0
	lower   = 1
	upper   = 2
	digit   = 4
	han     = 8
)

func isHan(r rune) bool { return 0x3400 <= r && r <= 0x9fff }

func asciiKind(c byte) uint8 {
	switch {
	case c-'a' < 26:
		return lower
	case c-'A' < 26:
		return upper
	case c-'0' < 10:
		return digit
	}
	return gapRune
}

// kindOf treats scripts other than Latin and Han as gaps, since the model knows
// nothing about them.
func kindOf(r rune) uint8 {
	switch {
	case r < utf8.RuneSelf:
		return asciiKind(byte(r))
	case isHan(r):
		return han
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
	h := uint64(hashSeed)
	for _, r := range word {
		h = (h ^ uint64(unicode.ToLower(r))) * hashPrime
	}
	return h
}

// Read returns the first token at or after from, without its lexicon entry. At
// the end of the text the token is empty and has the shape [Edge].
func Read(text string, from int) Token {
	for from < len(text) {
		r, size := utf8.DecodeRuneInString(text[from:])
		switch kindOf(r) {
		case gapRune:
			from += size
		case han:
			return Token{Start: from, End: from + size, Hash: (hashSeed ^ uint64(r)) * hashPrime, Shape: Han}
		default:
			end, hash, shape := readWord(text, from)
			return Token{Start: from, End: end, Hash: hash, Shape: shape}
		}
	}
	return Token{Start: len(text), End: len(text)}
}

// readWord reads the run of Latin letters and digits at start.
func readWord(text string, start int) (end int, hash uint64, shape Shape) {
	var first, rest uint8
	hash = hashSeed
	for end = start; end < len(text); {
		r, size, kind := rune(text[end]|0x20), 1, asciiKind(text[end])
		if text[end] >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[end:])
			r, kind = unicode.ToLower(r), kindOf(r)&^han
		}
		if kind == gapRune {
			break
		}
		if end == start {
			first = kind
		} else {
			rest |= kind
		}
		hash = (hash ^ uint64(r)) * hashPrime
		end += size
	}
	return end, hash, shapeOf(first, rest)
}

// shapeOf takes the kind of a word's first rune, and the union of the others.
func shapeOf(first, rest uint8) Shape {
	switch {
	case first|rest == lower:
		return Lower
	case first|rest == digit:
		return Number
	case first == digit:
		return Numbered
	case first == lower || rest&digit != 0:
		return Identifier
	}
	return [...]Shape{0: Initial, lower: Title, upper: Upper, lower | upper: Camel}[rest&3]
}

// stepBack returns the start of the nth token before at, or of the first token
// after floor if there are fewer. Both positions must lie outside a token.
func stepBack(text string, floor, at, n int) int {
	start, inWord := at, false
	for at > floor {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
		kind := kindOf(r)
		if kind != gapRune {
			if kind == han || !inWord {
				if n--; n < 0 {
					break
				}
			}
			start = at
		}
		inWord = kind != gapRune && kind != han
	}
	return start
}

// gapCode packs a gap into four bytes: its first two and last two marks, with
// look-alikes merged and repeats dropped. The last mark is the low byte.
func gapCode(gap string) uint32 {
	var code uint32
	for _, r := range gap {
		mark := markOf(r)
		switch last := byte(code); {
		case mark == last, mark == ' ' && last == '\n':
		case mark == '\n' && last == ' ':
			code = code&^0xff | '\n'
		case code>>24 == 0:
			code = code<<8 | uint32(mark)
		default:
			code = code&0xffff0000 | code&0xff<<8 | uint32(mark)
		}
	}
	return code
}

func markOf(r rune) byte {
	switch r {
	case '\r':
		return '\n'
	case '\u00a0', '\u3000':
		return ' '
	case '‘', '’':
		return '\''
	case '“', '”', '«', '»', '„':
		return '"'
	case '–', '—':
		return '-'
	case '。':
		return '.'
	case '、':
		return ','
	case '│':
		return '|'
	}
	switch {
	case r < utf8.RuneSelf:
		return byte(r)
	case '！' <= r && r <= '～':
		return byte(r - '！' + '!')
	}
	return utf8.RuneSelf
}
