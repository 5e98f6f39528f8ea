package rules

import "strings"

// A form says how sure it is that text after a name is data, not code or prose.
type form uint8

const (
	literal form = iota // in quotes, or a field of its own
	worded              // several words without quotes, which neither describe a password nor are code
	setting             // in an environment line, a flag or a URL
	alone               // alone after "name:" or "name =", up to the end of the line
	inline              // after "name:" or "name =", with more on the line
	spoken              // in a sentence
)

// isSecret judges the value v that a name with label l introduces.
func isSecret(l label, v string, f form) bool {
	if len(v) < 3 || f == spoken && all(v, lower) && pronounceable(v) || isPlaceholder(v) || l.topic <= aboutToken && hasFold(v, 0, "sha256:") || f >= alone && isCode(v) {
		return false
	}
	switch {
	case f == worded:
		return true
	case l.topic == aboutPIN:
		return isPIN(l, v) || isSeed(v)
	case l.topic == aboutKey && !l.weak:
		return isKey(v, f) || isHexKey(v) || f == literal && isNoise(v)
	case l.weak && l.topic != aboutPassword:
		return isKey(v, f) || f == literal && isNoise(v)
	case l.weak:
		return isKey(v, f) || f <= setting && looksLikePassword(v) && !all(v, digit)
	case l.topic == aboutPassword, l.topic == aboutPassphrase:
		return isPassword(l, v, f)
	case strings.Contains(v, "PRIVATE KEY"):
		return false // left to the rule for key blocks
	case l.topic == aboutSecret && f <= setting:
		return isNoise(v) || len(v) >= 6 && oneWord(v) && !isLocation(v) && !isConstant(v) && (f == setting || !isName(v)) &&
			(strings.Count(v, ":") < 3 || !wordy(v))
	case l.topic == aboutSecret && f == alone && all(v, lower|dash) && !strings.Contains(v, "_"):
		return len(v) >= 10 && !isName(v)
	}
	return isToken(v, f) || l.topic == aboutSecret && isStrongPassword(v) || f <= setting && isLoginPair(v)
}

func oneWord(v string) bool { return present(v)&(space|wide) == 0 }

func isPIN(l label, v string) bool {
	n := count(v, digit)
	return !l.weak && n >= 4 && len(v) <= 24 && all(v, alnum|dash|blank) && (n*2 > len(v) || !wordy(v))
}

// isSeed reports whether v is the base 32 that one-time codes are made from.
func isSeed(v string) bool {
	return len(v) >= 16 && len(v)%8 == 0 && all(v, upper|digit) && !strings.ContainsAny(v, "0189")
}

// isKey is for names that mostly mean something else: the value must look generated.
func isKey(v string, f form) bool {
	if len(v) < 16 || !all(window(v, 0, judged), base64Byte|dash|dot) || isLocation(v) || hasIDPrefix(v) || hasFold(v, 0, "--") && strings.Contains(v, "=") {
		return false
	}
	return random(v) || f == setting && longestGenerated(v) >= 8 && count(v, dash|dot) <= 4
}

// isLongKey and isHexKey are for values that only their place suggests to be keys.
func isLongKey(v string) bool { return len(v) >= 24 && isKey(v, literal) && !strings.Contains(v, ".") }
func isHexKey(v string) bool  { return len(v) >= 24 && mixed(v) && all(v, hexDigit) }

// isLoginPair reports whether v could be a user and a password, as in ann:x.
func isLoginPair(v string) bool {
	user, password, _ := strings.Cut(v, ":")
	return user != "" && all(user, mailByte) && len(password) >= 6 && oneWord(password) && !strings.ContainsAny(password, ":/") &&
		isSecret(label{topic: aboutPassword}, password, alone)
}

// isNoise reports whether v is drawn from every key of the keyboard, as WordPress's salts are.
func isNoise(v string) bool {
	return len(v) >= 32 && len(v) <= judged && count(v, blank) <= 4 && strings.ContainsAny(v, "!#%^~|") && mixed(v) && random(v) && !isLocation(v) && !strings.Contains(v, "ABCD")
}

func isToken(v string, f form) bool {
	if len(v) < 8 || !oneWord(v) || isLocation(v) {
		return false
	}
	if isVersion(v) {
		return false
	}
	if all(v, digit|dot|dash) {
		return f <= setting && all(v, digit) || len(v) >= 40
	}
	if f <= setting {
		return mixed(v) || !wordy(v) && len(v) >= 12
	}
	if last := v[wordStart(v, len(v)):]; is(at(last, 0), upper) && commonValues.has(last) && wordy(v) {
		return false // a variable
	}
	return mixed(v) && (!wordy(v) || count(v, digit) >= 3) || len(v) >= 16 && random(v)
}

func isPassword(l label, v string, f form) bool {
	if isLocation(v) {
		return false
	}
	switch f {
	case literal:
		if l.topic == aboutPassphrase || oneWord(v) {
			return !isConstant(v)
		}
		return !isMessage(v)
	case setting:
		return !isConstant(v)
	case alone:
		return looksLikePassword(v) || len(v) >= 4 && all(v, alnum|dash) && !isName(v) && !isState(v) &&
			(mixed(v) || count(v, upper) <= 1 && !strings.Contains(v, "_"))
	}
	return looksLikePassword(v) || f == inline && (len(v) >= 4 && all(v, digit) || len(v) >= 6 && all(v, lower) && !isState(v))
}

// isMessage reports whether v, which has spaces or is not ASCII, is about a
// password and not one itself.
func isMessage(v string) bool {
	if len(v) > judged || count(v, wide) > len(v)/2 || oneOf(v[len(v)-1], ".:? ") || v[0] == ' ' {
		return true
	}
	for word := range strings.FieldsSeq(v) {
		if messageWords.has(word) {
			return true
		}
	}
	return false
}

// looksLikePassword reports whether v is neither a word, a name nor a small number.
func looksLikePassword(v string) bool {
	if len(v) < 6 || present(v)&space != 0 {
		return false
	}
	if all(v, digit) {
		return true
	}
	if c := present(v); c&letter == 0 {
		return c&digit != 0 && alphabetic(v[0])
	}
	if strings.Trim(v, digits+".e+-") == "" {
		return false
	}
	return mixed(v) || strings.ContainsAny(window(v, 1, min(len(v)-1, judged)), "!@#$%^&*+~") || len(v) >= 8 && all(v, base64Byte) && !wordy(v)
}

// isStrongPassword reports whether v shows by its build alone that it was made up to be a
// password: it is a word with a sign in it, or with a digit for a letter.
func isStrongPassword(v string) bool {
	if len(v) < 8 || len(v) > 40 || present(v)&(digit|upper) == 0 || present(v)&(space|wide|quote) != 0 ||
		count(v, lower) < 3 || strings.ContainsAny(v, `./\:=,<>{}[]()|`) || !is(v[0], alnum) || isMask(v) {
		return false
	}
	if sign := strings.IndexAny(v, "!@#$%^&*+?"); sign >= 0 {
		capital, shouted := present(v)&upper != 0, sign == len(v)-1 && len(v)-len(strings.TrimRight(v[:sign], digits)) == 3
		return mixed(v) && !shouted && (capital || oneOf(v[sign], "!$")) || is(v[0], upper) && sign < len(v)-1 && oneOf(v[sign], "!#")
	}
	for i := 3; i < len(v)-2; i++ {
		if is(v[i], digit) && is(v[i-1], lower) && all(v[i+1:i+3], lower) {
			return all(v, alnum) && is(v[0], upper) && count(v, upper) <= 3
		}
	}
	return false
}

// isLikelyPassword also accepts a word and a number, as in Summer2024, which products are named like.
func isLikelyPassword(v string) bool {
	word := strings.TrimRight(strings.TrimSuffix(v, "!"), digits)
	number := strings.TrimSuffix(v[len(word):], "!")
	return isStrongPassword(v) || len(v) >= 8 && len(word) >= 3 && len(number) >= 2 && len(number) <= 6 && wordEnd(word, 0) == len(word) && !keySizes.has(number)
}

var keySizes = newWordSet(`16 32 64 128 160 192 224 256 384 448 512 521 1024 1305 2048 3072 4096 25519`)

var states = newWordSet(`broken chosen forgotten given stolen taken written rewritten overwritten forbidden open seen
	often then when only usually normally typically currently automatically randomly simply probably exactly actually
	really likely correctly successfully securely directly manually readonly session version expression pending
	nothing something anything everything existing matching following using working loading expiring`)

// isState reports whether word could say something about a password, as in "password: expired".
func isState(word string) bool {
	n := len(word)
	return hasFold(word, n-2, "ed") || hasFold(word, n-3, "ble") || hasFold(word, n-4, "tion") || states.has(word)
}

// isPredicate is isState for sentences, where any verb may follow "is".
func isPredicate(word string) bool { return isState(word) || hasFold(word, len(word)-3, "ing") }

func (s *scanner) reportSecret(l label, start, end int) {
	r := ruleNamedSecret
	switch l.topic {
	case aboutPIN:
		if r = rulePassword; units.has(wordAfter(s.text, end)) {
			return
		}
	case aboutPassword, aboutPassphrase:
		r = rulePassword
	case aboutParameter:
		r = ruleURLSecret
	}
	s.report(r, start, end)
	s.done.value = max(s.done.value, end)
}
