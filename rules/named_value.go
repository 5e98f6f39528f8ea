package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// afterSeparator steps from the end of a name to the start of its value.
func afterSeparator(text string, name, end int) (i int, ok bool) {
	closed := skipAny(text, end, 4, "\"'`\\]*")
	i = skip(text, closed, closed+40, blank)
	quoted := closed > end && is(text[closed-1], quote)
	if n := max(valueKey(text, i), laterValueKey(text, name, i)); n > 0 {
		return skip(text, n, n+16, blank), true
	}
	if n := afterLeader(text, i); n > 0 {
		return n, true
	}
	switch n := prefixAt(text, i, "===", "==", "!==", "!=", "=>", ":=", "?=", "=", "：", ":"); {
	case at(text, i) == '!', hasFold(text, i, "== "), hasFold(text, i, "=== "):
		return i + n + 1, n > 0 && is(at(text, i+n+1), quote)
	case n > 0 && !hasFold(text, i, "::") && !hasFold(text, i, "://"):
		i = skipAny(text, i+n, 2*swar.Count(hasFold(text, i+n, "** ")), "*")
		if i > end+1 || text[end] != '=' { // "NAME= next" leaves NAME empty
			i = skip(text, i, i+40, blank)
		}
		return max(i, afterLeader(text, i)), true
	case at(text, i) == '>' && (at(text, name-1) == '<' || quoted || at(text, name-1) == ':'):
		return elementText(text, i+1), true
	case at(text, name-1) == '<' && i == end+1 && startsPair(text, i): // an element with attributes
		i += strings.IndexByte(window(text, i, i+64), '>')
		return elementText(text, i+1), at(text, i) == '>' && text[i-1] != '/' && is(text[i-1], quote) && oneWord(window(text, i, i+8))
	case i > closed && strings.HasPrefix(text[i:], "LIKE '"):
		return i + len("LIKE "), true
	case at(text, i) == ',' && quoted && at(text, skipBack(text, name-1, name-2, blank)-1) == '(':
		i = skip(text, i+1, i+24, blank)
		v, ok := readQuoted(text, i)
		return i, ok && (at(text, skipAny(text, v.next, 1, " ")) == ')' || hasFold(text, skipBack(text, name-2, name-40, alnum), "set"))
	case at(text, i) == ',' && hasFoldBefore(text, name, "set :"):
		return skipAny(text, i+1, 1, " "), true
	case at(text, i) == '|' && i > closed && at(text, i+1) == ' ' && strings.Contains(window(text, name-32, name), "|"):
		return skip(text, i+1, i+40, blank), true
	}
	// A flag, or a line such as "password x" in .netrc or "ENV TOKEN x".
	command := at(text, name) == '-' && at(text, name+1) != ' ' && !isSwitch(text, name) || isKeywordLine(text, name, end)
	if at(text, name) == '-' && i > end+1 && is(at(text, i), upper) && is(at(text, i+1), lower) {
		return i, false // a line of help
	}
	return i, command && i > closed && closed == end && at(text, i) != '-'
}

// afterLeader returns the start of the value after what a console puts in place of a colon: a row of
// dots, the mark of a prompt, or the type of a value in the Windows registry. It returns 0 if none is at i.
func afterLeader(text string, i int) int {
	end := skipAny(text, i, 48, ".")
	if end-i < 4 {
		if end = i + prefixAt(text, i, "› ", "» ", "… ", "reg_sz "); end == i {
			return 0
		}
	}
	start := skipAny(text, end, 8, " :")
	last := wordRunEnd(text, start, start+longestValue)
	trailsOff := (text[i] == '.' || hasFold(text, i, "…")) && !strings.Contains(text[end:start], ":") // to a status, or a page's number
	return start * swar.Count(last > start && endsLine(text, last) && (!trailsOff || looksLikePassword(text[start:last])))
}

// elementText returns the start of the text of an XML element, given the end of its tag.
func elementText(text string, i int) int {
	if inner := skip(text, i, i+32, space); hasFold(text, inner, "<value>") {
		i = inner + len("<value>")
	}
	return i + prefixAt(text, i, "<![cdata[")
}

// isKeywordLine reports whether the name takes its value after a plain space.
func isKeywordLine(text string, name, end int) bool {
	if at(text, end) != ' ' && at(text, end) != '\t' {
		return false
	}
	switch text[name:end] {
	case "requirepass", "masterauth", "rootpw", "bindpw", "auth_pass", "wpa-psk", "IDENTIFIED BY", "isakmp key", "insecure-password", "wifi-sec.psk":
		return true
	case "PASS": // FTP and POP3
		return is(at(text, name-1), newline) && strings.Contains(window(text, name-96, name), "USER ")
	case "AUTH": // Redis
		return hasFoldBefore(text, name, "> ")
	case "password":
		before := window(text, name-96, name)
		return strings.Contains(before, "nmcli ") || strings.Contains(before, "login ") && (strings.Contains(before, "machine ") || strings.Contains(before, "default")) ||
			isAccountBlock(text, name, end)
	}
	before := window(text, name-5, name)
	return strings.HasSuffix(before, "ENV ") || before == "setx " || before == "tenv " || before == "tEnv " || hasFoldBefore(text, name, "gi_param ") ||
		isEnvName(text[name:end]) && oneOf(at(text, name-4), " -") && at(text, name-2) == 'x' && strings.Contains(window(text, name-8, name), "set -") || // fish
		before == " set " && strings.ContainsAny(text[name:end], "_.")
}

// isAccountBlock reports whether text[name:end] and one small word are a line of a file such as
// .msmtprc, with the lines of a host and a user above it.
func isAccountBlock(text string, name, end int) bool {
	last, above := skip(text, end+1, end+judged, lower), window(text, name-160, skipBack(text, name, name-16, blank))
	return last-end > 6 && endsLine(text, last) && !isPredicate(text[end+1:last]) && strings.HasSuffix(above, "\n") &&
		strings.Contains(above, "host ") && ascii.HasAnyPart(above, "user ", "username ")
}

// readAssigned reads the value at i.
func (s *scanner) readAssigned(m mention, name, i int, inURL bool) value {
	text := s.text
	if end := skipAny(text, i, 2, "|>-"); endsLine(text, end) && oneOf(at(text, skipBack(text, i, i-4, blank)-1), ":=") && i > m.end+swar.Count(at(text, m.end) == '=') {
		return readNextLine(text, end)
	}
	if at(text, i) == '(' && endsLine(text, i+1) {
		return readNextLine(text, i+1)
	}
	i = unwrap(text, i)
	if v, ok := readConverted(text, i); ok {
		return v
	}
	i += prefixAt(text, i, "!!str ")
	if v, ok := readQuoted(text, skipAny(text, i, 1, "[(")); ok && (i > m.end+1 || !isOpenString(text, name, i)) {
		if hasFoldBefore(text, name, ", ") && hasFold(text, m.end, " = ") && hasFold(text, v.next, ", ") {
			if second, ok := readQuoted(text, v.next+2); ok && endsLine(text, second.next) { // user, password = "ann", "x"
				return second
			}
		}
		return v
	}
	if at(text, i-1) == '>' && at(text, i-2) != '=' || hasFoldBefore(text, i, "cdata[") {
		rest := window(text, i, i+longestValue)
		if n := strings.Index(rest, "</"); n >= 0 {
			return value{start: i, end: i + len(strings.TrimSuffix(rest[:n], "]]>")), form: literal}
		}
	}
	i = skipAny(text, i, 1, "\"'`") // a quote that is never closed
	v := value{start: i, end: unquotedEnd(text, name, i, inURL), form: inline}
	if hasFoldBefore(text, name, "${") && at(text, m.end) == ':' && !oneOf(at(text, i), "?+") { // a default, in a shell or in Spring
		v.start = skipAny(text, i, 1, "-=")
		v.form = setting
		return v
	}
	tight := at(text, i-1) == '=' && i == m.end+1
	switch {
	case inURL, at(text, name) == '-', !oneOf(at(text, skipBack(text, i, i-40, blank)-1), ":=>|\"'`*\x9a"):
		v.form = setting
	case tight && (isEnvName(text[name:m.end]) || at(text, name-1) == ';') && !oneOf(at(text, v.end), ",)") && !isLookupCode(text[i:v.end]):
		v.form = setting
	case endsLine(text, v.end) && isSettingName(text, name, m.end) && !isCode(text[i:v.end]) && !isName(text[i:v.end]):
		v.form = setting
	case endsLine(text, v.end), startsComment(text, v.end), tight && oneOf(at(text, v.end), " \"'&;"):
		v.form = alone
	case describingWords.has(text[i:v.end]) && !hasFold(text, v.end, " = "), hasFold(text, v.end, " password "):
		v.form = spoken
	}
	if end := spacedPasswordEnd(text, m, name, v); end > 0 {
		v.end, v.form = end, worded
	}
	return v
}

// readConverted reads the literal in a call such as bytes.fromhex("…"). An unknown function
// may as well look a secret up by its name, so the literal must be one by its build.
func readConverted(text string, i int) (value, bool) {
	open := skip(text, i, i+48, tokenByte|dot)
	if open == i || at(text, open) != '(' {
		return value{}, false
	}
	v, ok := readQuoted(text, open+1)
	word := text[v.start:v.end]
	return v, ok && (isStrongPassword(word) || isLongKey(word) || isHexKey(word))
}

// isLookupCode is isCode for places where code is rare, and Summer.Rain is likelier
// a password than a member.
func isLookupCode(v string) bool {
	return isCode(v) && (!is(v[0], upper) || strings.ContainsAny(v, "\"'_"))
}

// isOpenString reports whether the quote at i closes a string that the name is
// in, as in "password=" + x.
func isOpenString(text string, name, i int) bool {
	return oneOf(at(text, i+1), " +),;") && (at(text, name-1) == text[i] || !is(at(text, i+2), alnum))
}

func isEnvName(name string) bool { return present(name)&lower == 0 && present(name)&upper != 0 }

// isSettingName knows the names that code does not give to its variables: those of the
// environment, of X- headers and of Java's properties.
func isSettingName(text string, name, end int) bool {
	property := at(text, end) == '=' && (name == 0 || text[name-1] == '\n') && strings.Contains(text[name:end], ".")
	return property || isEnvName(text[name:end]) || hasFold(text, name, "x-")
}

func startsComment(text string, i int) bool { return hasFold(text, skip(text, i, i+16, blank)-1, " #") }
