package word

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func numbersIn(text string) (numbers []Token) {
	return slices.DeleteFunc(Split(nil, text), func(t Token) bool { return t.Kind != Number })
}

func TestSpellingsOfANumber(t *testing.T) {
	for value, spellings := range map[float64][]string{
		0.35: {
			"0.35", ".35", "0,35", "0{,}35", "35%", "35 %", "35 per cent", "3500 bps", "35e-2", "35 cents", "35 out of 100",
			"thirty-five percent", "point three five", "zero point thirty-five", "thirty-five hundredths", "thirty-five in a hundred",
			"treinta y cinco por ciento", "trente-cinq pour cent", "fünfunddreißig Prozent", "百分之三十五", "三成五", "零点三五", "三割五",
		},
		6.5:     {"six and a half", "seis y medio", "sechs Komma fünf", "x6.5", "6.5x"},
		78:      {"78th", "seventy-eighth", "soixante-dix-huit", "achtundsiebzig", "七十八"},
		92:      {"quatre-vingt-douze", "novantadue", "noventa e dois"},
		190:     {"3h10m", "three hours and ten minutes", "a hundred and ninety", "ciento noventa"},
		640:     {"$640", "640 €", "six hundred forty", "sechshundertvierzig", "seiscientos cuarenta"},
		2.6:     {"两米六"},
		17.5:    {"十七度半"},
		340:     {"trescientas cuarenta libras"},
		185:     {"one eighty-five"},
		8.5:     {"achteinhalb"},
		1.5:     {"a month and a half"},
		14:      {"a fortnight"},
		11:      {"once minutos", "eleven"},
		3200000: {"3,200,000", "$3.2M", "3.2 million", "3200k", "320万"},
	} {
		for _, text := range spellings {
			if got := numbersIn("is " + text + " ok"); len(got) != 1 || got[0].Hash != Key(value) {
				t.Errorf("%q: got %+v", text, got)
			}
		}
	}
}

func TestWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{
		"2026-11-09", "v1.2.3", "10.4.7", "3fa85f6457174562", "    42→x", "7\tx", "HERON-7", "once more", "the second try", "due soon",
		"often", "someone", "the point is", "in a quarter", "a loaf and a half", "一般",
	} {
		if got := numbersIn(text); len(got) > 0 {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestNumbersKeepApart(t *testing.T) {
	for text, want := range map[string][]float64{
		"12,45,100": {12, 45100}, "47/31/22": {47, 31, 22}, "twelve and then forty-five": {12, 45}, "two three": {2, 3},
		"two thirty-minute slots": {2, 30}, "keep an eighth of it": {0.125}, "=(AB14-6.25)*F3-1.5": {6.25, 1.5}, "[1,2.5]": {1, 2.5},
	} {
		if got := numbersIn(text); !slices.EqualFunc(got, want, func(t Token, value float64) bool { return t.Value == value }) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestUnits(t *testing.T) {
	for text, want := range map[string]Unit{"9": Bare, "9%": Share, "£9": Money, "9-day": Days, "9 días": Days, "9ms": Milliseconds, "9 km": Metric, "9小时": Hours} {
		if got := numbersIn(text); len(got) != 1 || got[0].Unit != want || int(got[0].End) != len(text) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestSpellingsOfAWord(t *testing.T) {
	for _, same := range [][2]string{{"Supplier", "suppliers"}, {"scored", "scoring"}, {"lorry", "lorries"}, {"HERON-7", "heron7"}, {"risk_score", "RiskScore"}} {
		if Split(nil, same[0])[0].Hash != Split(nil, same[1])[0].Hash {
			t.Errorf("%q differ", same)
		}
	}
}

func TestRarity(t *testing.T) {
	got := Split(nil, "the garden heron zorblatt")
	if got[0].Kind != Filler || got[1].Rarity >= got[2].Rarity || got[2].Rarity >= Unknown || got[3].Rarity != Unknown {
		t.Errorf("got %+v", got)
	}
}

func TestMeanings(t *testing.T) {
	distance := func(a, b string) int { return new(MeaningOf(Hash(a))).Distance(new(MeaningOf(Hash(b)))) }
	for _, near := range [][2]string{{"doctor", "physician"}, {"wages", "salary"}, {"zorblatt", "zorblatt"}} {
		if got := distance(near[0], near[1]); got > 110 {
			t.Errorf("%q: %v", near, got)
		}
	}
	for _, far := range [][2]string{{"doctor", "turbine"}, {"wages", "heron"}, {"zorblatt", "quuxly"}} {
		if got := distance(far[0], far[1]); got < 152 {
			t.Errorf("%q: %v", far, got)
		}
	}
}

func TestDigits(t *testing.T) {
	for value, want := range map[float64][2]int{0: {0, 0}, 500: {1, 5}, 0.085: {2, 5}, 1 - 0.82: {2, 8}, 1263: {4, 3}, 3.14159265: {5, 6}} {
		if count, last := Digits(value); [2]int{count, last} != want {
			t.Errorf("%v: %d digits, ending in %d", value, count, last)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range []string{"one hundred and", "3h", "0{,}", "1e-999", "百分之", "八八折", "a_b.c-0.5%", "é\xff9€", "point ", "£3M 9 out of 100"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range Split(nil, text) {
			Digits(token.Value)
			if token.Start >= token.End || int(token.End) > len(text) || utf8.ValidString(text) && !utf8.ValidString(text[token.Start:token.End]) {
				t.Errorf("%q: got %+v", text, token)
			}
		}
	})
}
