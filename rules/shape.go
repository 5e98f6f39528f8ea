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
			i = wordEnd(v, i)
			whole := !is(at(v, start-1), alnum) && !is(at(v, i), alnum)
			if whole && i-start <= 4 || i-start >= 3 && pronounceable(v[start:i], whole) {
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

// pronounceable reports whether word has vowels where a language would. Among
// other letters, a word in capitals counts only with one capital.
func pronounceable(word string, whole bool) bool {
	if !whole && is(word[1], upper) && is(word[len(word)-1], lower) && len(word) < 7 {
		return false
	}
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

// present returns the classes that v has bytes of.
func present(v string) (c class) {
	for i := range min(len(v), judged) {
		c |= classes[v[i]]
	}
	return c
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

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && all(v, hexDigit|dash)
}

// isPlaceholder reports whether v stands in for a value: a variable, a template
// slot, a mask or a marker.
func isPlaceholder(v string) bool {
	if n := markerLength(v); v == "" || n > 0 && present(v[n:])&alnum == 0 || commonValues.has(v) {
		return true
	}
	v = window(v, 0, judged)
	first, last := v[0], v[len(v)-1]
	switch {
	case prefixAt(v, 0, "${", "$(", "{{", "#{", "%(", "%{", "<%", "\\$", "$env:", "op://", "vault:", "arn:", "env:", "env(", "os.environ") > 0:
		return true
	case first == '$':
		name := strings.TrimRight(v[1:], `\`)
		return all(name, upper|digit|dash) && !is(at(name, 0), digit) || len(name) <= 2 || isCode(name) || all(name, letter|dash) && wordy(name)
	case first == '<' && (last == '>' || all(v[1:], letter|dash)), first == '{' && last == '}', first == '[' && last == ']' && wordy(v):
		return true
	case first == '%' && (len(v) <= 3 || last == '%'), strings.HasPrefix(v, "__") && strings.HasSuffix(v, "__"):
		return true
	}
	return isMask(v) || isInstruction(v)
}

// isMask reports whether v is a row of filler, perhaps with a few real characters
// at either end, as in sk-****abcd.
func isMask(v string) bool {
	filler := 0
	for i := range len(v) {
		if b := v[i]; b == '*' || b == '.' || b|0x20 == 'x' {
			filler++
		}
	}
	if filler >= 3 && len(v)-filler <= 14 && (strings.Contains(v, "***") || strings.Contains(v, "...") || strings.Contains(v, "xxxx") || strings.Contains(v, "XXXX")) {
		return true
	}
	return filler == len(v) || present(v)&(alnum|wide) == 0 && len(v) < 6 || v[0] == 0xE2 && strings.Trim(v, "•●…—") == ""
}

// isInstruction reports whether v tells the reader to put a value there, as in
// your-api-key-here.
func isInstruction(v string) bool {
	return (prefixAt(v, 0, "your", "sk-your", "insert", "replace", "enter_", "enter-", "put_", "put-", "paste") > 0 ||
		hasFold(v, len(v)-5, "_here") || hasFold(v, len(v)-5, "-here")) && all(v, letter|joiner) && wordy(v)
}

// isCode reports whether v, found without quotes, is an expression: a call, an
// index, a member or a type.
func isCode(v string) bool {
	start := skipAny(v, 0, 2, "&*!@(_[")
	end := skip(v, start, judged, alnum|dash|dot)
	name := v[start:end]
	if name == "" || !is(name[0], letter) || len(name) > 3 && !wordy(name) {
		return prefixAt(v, 0, "()", "[]", "{}") > 0
	}
	if oneOf(at(v, end), "([<") || prefixAt(v, end, "::", "?.", ">", "!(") > 0 {
		// In code, no letter follows a closing bracket, and few signs an opening one.
		closed := strings.IndexAny(window(v, 0, judged), ")]")
		return count(name, digit) <= 2 && (closed < 0 || !is(at(v, closed+1), alnum)) && !oneOf(at(v, end+1), "#%^@+=") &&
			(v[end] != '<' || is(at(v, end+1), letter))
	}
	dotted := strings.IndexByte(name, '.')
	return end >= len(v)-1 && dotted > 0 && is(at(name, dotted+1), letter|dash) && count(name, digit) <= 2
}

// isLocation reports whether v is a path or a URL.
func isLocation(v string) bool {
	return prefixAt(v, 0, "./", "../", "~/", "http://", "https://", "file:", `c:\`) > 0 ||
		strings.Contains(window(v, 0, judged), "/") && wordy(v) && (v[0] == '/' || strings.Contains(v, "."))
}

// isName reports whether v is the name of a secret, such as DB_PASSWORD or userToken.
func isName(v string) bool {
	return all(v, letter|dash|dot) && wordy(v) && commonValues.has(v[wordStart(v, len(v)):])
}
