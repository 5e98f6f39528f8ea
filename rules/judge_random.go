package rules

import "strings"

// judged is how much of a long value is read to tell what it is.
const judged = 96

// wordy reports whether v is mostly made of what could be words, as identifiers,
// paths and phrases are and generated keys are not.
func wordy(v string) bool {
	v = window(v, 0, judged)
	var inWords, others int
	for i := 0; i < len(v); {
		start := i
		switch {
		case is(v[i], letter):
			if i = wordEnd(v, i); isWord(v, start, i) {
				inWords += i - start
			} else {
				others += i - start
			}
		case is(v[i], digit):
			i = skipAll(v, i, digit)
			others += i - start
		default:
			i++
		}
	}
	return inWords >= 2*others && inWords > 0
}

// isWord reports whether the letters v[start:end] could be a word, an acronym, or
// an acronym and a word, as in HTTPServer.
func isWord(v string, start, end int) bool {
	if end-start <= 4 && !is(at(v, start-1), alnum) && !is(at(v, end), alnum) {
		return true
	}
	if last := wordStart(v, end); last > start {
		return end-last >= 5 && last-start <= 5 && pronounceable(v[last:end]) || v[last:end] == "Key" || v[last:end] == "Auth"
	}
	return end-start >= 3 && pronounceable(v[start:end])
}

// pronounceable reports whether word has vowels where a language would.
func pronounceable(word string) bool {
	consonants, vowels := 0, 0
	for i := range len(word) {
		if is(word[i], vowel) {
			consonants, vowels = 0, vowels+1
		} else if consonants++; consonants > 4 {
			return false
		}
	}
	return vowels*6 >= len(word)
}

// mixed reports whether v has both letters and digits.
func mixed(v string) bool {
	c := present(v)
	return c&digit != 0 && c&letter != 0
}

// random reports whether v looks drawn from both cases of the alphabet, which
// hashes, UUIDs and names do not.
func random(v string) bool {
	v = window(v, 0, judged)
	return count(v, upper)*8 >= len(v) && count(v, lower)*8 >= len(v) && !wordy(v)
}

// longestGenerated returns the length of the longest part of v that is no word,
// date or word with a number.
func longestGenerated(v string) (longest int) {
	v = window(v, 0, longestValue)
	for i := 0; i < len(v); i++ {
		part := v[i:skipAll(v, i, alnum)]
		i += len(part)
		if len(part) > longest && isGenerated(part) {
			longest = len(part)
		}
	}
	return longest
}

func isGenerated(part string) bool {
	if len(part) < 12 { // more than a name and a number, as in nistp256
		return mixed(strings.TrimRight(part, digits))
	}
	return !wordy(part) || len(part) >= 16 && mixed(part)
}

// isWords reports whether v is an identifier of several words.
func isWords(v string) bool { return count(v, dash) >= 2 && count(v, digit) <= 2 && wordy(v) }

// isVersion knows "v1.2", "1.2.3-rc1" and Go's pseudo-versions.
func isVersion(v string) bool {
	start := skipAny(v, 0, 1, "v^~")
	major := skip(v, start, start+3, digit)
	end := skipAll(v, major, digit|dot)
	return major > start && at(v, major) == '.' && (len(v) < 16 || strings.Count(v[:end], ".") == 2 && oneOf(at(v, end), "-+") && len(v) <= 48)
}

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && all(v, hexDigit|dash)
}
