package surrogate

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/swar"
)

func (t *Table) name(value string) (string, bool) {
	if prose.IsUnspaced(value) {
		return t.hanName(value), true
	}
	p := prose.ReadPerson(value)
	if len(p.Words) == 0 || strings.ContainsAny(value, `%\=&`) {
		return "", false
	}
	fake := prose.MapWords(value, func(word string, w prose.Word) string {
		switch {
		case slices.Contains(p.Words, word):
			return t.nameWord(word, p)
		case utf8.RuneCountInString(word) > 1 || strings.HasSuffix(value[:w.Start], "'") || strings.HasSuffix(value[:w.Start], "’"):
			return word
		}
		return t.initial(word, p)
	})
	if _, ok := t.known(value); !ok {
		t.add(Name, value, fake)
	}
	return fake, true
}

func (t *Table) nameWord(word string, p prose.Person) string {
	if fake, ok := t.known(word); ok {
		return fake
	}
	fake, linked := "", false
	if word != p.Surname {
		fake, linked = t.otherSpelling(word, p)
	}
	g := p.Gender
	if g == prose.Unknown {
		g = genderOf(word)
	}
	switch {
	case linked:
	case word == p.Surname || len(p.Words) > 2 && word != p.Given() && g == prose.Unknown:
		fake = t.draw(Name, word, newSurname)
	default:
		fake = t.draw(Name, word, func(dice *rand.Rand, attempt int) string { return newGiven(dice, attempt, g) })
	}
	fake = t.add(Name, word, prose.Recase(prose.Title(fake), "", word))
	if stem := word[prose.WordAt(word, prose.WordAt(word, 0).End).Start:]; len(stem) > 3 { // the Brien of o_brien.txt
		t.add(Name, stem, fake)
	}
	return fake
}

// recent is how many of the latest entries are searched for a relative or a nickname.
const recent = 1000

// people returns the full names in the table, with their surrogates.
func (t *Table) people() (real, fake []prose.Person, names []string) {
	for _, e := range t.entries[max(0, len(t.entries)-recent):] {
		if e.Kind == Name && strings.Contains(e.Real, " ") {
			if r, f := prose.ReadPerson(e.Real), prose.ReadPerson(e.Fake); r.Given() != "" && f.Given() != "" {
				real, fake, names = append(real, r), append(fake, f), append(names, e.Real)
			}
		}
	}
	return real, fake, names
}

// otherSpelling returns the surrogate of the one known first name that word is
// short or long for, unless surnames show that they are two people.
func (t *Table) otherSpelling(word string, p prose.Person) (string, bool) {
	var found []string
	for _, other := range prose.Lists().Nicknames[prose.Fold(word)] {
		if e, ok := t.find(&t.real, other); ok && e.Kind == Name && !t.isSomeoneElse(e.Fake, p) && !slices.Contains(found, prose.Fold(e.Fake)) {
			found = append(found, prose.Fold(e.Fake))
		}
	}
	if len(found) == 0 && t.Same != nil && p.Surname == "" {
		const maxAsked = 4
		_, fake, names := t.people()
		for i := max(0, len(names)-maxAsked); i < len(names); i++ {
			if t.Same(word, names[i]) && !slices.Contains(found, prose.Fold(fake[i].Given())) {
				found = append(found, prose.Fold(fake[i].Given()))
			}
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// isSomeoneElse reports whether a surrogate first name goes with a surname that is not p's.
func (t *Table) isSomeoneElse(given string, p prose.Person) bool {
	if p.Surname == "" {
		return false
	}
	real, fake, _ := t.people()
	for i := range real {
		if strings.EqualFold(fake[i].Given(), given) && !strings.EqualFold(real[i].Surname, p.Surname) {
			return true
		}
	}
	return false
}

// initial follows the first name that it stands for, if that is known.
func (t *Table) initial(letter string, p prose.Person) string {
	if p.Given() == "" {
		real, fake, _ := t.people()
		for i := range real {
			if strings.EqualFold(real[i].Surname, p.Surname) && strings.HasPrefix(prose.Fold(real[i].Given()), prose.Fold(letter)) {
				return prose.Recase(fake[i].Given()[:1], "", letter)
			}
		}
	}
	// The initial must not make this person pass for another with the same surname.
	surname, _ := t.known(p.Surname)
	first := t.dice("initial", letter).IntN(26)
	for step := range 26 {
		fake := string(rune('A' + (first+step)%26))
		if !strings.EqualFold(fake, letter) && !t.IsSurrogate(fake+". "+surname) {
			return prose.Recase(fake, "", letter)
		}
	}
	return "X"
}

func genderOf(name string) prose.Gender {
	name = prose.Fold(name)
	if g, ok := prose.Lists().Genders[name]; ok {
		return g
	}
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case ends("a", "ine", "elle", "ette", "een", "lyn", "ique", "iko", "ith", "ild", "anne", "ie"):
		return prose.Female
	case ends("o", "us", "rt", "ld", "rd", "ick", "esh", "ander", "mir", "slav", "ck", "ev"):
		return prose.Male
	}
	return prose.Unknown
}

// hanName keeps a Chinese name's length and a title after it, and gives relatives one surname.
func (t *Table) hanName(value string) string {
	for _, honorific := range prose.Lists().HanHonorifics {
		if name, ok := strings.CutSuffix(value, honorific); ok && utf8.RuneCountInString(name) > 1 {
			fake, _ := t.Surrogate(Name, name)
			return fake + honorific
		}
	}
	runes := []rune(value)
	fake := t.draw(Name, value, func(dice *rand.Rand, attempt int) string {
		name := []rune{pick(t.dice("surname", string(runes[0])), prose.Lists().HanSurnames)}
		if rest := string(runes[1:]); attempt < 8 && slices.Contains(prose.Lists().HanHonorifics, rest) {
			if attempt > 0 {
				name[0] = pick(dice, prose.Lists().HanSurnames)
			}
			return string(name) + rest
		}
		for range min(max(len(runes)-1, 1), 2) + attempt/16 {
			name = append(name, pick(dice, prose.Lists().HanGiven))
		}
		return string(name)
	})
	if given := []rune(fake)[1:]; len(runes) == 3 && len(given) == 2 && string(given) != string(runes[1:]) &&
		unicode.Is(unicode.Han, runes[1]) && !t.IsSurrogate(string(given)) {
		t.add(Name, string(runes[1:]), string(given))
	}
	return t.add(Name, value, fake)
}

// company keeps a legal form such as "GmbH", and the name alone gets an entry too.
func (t *Table) company(value string) string {
	if prose.IsUnspaced(value) {
		return t.add(Company, value, t.draw(Company, value, func(dice *rand.Rand, attempt int) string { return newHanWord(dice, attempt) + "实业" }))
	}
	if at := strings.LastIndexByte(value, ' '); at > 0 && prose.Lists().LegalForms[prose.Fold(value[at+1:])] {
		if name, ok := t.Surrogate(Company, value[:at]); ok {
			return t.add(Company, value, name+value[at:])
		}
	}
	return t.add(Company, value, t.draw(Company, value, newBrand))
}

// account follows its owner's surrogate name where it spells the name. Any other
// maps whole, so that the words of dark_knight_7 stay ordinary elsewhere.
func (t *Table) account(value string) (string, bool) {
	spelled := true
	for w := range prose.Words(value) {
		e, ok := t.find(&t.real, value[w.Start:w.End])
		spelled = spelled && ok && e.Kind == Name
	}
	if spelled || !strings.ContainsAny(value, "._-") && !swar.HasDigit(value) || strings.ContainsAny(value, ` %\=&`) {
		return t.name(value)
	}
	return t.add(Username, value, t.draw(Username, value, func(dice *rand.Rand, attempt int) string {
		return prose.Recase(newSurname(dice, attempt), "", value) + strconv.Itoa(10+dice.IntN(90))
	})), true
}
