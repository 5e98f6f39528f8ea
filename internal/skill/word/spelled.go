package word

import "strings"

// A numeral is one number word.
type numeral struct {
	value float64
	// doubtful marks a word that is more often something else, such as "once" or
	// "second". It counts only with a unit or another numeral.
	doubtful bool
}

// counting lists number words by value. A language's spellings of a value are joined by "|",
// and a doubtful word ends in "?".
var counting = []struct {
	first, step float64
	words       string
}{
	{0, 1, `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`},
	{20, 10, `twenty thirty forty fifty sixty seventy eighty ninety`},
	{1, 1, `first? second? third? fourth? fifth? sixth? seventh? eighth? ninth? tenth? eleventh twelfth thirteenth fourteenth fifteenth
		sixteenth seventeenth eighteenth nineteenth`},
	{20, 10, `twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth`},
	{100, 900, `hundred|cien|ciento|cent?|hundert|cento?|cem? thousand|mil?|mille|tausend|mila?`},
	// Spanish and Portuguese
	{0, 1, `cero uno?|un?|um? dos?|dois tres?|três cuatro|quatro cinco seis siete|sete? ocho|oito nueve|nove? diez|dez? once?|onze doce|doze
		trece|treze catorce|catorze quince?|quinze dieciséis|dezesseis diecisiete|dezessete dieciocho|dezoito diecinueve|dezenove
		veinte|vinte veintiuno|veintiún veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve`},
	{30, 10, `treinta|trinta cuarenta|quarenta cincuenta|cinquenta sesenta|sessenta setenta ochenta|oitenta noventa`},
	{200, 100, `doscientos|duzentos trescientos|trezentos cuatrocientos|quatrocentos quinientos|quinhentos seiscientos|seiscentos
		setecientos|setecentos ochocientos|oitocentos novecientos|novecentos`},
	// French
	{2, 1, `deux trois quatre cinq six sept? huit neuf? dix onze douze treize quatorze quinze seize?`},
	{20, 10, `vingt|vingts trente quarante cinquante soixante`}, //nolint:misspell // French
	// German
	{0, 1, `null? ein?|eins zwei drei vier fünf sechs sieben acht neun zehn elf? zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn`},
	{20, 10, `zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig`},
	// Italian
	{2, 1, `due? tre? quattro cinque sei? sette otto? nove? dieci undici dodici tredici quattordici quindici sedici diciassette diciotto diciannove`},
	{20, 10, `venti trenta quaranta cinquanta sessanta settanta ottanta novanta`},
}

var numerals = func() map[string]numeral {
	all := map[string]numeral{}
	for _, row := range counting {
		for i, spellings := range strings.Fields(row.words) {
			for name := range strings.SplitSeq(spellings, "|") {
				name, doubtful := strings.CutSuffix(name, "?")
				all[name] = numeral{row.first + float64(i)*row.step, doubtful}
			}
		}
	}
	return all
}()

// IsNumeral reports whether a word in lower case is a number.
func IsNumeral(name string) bool {
	_, ok := numerals[name]
	return ok
}

// Numerals yields a word for each way in which a number in words can start.
func Numerals(yield func(string)) {
	for name := range numerals {
		for _, next := range [...]string{"", "und", "einhalb", "hundert", "tausend", "cento"} {
			yield(name + next)
		}
	}
	for name := range strings.FieldsSeq("point half quarter fortnight") {
		yield(name)
	}
}

// numeralStarts has a bit for how each of those starts.
var numeralStarts = func() (table [1 << 10]uint64) {
	Numerals(func(name string) { table[startOf(name)>>6] |= 1 << (startOf(name) & 63) })
	return table
}()

// startOf hashes the first five bytes of a word, or all of a shorter one.
func startOf(text string) uint16 {
	hash := uint32(0)
	for i := 0; i < min(len(text), 5) && class[text[i]]&(isLetter|isWide) != 0; i++ {
		hash = hash<<6 ^ uint32(text[i]&31)
	}
	return uint16(hash * 0x9E3779B1 >> 16)
}

// MayCount reports whether text starts as a number word does.
func MayCount(text string) bool {
	start := startOf(text)
	return numeralStarts[start>>6]>>(start&63)&1 != 0
}

const longestNumeral = len("cuatrocientos")

// numeral reads one number word, after one of the given separators.
func (s *scanner) numeral(at int, separators ...string) (n numeral, end int, ok bool) {
	for _, separator := range separators {
		if !strings.HasPrefix(s.text[at:], separator) {
			continue
		}
		start := at + len(separator)
		if end = s.otherLetters(start); end-start > 4*longestNumeral || s.is(end, isDigit) || strings.HasPrefix(s.text[end:], "_") {
			continue
		}
		name := strings.ToLower(s.text[start:end])
		if stem, feminine := strings.CutSuffix(name, "entas"); feminine { // trescientas
			name = stem + "entos"
		}
		if n, ok = numerals[name]; !ok && len(name) >= len("achtzehn") {
			n.value, ok = joined(name)
		}
		if ok {
			return n, end, true
		}
	}
	return numeral{}, at, false
}

// joined reads numerals that are written as one word: zweiundfünfzig, achteinhalb, cinquantadue.
func joined(name string) (value float64, ok bool) {
	var total sum
	name, half := strings.CutSuffix(name, "einhalb")
	if half {
		value = 0.5
	}
	for name != "" {
		size := min(len(name), longestNumeral)
		for ; size >= 3; size-- {
			if n, ok := numerals[name[:size]]; ok {
				total.add(n.value)
				break
			}
		}
		if size < 3 {
			return 0, false
		}
		name = strings.TrimPrefix(name[size:], "und")
	}
	return value + total.value(), true
}

// A sum is a number being read word by word.
type sum struct{ thousands, group, last float64 }

func (t *sum) value() float64 { return t.thousands + t.group }

// takes reports whether a numeral goes on with the number, or else starts another.
func (t *sum) takes(value float64) bool {
	switch {
	case value == 1000:
		return t.thousands == 0
	case value == 100:
		return t.last < 100
	case value == 20 && t.last == 4: // quatre-vingt
		return true
	case t.last >= 100:
		return value < t.last
	}
	return t.last >= 20 && value < 10 || (t.last == 60 || t.last == 80) && value < 20 || t.last == 10 && value >= 7 && value <= 9
}

func (t *sum) add(value float64) {
	switch value {
	case 1000:
		t.thousands, t.group = max(t.group, 1)*1000, 0
	case 100:
		t.group = max(t.group, 1) * 100
	default:
		t.group += value
	}
	t.last = value
}

// spelled reads a number in words. It returns start if there is none.
func (s *scanner) spelled(start int) int {
	if value, end := s.decimals(start, "point "); end > start {
		return s.number(value, Bare, start, end)
	}
	if value, unit, end := s.idiom(start); end > start {
		return s.number(value, unit, start, end)
	}
	first, end, ok := s.numeral(start, "")
	if !ok {
		return start
	}
	var total sum
	total.add(first.value)
	for alone := end; ; {
		next, after, ok := s.numeral(end, " ", "-")
		if !ok && total.last >= 20 {
			next, after, ok = s.numeral(end, " y ", " et ", " e ", "-et-")
		}
		if !ok && total.last >= 100 {
			next, after, ok = s.numeral(end, " and ")
		}
		if ok && total.takes(next.value) {
			if next.value == 20 && total.last == 4 {
				total.group, next.value = total.group-4, 80
			}
			total.add(next.value)
			end = after
			continue
		}
		if ok && total.value() < 100 && !first.doubtful && s.text[end] == ' ' && isTens(s.text[end+1:after]) && !s.isAttribute(after) {
			total.group, total.last, end = total.group*100+next.value, next.value, after // one eighty-five
			continue
		}
		part, after := s.fraction(end)
		if _, size := s.unitAfter(after); first.doubtful && after == alone && size == 0 {
			return start
		}
		return s.number(total.value()+part, Bare, start, after)
	}
}

// isTens reports whether a numeral is one of twenty to ninety.
func isTens(name string) bool { return strings.HasSuffix(name, "ty") }

// isAttribute reports whether a hyphen ties a number to a word, as in "two thirty-minute slots".
func (s *scanner) isAttribute(end int) bool {
	_, end, _ = s.numeral(end, "-")
	return strings.HasPrefix(s.text[end:], "-")
}

var parts = map[string]float64{"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10, "twentieth": 20}

// idiom reads the last word of "a fortnight", "an eighth" (of something) or "a month and a half".
func (s *scanner) idiom(start int) (value float64, unit Unit, end int) {
	before := s.text[max(0, start-24):start]
	if !strings.HasSuffix(before, " a ") && !strings.HasSuffix(before, " an ") {
		return 0, Bare, start
	}
	end = s.otherLetters(start)
	switch name := s.text[start:end]; {
	case name == "fortnight":
		return 14, Days, end
	case parts[name] > 0 && strings.HasPrefix(s.text[end:], " of "):
		return 1 / parts[name], Share, end
	case name == "half":
		before = strings.TrimSuffix(before, " and a ")
		if found, ok := suffixes[before[strings.LastIndexByte(before, ' ')+1:]]; ok && found.unit >= Seconds && found.unit <= Years {
			return 1.5, found.unit, end
		}
	}
	return 0, Bare, start
}

var fractions = []struct {
	words string
	value float64
}{
	{" and a half", 0.5}, {"-and-a-half", 0.5}, {" y medio", 0.5}, {" et demi", 0.5}, {" e meio", 0.5}, {" e mezzo", 0.5},
	{" and a quarter", 0.25}, {" and three-quarters", 0.75}, {" and three-quarter", 0.75}, {" and three quarters", 0.75},
}

// fraction reads "and a half" or "point eight five".
func (s *scanner) fraction(at int) (float64, int) {
	for _, f := range fractions {
		if strings.HasPrefix(s.text[at:], f.words) {
			return f.value, at + len(f.words)
		}
	}
	return s.decimals(at, " point ", " coma ", " punto ", " virgule ", " Komma ", " vírgula ", " virgola ")
}

// decimals reads the digits after one of the words for a decimal point.
func (s *scanner) decimals(at int, points ...string) (value float64, end int) {
	for place := 0.1; place > 1e-6; points, place = []string{" "}, place/10 {
		n, end, ok := s.numeral(at, points...)
		switch {
		case !ok || n.value >= 100:
			return value, at
		case n.value >= 10: // point thirty-five
			ones, end, _ := s.numeral(end, "-", " y ")
			return value + (n.value+ones.value)*place/10, end
		}
		value, at = value+n.value*place, end
	}
	return value, at
}
