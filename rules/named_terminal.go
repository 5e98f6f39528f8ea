package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// findWrittenSecret finds what is echoed into a file or a program that has the word at m in its name.
func (s *scanner) findWrittenSecret(m mention) {
	path := skipBack(s.text, m.start, m.start-64, keyByte)
	if hasFoldBefore(s.text, path, "sudo ") {
		path -= len("sudo ")
	}
	if !oneOf(at(s.text, path-2), ">|") && !oneOf(at(s.text, path-1), ">|") {
		return
	}
	if v, ok := echoed(s.text, path); ok && path-v.next <= len(" >> ") && !startsPair(s.text, v.start) && oneWord(s.text[v.start:v.end]) {
		// A program that sets a password asks for it twice.
		if first, _, _ := strings.Cut(s.text[v.start:v.end], `\n`); isSecret(m.label, first, inline) || isSecret(m.label, s.text[v.start:v.end], inline) {
			s.reportSecret(m.label, v.start, v.end)
		}
	}
}

// printers show a secret, and digesters only something about it.
var (
	printers  = []string{"echo ", "cat ", "base64 -", "openssl ", "print", " get ", "get-", "genkey", "genpsk", "keygen", "generate", " read ", "pass show ", " find-", "rails secret"}
	digesters = []string{"sum", "dgst", "wc ", "name}", "id}", "Id"}
)

// findBelow finds the secret that stands alone under a line that ends with the word at m,
// or under a command in a terminal that prints what the word names.
func (s *scanner) findBelow(m mention) {
	text, end := s.text, lineEnd(s.text, m.end, m.end+128)
	if m.topic < aboutToken && m.weak && !is(at(text, m.start-1), dash) || !is(at(text, end), newline) {
		return
	}
	v := readNextLine(text, nextLine(text, end)) // perhaps after an empty line
	if v.end-v.start < 6 {
		return
	}
	password, line := text[v.start:v.end], text[lineStart(text, m.start, m.start-160):end]
	typed := strings.Contains(line, "$ ") || strings.Contains(line, " % ") || hasFold(line, 0, "+ ")
	own := prefixAt(line, 0, "my ", "our ") > 0 || strings.Contains(line, " my ") || strings.Contains(line, " our ")
	if typed && (ascii.HasAnyPart(line, printers...) || !m.weak && isKey(password, spoken)) && !ascii.HasAnyPart(line, digesters...) ||
		end == m.end && !m.weak && !is(at(text, m.start-1), keyByte) && (isLongKey(password) || own && isHexKey(password) || m.topic >= aboutPassword && isStrongPassword(password)) {
		s.readValue(m.label, v.start, v.end, spoken)
	}
}
