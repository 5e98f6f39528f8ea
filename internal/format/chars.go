package format

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// Classes of bytes.
const (
	digit uint8 = 1 << iota
	lower
	upper
	hexChar    // digits, a to f in either case, and '-'
	bareChar   // may be part of an unquoted word or number
	wordChar   // may be part of an id, a time or a model name
	base64Char // in either base64 alphabet
	opener     // may start structure in running text

	letter = lower | upper
)

var class = func() (table [256]uint8) {
	mark := func(chars string, classes uint8) {
		for _, c := range []byte(chars) {
			table[c] |= classes
		}
	}
	const common = bareChar | wordChar | base64Char
	mark("0123456789", digit|hexChar|common)
	mark("abcdefghijklmnopqrstuvwxyz", lower|common)
	mark("ABCDEFGHIJKLMNOPQRSTUVWXYZ", upper|common)
	mark("abcdefABCDEF-", hexChar)
	mark("_-+", common)
	mark(".", bareChar|wordChar)
	mark("/", wordChar|base64Char)
	mark(":", wordChar)
	mark("{(=", opener)
	return table
}()

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// span returns the length of the prefix of s whose bytes are in one of classes.
func span(s string, classes uint8) int {
	for i := range len(s) {
		if class[s[i]]&classes == 0 {
			return i
		}
	}
	return len(s)
}

// spanBack is span for the end of s.
func spanBack(s string, classes uint8) int {
	for i := len(s) - 1; i >= 0; i-- {
		if class[s[i]]&classes == 0 {
			return len(s) - 1 - i
		}
	}
	return len(s)
}

// only reports whether each byte of s is in one of classes.
func only(s string, classes uint8) bool {
	if classes&(classes-1) == 0 { // one class can be tested eight bytes at a time
		for ; len(s) > 8; s = s[8:] {
			if class[s[0]]&class[s[1]]&class[s[2]]&class[s[3]]&class[s[4]]&class[s[5]]&class[s[6]]&class[s[7]]&classes == 0 {
				return false
			}
		}
	}
	return span(s, classes) == len(s)
}

// spanUntil returns the length of the prefix of s whose bytes are in none of classes.
func spanUntil(s string, classes uint8) int {
	rest := s
	for ; len(rest) > 8; rest = rest[8:] {
		if (class[rest[0]]|class[rest[1]]|class[rest[2]]|class[rest[3]]|class[rest[4]]|class[rest[5]]|class[rest[6]]|class[rest[7]])&classes != 0 {
			break
		}
	}
	for i := range len(rest) {
		if class[rest[i]]&classes != 0 {
			return len(s) - len(rest) + i
		}
	}
	return len(s)
}

// IsProse reports whether s is running text rather than one token: it has a
// space in it, or several characters of a script that is written without spaces.
func IsProse(s string) bool {
	wide := 0
	for i := range len(s) {
		if c := s[i]; c == ' ' || c == '\n' {
			return true
		} else if c >= 0xE0 {
			if wide++; wide > 3 {
				return true
			}
		}
	}
	return false
}

// trim narrows s[start:end] to leave out white space at both ends.
func trim(s string, start, end int) (int, int) {
	for start < end && isSpace(s[start]) {
		start++
	}
	for end > start && isSpace(s[end-1]) {
		end--
	}
	return start, end
}

// LineEnd returns the offset after the line that holds s[at].
func LineEnd(s string, at int) int {
	if n := strings.IndexByte(s[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(s)
}

// ColourCode returns the length of the terminal escape sequence that s starts with, or 0.
func ColourCode(s string) int {
	if !strings.HasPrefix(s, "\x1b[") {
		return 0
	}
	for i := 2; i < min(len(s), 48); i++ {
		if s[i] >= '@' && s[i] <= '~' {
			return i + 1
		} else if s[i] < ' ' || s[i] > '?' {
			break
		}
	}
	return 0
}

// asString returns b, which must not change while the string is in use, without copying it.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// normal spells a key or a discriminator the way the tables do, so that
// tool_use, toolUse and tool-use are one word.
func normal(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case r >= utf8.RuneSelf:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		case class[r]&upper != 0:
			out = append(out, byte(r)+'a'-'A')
		case r != '_' && r != '-' && r != ' ' && r != '$':
			out = append(out, byte(r))
		}
	}
	return asString(out)
}
