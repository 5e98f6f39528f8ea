package word

import (
	"math"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Key identifies a number by its value.
func Key(value float64) uint64 {
	return Mix((math.Float64bits(value)+1<<19)>>20, 1) // rounded, so that 1-0.82 is 0.18
}

// NumberAt appends the number whose first digit or letter is text[at], if there is one, to
// those before it. It returns how far it has read.
func NumberAt(numbers []Token, text string, at int) ([]Token, int) {
	s, end := scanner{text: text, tokens: numbers}, at
	switch before := ascii.At(text, at-1); {
	case len(numbers) > 0 && int(numbers[len(numbers)-1].End) == at && s.is(at, isDigit): // 1h35m
		end = s.digits(at)
	case s.is(at-1, isLetter) && (before != 'x' || s.is(at-2, isAlnum)), before == '_': // part of a name
	case s.is(at, isLetter):
		end = s.spelled(at)
	case before == '.' && !s.is(at-2, isAlnum|isJoiner):
		end = s.digits(at - 1)
	default:
		end = s.digits(at)
	}
	return s.tokens, end
}

var currencies = []string{"$", "€", "£", "¥"}

// number adds a number with the unit that follows it, and returns their end.
func (s *scanner) number(value float64, unit Unit, start, end int) int {
	spelled := !s.is(start, isDigit|isJoiner)
	if found, size := s.unitAfter(end); size > 0 {
		value, unit, end = value*found.scale, max(unit, found.unit), end+size
	}
	for i := 0; i < len(currencies) && (ascii.At(s.text, start-1) == '$' || s.is(start-1, isWide)); i++ {
		if sign := currencies[i]; strings.HasSuffix(s.text[:start], sign) {
			start, unit = start-len(sign), Money
			if strings.HasPrefix(s.text[end:], "M") && !s.is(end+1, isAlnum) {
				value, end = value*1e6, end+1
			}
		}
	}
	if unit == Minutes || strings.HasPrefix(s.text[end:], "m") {
		if i := s.hoursBefore(start); i >= 0 {
			start, value, unit, s.tokens = int(s.tokens[i].Start), s.tokens[i].Value*60+value, Minutes, s.tokens[:i]
		}
	}
	s.add(Number, Key(value), 0, start, end)
	t := &s.tokens[len(s.tokens)-1]
	t.Value, t.Unit, t.Spelled = value, unit, spelled
	return end
}

// hoursBefore returns the token for the hours of "3h10m" or "three hours and ten
// minutes", given where the minutes start, or -1.
func (s *scanner) hoursBefore(start int) int {
	for i := len(s.tokens) - 1; i >= max(s.first, len(s.tokens)-2); i-- {
		if t := &s.tokens[i]; t.Unit == Hours && int(t.End) <= start {
			if gap := s.text[t.End:start]; gap == "" || gap == " " || gap == " and " {
				return i
			}
		}
	}
	return -1
}

// digits reads a number, and passes over dates, times, versions, hashes and line numbers.
func (s *scanner) digits(start int) int {
	end := s.skip(start, isDigit)
	whole := end - start
	if next := ascii.At(s.text, end); whole <= 9 && class[next] == 0 && next != '\t' && next != '{' && !s.is(end+1, isDigit) { // as most end
		value := 0
		for _, c := range []byte(s.text[start:end]) {
			value = 10*value + int(c-'0')
		}
		return s.number(float64(value), Bare, start, end)
	}
	switch rest := s.text[end:]; {
	case whole == 4 && s.before(end, '-'), s.before(end, ':') && s.before(s.skip(end+1, isDigit), ':'):
		return s.skip(end+1, isAlnum|isJoiner)
	case whole > 0 && (strings.HasPrefix(rest, "→") || strings.HasPrefix(rest, "\t") && s.startsLine(start)):
		return end
	case whole > 0 && strings.HasPrefix(rest, "{,}") && s.is(end+3, isDigit): // LaTeX
		stop := s.skip(end+3, isDigit)
		value, _ := strconv.ParseFloat(s.text[start:end]+"."+s.text[end+3:stop], 64)
		return s.number(value, Bare, start, stop)
	}
	for whole > 0 && whole <= 3 && s.text[start] != '0' && s.before(end, ',') && s.skip(end+1, isDigit) == end+4 {
		end += 4
	}
	comma := ""
	if end-start == whole && s.isDecimalComma(start, end) {
		comma = "."
	}
	if comma != "" || s.before(end, '.') {
		if end = s.skip(end+1, isDigit); s.before(end, '.') {
			return s.skip(end, isAlnum|isJoiner)
		}
	}
	if strings.HasPrefix(s.text[end:], "e-") && s.is(end+2, isDigit) {
		end = s.skip(end+2, isDigit)
	}
	if tail := s.skip(end, isAlnum); end-start > 14 || tail-end > 8 || tail-start > 6 && s.is(s.skip(end, isLetter), isDigit) {
		return s.skip(tail, isAlnum|isJoiner)
	}
	if end-start > whole {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(s.text[start:end], ",", comma), 64)
		return s.number(value, Bare, start, end)
	}
	value, _ := strconv.Atoi(s.text[start:end])
	return s.number(float64(value), Bare, start, end)
}

// before reports whether the text has the given byte at the offset, and then a digit.
func (s *scanner) before(at int, c byte) bool { return s.is(at+1, isDigit) && s.text[at] == c }

// isDecimalComma tells 0,35 from a list such as 12,45,100 or 1,2.5.
func (s *scanner) isDecimalComma(start, end int) bool {
	if end-start > 2 || !s.before(end, ',') || start > 0 && s.text[start-1] == ',' {
		return false
	}
	after := s.skip(end+1, isDigit)
	return after-end <= 5 && !s.before(after, ',') && !s.before(after, '.')
}

func (s *scanner) startsLine(at int) bool {
	before := strings.TrimRight(s.text[max(0, at-8):at], " ")
	return before == "" || before[len(before)-1] == '\n'
}

// Digits returns how many significant digits a value has, up to 5, and the last of them.
func Digits(value float64) (count int, last int) {
	if value <= 0 || math.IsInf(value, 0) {
		return 0, 0
	}
	for value < 9999.5 {
		value *= 10
	}
	for value >= 99999.5 {
		value /= 10
	}
	n := int(value + 0.5)
	for count = 5; count > 1 && n%10 == 0; count-- {
		n /= 10
	}
	return count, n % 10
}
