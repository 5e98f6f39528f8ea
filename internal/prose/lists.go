package prose

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/wordset"
)

//go:embed lists.txt
var listsText string

// A Vocabulary is lists.txt, read.
type Vocabulary struct {
	Sections      map[string][]string
	Genders       map[string]Gender
	honorifics    map[string]Gender
	Nicknames     map[string][]string // both ways
	CityIndex     Index
	HanHonorifics []string

	HanSurnames, HanGiven                                            []rune
	Cities, Regions, particles, StreetWords, LegalForms, PlaceFields map[string]bool
	PlaceCues, TownPrefixes, Premises                                map[string]bool
	AccountFields, BadgeLabels, nameSuffixes                         map[string]bool
}

// Lists returns the word lists, which no caller may change.
var Lists = sync.OnceValue(func() *Vocabulary {
	v := &Vocabulary{
		Sections: map[string][]string{}, Genders: map[string]Gender{}, honorifics: map[string]Gender{},
		Nicknames: map[string][]string{}, CityIndex: NewIndex(),
	}
	for _, section := range strings.Split(listsText, "\n[")[1:] {
		name, body, _ := strings.Cut(section, "]")
		for item := range strings.FieldsSeq(body) {
			v.Sections[name] = append(v.Sections[name], strings.ReplaceAll(item, "_", " "))
		}
	}
	set := func(section string) map[string]bool { return wordset.From(v.Sections[section]) }
	v.Cities, v.Regions, v.particles = set("cities"), set("regions"), set("particles")
	v.StreetWords, v.LegalForms, v.PlaceFields = set("street words"), set("legal forms"), set("place fields")
	v.PlaceCues, v.TownPrefixes, v.Premises = set("place cues"), set("town prefixes"), set("premises")
	v.BadgeLabels, v.nameSuffixes, v.AccountFields = set("badge labels"), set("name suffixes"), map[string]bool{}
	for _, field := range v.Sections["account fields"] {
		v.AccountFields[strings.ReplaceAll(field, " ", "_")], v.AccountFields[strings.ReplaceAll(field, " ", "")] = true, true
	}
	v.HanHonorifics = v.Sections["han honorifics"]
	v.HanSurnames, v.HanGiven = []rune(v.Sections["han surnames"][0]), []rune(v.Sections["han given"][0])
	for city := range v.Cities {
		v.CityIndex.Add(city, 0)
	}
	for g, prefix := range GenderNames {
		v.addNames(Gender(g), prefix)
	}
	return v
})

// GenderNames start the names of the lists that go by gender.
var GenderNames = [...]string{Unknown: "neutral", Female: "female", Male: "male"}

func (v *Vocabulary) addNames(g Gender, prefix string) {
	for _, honorific := range v.Sections[prefix+" honorifics"] {
		v.honorifics[honorific] = g
	}
	for _, name := range v.Sections[prefix+" surrogates"] {
		v.Genders[Fold(name)] = g
	}
	for _, family := range v.Sections[prefix+" names"] {
		names := strings.Split(family, ",")
		for i, name := range names {
			if other, ok := v.Genders[name]; ok && other != g {
				v.Genders[name] = Unknown
			} else {
				v.Genders[name] = g
			}
			if i > 0 {
				v.Nicknames[name], v.Nicknames[names[0]] = append(v.Nicknames[name], names[0]), append(v.Nicknames[names[0]], name)
			}
		}
	}
}

// Lexicon knows which words are names, and which towns.
var Lexicon = sync.OnceValue(func() *people.Detector { return people.New(people.Config{}) })
