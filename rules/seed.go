package rules

// notSeedWords are in nearly every sentence, and in no wallet's list of words.
var notSeedWords = newWordSet(`the and for with your are not was from but its`)

// findSeed finds the words that restore a wallet, soon after their name at m: twelve or more,
// on one line or several, which may be numbered.
func (s *scanner) findSeed(m mention) {
	const reach, fewest, most, widestGap = 256, 12, 24, 16
	text := s.text
	start, end, words, letters := 0, 0, 0, 0
	for i := max(m.end, s.done.seed); i < len(text) && words < most && (words > 0 || i < m.end+reach); {
		next := skipAll(text, i, letter)
		word := text[i:next]
		if len(word) >= 3 && len(word) <= 8 && all(word, lower) && !notSeedWords.has(word) && !oneOf(at(text, next), ":=") {
			if words++; words == 1 {
				start, letters = i, 0
			}
			end, letters = next, letters+len(word)
		} else if words >= fewest {
			break
		} else {
			words = 0
		}
		i = max(skipAny(text, next, widestGap, " \t\r\n,|0123456789.)"), i+1)
		s.done.seed = i
	}
	if words >= fewest && 2*letters > 7*words { // an assembler's mnemonics are shorter
		s.report(rulePassword, start, end)
	}
}
