package word

import (
	"strings"
	"unicode/utf8"
)

const chineseDigits = "零一二三四五六七八九"

var chinesePowers = map[rune]float64{'十': 10, '百': 100, '千': 1000, '万': 10000}

var startsNumber = newRuneSet(chineseDigits + "〇两十百千万")

// A runeSet holds runes of the basic plane.
type runeSet [1 << 16 / 64]uint64

func newRuneSet(members string) (set runeSet) {
	for _, r := range members {
		set[r/64] |= 1 << (r % 64)
	}
	return set
}

func (s *runeSet) has(r rune) bool { return s[uint16(r)/64]>>(r&63)&1 != 0 }

func chineseDigit(r rune) int {
	if r == '〇' {
		return 0
	}
	if r == '两' {
		return 2
	}
	if i := strings.IndexRune(chineseDigits, r); i >= 0 {
		return i / len("零")
	}
	return -1
}

// isMeasure reports whether r is a unit that speech puts in place of the decimal point.
func isMeasure(r rune) bool { return strings.ContainsRune("度米块斤吨", r) }

// chinese reads 百分之三十五, 六成二, 八八折, 两米六, 零点三五 or 四十七. It returns start for
// a lone numeral, which is more often part of a word.
func (s *scanner) chinese(start int) int {
	at, scale, unit := start, 1.0, Bare
	if r, size := utf8.DecodeRuneInString(s.text[at:]); strings.HasPrefix(s.text[at+size:], "分之") && chinesePowers[r] >= 100 {
		at, scale, unit = at+size+len("分之"), 1/chinesePowers[r], Share
	}
	value, run, place, count := 0.0, 0.0, 0.0, 0
scan:
	for ; at < len(s.text) && count < 16; count++ {
		r, size := utf8.DecodeRuneInString(s.text[at:])
		next, _ := utf8.DecodeRuneInString(s.text[at+size:])
		switch d := float64(chineseDigit(r)); {
		case d >= 0 && place > 0:
			value, place = value+d*place, place/10
		case d >= 0:
			run = run*10 + d
		case place == 0 && (r == '十' || count > 0 && (r == '百' || r == '千')):
			value, run = value+max(run, 1)*chinesePowers[r], 0
		case count > 0 && place == 0 && r == '点' && chineseDigit(next) >= 0:
			value, run, place = value+run, 0, 0.1
		case count > 0 && place == 0 && isMeasure(r) && (next == '半' || chineseDigit(next) > 0):
			tenths := chineseDigit(next)
			if next == '半' {
				tenths = 5
			}
			return s.number(value+run+float64(tenths)/10, Bare, start, at+2*size)
		case count == 1 && (r == '成' || r == '割'):
			value, run, place, unit = run/10, 0, 0.01, Share
		case (count == 1 || count == 2) && r == '折':
			return s.number(run/[...]float64{1: 10, 2: 100}[count], Share, start, at+size)
		default:
			break scan
		}
		at += size
	}
	if count == 0 || count == 1 && unit == Bare {
		return start
	}
	return s.number((value+run)*scale, unit, start, at)
}
