package rules

import "strings"

// listedCodes occur in the telling words for codes that come in lists.
var listedCodes = []string{"odes", "ODES", "ackup", "ecovery", "digos", "恢复码", "备用码"}

// findCodes finds a list of backup codes: the first soon after the words at m, and
// the others by having its length.
func (s *scanner) findCodes(m mention) {
	text, size := s.text, 0
	for i, limit := m.end, m.end+96; i < min(limit, len(text)); {
		end := withSecondHalf(text, i, skip(text, i, i+64, tokenByte))
		switch word := text[i:end]; {
		case size == 0 && isBackupCode(word) && !s.namedID(i), size > 0 && len(word) == size && (isBackupCode(word) || word[size/2] == '-'):
			s.report(rulePassword, i, end)
			size, limit, s.done.codes = len(word), end+24, end
		case len(word) > 4 && (size > 0 || hasFold(word, 0, "codes")):
			return
		}
		i = max(end, i+1)
	}
}

// withSecondHalf returns the end of the code that starts with text[start:end], as in "123 456".
func withSecondHalf(text string, start, end int) int {
	if n := end - start; n >= 3 && n <= 5 && at(text, end) == ' ' && skip(text, end+1, end+7, digit) == end+1+n && all(text[start:end], digit) {
		return end + 1 + n
	}
	return end
}

func isBackupCode(v string) bool {
	if len(v) < 6 || len(v) > 40 || isUUID(v) || isMask(v) || strings.Contains(v, "_") || dateEnd(v, 0) > 0 && isYear(v) {
		return false
	}
	group := skipAll(v, 0, alnum)
	grouped := group >= 4 && group < len(v) && (len(v)+1)%(group+1) == 0 && v[len(v)-group-1] == '-'
	return count(v, digit) >= 4 || (mixed(v) && len(v) >= 8 || grouped) && !wordy(v) || grouped && present(v)&lower == 0
}

// findLoginCode finds the code in "use 123456 to sign in".
func (s *scanner) findLoginCode(m mention) {
	end := m.start - len(" to ")
	if !hasFold(s.text, end, " to ") {
		return
	}
	if start := skipBack(s.text, end, end-9, digit); start > 0 && end-start >= 6 && prefixAt(s.text, wordStart(s.text, start-1), "code ", "use ", "enter ") > 0 {
		s.report(rulePassword, start, end)
	}
}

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
