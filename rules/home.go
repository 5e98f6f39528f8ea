package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// findHomeUser finds the user's name in /home/x, /Users/x and C:\Users\x, and in
// the folder names that coding agents make of such paths.
func (s *scanner) findHomeUser(m mention) {
	text, sep := s.text, at(s.text, m.start-1)
	if !oneOf(sep, `/\-`) || at(text, m.end) != sep || !isHomeRoot(text, m) {
		return
	}
	start := skipAny(text, m.end, 1+3*swar.Count(sep == '\\'), text[m.end:m.end+1])
	name := tokenByte | dot | wide
	if sep == '-' {
		name = alnum
	}
	end := skip(text, start, start+64, name)
	if more := skip(text, end, end+32, name|blank); sep == '\\' && at(text, more) == sep {
		end = more // Windows allows spaces
	} else if at(text, end) != sep && is(at(text, start), alnum) {
		end = skip(text, start, end, name&^wide)
	}
	end = skipBack(text, end, start, dot)
	if user := text[start:end]; is(at(text, start), letter|wide) && !sharedAccounts.has(user) && !isPlaceholder(user) {
		s.report(ruleUsername, start, end)
		s.homeUser = user
	}
}

// isHomeRoot tells a home folder from /api/users/ and src/home/.
func isHomeRoot(text string, m mention) bool {
	word, sep, before := text[m.start:m.end], text[m.start-1], at(text, m.start-2)
	if word != "home" && word != "Users" && (sep != '\\' || word != "users") {
		return false
	}
	if !is(before, alnum|dot) && !oneOf(before, "}])_") {
		return true
	}
	parent := lastWord(text[:m.start-1])
	return sep != '-' && mountPoints.has(parent) || at(text, m.start-3) == '\\' || at(text, m.start-3) == '-' && len(parent) == 1
}

var mountPoints = newWordSet(`a b c d e var usr export mnt data host nfs ubuntu`)

// findProfile finds the name in the address of a person's page.
func (s *scanner) findProfile(m mention) {
	end := m.end
	for is(at(s.text, end), tokenByte|wide) || at(s.text, end) == '%' {
		end++
	}
	if end > m.end && !isPlaceholder(s.text[m.end:end]) {
		s.report(ruleUsername, m.end, end)
	}
}

// findComputerOwner finds the name in "Ingrids-MacBook-Pro", as Apple's devices call themselves.
func (s *scanner) findComputerOwner(m mention) {
	start := skipBack(s.text, m.start, m.start-24, letter)
	if name := s.text[start:m.start]; len(name) > 3 && is(name[0], upper) && strings.HasSuffix(name, "s") && present(s.text[m.start:m.end])&upper != 0 {
		s.report(ruleUsername, start, m.start)
	}
}
