package word

import (
	"math"
	"strconv"
	"strings"
)

// A Unit is what a number counts, as far as that decides how else it can be written.
type Unit uint8

// The units.
const (
	Bare Unit = iota
	Share
	Money
	Milliseconds
	Seconds
	Minutes
	Hours
	Days
	Weeks
	Months
	Years
	Bytes
	Measure // any other
)

type suffix struct {
	unit  Unit
	scale float64
}

var suffixes = func() map[string]suffix {
	all := map[string]suffix{}
	for _, row := range []struct {
		names string
		suffix
	}{
		{"% ％ percent pct pp prozent porcento", suffix{Share, 0.01}},
		{"bp bps 个基点 基点", suffix{Share, 0.0001}},
		{"tenths", suffix{Bare, 0.1}},
		{"hundredths", suffix{Bare, 0.01}},
		{"thousandths", suffix{Bare, 0.001}},
		{"k thousand", suffix{Bare, 1e3}},
		{"万", suffix{Bare, 1e4}},
		{"million mn", suffix{Bare, 1e6}},
		{"亿", suffix{Bare, 1e8}},
		{"billion bn", suffix{Bare, 1e9}},
		{"usd eur gbp dollar dollars euro euros pounds cents 元", suffix{Money, 1}},
		{"ms millisecond milliseconds 毫秒", suffix{Milliseconds, 1}},
		{"s sec secs second seconds 秒", suffix{Seconds, 1}},
		{"min mins minute minutes 分钟", suffix{Minutes, 1}},
		{"h hr hrs hour hours 小时", suffix{Hours, 1}},
		{"d day days 天", suffix{Days, 1}},
		{"week weeks 周", suffix{Weeks, 1}},
		{"month months 个月", suffix{Months, 1}},
		{"year years", suffix{Years, 1}},
		{"kb kib mb mib gb gib tb kilobytes megabytes gigabytes", suffix{Bytes, 1}},
		{"x times point points pts km mm cm nm kg mg ml 倍", suffix{Measure, 1}},
	} {
		for name := range strings.FieldsSeq(row.names) {
			all[name] = row.suffix
		}
	}
	return all
}()

// Key identifies a number by its value.
func Key(value float64) uint64 {
	return Mix((math.Float64bits(value)+1<<19)>>20, 1) // rounded, so that 1-0.82 is 0.18
}

// number adds a number with the unit that follows it, and returns their end.
func (s *scanner) number(value float64, unit Unit, start, end int) int {
	at := end
	if at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '-') {
		at++
	}
	if found, size := s.suffixAt(at); size > 0 {
		value, end = value*found.scale, at+size
		unit = max(unit, found.unit)
	}
	if start > 0 && s.text[start-1] == '$' {
		start, unit = start-1, Money
	}
	s.add(Number, Key(value), 0, start, end)
	last := &s.tokens[len(s.tokens)-1]
	last.Value, last.Unit = value, unit
	return end
}

func (s *scanner) suffixAt(at int) (suffix, int) {
	rest := s.text[at:]
	switch {
	case rest == "":
	case rest[0] == '%':
		return suffixes["%"], 1
	case class[rest[0]] == isWide:
		for size := min(9, len(rest)); size >= 3; size -= 3 {
			if found, ok := suffixes[rest[:size]]; ok {
				return found, size
			}
		}
	case class[rest[0]]&isLetter != 0:
		for _, as := range [...][2]string{{"per cent", "%"}, {"percentage point", "%"}, {"basis point", "bp"}, {"por ciento", "%"}, {"pour cent", "%"}} {
			if strings.HasPrefix(rest, as[0]) {
				return suffixes[as[1]], s.skip(at+len(as[0]), isLower) - at
			}
		}
		if size := s.skip(at, isLetter) - at; size <= 12 && !s.is(at+size, isDigit) {
			if found, ok := suffixes[strings.ToLower(rest[:size])]; ok {
				return found, size
			}
		}
	}
	return suffix{}, 0
}

// digits reads a number, and passes over dates, times, versions, hashes and line numbers.
func (s *scanner) digits(start int) int {
	end := s.skip(start, isDigit)
	whole := end - start
	next := func(c byte) bool { return end < len(s.text) && s.text[end] == c && s.is(end+1, isDigit) }
	if whole == 4 && next('-') || next(':') && strings.HasPrefix(s.text[s.skip(end+1, isDigit):], ":") {
		return s.skip(end+1, isAlnum|isJoiner)
	}
	if rest := s.text[end:]; whole > 0 && (strings.HasPrefix(rest, "→") || strings.HasPrefix(rest, "\t") && s.startsLine(start)) {
		return end
	}
	if rest, ok := strings.CutPrefix(s.text[end:], "{,}"); ok && whole > 0 && s.is(end+3, isDigit) { // LaTeX
		stop := s.skip(end+3, isDigit)
		value, _ := strconv.ParseFloat(s.text[start:end]+"."+rest[:stop-end-3], 64)
		return s.number(value, Bare, start, stop)
	}
	decimalComma := false
	for whole > 0 && whole <= 3 && s.text[start] != '0' && next(',') && s.skip(end+1, isDigit) == end+4 {
		end += 4
	}
	if after := s.skip(end+1, isDigit); end-start == whole && whole <= 2 && next(',') && after-end <= 4 &&
		(start == 0 || s.text[start-1] != ',') && !(strings.HasPrefix(s.text[min(after, len(s.text)):], ",") && s.is(after+1, isDigit)) {
		decimalComma = s.text[start] == '0' || !strings.HasPrefix(s.text[after:], ".") || !s.is(after+1, isDigit)
	}
	if next('.') || decimalComma {
		if end = s.skip(end+1, isDigit); next('.') {
			return s.skip(end, isAlnum|isJoiner)
		}
	}
	if rest := s.text[end:]; strings.HasPrefix(rest, "e-") && s.is(end+2, isDigit) {
		end = s.skip(end+2, isDigit)
	}
	if tail := s.skip(end, isAlnum); tail-end > 8 || end-start > 14 || s.is(s.skip(end, isLetter), isDigit) && tail-start > 6 {
		return s.skip(tail, isAlnum|isJoiner)
	}
	text := s.text[start:end]
	if decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	return s.number(value, Bare, start, end)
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
	n := int64(math.Round(value * math.Pow(10, 4-math.Floor(math.Log10(value)+1e-9))))
	for count = 5; count > 1 && n%10 == 0; count-- {
		n /= 10
	}
	return count, int(n % 10)
}
