package rules

import "github.com/traceveil/traceveil/internal/swar"

const (
	lowers = "abcdefghijklmnopqrstuvwxyz"
	uppers = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

// A class is a set of bytes. Classes combine with |.
type class uint32

const (
	lower class = 1 << iota
	upper
	digit
	wide       // any byte of a character outside ASCII
	han        // the first byte of most Chinese and Japanese characters
	scriptLead // the first byte of a letter from Greek up to Chinese
	hexDigit
	vowel
	blank
	newline
	quote
	dash
	dot
	colon
	atSign
	percent
	joiner // may stand between the words of a name
	base64Byte
	visible // ASCII that is neither space nor control
	urlByte
	mailByte
	numberGap
	nameByte
	tokenByte
	keyByte // may be part of a vendor's key

	letter = lower | upper
	alnum  = letter | digit
	space  = blank | newline
)

var classes = func() (table [256]class) {
	const alnums = lowers + uppers + digits
	for c, members := range map[class]string{
		lower: lowers, upper: uppers, digit: digits, hexDigit: digits + "abcdefABCDEF", vowel: "aeiouyAEIOUY",
		blank: " \t", newline: "\r\n", quote: "\"'`", dash: "-_", dot: ".", colon: ":", atSign: "@", percent: "%", joiner: " _-.",
		base64Byte: alnums + "+/=", visible: alnums + "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
		urlByte: alnums + "!#$%&()*+,-./:;=?@[]^_{|}~", mailByte: alnums + "._%+-'",
		numberGap: " .-/()", nameByte: lowers + uppers + "_.", tokenByte: alnums + "-_", keyByte: alnums + "_-.+/=:~",
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := 0x80; b <= 0xFF; b++ {
		table[b] = wide | han*class(swar.Count(b >= 0xE3 && b <= 0xE9)) | scriptLead*class(swar.Count(b >= 0xCE && b < 0xF0 && b != 0xE2))
	}
	return table
}()

func is(b byte, c class) bool { return classes[b]&c != 0 }

// at returns text[i], or 0 if i is out of range.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func oneOf(b byte, set string) bool {
	for i := range len(set) {
		if set[i] == b {
			return true
		}
	}
	return false
}

// skip returns the first position from i that is not in c, or else limit or the
// end of text.
func skip(text string, i, limit int, c class) int {
	for limit = min(limit, len(text)); i < limit && is(text[i], c); {
		i++
	}
	return i
}

// classesOf returns the classes that all of the first four bytes of text are in, and those that any is in.
func classesOf(text string) (every, some class) {
	d, c, b, a := classes[text[3]], classes[text[2]], classes[text[1]], classes[text[0]]
	return a & b & c & d, a | b | c | d
}

// skipLong is skipAll for long runs of a single class. It also returns the classes of the run.
func skipLong(text string, i int, c class) (end int, has class) {
	rest := text[i:]
	for ; len(rest) > 4; rest = rest[4:] {
		every, some := classesOf(rest)
		if every&c == 0 {
			break
		}
		has |= some
	}
	for end = len(text) - len(rest); end < len(text) && is(text[end], c); end++ {
		has |= classes[text[end]]
	}
	return end, has
}

// skipAll is skip without a limit.
func skipAll(text string, i int, c class) int { return skip(text, i, len(text), c) }

// skipAllOr is skipAll that also passes over the bytes of more.
func skipAllOr(text string, i int, c class, more string) int {
	for is(at(text, i), c) || oneOf(at(text, i), more) {
		i++
	}
	return i
}

// skipBack returns the start of the run of c that ends at i, or else limit.
func skipBack(text string, i, limit int, c class) int {
	for limit = max(limit, 0); i > limit && is(text[i-1], c); {
		i--
	}
	return i
}

// skipAny steps over at most n bytes that are in set.
func skipAny(text string, i, n int, set string) int {
	for ; n > 0 && oneOf(at(text, i), set); n-- {
		i++
	}
	return i
}

func all(text string, c class) bool { return skipAll(text, 0, c) == len(text) }

func count(text string, c class) (n int) {
	for i := range len(text) {
		n += swar.Count(is(text[i], c))
	}
	return n
}

// window returns text[from:to], cut to what exists.
func window(text string, from, to int) string {
	to = max(min(to, len(text)), 0)
	return text[min(max(from, 0), to):to]
}

func toLower(b byte) byte { return b | byte(classes[b]&upper)<<4 }

// hasFold reports whether text has prefix, which is in lower case, at i.
func hasFold(text string, i int, prefix string) bool {
	if i < 0 || i+len(prefix) > len(text) {
		return false
	}
	for j := range len(prefix) {
		if toLower(text[i+j]) != prefix[j] {
			return false
		}
	}
	return true
}

// hasFoldBefore reports whether text has suffix, which is in lower case, just before i.
func hasFoldBefore(text string, i int, suffix string) bool {
	return hasFold(text, i-len(suffix), suffix)
}

func hasSuffixFold(text, suffix string) bool { return hasFold(text, len(text)-len(suffix), suffix) }

// prefixAt returns the length of the first of prefixes that text has at i, or 0.
func prefixAt(text string, i int, prefixes ...string) int {
	first := toLower(at(text, i))
	for _, prefix := range prefixes {
		if prefix[0] == first && hasFold(text, i, prefix) {
			return len(prefix)
		}
	}
	return 0
}

// present returns the classes that v has bytes of.
func present(v string) (c class) {
	for i := range min(len(v), judged) {
		c |= classes[v[i]]
	}
	return c
}

func decimal(v string) (n int) {
	for i := range len(v) {
		n = n*10 + int(v[i]-'0')
	}
	return n
}
