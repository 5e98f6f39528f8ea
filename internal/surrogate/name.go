package surrogate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type gender uint8

const (
	unknown gender = iota
	female
	male
)

// A person is a name taken apart.
type person struct {
	gender  gender // as an honorific tells it
	titled  bool
	words   []string // less honorifics, particles, suffixes and initials
	surname string
	initial bool
}

func readPerson(name string) (p person) {
	beforeComma := 0
	for w := range nameWords(name) {
		word := name[w.start:w.end]
		g, isTitle := lists().honorifics[fold(word)]
		switch {
		case isTitle && w.end < len(name) && len(p.words) == 0:
			p.gender, p.titled = max(p.gender, g), true
		case utf8.RuneCountInString(word) == 1:
			p.initial = p.initial || len(p.words) == 0
		case !isAffix(name, w, len(p.words) == 0 && !p.initial):
			if p.words = append(p.words, word); strings.HasPrefix(name[w.end:], ",") && beforeComma == 0 {
				beforeComma = len(p.words)
			}
		}
	}
	switch n := len(p.words); {
	case beforeComma > 0 && beforeComma < n: // Thompson, Margaret
		p.surname = p.words[beforeComma-1]
	case n > 1, n == 1 && (p.titled || p.initial || beforeComma > 0):
		p.surname = p.words[n-1]
	}
	return p
}

// isAffix reports whether w is a suffix such as Jr, or a particle that leads to a
// surname. The same letters are a name in Minh Le, and as the first word of Bin Zhang.
func isAffix(name string, w token, first bool) bool {
	word, next := name[w.start:w.end], wordAt(name, w.end)
	if lists().nameSuffixes[fold(word)] {
		return word != name
	}
	leads := next.start == w.end+1 && next.end > next.start && !lists().nameSuffixes[fold(name[next.start:next.end])]
	return lists().particles[fold(word)] && leads && (!first || !isCapital(word))
}

func (p person) given() string {
	for _, word := range p.words {
		if word != p.surname {
			return word
		}
	}
	return ""
}

func (p person) isFull() bool { return len(p.words) > 1 }

func (t *Table) name(value string) (string, bool) {
	if isUnspaced(value) {
		return t.hanName(value), true
	}
	p := readPerson(value)
	if len(p.words) == 0 || strings.ContainsAny(value, `%\=&`) {
		return "", false
	}
	fake := mapWords(value, func(word string, w token) string {
		switch {
		case slices.Contains(p.words, word):
			return t.nameWord(word, p)
		case utf8.RuneCountInString(word) > 1 || strings.HasSuffix(value[:w.start], "'") || strings.HasSuffix(value[:w.start], "’"):
			return word
		}
		return t.initial(word, p)
	})
	if _, ok := t.known(value); !ok {
		t.add(Name, value, fake)
	}
	return fake, true
}

func (t *Table) nameWord(word string, p person) string {
	if fake, ok := t.known(word); ok {
		return fake
	}
	fake, linked := "", false
	if word != p.surname {
		fake, linked = t.otherSpelling(word, p)
	}
	g := p.gender
	if g == unknown {
		g = genderOf(word)
	}
	switch {
	case linked:
	case word == p.surname || len(p.words) > 2 && word != p.given() && g == unknown:
		fake = t.draw(Name, word, newSurname)
	default:
		fake = t.draw(Name, word, func(dice *rand.Rand, attempt int) string { return newGiven(dice, attempt, g) })
	}
	fake = t.add(Name, word, recase(title(fake), "", word))
	if stem := word[wordAt(word, wordAt(word, 0).end).start:]; len(stem) > 3 { // the Brien of o_brien.txt
		t.add(Name, stem, fake)
	}
	return fake
}

// recent is how many of the latest entries are searched for a relative or a nickname.
const recent = 1000

// people returns the full names in the table, with their surrogates.
func (t *Table) people() (real, fake []person, names []string) {
	for _, e := range t.entries[max(0, len(t.entries)-recent):] {
		if e.Kind == Name && strings.Contains(e.Real, " ") {
			if r, f := readPerson(e.Real), readPerson(e.Fake); r.given() != "" && f.given() != "" {
				real, fake, names = append(real, r), append(fake, f), append(names, e.Real)
			}
		}
	}
	return real, fake, names
}

// otherSpelling returns the surrogate of the one known first name that word is
// short or long for, unless surnames show that they are two people.
func (t *Table) otherSpelling(word string, p person) (string, bool) {
	var found []string
	for _, other := range lists().nicknames[fold(word)] {
		if e, ok := t.find(&t.real, other); ok && e.Kind == Name && !t.isSomeoneElse(e.Fake, p) && !slices.Contains(found, fold(e.Fake)) {
			found = append(found, fold(e.Fake))
		}
	}
	if len(found) == 0 && t.Same != nil && p.surname == "" {
		const maxAsked = 4
		_, fake, names := t.people()
		for i := max(0, len(names)-maxAsked); i < len(names); i++ {
			if t.Same(word, names[i]) && !slices.Contains(found, fold(fake[i].given())) {
				found = append(found, fold(fake[i].given()))
			}
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// isSomeoneElse reports whether a surrogate first name goes with a surname that is not p's.
func (t *Table) isSomeoneElse(given string, p person) bool {
	if p.surname == "" {
		return false
	}
	real, fake, _ := t.people()
	for i := range real {
		if strings.EqualFold(fake[i].given(), given) && !strings.EqualFold(real[i].surname, p.surname) {
			return true
		}
	}
	return false
}

// initial follows the first name that it stands for, if that is known.
func (t *Table) initial(letter string, p person) string {
	if p.given() == "" {
		real, fake, _ := t.people()
		for i := range real {
			if strings.EqualFold(real[i].surname, p.surname) && strings.HasPrefix(fold(real[i].given()), fold(letter)) {
				return recase(fake[i].given()[:1], "", letter)
			}
		}
	}
	// The initial must not make this person pass for another with the same surname.
	surname, _ := t.known(p.surname)
	first := t.dice("initial", letter).IntN(26)
	for step := range 26 {
		fake := string(rune('A' + (first+step)%26))
		if !strings.EqualFold(fake, letter) && !t.IsSurrogate(fake+". "+surname) {
			return recase(fake, "", letter)
		}
	}
	return "X"
}

func genderOf(name string) gender {
	name = fold(name)
	if g, ok := lists().genders[name]; ok {
		return g
	}
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case ends("a", "ine", "elle", "ette", "een", "lyn", "ique", "iko", "ith", "ild", "anne", "ie"):
		return female
	case ends("o", "us", "rt", "ld", "rd", "ick", "esh", "ander", "mir", "slav", "ck", "ev"):
		return male
	}
	return unknown
}

// hanName keeps a Chinese name's length and a title after it, and gives relatives one surname.
func (t *Table) hanName(value string) string {
	for _, honorific := range lists().hanHonorifics {
		if name, ok := strings.CutSuffix(value, honorific); ok && utf8.RuneCountInString(name) > 1 {
			fake, _ := t.Surrogate(Name, name)
			return fake + honorific
		}
	}
	runes := []rune(value)
	fake := t.draw(Name, value, func(dice *rand.Rand, attempt int) string {
		name := []rune{pick(t.dice("surname", string(runes[0])), lists().hanSurnames)}
		if rest := string(runes[1:]); attempt < 8 && slices.Contains(lists().hanHonorifics, rest) {
			if attempt > 0 {
				name[0] = pick(dice, lists().hanSurnames)
			}
			return string(name) + rest
		}
		for range min(max(len(runes)-1, 1), 2) + attempt/16 {
			name = append(name, pick(dice, lists().hanGiven))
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
	if isUnspaced(value) {
		return t.add(Company, value, t.draw(Company, value, func(dice *rand.Rand, attempt int) string { return newHanWord(dice, attempt) + "实业" }))
	}
	if at := strings.LastIndexByte(value, ' '); at > 0 && lists().legalForms[fold(value[at+1:])] {
		if name, ok := t.Surrogate(Company, value[:at]); ok {
			return t.add(Company, value, name+value[at:])
		}
	}
	return t.add(Company, value, t.draw(Company, value, newBrand))
}
