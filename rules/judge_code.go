package rules

import "strings"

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

// typeNames show that a row describes a field, and is no heading.
var typeNames = newWordSet(`string str byte bytes integer int boolean bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 uintptr`)
