package rules

// accented reports whether b starts an accented Latin letter.
func accented(b byte) bool { return b >= 0xC3 && b <= 0xC5 }

// startsWord reports whether the letter at i is the first of a word. Words end
// at changes of case too, as in apiKey and APIKey.
func startsWord(text string, i int) bool {
	before := at(text, i-1)
	return !is(before, letter) || is(at(text, i), upper) && (is(before, lower) || is(at(text, i+1), lower))
}

// endsWord reports whether a word ends just before i.
func endsWord(text string, i int) bool {
	return !is(at(text, i), letter) || is(at(text, i-1), lower) && is(text[i], upper)
}

const longestWord = 24

// wordEnd returns the end of the word that starts at i.
func wordEnd(text string, i int) int {
	return skip(text, skip(text, i, i+longestWord, upper), i+longestWord, lower)
}

// wordStart returns the start of the word that ends at end.
func wordStart(text string, end int) int {
	if start := skipBack(text, end, end-longestWord, lower); start < end {
		return skipBack(text, start, start-1, upper)
	}
	return skipBack(text, end, end-longestWord, upper)
}

func lastWord(text string) string { return text[wordStart(text, len(text)):] }

// wordBefore returns the word that ends at i, or one joiner before.
func wordBefore(text string, i int) string {
	end := skipBack(text, i, i-1, joiner)
	return lastWord(text[:max(end, 0)])
}

// wordAfter returns the word that follows a space at i.
func wordAfter(text string, i int) string {
	if at(text, i) != ' ' {
		return ""
	}
	return text[i+1 : wordEnd(text, i+1)]
}

// alphabetic reports whether b starts a Latin, Greek or Cyrillic letter outside ASCII.
func alphabetic(b byte) bool { return b >= 0xC3 && b <= 0xD3 }

// skipSpelled is skip that also passes over alphabetic letters.
func skipSpelled(text string, i, limit int, c class) int {
	for i = skip(text, i, limit, c); i < limit && alphabetic(at(text, i)) && i+2 <= len(text); {
		i = skip(text, i+2, limit, c)
	}
	return i
}

// wordRunEnd returns the end of the run of visible ASCII and Latin, Greek or Cyrillic letters at i.
func wordRunEnd(text string, i, limit int) int {
	for {
		if i = skip(text, i, limit, visible); i >= limit || at(text, i) < 0xC2 || text[i] > 0xD3 || at(text, i+1) == 0xA0 && text[i] == 0xC2 || i+2 > len(text) {
			return i
		}
		i += 2
	}
}
