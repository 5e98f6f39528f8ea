package word

import (
	"strings"
	"unicode/utf8"
)

var numerals = func() map[string]float64 {
	all := map[string]float64{"hundred": 100, "thousand": 1000}
	for i, name := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen " +
		"fourteen fifteen sixteen seventeen eighteen nineteen") {
		all[name] = float64(i)
	}
	for i, name := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
		all[name] = float64(20 + 10*i)
	}
	return all
}()

var fractions = []struct {
	words string
	value float64
}{
	{" and a half", 0.5}, {"-and-a-half", 0.5}, {" and a quarter", 0.25}, {" and three-quarters", 0.75},
	{" and three-quarter", 0.75}, {" and three quarters", 0.75},
}

// numeralStarts has a bit for the third letter of each numeral, by its first two.
var numeralStarts = func() (table [32][32]uint32) {
	for name := range numerals {
		table[name[0]&31][name[1]&31] |= 1 << (name[2] & 31)
	}
	return table
}()

func mayCount(word string) bool {
	return len(word) >= 3 && numeralStarts[word[0]&31][word[1]&31]&(1<<(word[2]&31)) != 0
}

// numeral reads one number word, after at most one of the given separators.
func (s *scanner) numeral(at int, separators ...string) (value float64, end int, ok bool) {
	for _, separator := range separators {
		if strings.HasPrefix(s.text[at:], separator) {
			start := at + len(separator)
			end = s.skip(start, isLetter)
			if end-start <= len("seventeen") && !s.is(end, isDigit|isWide) && !strings.HasPrefix(s.text[end:], "_") {
				if value, ok = numerals[strings.ToLower(s.text[start:end])]; ok {
					return value, end, true
				}
			}
		}
	}
	return 0, at, false
}

// spelled reads a number in English words. It returns start if there is none.
func (s *scanner) spelled(start int) int {
	group, end, ok := s.numeral(start, "")
	if !ok {
		return start
	}
	total := 0.0
	for last := group; ; {
		value, after, ok := s.numeral(end, " ", "-")
		if !ok && last >= 100 {
			value, after, ok = s.numeral(end, " and ")
		}
		switch {
		case ok && value == 100 && last < 100:
			group *= 100
		case ok && value == 1000 && total == 0:
			total, group = group*1000, 0
		case ok && value < 100 && (last >= 100 || last >= 20 && value < 10):
			group += value
		default:
			value, end = s.fraction(end)
			return s.number(total+group+value, Bare, start, end)
		}
		last, end = value, after
	}
}

// fraction reads "and a half" or "point eight five".
func (s *scanner) fraction(at int) (float64, int) {
	for _, f := range fractions {
		if strings.HasPrefix(s.text[at:], f.words) {
			return f.value, at + len(f.words)
		}
	}
	sum, place := 0.0, 0.1
	for separator := " point "; ; separator, place = " ", place/10 {
		value, end, ok := s.numeral(at, separator)
		if !ok || value >= 100 {
			return sum, at
		}
		if sum, at = sum+value*place, end; value >= 10 { // point thirty-five
			ones, end, _ := s.numeral(at, "-")
			return sum - value*place + (value+ones)*place/10, end
		}
	}
}

const chineseDigits = "零一二三四五六七八九"

var chinesePowers = map[rune]float64{'十': 10, '百': 100, '千': 1000, '万': 10000}

func chineseDigit(r rune) int {
	if r == '两' {
		return 2
	}
	if i := strings.IndexRune(chineseDigits, r); i >= 0 {
		return i / len("零")
	}
	return -1
}

// chinese reads 百分之三十五, 六成二, 八八折, 零点三五 or 四十七. It returns start for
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
		case count == 1 && r == '成':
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
