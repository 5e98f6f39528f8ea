package procedure

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// A word is one token of a sentence.
type word struct {
	start, end int
	key        uint64 // the same for all its inflections
	ideas      ideas
}

// markKey sets the keys of punctuation apart from those of words.
const markKey = 0xffffffff << 32

// maxHan is the length of the longest Chinese word, in characters of three bytes.
const maxHan = 4

const lastHan = 0x9fff

var (
	// alphanumeric holds the ASCII bytes that words are made of.
	alphanumeric = ascii.Set(letters + digits)
	// glued holds the bytes that make the next letter part of something longer.
	glued = ascii.Set(letters + digits + `_/\@$`)
	// connector holds the bytes that join words into an identifier or a number.
	connector = ascii.Set(`_/\.@`)
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

func isHan(r rune) bool   { return 0x3040 <= r && r <= lastHan }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

// words appends the words and punctuation of text[start:end] to dst, up to the
// capacity of dst.
func (l *lexicon) words(dst []word, text string, start, end int) []word {
	text = text[:end]
	for i := start; i < end && len(dst) < cap(dst); {
		if c := text[i]; c <= ' ' || c == '*' || c == '#' || c == '"' || c == '\'' || c == '-' && i > start && text[i-1] != ' ' {
			i++
			continue
		}
		w := l.wordAt(text, i)
		if ascii.IsUpper(text[i]) && len(dst) > 0 && w.end > i+1 {
			w.ideas |= name
		}
		if n := len(dst); n > 0 && w.key&markKey == markKey && w.key == dst[n-1].key {
			dst[n-1].end = w.end // a rule or a border is one mark
		} else {
			dst = append(dst, w)
		}
		i = w.end
	}
	return dst
}

// wordAt reads the word, number, identifier or mark that starts at text[i].
func (l *lexicon) wordAt(text string, i int) word {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case isLower(text[i] | 0x20):
		return l.spelledAt(text, i)
	case isHan(r):
		return l.hanAt(text, i, r)
	case r == '`':
		if n := strings.IndexByte(text[i+1:min(i+80, len(text))], '`'); n > 0 {
			return word{i, i + n + 2, '`', identifier}
		}
	case r == '%' || r == '％':
		return word{i, i + size, '%', percent}
	case r == '?' || r == '？':
		return word{i, i + size, '?', question}
	case ascii.IsDigit(text[i]):
		return word{i, numberEnd(text, i), '0', number}
	case unicode.IsLetter(r):
		return l.spelledAt(text, i)
	}
	return word{i, i + size, markKey | uint64(r), 0}
}

// spelledAt reads the word or identifier that starts with the letter at text[i].
func (l *lexicon) spelledAt(text string, i int) word {
	end := i + block.WordLength(swar.Load(text, i))
	if end < len(text) && text[end] != ' ' {
		var compound bool
		if end, compound = wordEnd(text, i, end); compound {
			return word{i, end, '`', identifier}
		}
	}
	root := root(text[i:end])
	key := pack(text[i:], len(root))
	set := l.ideas.find(key).ideas
	if set&(cues|hint) != 0 {
		if own := l.ideas.find(spellingKey(text[i:], end-i)); own.ideas != 0 {
			key, set = own.key, own.ideas
		}
	}
	if len(root) < end-i {
		set |= l.endings[text[end-1]%32]
	}
	return word{i, end, key, set}
}

// isMark reports whether w is one of the given punctuation marks.
func (w word) isMark(marks string) bool {
	return w.key&markKey == markKey && strings.ContainsRune(marks, rune(w.key&^markKey))
}

// hanAt reads the longest known Chinese word at text[i], or else one character.
func (l *lexicon) hanAt(text string, i int, first rune) word {
	key, end := uint64(first), i+utf8.RuneLen(first)
	found := word{i, end, key, l.ideas.find(key).ideas}
	for range int(min(l.longest[first], maxHan)) - 1 {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !isHan(r) {
			break
		}
		key, end = key<<16|uint64(r), end+size
		if known := l.ideas.find(key).ideas; known != 0 {
			found = word{i, end, key, known}
		}
	}
	return found
}

func numberEnd(text string, i int) int {
	for i < len(text) && (ascii.IsDigit(text[i]) || (text[i] == '.' || text[i] == ',') && i+1 < len(text) && ascii.IsDigit(text[i+1])) {
		i++
	}
	return i
}

// wordEnd reads on from i, and reports whether the word is a compound such as a_b, a/b or a.b.
func wordEnd(text string, start, i int) (end int, compound bool) {
	for i < len(text) {
		switch c := text[i]; {
		case alphanumeric[c]:
			for i++; i < len(text) && alphanumeric[text[i]]; i++ {
			}
		case connector[c] && i+1 < len(text) && alphanumeric[text[i+1]]:
			i, compound = i+1, true
		case c == '-' && i-start <= 3 && (strings.EqualFold(text[start:i], "in") || strings.EqualFold(text[start:i], "cut")):
			i++ // in-house, cut-off
		case c < utf8.RuneSelf:
			return i, compound
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if isHan(r) || !unicode.IsLetter(r) {
				return i, compound
			}
			i += size
		}
	}
	return i, compound
}

// root returns a word without its English ending.
func root(s string) string {
	ends := func(suffix string, keep int) bool { // of two or three letters, the last of which is known to match
		return len(s) >= len(suffix)+keep && s[len(s)-2]|0x20 == suffix[len(suffix)-2] && s[len(s)-len(suffix)]|0x20 == suffix[0]
	}
	switch last := s[len(s)-1] | 0x20; {
	case last == 'g' && ends("ing", 3):
		s = s[:len(s)-3]
	case last == 'd' && ends("ed", 3):
		s = s[:len(s)-2]
	case last == 's' && len(s) > 3 && !ends("ss", 0):
		s = s[:len(s)-1]
	}
	if len(s) > 3 && s[len(s)-1]|0x20 == 'e' {
		s = s[:len(s)-1]
	}
	return s
}

// pack returns the first n bytes of text, or eight at most, in lower case.
func pack(text string, n int) uint64 {
	return bits.ReverseBytes64(swar.Load(text, 0)|foldCase) >> (64 - 8*uint(min(n, 8))) // Latin-1 capitals fold too
}

// spellingKey is the key of the first n bytes of text as they are spelled, for the
// words that only look like a cue.
func spellingKey(text string, n int) uint64 {
	return (pack(text, n)*odd + pack(text[max(0, n-8):], n) + uint64(n)) * odd
}

// wordKey returns the key under which wordAt looks up a word of the lexicon.
func wordKey(s string) uint64 {
	if r, _ := utf8.DecodeRuneInString(s); !isHan(r) {
		return pack(s, len(root(s)))
	}
	var key uint64
	for _, r := range s {
		key = key<<16 | uint64(r)
	}
	return key
}
