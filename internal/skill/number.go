package skill

import (
	"math"
	"slices"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// contextWeight is what a number gains from a word that the skill has beside it, or from following the same number as there.
const contextWeight = 1.5

// eachNumberFeature yields the skill's key numbers, then their other spellings, and then their contexts.
func (s *Skill) eachNumberFeature(tokens []word.Token, public map[uint64]bool, yield func(feature)) {
	var numbers []word.Token
	for _, item := range s.Numbers {
		numbers = word.Split(numbers, item)
	}
	numbers = slices.DeleteFunc(numbers, func(t word.Token) bool { return t.Kind != word.Number || public[t.Hash] })
	// Half the numbers in a text that uses the skill are taken to be the skill's.
	share := 0.5 / max(float64(len(numbers)), 10)
	weigh := func(value, doubt float64) float32 {
		return float32(min(max(math.Log(share/chance(value)+0.5)-doubt, 0.25), 6))
	}
	listed := make(map[uint64]bool, len(numbers))
	for _, t := range numbers {
		listed[t.Hash] = true
		yield(feature{hash: t.Hash, item: uint32(t.Hash), weight: weigh(t.Value, 0), class: number, unit: t.Unit})
	}
	for _, t := range numbers {
		eachRestatement(t, func(value float64, unit word.Unit, doubt float64) {
			yield(feature{hash: word.Key(value), item: uint32(t.Hash), weight: weigh(value, doubt), class: restated, unit: unit})
		})
	}
	previous := uint32(0)
	for i := range tokens {
		if t := &tokens[i]; t.Kind == word.Number && listed[t.Hash] {
			words, weight := neighbours(tokens, i), float32(contextWeight)
			if t.Value < 10 && isWhole(t.Value) { // a small count is no key item, whatever stands beside it
				weight = 1
			}
			for _, near := range append(words[:], previous) {
				if near != 0 {
					yield(feature{hash: contextHash(uint32(t.Hash), near), item: uint32(t.Hash), weight: weight, class: context})
				}
			}
			previous = uint32(t.Hash)
		}
	}
}

type conversion struct {
	factor float64
	to     word.Unit
}

// conversions are the other units in which a quantity turns up.
var conversions = [word.Measure + 1][]conversion{
	word.Milliseconds: {{0.001, word.Seconds}},
	word.Seconds:      {{1000, word.Milliseconds}, {1.0 / 60, word.Minutes}},
	word.Minutes:      {{60, word.Seconds}, {60000, word.Milliseconds}, {1.0 / 60, word.Hours}},
	word.Hours:        {{60, word.Minutes}, {3600, word.Seconds}, {1.0 / 24, word.Days}},
	word.Days:         {{24, word.Hours}, {86400, word.Seconds}, {1.0 / 7, word.Weeks}, {1.0 / 30, word.Months}},
	word.Weeks:        {{7, word.Days}},
	word.Months:       {{30, word.Days}, {1.0 / 12, word.Years}},
	word.Years:        {{12, word.Months}, {365, word.Days}},
	word.Bytes:        {{1 << 10, word.Bytes}, {1 << 20, word.Bytes}, {1 << 30, word.Bytes}, {1e6, word.Bytes}},
	word.Money:        {{100, word.Money}, {0.001, word.Money}, {1e-6, word.Money}},
	word.Metric:       {{1000, word.Metric}, {0.001, word.Metric}, {0.1, word.Metric}},
	word.Bare:         {{0.1, word.Bare}},
}

// eachRestatement yields the other values that stand for a number, each with how much less it proves.
func eachRestatement(t word.Token, yield func(value float64, unit word.Unit, doubt float64)) {
	v := t.Value
	if t.Unit == word.Bare || t.Unit == word.Share || t.Unit == word.Measure {
		if v < 10 {
			yield(v*100, word.Measure, 0.3)
		}
		if v > 1 && v <= 100 && t.Unit != word.Share {
			yield(v/100, word.Share, 0.3)
		}
		if v < 1 {
			yield(1-v, word.Share, 0.6)
			yield(1+v, word.Bare, 0.6)
		} else if v > 1 && v < 2 {
			yield(v-1, word.Share, 0.6)
		}
	}
	if t.Unit == word.Share {
		yield(v*10000, word.Measure, 0.6)
	}
	// Some languages write 1,085 for a fraction and 1.850 for thousands.
	if count, _ := word.Digits(v); count >= 3 && v >= 1 && v < 1000 && isWhole(math.Round(v*1e6)/1000) && !isWhole(v) && (count > 3 || t.Unit == word.Money) {
		yield(v*1000, t.Unit, 0.6)
	}
	for _, c := range conversions[t.Unit] {
		if count, _ := word.Digits(v * c.factor); count < 5 || c.factor > 1 {
			yield(v*c.factor, c.to, 0.8)
		}
	}
}

// agreement is what a number gains or loses by its unit, given the unit that the skill has for it.
func agreement(expected, found word.Unit, weight float32) float32 {
	switch {
	case expected == word.Bare || found == word.Bare:
		return 0
	case expected == found:
		return 0.3
	}
	return -0.7 * weight
}

// familiar are the whole numbers that computers and calendars favour, besides years and powers of two.
var familiar = []int{12, 24, 180, 201, 255, 360, 365, 401, 403, 404, 429, 443, 503, 3600, 8080, 86400}

// chance estimates how often a number in any text has this value.
func chance(value float64) float64 {
	count, last := word.Digits(value)
	if whole := int(value); count > 1 && isWhole(value) && (whole&(whole-1) == 0 || whole >= 1990 && whole <= 2040 || slices.Contains(familiar, whole)) {
		return 0.015
	}
	p := [...]float64{0.04, 0.04, 0.003, 0.0005, 0.00005, 0.00005}[count]
	if count == 2 && last == 5 {
		p *= 2.2
	}
	switch {
	case value < 0.1 || value >= 1000:
		return p * 0.35
	case value >= 10 && value < 32 && count == 2: // counts and days of the month
		return p * 1.6
	}
	return p
}
