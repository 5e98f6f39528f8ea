package surrogate

import (
	_ "embed"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/wordset"
)

//go:embed lists.txt
var listsText string

// A vocabulary is lists.txt, read.
type vocabulary struct {
	sections      map[string][]string
	genders       map[string]gender
	honorifics    map[string]gender
	nicknames     map[string][]string // both ways
	cityIndex     index
	hanHonorifics []string

	hanSurnames, hanGiven                                            []rune
	cities, regions, particles, streetWords, legalForms, placeFields map[string]bool
	placeCues, townPrefixes, premises                                map[string]bool
	accountFields, badgeLabels, nameSuffixes                         map[string]bool
}

var lists = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		sections: map[string][]string{}, genders: map[string]gender{}, honorifics: map[string]gender{},
		nicknames: map[string][]string{}, cityIndex: newIndex(),
	}
	for _, section := range strings.Split(listsText, "\n[")[1:] {
		name, body, _ := strings.Cut(section, "]")
		for item := range strings.FieldsSeq(body) {
			v.sections[name] = append(v.sections[name], strings.ReplaceAll(item, "_", " "))
		}
	}
	set := func(section string) map[string]bool { return wordset.From(v.sections[section]) }
	v.cities, v.regions, v.particles = set("cities"), set("regions"), set("particles")
	v.streetWords, v.legalForms, v.placeFields = set("street words"), set("legal forms"), set("place fields")
	v.placeCues, v.townPrefixes, v.premises = set("place cues"), set("town prefixes"), set("premises")
	v.badgeLabels, v.nameSuffixes, v.accountFields = set("badge labels"), set("name suffixes"), map[string]bool{}
	for _, field := range v.sections["account fields"] {
		v.accountFields[strings.ReplaceAll(field, " ", "_")], v.accountFields[strings.ReplaceAll(field, " ", "")] = true, true
	}
	v.hanHonorifics = v.sections["han honorifics"]
	v.hanSurnames, v.hanGiven = []rune(v.sections["han surnames"][0]), []rune(v.sections["han given"][0])
	for city := range v.cities {
		v.cityIndex.add(city, 0)
	}
	for g, prefix := range genderNames {
		v.addNames(gender(g), prefix)
	}
	return v
})

var genderNames = [...]string{unknown: "neutral", female: "female", male: "male"}

func (v *vocabulary) addNames(g gender, prefix string) {
	for _, honorific := range v.sections[prefix+" honorifics"] {
		v.honorifics[honorific] = g
	}
	for _, name := range v.sections[prefix+" surrogates"] {
		v.genders[fold(name)] = g
	}
	for _, family := range v.sections[prefix+" names"] {
		names := strings.Split(family, ",")
		for i, name := range names {
			if other, ok := v.genders[name]; ok && other != g {
				v.genders[name] = unknown
			} else {
				v.genders[name] = g
			}
			if i > 0 {
				v.nicknames[name], v.nicknames[names[0]] = append(v.nicknames[name], names[0]), append(v.nicknames[names[0]], name)
			}
		}
	}
}

// compound joins a first part and an ending, with more syllables between as the short ones run out.
func compound(dice *rand.Rand, attempt int, endings string) string {
	sections := lists().sections
	word := pick(dice, sections["first parts"])
	for range attempt / 12 {
		word += pick(dice, sections["syllables"])
	}
	return word + pick(dice, sections[endings])
}

func newSurname(dice *rand.Rand, attempt int) string {
	return compound(dice, attempt, "surname endings")
}
func newTown(dice *rand.Rand, attempt int) string  { return compound(dice, attempt, "town endings") }
func newBrand(dice *rand.Rand, attempt int) string { return compound(dice, attempt, "brand endings") }

func newGiven(dice *rand.Rand, attempt int, g gender) string {
	const listed = 12
	if attempt < listed {
		return pick(dice, lists().sections[genderNames[g]+" surrogates"])
	}
	return compound(dice, attempt-listed, genderNames[g]+" endings")
}

func newHanWord(dice *rand.Rand, attempt int) string {
	var word []rune
	for range 2 + attempt/16 {
		word = append(word, pick(dice, lists().hanGiven))
	}
	return string(word)
}
