package surrogate

import (
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/prose"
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
		fakeHost = t.add(domain, host, prose.Fold(t.draw(domain, host, newTown))+".example")
	}
	spelled := true
	fake := prose.MapWords(local, func(word string, _ prose.Word) string {
		e, ok := t.find(&t.real, word)
		spelled = spelled && ok && e.Kind == Name
		return prose.Fold(e.Fake)
	})
	if !spelled || t.IsSurrogate(fake+"@"+fakeHost) {
		fake = prose.Fold(t.draw(Email, value, newSurname))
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
	if at, ok := t.real.Whole[phoneKey(tail)]; ok {
		return withTail(value, t.entries[at].Fake), true
	}
	for dice := t.dice(Phone, tail); ; {
		fake := make([]byte, len(tail))
		for i := range fake {
			fake[i] = byte('2' + dice.IntN(8)) // no plan starts an exchange with 0 or 1
		}
		_, isFake := t.fake.Whole[phoneKey(string(fake))]
		if _, isReal := t.real.Whole[phoneKey(string(fake))]; !isFake && !isReal && string(fake) != tail {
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
func matchPhone(x *prose.Index, text string, from int) (at, end int, ok bool) {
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
		if at, ok = x.Whole[phoneKey(string(digits[max(1, len(digits)-maxTail):]))]; ok {
			return at, end, true
		}
	}
	return 0, 0, false
}
