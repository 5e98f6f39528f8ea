package rules

import "strings"

// isSecret judges the value v that a name with label l introduces.
func isSecret(l label, v string, f form) bool {
	if len(v) < shortestSecret(l) || f == spoken && all(v, lower) && (len(v) < 10 || pronounceable(v)) || isPlaceholder(v) || l.topic <= aboutToken && hasFold(v, 0, "sha256:") || f >= alone && isCode(v) || isAlgorithm(v) {
		return false
	}
	switch {
	case l.topic == aboutSecretID:
		return !l.weak && isUUID(v)
	case f == worded:
		return true
	case l.topic == aboutPIN:
		return isPIN(l, v) || isSeed(v)
	case l.topic == aboutKey && !l.weak:
		return isKey(v, f) || isHexKey(v) || len(v) >= 28 && isOneCase(v) || f == literal && isNoise(v)
	case l.weak && l.topic != aboutPassword:
		return isKey(v, f) || f == literal && isNoise(v)
	case l.weak:
		return isKey(v, f) || f <= setting && looksLikePassword(v) && !all(v, digit) && (count(v, dot) < 2 || !wordy(v))
	case l.topic == aboutPassword, l.topic == aboutPassphrase:
		return isPassword(l, v, f)
	case strings.Contains(v, "PRIVATE KEY"):
		return false // left to the rule for key blocks
	case l.topic == aboutSecret && f != literal && all(v, lower) && isState(v):
		return false
	case l.topic == aboutSecret && f <= setting:
		return isNoise(v) || isSecretPhrase(v) || len(v) >= 6 && oneWord(v) && !isLocation(v) && !isConstant(v) && (f == setting || !isName(v)) &&
			(strings.Count(v, ":") < 3 || !wordy(v))
	case l.topic == aboutSecret && f == alone && all(strings.TrimRight(v, digits), lower|dash) && !strings.Contains(v, "_") && !mixed(v[strings.LastIndexByte(v, '-')+1:]):
		return len(v) >= 10 && !isName(v)
	}
	return isToken(v, f) || l.topic == aboutSecret && (isStrongPassword(v) || f == alone && mixed(v) && count(v, dash) > 3) || f <= setting && isLoginPair(v)
}

// shortestSecret dismisses most values at once: the vaguer a name, the longer its value must be.
func shortestSecret(l label) int {
	switch {
	case l.topic == aboutKey, l.weak && l.topic < aboutPIN:
		return 16
	case l.topic == aboutToken:
		return 8
	}
	return 3
}

func oneWord(v string) bool { return present(v)&(space|wide) == 0 }

func isPIN(l label, v string) bool {
	n := count(v, digit)
	return !l.weak && n >= 4 && len(v) <= 24 && all(strings.Trim(v, "#*"), alnum|dash|blank) && (n*2 > len(v) || !wordy(v))
}

// isSeed reports whether v is the base 32 that one-time codes are made from.
func isSeed(v string) bool {
	return len(v) >= 16 && len(v)%8 == 0 && all(v, upper|digit) && !strings.ContainsAny(v, "0189")
}

// isChainAddress reports whether v is the address of an account or a token on Ethereum.
func isChainAddress(v string) bool { return len(v) == 42 && isHexNumber(v) }

func isHexNumber(v string) bool { return hasFold(v, 0, "0x") && all(v[2:], hexDigit) }

// isOneCase reports whether v is a key drawn from digits and the letters of one case, which often spell words by chance.
func isOneCase(v string) bool {
	return len(v) >= 16 && (all(v, upper|digit) || all(v, lower|digit)) && mixed(strings.TrimRight(v, digits))
}

// isKey is for names that mostly mean something else: the value must look generated.
func isKey(v string, f form) bool {
	if len(v) < 16 || !all(window(v, 0, judged), base64Byte|dash|dot) || isLocation(v) || hasIDPrefix(v) || hasFold(v, 0, "--") && strings.Contains(v, "=") {
		return false
	}
	return random(v) && (f < alone || !hasCodeWord(v)) || f == setting && longestGenerated(v) >= 8 && count(v, dash|dot) <= 4
}

// isLongKey and isHexKey are for values that only their place suggests to be keys.
func isLongKey(v string) bool { return len(v) >= 24 && isKey(v, literal) && !strings.Contains(v, ".") }
func isHexKey(v string) bool {
	return len(v) >= 24 && mixed(v) && all(strings.TrimPrefix(v, "0x"), hexDigit)
}

// isKeySize reports whether keys have this many hex digits.
func isKeySize(digits int) bool { return digits >= 32 && digits%8 == 0 }

// isNoise reports whether v is drawn from every key of the keyboard, as WordPress's salts are.
func isNoise(v string) bool {
	return len(v) >= 32 && len(v) <= judged && count(v, blank) <= 4 && strings.ContainsAny(v, "!#%^~|") && mixed(v) && random(v) && !isLocation(v) && !strings.Contains(v, "ABCD")
}

func isToken(v string, f form) bool {
	if len(v) < 8 || !oneWord(v) || isLocation(v) || isVersion(v) || isChainAddress(v) || isWords(v) && commonValues.has(lastWord(v)) {
		return false
	}
	if all(v, digit|dot|dash) {
		return f <= setting && all(v, digit) || len(v) >= 40
	}
	if f <= setting {
		return mixed(v) || !wordy(v) && len(v) >= 12
	}
	if last := lastWord(v); is(at(last, 0), upper) && commonValues.has(last) && wordy(v) || count(v, digit) < 3 && hasCodeWord(v) {
		return false // a variable
	}
	return mixed(v) && (!wordy(v) || count(v, digit) >= 3 && !strings.Contains(v, "/")) || len(v) >= 16 && random(v) || isOneCase(v) && count(v, digit) > 1
}
