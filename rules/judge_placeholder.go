package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/trace"
)

// commonValues are what code and prose put where a secret could stand.
var commonValues = newWordSet(`null nil none nan undefined true false yes no on off empty unset set missing required
	optional string str text int integer number bool boolean bytes any object dict list varchar char secretstr
	password passwords passphrase passwd pwd pass pw secret token key apikey credential credentials auth value input args arg param option options flag
	env config settings self this data name user username placeholder redacted hidden masked removed omitted
	example dummy fake todo tbd unknown default await new function lambda include omit same-origin bearer basic
	invalid incorrect wrong correct valid weak strong secure insecure safe blank different the and for not
	present absent available sensitive mandatory necessary unchanged short long here below above ok error
	failed fail passed reset prompt ask bcrypt scrypt verifier n/a all either confirm creds
	passwort kennwort contraseña senha wachtwoord hasło lösenord пароль Пароль`)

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
	return ascii.IsTimestamp(v) || isQuantity(v) || hasFold(v, 0, "x-") && isWords(v) && commonValues.has(lastWord(v)) || first == '<' && strings.Contains(v, ">/<") || isMask(v) || isInstruction(v) || isPattern(v) || first == '*' && commonValues.has(strings.Trim(v, "*"))
}

// isQuantity reports whether v is a small number and its unit, as in 1204ms.
func isQuantity(v string) bool {
	n := skip(v, 0, 5, digit|dot)
	return n > 0 && units.has(v[n:])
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
		hasSuffixFold(v, "_here") || hasSuffixFold(v, "-here")) && all(v, letter|joiner) && wordy(v)
}
