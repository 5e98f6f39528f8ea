package word

import "strings"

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
	Metric  // a length, weight or volume
	Measure // any other
)

// A suffix is a unit as it is written, and what it multiplies its number by.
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
		{"k thousand grand", suffix{Bare, 1e3}},
		{"万", suffix{Bare, 1e4}},
		{"million millions millones millionen mn", suffix{Bare, 1e6}},
		{"亿 億", suffix{Bare, 1e8}},
		{"billion bn", suffix{Bare, 1e9}},
		{"usd eur gbp dollar dollars dólares euro euros pounds libras quid € 元 块 円", suffix{Money, 1}},
		{"cent cents pence", suffix{Money, 0.01}},
		{"ms millisecond milliseconds 毫秒", suffix{Milliseconds, 1}},
		{"s sec secs second seconds segundos secondes sekunden 秒", suffix{Seconds, 1}},
		{"min mins minute minutes minutos minuten minuti 分钟", suffix{Minutes, 1}},
		{"h hr hrs hour hours horas heures stunden 小时 時間", suffix{Hours, 1}},
		{"d day days días dias jours tage tagen giorni 天 日間", suffix{Days, 1}},
		{"week weeks semanas semaines wochen 周 週間", suffix{Weeks, 1}},
		{"month months meses mois monate monaten mesi 个月 か月", suffix{Months, 1}},
		{"year years años anos ans jahre jahren anni", suffix{Years, 1}},
		{"kb kib mb mib gb gib tb kilobytes megabytes gigabytes", suffix{Bytes, 1}},
		{"km mm cm nm kg mg ml kw mw kwh metres meters grams litres liters tonnes", suffix{Metric, 1}},
		{"x times point points pts puntos 倍", suffix{Measure, 1}},
	} {
		for name := range strings.FieldsSeq(row.names) {
			all[name] = row.suffix
		}
	}
	return all
}()

// phrases are the suffixes of several words.
var phrases = [...][2]string{
	{"per cent", "%"}, {"percentage point", "%"}, {"por ciento", "%"}, {"por cento", "%"}, {"pour cent", "%"}, {"basis point", "bp"},
	{"in a hundred", "%"}, {"in the hundred", "%"}, {"out of a hundred", "%"}, {"out of 100", "%"},
}

// unitAfter returns the suffix of a number that ends at the given offset, and how far it reaches.
func (s *scanner) unitAfter(end int) (suffix, int) {
	rest := s.text[end:]
	if rest != "" && (rest[0] == ' ' || rest[0] == '-') {
		rest = rest[1:]
	}
	at := len(s.text) - len(rest)
	switch {
	case rest == "":
	case rest[0] == '%':
		return suffixes["%"], at + 1 - end
	case class[rest[0]] == isWide:
		for size := min(9, len(rest)); size >= 3; size -= 3 {
			if found, ok := suffixes[rest[:size]]; ok {
				return found, at + size - end
			}
		}
	case class[rest[0]]&isLetter != 0:
		for _, p := range &phrases {
			if rest[0] == p[0][0] && strings.HasPrefix(rest, p[0]) {
				return suffixes[p[1]], s.skip(at+len(p[0]), isLower) - end
			}
		}
		if stop := s.otherLetters(at); stop-at <= len("milliseconds") && (stop == at+1 || !s.is(stop, isDigit)) {
			if found, ok := suffixes[strings.ToLower(s.text[at:stop])]; ok {
				return found, stop - end
			}
		}
	}
	return suffix{}, 0
}
