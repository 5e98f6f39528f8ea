package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// nameStart returns the start of the whole name that ends with m.
func nameStart(text string, m mention) int { return skipBack(text, m.start, m.start-48, tokenByte|dot) }

// findCredential finds the secret that the name at m is given, in any of the
// notations of configuration files, code, URLs and command lines.
func (s *scanner) findCredential(m mention) {
	text := s.text
	name := nameStart(text, m)
	inURL := oneOf(at(text, name-1), "?&") && at(text, m.end) == '=' || hasFoldBefore(text, name, "&amp;")
	if m.topic == aboutParameter {
		if inURL && !strings.HasSuffix(text[:m.end], "_id") {
			s.findParameter(m, name)
		} else if name == m.start && hasFold(text, name, "sess") {
			s.findSessionCookie(m)
		}
		return
	}
	if at(text, name-1) == '/' && at(text, m.end) == '/' {
		s.findPathKey(m)
	}
	if at(text, name-1) == '/' && at(text, m.end) == ':' && at(text, m.end+1) != ' ' {
		return // a file's name, as grep prints it
	}
	if at(text, name-1) == ':' && at(text, m.end) == ':' && strings.Contains(window(text, name-64, name), "arn:") {
		return // the name of a resource follows
	}
	if m.topic == aboutKey && name == m.start && at(text, name-1) == ' ' && at(text, skipBack(text, name-1, name-32, alnum)-1) == '<' {
		return // the key of an item in JSX
	}
	if hasFold(text, m.start, "identified") && text[m.start] == 'i' && !ascii.HasAnyPart(window(text, m.start-80, m.start), grants...) {
		return // prose, not SQL
	}
	if isAmbiguous(text[m.start:m.end]) && !isPasswordName(text, name, m) {
		if strings.HasPrefix(text[name:], "PASS:") {
			return // a test's result
		}
		m.weak = true
	}
	if m.topic == aboutToken || m.topic == aboutSecret {
		s.findLoginPair(m)
	} else if m.topic >= aboutPassword && m.topic <= aboutPassphrase {
		s.findCallSecrets(m)
	}
	if m.topic == aboutPIN && m.start >= s.done.codes && ascii.HasAnyPart(text[m.start:m.end], listedCodes...) {
		s.findCodes(m)
	}
	if s.findDistant(m, name) {
		return
	}
	i, assigned := afterSeparator(text, name, m.end)
	switch {
	case !assigned && at(text, m.end) == '(':
		if v, ok := readQuoted(text, m.end+1); ok && at(text, v.next) == ')' && !isLookup(text[name:m.start]) {
			if m.topic != aboutPassword || m.weak || isName(text[v.start:v.end]) || !oneWord(text[v.start:v.end]) {
				v.form = spoken
			}
			s.readValue(m.label, v.start, v.end, v.form)
		}
	case !assigned && s.findStoredPassword(m, name):
	case !assigned && m.topic < aboutAuthorization && (!m.weak || m.topic != aboutPassword):
		s.findSpoken(m)
		s.findSpokenBefore(m)
		s.findBelow(m)
	case !assigned:
	case m.topic >= aboutAuthorization:
		s.findHeader(m.label, i)
	case m.topic <= aboutSecret && startsPair(text, i) && is(at(text, skipAll(text, i, tokenByte|dot)+1), alnum), at(text, i) == '(' && startsPair(text, i+1):
		// Another name, which gets its own turn.
	default:
		if v := s.readAssigned(m, name, i, inURL); v.form != literal || !echoes(text[name:m.end], text[v.start:v.end]) {
			s.judgeAssigned(m.label, v)
		}
	}
}

// echoes reports whether the words of v only spell out the name that it is given, as in
// WRONG_PASSWORD = "wrong-password".
func echoes(name, v string) bool {
	v = v[strings.LastIndexByte(v, '/')+1:]
	words := 0
	for i := 0; i < len(v); words++ {
		end, n := max(wordEnd(v, i), skipAll(v, i, digit)), 0
		for n < len(name) && !strings.EqualFold(window(name, n, n+end-i), v[i:end]) {
			n++
		}
		if end == i || n == len(name) {
			return false
		}
		i, name = skip(v, end, end+1, dash|dot), name[n+end-i:]
	}
	return words > 1
}

func (s *scanner) judgeAssigned(l label, v value) {
	endless := v.end == v.start+longestValue
	switch {
	case isSecret(l, s.text[v.start:v.end], v.form), endless && s.overBudget():
		s.reportSecret(l, v.start, v.end)
		s.findFurther(l, v)
	case endless:
		s.wasted += longestValue
	case v.form == alone || v.form == inline:
		s.findDefault(l, v)
	}
}

// findFurther finds the secrets that are listed after v, and the new value that a
// plan shows after the old.
func (s *scanner) findFurther(l label, v value) {
	text := s.text
	inBrackets, dashed := at(text, v.start-2) == '[', hasFoldBefore(text, v.start, "- ")
	for ok := true; ok; {
		switch {
		case hasFold(text, v.next, " -> "):
			v, ok = readQuoted(text, v.next+len(" -> "))
		case v.next > v.end && continuation(text, v.next) > 0:
			if v, ok = readQuoted(text, continuation(text, v.next)); ok && oneWord(text[v.start:v.end]) {
				s.reportSecret(l, v.start, v.end)
				continue
			}
			return
		case inBrackets && v.next > v.end && at(text, v.next) == ',':
			v, ok = readQuoted(text, skipAny(text, v.next+1, 1, " "))
		case dashed && is(at(text, v.end), newline) && hasFold(text, nextLineText(text, v.end), "- "):
			v = readNextLine(text, v.end)
		default:
			return
		}
		if ok = ok && isSecret(l, text[v.start:v.end], v.form); ok {
			s.reportSecret(l, v.start, v.end)
		}
	}
}

// continuation returns where the string literal that ends at i goes on, on the next line, or 0.
func continuation(text string, i int) int {
	end := skipAny(text, i, 4, ` +\`)
	if joined := strings.ContainsAny(text[i:end], `+\`); !joined || !is(at(text, end), newline) {
		return 0
	}
	return nextLineText(text, end)
}

// setters come before the telling word in the name of a function that is given the secret
// itself. Others, such as getSecret, are given its name.
var setters = newWordSet(`set with check verify`)

// isLookup tells getSecret("name") from setSecret("value"), given what comes before the telling word.
func isLookup(prefix string) bool {
	prefix = strings.TrimLeft(prefix[strings.LastIndexByte(prefix, '.')+1:], "_")
	return prefix != "" && !setters.has(prefix[:wordEnd(prefix, 0)])
}

// isAmbiguous reports whether word means a password only as part of a name.
func isAmbiguous(word string) bool { return len(word) == 4 && hasFold(word, 0, "pass") }

// isPasswordName tells SMTP_PASS and "pass: x" from "tests pass" and "PASS: TestX".
func isPasswordName(text string, name int, m mention) bool {
	if name < m.start {
		return !passKinds.has(text[name:skipBack(text, m.start, name, dash|dot)])
	}
	next := at(text, m.end)
	if tally := skip(text, m.end+1, m.end+8, digit|blank); tally > m.end+1 && prefixAt(text, tally, ", fail", "fail") > 0 {
		return false
	}
	if (text[m.start] == 'p' || next == ':') && ascii.HasAnyPart(window(text, m.start-40, m.start), userLabels...) || isKeywordLine(text, name, m.end) || isOwn(text, m) {
		return true
	}
	return next == '=' || is(next, quote) || next == ':' && text[m.start] == 'p' && !is(at(text, m.start-2), letter)
}

var grants = []string{"create user", "alter user", "grant ", "CREATE ", "ALTER ", "GRANT ", "'@'"}

var userLabels = []string{"user", "User", "USER", "login", "Login", "mail:"}

var passKinds = newWordSet(`first second third last next single one two multi forward backward render all test tests
	should must will did is to fail_to pass_to num n low high band`)

// findDefault looks past a type for a literal, as in `password: str = "x"`.
func (s *scanner) findDefault(l label, v value) {
	if !commonValues.has(strings.TrimPrefix(s.text[v.start:v.end], "&")) || !hasFold(s.text, v.end, " = ") {
		return
	}
	if v, ok := readQuoted(s.text, unwrap(s.text, v.end+len(" = "))); ok {
		s.readValue(l, v.start, v.end, literal)
	}
}
