package surrogate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
)

// email follows the owner's surrogate name where the address spells the name.
// Its domain is under .example, which can reach nobody.
func (t *Table) email(value string) (string, bool) {
	local, host, ok := strings.Cut(value, "@")
	if !ok || local == "" || host == "" {
		return "", false
	}
	fakeHost, ok := t.known(host)
	if !ok {
		fakeHost = t.add(domain, host, fold(t.draw(domain, host, newTown))+".example")
	}
	spelled := true
	fake := mapWords(local, func(word string, _ token) string {
		e, ok := t.find(&t.real, word)
		spelled = spelled && ok && e.Kind == Name
		return fold(e.Fake)
	})
	if !spelled || t.IsSurrogate(fake+"@"+fakeHost) {
		fake = fold(t.draw(Email, value, newSurname))
	}
	return t.add(Email, value, fake+"@"+fakeHost), true
}

// A phone number is known by its last digits, which are the same with or without
// a country code. Only those change, and each in its place, so any layout works.
const (
	minTail   = 6
	maxTail   = 9
	phoneSpan = 32 // the most bytes that a number takes
)

func phoneKey(tail string) string { return "\x00" + tail }

func (t *Table) phone(value string) (string, bool) {
	if at := strings.IndexFunc(value, unicode.IsLetter); at > 0 && len(value)-at <= len("extension 123456") {
		fake, ok := t.phone(value[:at])
		return fake + value[at:], ok
	}
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, value)
	if len(digits) <= minTail || len(digits) > 15 || strings.ContainsFunc(value, unicode.IsLetter) {
		return "", false
	}
	tail := digits[max(1, len(digits)-maxTail):]
	if at, ok := t.real.whole[phoneKey(tail)]; ok {
		return withTail(value, t.entries[at].Fake), true
	}
	for dice := t.dice(Phone, tail); ; {
		fake := make([]byte, len(tail))
		for i := range fake {
			fake[i] = byte('2' + dice.IntN(8)) // no plan starts an exchange with 0 or 1
		}
		_, isFake := t.fake.whole[phoneKey(string(fake))]
		if _, isReal := t.real.whole[phoneKey(string(fake))]; !isFake && !isReal && string(fake) != tail {
			return withTail(value, t.add(Phone, tail, string(fake))), true
		}
	}
}

// withTail writes tail over the last digits of a number.
func withTail(number, tail string) string {
	out := []byte(number)
	for i := len(out) - 1; i >= 0 && tail != ""; i-- {
		if ascii.IsDigit(out[i]) {
			out[i], tail = tail[len(tail)-1], tail[:len(tail)-1]
		}
	}
	return string(out)
}

// matchPhone returns the entry of the known number that starts at text[from], and where it ends.
func (x *index) matchPhone(text string, from int) (at, end int, ok bool) {
	var buffer [phoneSpan]byte
	digits := buffer[:0]
	for end = from + 1; end <= min(len(text), from+phoneSpan) && len(digits) < 15; end++ {
		if c := text[end-1]; ascii.IsDigit(c) {
			digits = append(digits, c)
		} else if strings.IndexByte(" -.()/", c) < 0 {
			break
		}
		if !ascii.IsDigit(text[end-1]) || end < len(text) && ascii.IsDigit(text[end]) || len(digits) <= minTail {
			continue
		}
		if at, ok = x.whole[phoneKey(string(digits[max(1, len(digits)-maxTail):]))]; ok {
			return at, end, true
		}
	}
	return 0, 0, false
}

// minAddress is the length below which a fragment such as "2 B" places nobody,
// and its surrogate could not be told from other text.
const minAddress = 6

// address changes each proper word and number, and keeps words such as "Street".
// Its parts get entries too, since a tool may take street, town and postcode apart.
func (t *Table) address(kind, value string) (string, bool) {
	if isUnspaced(value) {
		return t.add(kind, value, t.draw(kind, value, func(dice *rand.Rand, attempt int) string {
			if kind == Place {
				return newHanWord(dice, attempt) + "市"
			}
			return fmt.Sprintf("%s市%s路%d号", newHanWord(dice, attempt), newHanWord(dice, 0), 1+dice.IntN(300))
		})), true
	}
	if kind == Place {
		return t.add(Place, value, recase(t.draw(Place, value, newTown), "", value)), true
	}
	if strings.ContainsAny(value, `%\=`) {
		return "", false
	}
	if len(value) < minAddress && wordAt(value, 0).end < 4 {
		return value, true
	}
	var fake strings.Builder
	for rest := value; rest != ""; {
		n := strings.IndexAny(rest, ",\n") + 1
		if n == 0 {
			n = len(rest)
		}
		start, end := trimToWords(rest[:n])
		fake.WriteString(rest[:start] + t.addressPart(rest[start:end]) + strings.ReplaceAll(rest[end:n], "\n", ", "))
		rest = rest[n:]
	}
	if _, ok := t.known(value); !ok && fake.String() != value && !strings.Contains(value, "\n") {
		t.add(Address, value, fake.String())
	}
	return fake.String(), fake.String() != value
}

func (t *Table) addressPart(part string) string {
	if fake, ok := t.known(part); ok {
		return fake
	}
	if lists().cities[part] {
		fake, _ := t.address(Place, part)
		return fake
	}
	fake := mapWords(part, func(word string, _ token) string {
		if fake, ok := t.known(word); ok {
			return fake
		}
		switch hasDigit := strings.ContainsAny(word, "0123456789"); {
		case hasDigit && len(word) >= 5 && strings.IndexAny(word, "0123456789") >= 4: // a street joined to its number
			return t.add(Address, word, t.draw(Address, word, func(dice *rand.Rand, attempt int) string {
				return newTown(dice, attempt) + strconv.Itoa(1+dice.IntN(99))
			}))
		case hasDigit && len(word) >= 5: // a postcode
			return t.add(Address, word, t.draw(Address, word, func(dice *rand.Rand, attempt int) string {
				return scramble(dice, word+strings.Repeat("0", attempt/32))
			}))
		case hasDigit:
			return scramble(t.dice(Address, part+word), word)
		case len(word) <= 2 || lists().streetWords[fold(word)]:
			return word
		}
		fake, _ := t.address(Place, word)
		return fake
	})
	if _, ok := t.known(part); !ok && fake != part && strings.Contains(part, " ") && len(part) >= minAddress {
		t.add(Address, part, fake)
	}
	return fake
}

// scramble changes every digit and capital of a house number or postcode.
func scramble(dice *rand.Rand, word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case '0' <= r && r <= '9':
			return '1' + (r-'0'+dice.Int32N(8))%9
		case 'A' <= r && r <= 'Z':
			return 'A' + (r-'A'+1+dice.Int32N(25))%26
		}
		return r
	}, word)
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
