// Package word splits text into the words, names and numbers by which a skill is
// recognised. Spellings of one thing get one hash: "suppliers" and "Supplier",
// "HERON-7" and "heron7", "35%" and "thirty-five percent".
package word

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// A Kind is a class of token.
type Kind uint8

// The kinds.
const (
	Filler Kind = iota // a word too common to mean anything
	Plain              // any other word, or two Chinese or Japanese characters
	Name               // a compound such as risk_dw.scores or HERON-7; its parts follow as words
	Number
)

// A Token is a word, a name or a number.
type Token struct {
	Hash       uint64
	Value      float64 // of a number; a percentage is its fraction
	Start, End int32
	Sentence   int32
	Kind       Kind
	Rarity     uint8 // of a word: see [Unknown]
	Unit       Unit
	Spelled    bool // of a number: it is written in words
}

const (
	isLower = 1 << iota
	isUpper
	isDigit
	isJoiner
	isWide

	isLetter = isLower | isUpper
	isAlnum  = isLetter | isDigit
)

var class = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= 'a' && c <= 'z':
			table[c] = isLower
		case c >= 'A' && c <= 'Z':
			table[c] = isUpper
		case c >= '0' && c <= '9':
			table[c] = isDigit
		case c == '_' || c == '.' || c == '-':
			table[c] = isJoiner
		case c >= utf8.RuneSelf:
			table[c] = isWide
		}
	}
	return table
}()

type scanner struct {
	text     string
	tokens   []Token
	first    int // the first token of this text
	sentence int32
	known    *known // nil if plain words are not wanted
}

// Split appends the tokens of text to dst.
func Split(dst []Token, text string) []Token {
	known := knownPool.Get().(*known)
	dst = split(dst, text, known)
	knownPool.Put(known)
	return dst
}

// Facts appends only the names and numbers among the tokens of text, and is quicker than [Split].
func Facts(dst []Token, text string) []Token { return split(dst, text, nil) }

func split(dst []Token, text string, known *known) []Token {
	s := scanner{text: text, tokens: dst, first: len(dst), known: known}
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case c == ' ':
			at++
		case class[c]&isLetter != 0:
			at = s.letters(at)
		case class[c] == isDigit || c == '.' && s.is(at+1, isDigit) && !s.is(at-1, isAlnum|isJoiner):
			at = s.digits(at)
		case class[c] == isWide:
			at = s.wide(at)
		default:
			if at++; c == '\n' || (c == '.' || c == '?' || c == '!') && !s.is(at, isAlnum) {
				s.sentence++
			}
		}
	}
	return s.tokens
}

func (s *scanner) is(at int, classes uint8) bool {
	return uint(at) < uint(len(s.text)) && class[s.text[at]]&classes != 0
}

func (s *scanner) skip(at int, classes uint8) int {
	for text := s.text; uint(at) < uint(len(text)) && class[text[at]]&classes != 0; {
		at++
	}
	return at
}

func (s *scanner) add(kind Kind, hash uint64, rarity uint8, start, end int) {
	s.tokens = append(s.tokens, Token{})
	t := &s.tokens[len(s.tokens)-1]
	t.Hash, t.Start, t.End, t.Sentence, t.Kind, t.Rarity = hash, int32(start), int32(end), s.sentence, kind, rarity
}

func (s *scanner) word(start, end int) {
	if s.known != nil {
		s.addWord(s.known.find(s.text, start, end), start, end)
	}
}

func (s *scanner) addWord(w *knownWord, start, end int) { s.add(w.kind, w.hash, w.rarity, start, end) }

// skipSmall returns the end of the small letters from at.
func (s *scanner) skipSmall(at int) int {
	for {
		n := swar.First(swar.Within(swar.Load(s.text, at), 'a', 'z') ^ swar.Highs)
		if at += n; n < 8 {
			return at
		}
	}
}

// letters reads a word, a compound or a spelled-out number.
func (s *scanner) letters(start int) int {
	end := s.skipSmall(start + 1)
	if s.known != nil && class[ascii.At(s.text, end)] == 0 { // as most words end
		if w := s.known.find(s.text, start, end); !w.mayCount {
			s.addWord(w, start, end)
			return end + swar.Count(ascii.At(s.text, end) == ' ')
		}
	}
	if MayCount(s.text[start:]) {
		if after := s.spelled(start); after > start {
			return after
		}
	}
	switch {
	case end == len(s.text) || class[s.text[end]] == 0:
	case class[s.text[end]] == isWide:
		end = s.otherLetters(end)
	case end == start+1 && s.text[start] == 'x' && s.is(end, isDigit): // x1.32
		return end
	case s.is(end, isAlnum) || s.is(end+1, isAlnum):
		return s.compound(start)
	}
	s.word(start, end)
	return end
}

// maxName is the length beyond which a run of characters is data, not a name.
const maxName = 64

func (s *scanner) compound(start int) int {
	end, dotted := s.skip(start, isAlnum), false
	for s.is(end, isJoiner) && s.is(end+1, isAlnum) {
		if s.text[end] != '_' && s.is(end+1, isDigit) && s.is(end-1, isLower) && s.isQuantity(end+1) { // above-0.35
			break
		}
		if s.text[end] == '-' && s.isCell(start, end) && s.before(s.skip(end+1, isDigit), '.') { // =C2-82.5
			break
		}
		end, dotted = s.skip(end+1, isAlnum), dotted || s.text[end] == '.'
	}
	if end-start > maxName {
		return end
	}
	text := s.text[start:end]
	if s.skip(start, isUpper) >= end {
		s.word(start, end)
		return end
	}
	s.name(start, end)
	if dotted && strings.Contains(text, "_") { // a table is also known without its schema
		at := start
		for part := range strings.SplitSeq(text, ".") {
			if strings.Contains(part, "_") {
				s.name(at, at+len(part))
			}
			at += len(part) + 1
		}
	}
	for at := start; at < end && s.known != nil; at++ {
		if s.is(at, isLetter) {
			stop := s.skip(at, isUpper)
			if stop-at > 1 && s.is(stop, isLower) { // HTTPServer
				stop--
			} else {
				stop = s.skipSmall(stop)
			}
			s.word(at, stop)
			at = stop - 1
		}
	}
	return end
}

// isCell reports whether a range is the name of a spreadsheet's cell.
func (s *scanner) isCell(start, end int) bool {
	row := s.skip(start, isUpper)
	return row > start && row-start <= 2 && row < end && s.skip(row, isDigit) == end
}

func (s *scanner) isQuantity(at int) bool {
	end := s.skip(at, isDigit)
	return end < len(s.text) && (s.text[end] == '%' || s.text[end] == '.' && s.is(end+1, isDigit) && s.text[at:end] == "0")
}

func (s *scanner) name(start, end int) {
	var buf [maxName]byte
	n := uint(0)
	for _, c := range []byte(s.text[start:end]) {
		buf[n%maxName], n = c, n+uint(swar.Count(class[c] != isJoiner))
	}
	hash := Hash(buf[:n])
	s.add(Name, hash, rarityOf(hash), start, end)
}

// IsUnspaced reports whether r is of a script that has no spaces between words.
func IsUnspaced(r rune) bool { return r >= 0x3040 && r <= 0x9FFF }

// otherLetters returns the end of a word that goes on beyond ASCII.
func (s *scanner) otherLetters(at int) int {
	for at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[at:])
		if !unicode.IsLetter(r) || IsUnspaced(r) {
			break
		}
		at += size
	}
	return at
}

// particles are characters that join Chinese or Japanese words without adding to them.
var particles = newRuneSet("的了是在和与或就都也而及着把被这那个我你他们之其为のはがをにでとも")

// hanRarity is the rarity given to any two characters, for want of a lexicon.
const hanRarity = 4

func (s *scanner) wide(at int) int {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	switch {
	case IsUnspaced(r):
		if startsNumber.has(r) {
			if after := s.chinese(at); after > at {
				return after
			}
		}
		next, nextSize := utf8.DecodeRuneInString(s.text[at+size:])
		if s.known != nil && IsUnspaced(next) && !particles.has(r) && !particles.has(next) {
			s.add(Plain, Mix(uint64(r), uint64(next)), hanRarity, at, at+size+nextSize)
		}
	case unicode.IsLetter(r):
		end := s.otherLetters(at)
		s.word(at, end)
		return end
	case r == '。' || r == '！' || r == '？' || r == '；':
		s.sentence++
	}
	return at + size
}

// Hash identifies a word, whatever its case and English ending.
func Hash[T string | []byte](word T) uint64 {
	n := len(word)
	last := func(back int) byte { return word[n-back] | 0x20 }
	if n > 3 && last(1) == 's' && last(2) != 's' {
		n--
	}
	switch {
	case n > 5 && last(1) == 'g' && last(2) == 'n' && last(3) == 'i':
		n -= 3
	case n > 4 && last(1) == 'd' && last(2) == 'e':
		n -= 2
	case n > 4 && last(1) == 'e':
		n--
	}
	if n > 4 && (last(1) == 'y' && last(2) != 'e' || last(1) == 'i') { // lorry, lorries
		n--
	}
	var hash uint64
	for _, c := range []byte(word[:n]) {
		hash = hash<<7 ^ hash>>55 + uint64(c|0x20)
	}
	return Mix(hash, 0)
}

// Mix joins two hashes, in order.
func Mix(a, b uint64) uint64 {
	h := (a*0x9E3779B97F4A7C15 ^ b) * 0xD6E8FEB86659FD93
	return h ^ h>>32
}
