package surrogate

import (
	"math/rand/v2"

	"github.com/traceveil/traceveil/internal/prose"
)

// compound joins a first part and an ending, with more syllables between as the short ones run out.
func compound(dice *rand.Rand, attempt int, endings string) string {
	sections := prose.Lists().Sections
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

func newGiven(dice *rand.Rand, attempt int, g prose.Gender) string {
	const listed = 12
	if attempt < listed {
		return pick(dice, prose.Lists().Sections[prose.GenderNames[g]+" surrogates"])
	}
	return compound(dice, attempt-listed, prose.GenderNames[g]+" endings")
}

func newHanWord(dice *rand.Rand, attempt int) string {
	var word []rune
	for range 2 + attempt/16 {
		word = append(word, pick(dice, prose.Lists().HanGiven))
	}
	return string(word)
}
