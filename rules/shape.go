package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/trace"
)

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

// isPlaceholder reports whether v stands in for a value: a variable, a template
// slot, a mask, a marker, or the time or header that goes with it.
func isPlaceholder(v string) bool {
	if n := trace.MarkerLength(v); v == "" || n > 0 && present(v[n:])&alnum == 0 || commonValues.has(v) {
		return true
	}
	v = window(v, 0, judged)
	first, last := v[0], v[len(v)-1]
	switch {
	case strings.Contains(v, "$(") && !isJumbled(v) && (first == '$' || strings.Contains(v, "/$(")), prefixAt(v, 0, "{{", "#{", "<code>", "&lt;", "&#x", "%(", "%{", "<%", "\\$", "$env:", "op://", "vault:", "arn:", "env:", "env(", "os.environ") > 0:
		return true
	case strings.Contains(v, "${"), first == '{' && at(v, skipAll(v, 1, letter|dash|dot)) == '}' && prefixAt(v, 0, "{noop}", "{md5}") == 0:
		return true
	case first == '$':
		name := strings.TrimRight(v[1:], `\`)
		return len(name) <= 2 || isCode(name) || all(name, upper|dash) || is(name[0], letter|dash) && all(name, tokenByte) && readsAsName(name)
	case oneOf(first, "<(") && all(strings.TrimSuffix(v[1:], ")"), letter|dash|blank) && (len(v) < 10 || !random(v)), first == '%' && len(v) <= 3, strings.HasPrefix(v, "__") && strings.HasSuffix(v, "__"):
		return true
	case first == '<' && last == '>', first == '{' && last == '}', first == '[' && last == ']', first == '%' && last == '%':
		return !mixed(v) || wordy(v) && !strings.Contains(v, ";")
	}
	return ascii.IsTimestamp(v) || hasFold(v, 0, "x-") && isWords(v) && commonValues.has(lastWord(v)) || first == '<' && strings.Contains(v, ">/<") || isMask(v) || isInstruction(v) || isPattern(v) || first == '*' && commonValues.has(strings.Trim(v, "*"))
}

// isMask reports whether v is a row of filler, perhaps with a few real characters
// at either end, as in sk-****abcd.
func isMask(v string) bool {
	v = window(v, 0, longestValue)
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

// isPattern reports whether v is a regular expression or a format string.
func isPattern(v string) bool {
	return prefixAt(v, 0, "%s", "0x%0", "0x%x", `\n%`, `\x1b`, `\033`) > 0 || strings.IndexByte(v, '[') >= 0 && ascii.HasAnyPart(v, patternParts...)
}

var patternParts = []string{"[^", "a-z", "A-Z", "0-9", "(?:"}

// isInstruction reports whether v tells the reader to put a value there, as in
// your-api-key-here.
func isInstruction(v string) bool {
	return (prefixAt(v, 0, "your", "sk-your", "insert", "replace", "enter_", "enter-", "put_", "put-", "paste") > 0 ||
		hasFold(v, len(v)-5, "_here") || hasFold(v, len(v)-5, "-here")) && all(v, letter|joiner) && wordy(v)
}

// isCode reports whether v, found without quotes, is an expression: a call, an
// index, a member or a type.
func isCode(v string) bool {
	v = window(v, 0, judged)
	start := skipAny(v, 0, 2, "&*!@(_[")
	end := skipAll(v, start, tokenByte|dot)
	name, rest := v[start:end], v[end:]
	if name == "" || !is(name[0], letter) {
		return prefixAt(v, 0, "()", "[]", "{}") > 0 || all(name, digit) && isElementType(rest) || len(v) <= len("-0x12345678") && isHexNumber(strings.TrimPrefix(v, "-"))
	}
	dotted := strings.IndexByte(name, '.')
	member := dotted > 0 && is(at(name, dotted+1), letter|dash)
	if oneOf(at(rest, 0), "([") || rest == "{" || prefixAt(rest, 0, "::", "?.", "!(") > 0 || at(rest, 0) == '<' && is(at(rest, 1), letter) {
		// In code, no letter follows a closing bracket, and few signs an opening one.
		closed := strings.IndexAny(rest, ")]")
		if closed > 2 && is(at(rest, closed+1), alnum) || oneOf(at(rest, 1), "#%^@+=") || !member && isJumbled(v) {
			return false
		}
		if closed < 0 && !member && len(name) <= 3 && is(at(rest, 1), digit) && mixed(rest[1:]) {
			return false // nor does an argument start with a digit and go on in letters
		}
		return member || rest[0] == '(' && (rest[len(rest)-1] == ')' || len(rest) > 3 && (len(name) > 5 || len(name) > 3 && all(name[1:], digit)) && all(rest[1:], lower|dot) || is(at(rest, 1), quote)) || readsAsName(name)
	}
	if number := skipBack(name, len(name), 0, digit); is(name[0], upper) && len(name)-number == 2 && !keySizes.has(name[number:]) {
		return false // Winter.Rain77
	}
	return rest == "" && typeNames.has(name) || len(rest) <= 1 && member && (readsAsName(name) || hasCodeWord(name)) || at(rest, 0) == '>' && readsAsName(name)
}

// codeWords are common in the names of a program, and too long to turn up in a key by chance.
var codeWords = newWordSet(`name type host token auth public private crypto context error store client server config request
	response handler provider value data hash hmac with creds credentials header string keys digest signature`)

// hasCodeWord reports whether v is a name such as tpm2.TPM2BPublic, whose acronyms make it look generated.
func hasCodeWord(v string) bool {
	number := v[skipBack(v, len(v), len(v)-8, digit):] // as a password ends
	if len(v) > 48 || number != "" && !keySizes.has(number) || count(v, digit) > 10 || !all(v, tokenByte|dot) {
		return false
	}
	for i := 1; i < len(v); i++ {
		if is(v[i], upper) && is(at(v, i+1), lower) {
			if word := v[i:wordEnd(v, i)]; codeWords.has(word) || word == "Key" && (i+3 == len(v) || count(v, digit) == 0) {
				return true
			}
		}
	}
	return false
}

// isJumbled reports whether v, which has a bracket, was drawn from letters, digits and signs at random.
func isJumbled(v string) bool {
	if len(v) < 10 || present(v)&quote != 0 || present(v)&letter != letter || strings.ContainsAny(v, ":,=") {
		return false
	}
	for i := 1; i < len(v)-1; i++ {
		if oneOf(v[i], "!@#$%^&") && is(v[i-1], alnum) && !oneOf(v[i+1], "([&") {
			return true
		}
	}
	return random(v)
}

func readsAsName(v string) bool { return count(v, digit) <= 2 && (len(v) <= 3 || wordy(v)) }

var fileTypes = newWordSet(`py js mjs ts tsx jsx go rs json yaml yml toml txt md html css scss pem crt der bin jks pfx
	png jpg jpeg gif svg webp avif ico pdf csv lock tgz gz zip whl patch`)

// isFileName reports whether v ends in the type of a file.
func isFileName(v string) bool {
	start := skipBack(v, len(v), len(v)-5, lower)
	return at(v, start-1) == '.' && fileTypes.has(v[start:]) && all(window(v, 0, judged), keyByte)
}

// isLocation reports whether v is a file's name, a path, a URL or a link in Markdown.
func isLocation(v string) bool {
	return prefixAt(v, 0, "./", "../", "~/", "http://", "https://", "localhost:", "file:", "workspace:", `c:\`) > 0 || isFileName(v) ||
		strings.Contains(window(v, 0, judged), "](") && (v[0] == '[' || !isJumbled(v)) ||
		strings.Contains(window(v, 0, judged), "/") && wordy(v) && (v[0] == '/' || strings.Contains(v, ".") || strings.Count(v, "/") >= 3 && present(v)&upper == 0)
}

// isConstant reports whether v is the name of a variable, such as DB_PASSWORD.
func isConstant(v string) bool {
	return all(v, upper|dash) && strings.Contains(v, "_") && wordy(v)
}

// isName reports whether v is the name of a secret, such as DB_PASSWORD or userToken.
func isName(v string) bool {
	return all(v, letter|dash|dot) && wordy(v) && commonValues.has(lastWord(v))
}

// isElementType reports whether s is the end of an array's type in Go, as in [16]byte.
func isElementType(s string) bool {
	n := prefixAt(s, 0, "]byte", "]uint", "]int")
	return n > 0 && !is(at(s, n), letter)
}
