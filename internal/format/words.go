package format

import (
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
)

// IsProse reports whether s is running text rather than one token: it has a
// space in it, or several characters of a script that is written without spaces.
func IsProse(s string) bool {
	wide := 0
	for i := range len(s) {
		if c := s[i]; c == ' ' || c == '\n' {
			return true
		} else if c >= 0xE0 {
			if wide++; wide > 3 {
				return true
			}
		}
	}
	return false
}

// normal spells a key or a discriminator the way the tables do, so that
// tool_use, toolUse and tool-use are one word.
func normal(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case r >= utf8.RuneSelf:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		case ascii.IsUpper(byte(r)):
			out = append(out, byte(r)+'a'-'A')
		case r != '_' && r != '-' && r != ' ' && r != '$':
			out = append(out, byte(r))
		}
	}
	return arena.AsString(out)
}
