package rules

import "github.com/traceveil/traceveil/internal/ascii"

// nameBefore returns the word that introduces the value at start: the one before
// it in the text, or else the last of the field. Words such as "number" and "is"
// are passed over.
func (s *scanner) nameBefore(start int) string {
	text := s.text
	if start <= 1 {
		text, start = s.field, len(s.field)
	}
	for range 3 {
		end := start
		for end > max(start-6, 0) && oneOf(text[end-1], " \t:=\"'`#_-.*[(>\\") {
			end--
		}
		if hasFold(text, end-len("sha256"), "sha") {
			end -= len("256")
		}
		start = wordStart(text, end)
		if word := text[start:end]; !numberWords.has(word) {
			return word
		}
	}
	return ""
}

// namedHarmless reports whether the value at start is introduced as an order
// number, a size, a hash or the like.
func (s *scanner) namedHarmless(start int) bool {
	before := window(s.text, start-18, start)
	return references.has(s.nameBefore(start)) || count(before, wide) > 0 && ascii.HasAnyPart(before, wideReferences...)
}

// isMeasure reports whether a unit follows the number that ends at end.
func isMeasure(text string, end int) bool {
	return units.has(wordAfter(text, end)) || prefixAt(text, end, "台", "元", "次", "条", "字节") > 0
}

// namedID is like namedHarmless, and also accepts a plain "id".
func (s *scanner) namedID(start int) bool {
	return idWords.has(s.nameBefore(start)) || s.namedHarmless(start)
}
