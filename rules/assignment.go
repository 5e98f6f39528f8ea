package rules

import "strings"

// A value is what follows a name.
type value struct {
	start, end int
	next       int // where reading goes on, after any closing quote
	form       form
}

// longestValue is how far a value is read before it is judged. One that proves
// to be a secret is then read to its end.
const longestValue = 256

// findCredential finds the secret that the name at m is given, in any of the
// notations of configuration files, code, URLs and command lines.
func (s *scanner) findCredential(m mention) {
	text := s.text
	name := skipBack(text, m.start, m.start-48, tokenByte|dot)
	inURL := oneOf(at(text, name-1), "?&") && at(text, m.end) == '=' || hasFold(text, name-5, "&amp;")
	if m.topic == aboutParameter {
		if inURL {
			s.findParameter(m, name)
		}
		return
	}
	if at(text, name-1) == '/' && at(text, m.end) == ':' && at(text, m.end+1) != ' ' {
		return // a file's name, as grep prints it
	}
	if isAmbiguous(text[m.start:m.end]) && !isPasswordName(text, name, m) {
		m.weak = true
	}
	if m.topic == aboutToken || m.topic == aboutSecret {
		s.findLoginPair(m)
	}
	i, assigned := afterSeparator(text, name, m.end)
	switch {
	case !assigned && at(text, m.end) == '(':
		if v, ok := readQuoted(text, m.end+1); ok && at(text, v.next) == ')' && !isLookup(text[name:m.start]) {
			s.readValue(m.label, v.start, v.end, spoken)
		}
	case !assigned && m.topic < aboutAuthorization && (!m.weak || m.topic != aboutPassword):
		s.findSpoken(m)
		s.findSpokenBefore(m)
	case !assigned:
	case m.topic >= aboutAuthorization:
		s.findHeader(m.label, i)
	case m.topic <= aboutSecret && startsPair(text, i) && is(at(text, skipAll(text, i, tokenByte|dot)+1), alnum):
		// Another name, which gets its own turn.
	default:
		v := s.readAssigned(m, name, i, inURL)
		if isSecret(m.label, text[v.start:v.end], v.form) {
			if v.end == v.start+longestValue {
				v.end = skipAll(text, v.end, base64Byte|dash|dot)
			}
			s.reportSecret(m.label, v.start, v.end)
		} else if v.form == alone || v.form == inline {
			s.findDefault(m.label, v)
		}
	}
}

// isLookup tells getSecret("name") from setSecret("value"), given what comes
// before the telling word.
func isLookup(prefix string) bool {
	prefix = prefix[strings.LastIndexByte(prefix, '.')+1:]
	return prefix != "" && prefixAt(prefix, 0, "set", "with") == 0
}

// isAmbiguous reports whether word means a password only as part of a name.
func isAmbiguous(word string) bool { return len(word) == 4 && hasFold(word, 0, "pass") }

// isPasswordName tells SMTP_PASS and "pass: x" from "tests pass" and "PASS: TestX".
func isPasswordName(text string, name int, m mention) bool {
	if name < m.start {
		return !passKinds.has(text[name:skipBack(text, m.start, name, dash|dot)])
	}
	next := at(text, m.end)
	if before := window(text, m.start-40, m.start); text[m.start] == 'p' && (strings.Contains(before, "user") || strings.Contains(before, "login")) {
		return true
	}
	return next == '=' || is(next, quote) || next == ':' && text[m.start] == 'p' && !is(at(text, m.start-2), letter)
}

var passKinds = newWordSet(`first second third last next single one two multi forward backward render all test tests
	should must will did is to fail_to pass_to num n low high band`)

// afterSeparator steps from the end of a name to the start of its value.
func afterSeparator(text string, name, end int) (i int, ok bool) {
	closed := skipAny(text, end, 4, "\"'`\\]*")
	i = skip(text, closed, closed+40, blank)
	quoted := closed > end && is(text[closed-1], quote)
	if n := valueKey(text, i); n > 0 {
		return skip(text, n, n+8, blank), true
	}
	switch n := prefixAt(text, i, "===", "==", "=>", ":=", "?=", "=", "：", ":"); {
	case hasFold(text, i, "== "), hasFold(text, i, "=== "):
		return i + n + 1, is(at(text, i+n+1), quote)
	case n > 0 && !hasFold(text, i, "::") && !hasFold(text, i, "://"):
		i = skipAny(text, i+n, 2*btoi(hasFold(text, i+n, "** ")), "*")
		if i > end+1 || text[end] != '=' { // "NAME= next" leaves NAME empty
			i = skip(text, i, i+40, blank)
		}
		return i, true
	case at(text, i) == '>' && (at(text, name-1) == '<' || quoted || at(text, name-1) == ':'):
		return i + 1 + prefixAt(text, i+1, "<![cdata["), true
	case at(text, i) == ',' && quoted && at(text, name-2) == '(':
		i = skip(text, i+1, i+4, blank)
		v, ok := readQuoted(text, i)
		return i, ok && at(text, v.next) == ')'
	case at(text, i) == '|' && i > closed && at(text, i+1) == ' ':
		return skip(text, i+1, i+40, blank), true
	}
	// A flag, or a line such as "password x" in .netrc or "ENV TOKEN x".
	command := at(text, name) == '-' && at(text, name+1) != ' ' || isKeywordLine(text, name, end)
	return i, command && i > closed && closed == end && at(text, i) != '-'
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// valueKey finds the value in pairs such as name="x" value="y", and in the two
// lines "name: x" and "value: y". It returns 0 if there is none at i.
func valueKey(text string, i int) int {
	if i = skipAny(text, i, 1, ","); endsLine(text, i) {
		i = skipLineNumber(text, skip(text, i, i+10, space&^blank))
	}
	i = skipAny(text, i, 3, " \"'")
	if !hasFold(text, i, "value") {
		return 0
	}
	i = skipAny(text, i+len("value"), 2, "\"' ")
	return (i + 1) * btoi(oneOf(at(text, i), ":="))
}

// isKeywordLine reports whether the name takes its value after a plain space.
func isKeywordLine(text string, name, end int) bool {
	if at(text, end) != ' ' && at(text, end) != '\t' {
		return false
	}
	switch text[name:end] {
	case "requirepass", "masterauth", "rootpw":
		return true
	case "password":
		before := window(text, name-96, name)
		return strings.Contains(before, "login ") && (strings.Contains(before, "machine ") || strings.Contains(before, "default"))
	}
	before := window(text, name-5, name)
	return strings.HasSuffix(before, "ENV ") || strings.HasSuffix(before, "setx ") || before == " set " && strings.ContainsAny(text[name:end], "_.")
}

// readAssigned reads the value at i.
func (s *scanner) readAssigned(m mention, name, i int, inURL bool) value {
	text := s.text
	if end := skipAny(text, i, 2, "|>-"); endsLine(text, end) && oneOf(at(text, skipBack(text, i, i-4, blank)-1), ":=") && i > m.end+btoi(at(text, m.end) == '=') {
		return readNextLine(text, end)
	}
	if v, ok := readQuoted(text, skipAny(text, i, 1, "[(")); ok && !(i == m.end+1 && isOpenString(text, name, i)) {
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
	if hasFold(text, name-2, "${") && oneOf(at(text, i), "-=") { // a shell default
		v.start++
		v.form = setting
		return v
	}
	tight := at(text, i-1) == '=' && i == m.end+1
	switch {
	case inURL, at(text, name) == '-', !oneOf(at(text, skipBack(text, i, i-40, blank)-1), ":=>|\"'`*\x9a"):
		v.form = setting
	case tight && (isEnvName(text[name:m.end]) || at(text, name-1) == ';') && !oneOf(at(text, v.end), ",)") && !isCode(text[i:v.end]):
		v.form = setting
	case isEnvName(text[name:m.end]) && endsLine(text, v.end) && !isCode(text[i:v.end]) && !isName(text[i:v.end]):
		v.form = setting
	case endsLine(text, v.end), hasFold(text, v.end, " #"), tight && oneOf(at(text, v.end), " \"'&;"):
		v.form = alone
	}
	if m.topic == aboutPassphrase && !isCode(text[i:v.end]) {
		if end := lineEnd(text, i, i+longestValue); end > v.end && all(text[i:end], alnum|blank) && !isMessage(window(text, i, min(end, i+judged))) {
			v.end, v.form = end, literal
		}
	}
	return v
}

// isOpenString reports whether the quote at i closes a string that the name is
// in, as in "password=" + x.
func isOpenString(text string, name, i int) bool {
	return oneOf(at(text, i+1), " +),;") && (at(text, name-1) == text[i] || !is(at(text, i+2), alnum))
}

func isEnvName(name string) bool { return present(name)&lower == 0 && present(name)&upper != 0 }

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
	if oneOf(at(text, i), "bruf") && is(at(text, i+1), quote) {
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

// wordRunEnd returns the end of the run of visible ASCII and accented letters at i.
func wordRunEnd(text string, i, limit int) int {
	for {
		if i = skip(text, i, limit, visible); i >= limit || at(text, i) < 0xC2 || text[i] > 0xC5 || at(text, i+1) == 0xA0 && text[i] == 0xC2 || i+2 > len(text) {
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
			if depth--; depth < 0 && !is(at(text, i+1), alnum) {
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

// startsPair reports whether another "name=" starts at i.
func startsPair(text string, i int) bool {
	end := skip(text, i, i+32, tokenByte|dot)
	if at(text, end) == ' ' && is(at(text, i), upper) { // "Initial Catalog="
		end = skip(text, end+1, end+16, letter)
	}
	return end > i && at(text, end) == '=' && wordy(text[i:end])
}

// findDefault looks past a type for a literal, as in `password: str = "x"`.
func (s *scanner) findDefault(l label, v value) {
	if !commonValues.has(s.text[v.start:v.end]) || !hasFold(s.text, v.end, " = ") {
		return
	}
	if v, ok := readQuoted(s.text, v.end+len(" = ")); ok {
		s.readValue(l, v.start, v.end, literal)
	}
}

// findParameter finds signatures and one-time codes in the query of a URL.
func (s *scanner) findParameter(m mention, name int) {
	end := unquotedEnd(s.text, name, min(m.end+1, len(s.text)), true)
	if v := window(s.text, m.end+1, end); !m.weak && len(v) >= 16 && !isPlaceholder(v) && !wordy(v) && !isUUID(v) {
		if end == m.end+1+longestValue {
			end = skipAll(s.text, end, mailByte|base64Byte)
		}
		s.reportSecret(m.label, m.end+1, end)
	}
}
