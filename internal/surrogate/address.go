package surrogate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/swar"
)

// minAddress is the length below which a fragment such as "2 B" places nobody,
// and its surrogate could not be told from other text.
const minAddress = 6

// address changes each proper word and number, and keeps words such as "Street".
// Its parts get entries too, since a tool may take street, town and postcode apart.
func (t *Table) address(kind, value string) (string, bool) {
	if prose.IsUnspaced(value) {
		return t.add(kind, value, t.draw(kind, value, func(dice *rand.Rand, attempt int) string {
			if kind == Place {
				return newHanWord(dice, attempt) + "市"
			}
			return fmt.Sprintf("%s市%s路%d号", newHanWord(dice, attempt), newHanWord(dice, 0), 1+dice.IntN(300))
		})), true
	}
	if kind == Place {
		return t.add(Place, value, prose.Recase(t.draw(Place, value, newTown), "", value)), true
	}
	if strings.ContainsAny(value, `%\=`) {
		return "", false
	}
	if len(value) < minAddress && prose.WordAt(value, 0).End < 4 {
		return value, true
	}
	var fake strings.Builder
	for rest := value; rest != ""; {
		n := strings.IndexAny(rest, ",\n") + 1
		if n == 0 {
			n = len(rest)
		}
		start, end := prose.TrimToWords(rest[:n])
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
	if prose.Lists().Cities[part] {
		fake, _ := t.address(Place, part)
		return fake
	}
	fake := prose.MapWords(part, func(word string, _ prose.Word) string {
		if fake, ok := t.known(word); ok {
			return fake
		}
		switch hasDigit := swar.HasDigit(word); {
		case hasDigit && len(word) >= 5 && swar.IndexDigit(word, 0) >= 4: // a street joined to its number
			return t.add(Address, word, t.draw(Address, word, func(dice *rand.Rand, attempt int) string {
				return newTown(dice, attempt) + strconv.Itoa(1+dice.IntN(99))
			}))
		case hasDigit && len(word) >= 5: // a postcode
			return t.add(Address, word, t.draw(Address, word, func(dice *rand.Rand, attempt int) string {
				return scramble(dice, word+strings.Repeat("0", attempt/32))
			}))
		case hasDigit:
			return scramble(t.dice(Address, part+word), word)
		case len(word) <= 2 || prose.Lists().StreetWords[prose.Fold(word)]:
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
