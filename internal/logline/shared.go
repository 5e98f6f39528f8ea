package logline

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Shared returns the start of a line that the next one repeats, but for its numbers, before it goes on
// indented. That is how a value of several lines looks behind a collector's prefix, or in a diff.
func Shared(line, next string) string {
	own, _ := alike(line, next)
	if quote := strings.IndexAny(line[:own], `"'{`); quote >= 0 {
		own = quote
	}
	end := len(strings.TrimRight(line[:strings.LastIndexAny(line[:own], " \t")+1], " \t"))
	if end == 0 && (own == 0 || line[0] != '+' && line[0] != '-') {
		return ""
	}
	if c := ascii.At(next, Behind(line[:end+1], next)); c != ' ' && c != '\t' {
		return ""
	}
	return line[:end+1]
}

// Behind returns where a line goes on after a prefix from [Shared], or 0 if it starts otherwise.
func Behind(prefix, line string) int {
	own, at := alike(prefix, line)
	if own < len(prefix) && (own < len(prefix)-1 || strings.TrimSpace(line[at:]) != "") { // an empty line may lack the space
		return 0
	}
	return at
}

// MaxPrefix is longer than a collector's prefix and a logger's together.
const MaxPrefix = 256

// alike returns how far two lines agree in each, if any number stands for any other, however it is padded.
func alike(a, b string) (i, j int) {
	for i < min(len(a), MaxPrefix) && j < len(b) {
		switch {
		case ascii.Is(a[i], ascii.Digit) && ascii.Is(b[j], ascii.Digit):
			i, j = i+ascii.Span(a[i:], ascii.Digit), j+ascii.Span(b[j:], ascii.Digit)
		case a[i] == b[j]:
			i, j = i+1, j+1
		case a[i] == ' ' && ascii.Is(b[j], ascii.Digit):
			i++
		case b[j] == ' ' && ascii.Is(a[i], ascii.Digit):
			j++
		default:
			return i, j
		}
	}
	return i, j
}
