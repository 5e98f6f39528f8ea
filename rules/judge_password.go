package rules

import "strings"

func isPassword(l label, v string, f form) bool {
	if isLocation(v) {
		return false
	}
	switch f {
	case literal:
		if l.topic == aboutPassphrase || oneWord(v) {
			verdict := all(v, lower|dash) && count(v, dash) > 0 && remarkWords.has(v[:wordEnd(v, 0)]) // too_short
			return !isConstant(v) && !verdict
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

// messageWords show that a phrase is about a password, and is not one.
var messageWords = newWordSet(`password passwords passphrase enter your must required invalid please not the is too incorrect cannot forgot should characters blank
	passwort kennwort passe contraseña senha wachtwoord hasło lösenord redacted`)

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

// The less a place says about its value, the later of the next four tests it takes.

// looksLikePassword reports whether v is neither a word, a name nor a small number.
func looksLikePassword(v string) bool {
	if len(v) < 6 || present(v)&space != 0 {
		return false
	}
	if c := present(v); c&letter == 0 {
		return all(v, digit) || c&digit != 0 && alphabetic(v[0])
	}
	if strings.Trim(v, digits+".e+-") == "" {
		return false
	}
	return mixed(v) || strings.ContainsAny(window(v, 1, min(len(v)-1, judged)), "!@#$%^&*+~") || len(v) >= 8 && all(v, base64Byte) && !wordy(v)
}

// isEvidentPassword judges a value that only its place suggests to be a password.
func isEvidentPassword(v string) bool {
	return looksLikePassword(v) && !strings.ContainsAny(v, ":=") && v[0] != '/' && !isLocation(v) && !isPlaceholder(v)
}

// isLikelyPassword accepts a strong password, and a word with a number. Summer2024 is built like Chrome120.
func isLikelyPassword(v string) bool {
	word := strings.TrimRight(strings.TrimSuffix(v, "!"), digits)
	number := strings.TrimSuffix(v[len(word):], "!")
	return isStrongPassword(v) || len(v) >= 8 && len(word) >= 3 && len(number) >= 2 && len(number) <= 6 && wordEnd(word, 0) == len(word) && !keySizes.has(number)
}

// isCountedPassword knows the likely passwords that count up, as Welcome123 and admin@1234 do.
func isCountedPassword(v string) bool {
	word, rest, ok := strings.Cut(v, "123")
	word = strings.TrimRight(word, "@#_")
	return ok && len(word) >= 2 && len(v) >= 7 && all(word, letter) && strings.HasPrefix("456789", strings.TrimRight(rest, "!@#"))
}

var keySizes = newWordSet(`16 32 64 128 160 192 224 256 384 448 512 521 1024 1305 2048 3072 4096 25519`)

var algorithms = newWordSet(`hs rs es ps sha md aes rsa utf argon pbkdf pkcs secp hmac scram chacha ed x base oauth`)

// isAlgorithm reports whether v names a cipher, a hash or an encoding, as AES-256-GCM does.
func isAlgorithm(v string) bool {
	if len(v) > 20 || !algorithms.has(v[:skipAll(v, 0, letter)]) {
		return false
	}
	number := strings.TrimLeft(v, lowers+uppers+"-_#")
	end := skipAll(number, 0, digit)
	return (end == 1 && len(number) <= 3 && len(v) <= 8 || keySizes.has(number[:end])) && all(number, tokenByte) && count(number[end:], digit) <= 1
}

// isStrongPassword reports whether v shows by its build alone that it was made up to be a
// password: it is a word with a sign in it, or with a digit for a letter.
func isStrongPassword(v string) bool {
	if len(v) < 8 || len(v) > 40 || present(v)&(digit|upper) == 0 || present(v)&(space|wide|quote) != 0 ||
		count(v, lower) < 3 || strings.ContainsAny(v, `./\:=,<>{}[]()|`) || !is(v[0], alnum) || isMask(v) {
		return false
	}
	if sign := strings.IndexAny(v, "!@#$%^&*?"); sign >= 0 {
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

// isPlainPassword reports whether v is a small word that says nothing about a password or a
// command. Only its place can make it one.
func isPlainPassword(v string) bool {
	return len(v) >= 6 && all(v, lower) && !isPredicate(v) && !isQuality(v) && !isAdverb(v) && !isPlaceholder(v) && !functionWords.has(v) &&
		!describingWords.has(v) && !properties.has(v) && !properties.has(strings.TrimSuffix(v, "s"))
}

// isLoginPair reports whether v could be a user and a password, as in ann:x.
func isLoginPair(v string) bool {
	user, password, _ := strings.Cut(v, ":")
	return user != "" && all(user, mailByte) && len(password) >= 6 && oneWord(password) && !strings.ContainsAny(password, ":/") &&
		isSecret(label{topic: aboutPassword}, password, alone)
}

var states = newWordSet(`broken chosen forgotten given stolen taken written rewritten overwritten forbidden open seen
	often then when only usually normally typically currently automatically randomly simply probably exactly actually
	really likely correctly successfully securely directly manually readonly session version expression pending
	nothing something anything everything existing matching following using working loading expiring
	falsch abgelaufen ungültig erforderlich korrekt richtig sicher unsicher geändert gesperrt notwendig verschlüsselt
	obligatoire requis invalide expiré erroné oublié modifié incorrecta correcta inválida obligatoria requerida segura débil
	incorreta correta obrigatória errada expirada errata sbagliata scaduta obbligatoria onjuist verlopen verplicht`)

// isState reports whether word could say something about a password, as in "password: expired".
func isState(word string) bool {
	return hasSuffixFold(word, "ed") || hasSuffixFold(word, "ble") || hasSuffixFold(word, "tion") || states.has(word)
}

// isPredicate is isState for sentences, where any verb may follow "is".
func isPredicate(word string) bool {
	return isState(word) || prefixAt(word, len(word)-3, "ing", "ive") > 0 || prefixAt(word, len(word)-4, "rary", "less", "ical", "only", "text") > 0
}

// qualities describe a password in a sentence. As a setting's value, each may well be one.
var qualities = newWordSet(`unique random public private strict simple complex obvious unclear unknown stale separate similar
	longer shorter stronger weaker constant static dynamic internal external personal implicit explicit distinct whatever
	permanent confidential important irrelevant redundant current unnecessary elsewhere somewhere opcional
	expire rotate comply veraltet temporal unbekannt bekannt schwach gültig geheim verloren vorhanden antigua antiguo desconocida
	distinta diferente inconnu faible différent antiga onbekend`)

// isQuality reports whether word is one of those, or ends as adjectives and adverbs of place do.
func isQuality(word string) bool {
	for _, ending := range [...]string{"ial", "onal", "meric", "case", "where", "stairs"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return qualities.has(word)
}
