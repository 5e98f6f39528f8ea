package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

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
		if hasFold(text, name-2, ", ") && hasFold(text, m.end, " = ") && hasFold(text, v.next, ", ") {
			if second, ok := readQuoted(text, v.next+2); ok && endsLine(text, second.next) { // user, password = "ann", "x"
				return second
			}
		}
		return v
	}
	if at(text, i-1) == '>' && at(text, i-2) != '=' || hasFold(text, i-6, "cdata[") {
		rest := window(text, i, i+longestValue)
		if n := strings.Index(rest, "</"); n >= 0 {
			return value{start: i, end: i + len(strings.TrimSuffix(rest[:n], "]]>")), form: literal}
		}
	}
	i = skipAny(text, i, 1, "\"'`") // a quote that is never closed
	v := value{start: i, end: unquotedEnd(text, name, i, inURL), form: inline}
	if hasFold(text, name-2, "${") && at(text, m.end) == ':' && !oneOf(at(text, i), "?+") { // a default, in a shell or in Spring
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

// readNextLine reads a value that stands alone on the line after its name.
func readNextLine(text string, i int) value {
	i = skipLineNumber(text, nextLine(text, skip(text, i, i+8, blank)))
	i += prefixAt(text, i, "- ")
	end := wordRunEnd(text, i, i+longestValue)
	if v, ok := readQuoted(text, i); ok && endsLine(text, v.next) {
		return v
	}
	if !endsLine(text, end) && end < i+longestValue || at(text, end-1) == ':' || strings.Contains(strings.TrimRight(window(text, i, end), "="), "=") {
		end = i
	}
	return value{start: i, end: end, form: spoken}
}

// readQuoted reads a string literal on one line.
func readQuoted(text string, i int) (value, bool) {
	if oneOf(at(text, i), "brufN@") && is(at(text, i+1), quote) {
		i++
	}
	n := skipAny(text, i, 3, `\`) - i // quotes that are themselves escaped
	if !is(at(text, i+n), quote) {
		return value{}, false
	}
	mark := text[i : i+n+1]
	start := i + len(mark)
	for j := start; j < min(len(text), start+16*longestValue) && text[j] != '\n'; j++ {
		if text[j] == mark[0] && strings.HasPrefix(text[j:], mark) {
			if mark == "'" && at(text, j+1) == '\'' && j > start { // SQL and YAML double a quote
				j++
				continue
			}
			return value{start: start, end: j, next: j + len(mark), form: literal}, true
		}
		if text[j] == '\\' {
			j++
		}
	}
	return value{}, false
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

// unquotedEnd returns the end of the value at start. Passwords hold any
// punctuation, so a mark ends the value only where it evidently belongs to the
// text around it.
func unquotedEnd(text string, name, start int, inURL bool) int {
	end, depth := wordRunEnd(text, start, start+longestValue), 0
	for i := start; i < end; i++ {
		switch b := text[i]; {
		case is(b, tokenByte):
		case b == '\\' && is(at(text, i+1), quote) && !is(at(text, i+2), alnum):
			return i
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			if depth--; depth < 0 && !goesOn(text[i+1:end]) {
				return i
			}
		case inURL && oneOf(b, "&#\"'<>"), b == '<' && at(text, i+1) == '/':
			return i
		case is(b, quote) && depth <= 0 && (!is(at(text, i+1), alnum) || at(text, name-1) == b):
			return i
		case oneOf(b, ";,&") && (i+1 == end || startsPair(text, i+1) || is(at(text, i+1), quote)), b == '\\' && oneOf(at(text, i+1), "nr") && startsPair(text, i+2):
			return i
		}
	}
	if end > start && text[end-1] == '.' && end < start+longestValue && at(text, end-2) != '.' {
		end--
	}
	return end
}

// goesOn reports whether what follows a closing bracket is more of a password, and not of code.
func goesOn(rest string) bool {
	rest = strings.TrimLeft(rest, ")")
	return is(at(rest, 0), alnum) || oneOf(at(rest, 0), "!@#$%^&*+_-(~") && present(rest)&alnum != 0 && !startsPair(rest, 1)
}

// startsPair reports whether another "name=" starts at i.
func startsPair(text string, i int) bool {
	end := skip(text, i, i+32, tokenByte|dot)
	if at(text, end) == ' ' && is(at(text, i), upper) && wordEnd(text, i) == end && is(text[end-1], lower) { // "Initial Catalog="
		end = skip(text, end+1, end+16, letter)
	}
	return end > i && at(text, end) == '=' && wordy(text[i:end])
}

// findDefault looks past a type for a literal, as in `password: str = "x"`.
func (s *scanner) findDefault(l label, v value) {
	if !commonValues.has(strings.TrimPrefix(s.text[v.start:v.end], "&")) || !hasFold(s.text, v.end, " = ") {
		return
	}
	if v, ok := readQuoted(s.text, unwrap(s.text, v.end+len(" = "))); ok {
		s.readValue(l, v.start, v.end, literal)
	}
}

// findParameter finds signatures and one-time codes in the query of a URL.
func (s *scanner) findParameter(m mention, name int) {
	end := unquotedEnd(s.text, name, min(m.end+1, len(s.text)), true)
	if v := window(s.text, m.end+1, end); !m.weak && len(v) >= 16 && !isPlaceholder(v) && !wordy(v) && !isUUID(v) {
		s.reportSecret(m.label, m.end+1, end)
	}
}
