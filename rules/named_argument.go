package rules

import "strings"

// Programs that store settings take a name as one argument and its value as another. No
// program is listed here: the flags and the verb say which argument is which.

var (
	valueFlags = newWordSet(`--value -value --secret-string -string /d <<<`)
	// nameFlags give the setting a name of their own.
	nameFlags = newWordSet(`/v -name --name --key`)
)

// flaggedValue finds the value that a flag soon after i gives to the name before i, as
// in "/v DefaultPassword /t REG_SZ /d x".
func flaggedValue(text string, i int) (value, bool) {
	for n := 0; n < 4 && at(text, i) == ' ' && oneOf(at(text, i+1), "-/<"); n++ {
		end := skip(text, skipAny(text, i+1, 3, "/<"), i+longestWord, tokenByte)
		switch flag := text[i+1 : end]; {
		case !oneOf(at(text, end), " ="), nameFlags.has(flag), prefixAt(text, end+1, "reg_dword", "reg_qword", "dword") > 0:
			return value{}, false
		case valueFlags.has(flag), flag == "--body" && n == 0:
			return readArgument(text, end+1), true
		}
		if i = end; !oneOf(at(text, i+1), "-/<") {
			i = readArgument(text, i+1).next
		}
	}
	return value{}, false
}

var (
	storingVerbs = newWordSet(`set put write`)
	// accountDirectives open the lines of a router's configuration that have a password.
	accountDirectives = newWordSet(`username neighbor ppp`)
)

// findStoredPassword finds a plain word that ends a command or a directive and follows the name
// at m, as in "put /shop/db/password x". It reports whether there was one.
func (s *scanner) findStoredPassword(m mention, name int) bool {
	text := s.text
	start := m.end + prefixAt(text, m.end, " 0 ", " ") // routers call plain text encoding 0
	if m.weak || start == m.end || m.topic < aboutPassword && (m.topic != aboutSecret || start == m.end+1) {
		return false
	}
	end := skip(text, start, start+longestWord, lower)
	if !endsCommand(text, end) || !isPlainPassword(text[start:end]) || !isStoredUnder(text, name, m) {
		return false
	}
	s.reportSecret(m.label, start, end)
	return true
}

// isStoredUnder reports whether the line before a name shows that it is being given a value.
// "Set password rules" is a title, so a bare "password" needs more of a command than "db_password" does.
func isStoredUnder(text string, name int, m mention) bool {
	lead := strings.TrimLeft(text[lineStart(text, name, name-160):name], " \t")
	specific := (name < m.start || at(text, name-1) == '/' || strings.Contains(text[name:m.end], "-")) && !actions.has(text[name:wordEnd(text, name)])
	if lead == "" {
		return specific
	}
	first, rest, _ := strings.Cut(lead, " ")
	stores := all(first, lower) && accountDirectives.has(first) && rest != ""
	for word := range strings.FieldsSeq(lead) {
		if functionWords.has(word) {
			return false
		}
		stores = stores || word == "--set" || specific && all(word, lower) && storingVerbs.has(word)
	}
	return stores
}

// switches come before a telling word in a flag that takes no value, as in --no-password.
var switches = newWordSet(`no ask prompt skip without`)

func isSwitch(text string, name int) bool {
	start := skipAny(text, name, 2, "-")
	return switches.has(text[start:wordEnd(text, start)])
}
