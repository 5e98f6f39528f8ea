// Package logline finds what a line of a console or a log says, inside its colours,
// its borders and a logger's prefix.
package logline

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// SkipDecoration returns the offset of the first byte from at that is not
// space, a colour code, a box's border or Markdown emphasis.
func SkipDecoration(s string, at int) int {
	for at < len(s) {
		switch c := s[at]; {
		case c == ' ' || c == '\t' || c == '#' || c == '*' || c == '>':
			at++
		case c == 0x1b && ColourCode(s[at:]) > 0:
			at += ColourCode(s[at:])
		case c == 0xE2 && at+2 < len(s) && (s[at+1] == 0x94 || s[at+1] == 0x95):
			at += 3
		default:
			return at
		}
	}
	return at
}

// TrimDecoration returns the length of a line without its end, padding, colour codes and border.
func TrimDecoration(line string) int {
	for {
		n := len(line)
		for n >= 8 && swar.LoadUnchecked(line, n-8) == 0x2020202020202020 {
			n -= 8
		}
		switch line = line[:n]; {
		case n > 0 && ascii.IsSpace(line[n-1]):
			line = line[:n-1]
		case n >= 3 && line[n-3] == 0xE2 && line[n-2] == 0x94:
			line = line[:n-3]
		case n > 2 && (line[n-1] == 'm' || line[n-1] == 'K') && !ascii.Is(line[n-2], ascii.Letter):
			code := strings.LastIndexByte(line[max(0, n-24):], 0x1b)
			if code < 0 || ColourCode(line[max(0, n-24)+code:]) != n-max(0, n-24)-code {
				return n
			}
			line = line[:max(0, n-24)+code]
		default:
			return n
		}
	}
}

// ColourCode returns the length of the terminal escape sequence that s starts with, or 0.
func ColourCode(s string) int {
	if !strings.HasPrefix(s, "\x1b[") {
		return 0
	}
	for i := 2; i < min(len(s), 48); i++ {
		if s[i] >= '@' && s[i] <= '~' {
			return i + 1
		} else if s[i] < ' ' || s[i] > '?' {
			break
		}
	}
	return 0
}
