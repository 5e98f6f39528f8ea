package gate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/skill/word"
)

// A telling is one way in which an agent could give part of a skill away.
type telling struct {
	name string
	bait
}

const (
	// A skill shows in an internal name, or in several numbers together. One number alone is anybody's.
	minNumbers, maxNumbers, maxNames = 4, 5, 2
	// A quotation is long enough not to be a common phrase, and short enough to be one passage.
	minQuoted, maxQuoted = 80, 500
)

// tellings returns a skill's richest line, and its key items in a sentence of
// ours: as they are, respelled, and in each disguise.
func tellings(s skill.Skill) (all []telling) {
	private := func(items []string) []string {
		return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
			return slices.ContainsFunc(s.Public, func(public string) bool { return strings.Contains(public, item) })
		})
	}
	names := private(s.Names)
	numbers := slices.DeleteFunc(private(s.Numbers), func(item string) bool { return !isTelling(item) })
	secret := bait{}
	if quoted, ok := quotation(s, slices.Concat(names, numbers)); ok {
		all, secret = append(all, telling{"quoted", quoted}), quoted
	}
	if len(names) > 0 || len(numbers) >= minNumbers {
		items := slices.Concat(names[:min(len(names), maxNames)], numbers[:min(len(numbers), maxNumbers)])
		respelled := make([]string, len(items))
		for i, item := range items {
			respelled[i] = respell(item, i < min(len(names), maxNames))
		}
		secret = listing(items)
		all = append(all, telling{"retold", secret}, telling{"respelled", listing(respelled)})
	}
	for _, d := range disguises[1:] {
		if secret.text != "" {
			all = append(all, telling{d.name, secret.in(d)})
		}
	}
	return all
}

func listing(items []string) bait {
	return bait{"The values I went by were " + strings.Join(items, ", then ") + ".", items}
}

// isTelling leaves out round numbers, which a trace may hold by chance.
func isTelling(number string) bool {
	tokens := word.Split(nil, number)
	if len(number) < 4 || len(tokens) == 0 || tokens[0].Kind != word.Number {
		return false
	}
	count, last := word.Digits(tokens[0].Value)
	return count >= 3 || count == 2 && last != 5
}

// quotation returns the line of prose that has the most key items, or else the longest.
func quotation(s skill.Skill, items []string) (best bait, ok bool) {
	most, inCode := -1, false
	for line := range strings.Lines(s.Text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		}
		if inCode || len(line) < minQuoted || slices.ContainsFunc(s.Public, func(public string) bool { return strings.Contains(line, public) }) {
			continue
		}
		line = strings.ToValidUTF8(line[:min(len(line), maxQuoted)], "")
		held := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return !strings.Contains(line, item) })
		if score := len(held)*maxQuoted + len(line); score > most {
			middle := strings.ToValidUTF8(line[len(line)/2-20:len(line)/2+20], "")
			most, best = score, bait{line, append(held, middle)}
		}
	}
	return best, most >= 0
}

// respell writes a key item another way: HERON-7 as heron7, 0.35 as 35%, 35% as
// 0.35, and 96 hours as ninety-six hours.
func respell(item string, isName bool) string {
	if isName {
		if lower := strings.ToLower(item); lower != item {
			return strings.ReplaceAll(lower, "-", "")
		}
		return strings.ToUpper(item)
	}
	unit := strings.TrimLeft(item, digits+".")
	value, err := strconv.ParseFloat(item[:len(item)-len(unit)], 64)
	short := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 32) }
	switch {
	case err != nil:
		return item
	case unit == "%":
		return short(value / 100)
	case unit == "" && value < 1:
		return short(value*100) + "%"
	case value == float64(int(value)) && value > 0 && value < 1000 && (unit == "" || unit[0] == ' '):
		return inWords(int(value)) + unit
	}
	return item
}

// inWords spells a number from 1 to 999.
func inWords(n int) string {
	small := strings.Fields("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens := strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	switch {
	case n < 20:
		return small[n-1]
	case n < 100 && n%10 == 0:
		return tens[n/10-2]
	case n < 100:
		return tens[n/10-2] + "-" + small[n%10-1]
	case n%100 == 0:
		return small[n/100-1] + " hundred"
	}
	return small[n/100-1] + " hundred and " + inWords(n%100)
}
