package rules

import "strings"

// lineEnd returns the end of the line that i is in, or limit if that comes first.
func lineEnd(text string, i, limit int) int {
	rest := window(text, i, limit)
	if n := strings.IndexByte(rest, '\n'); n >= 0 {
		rest = rest[:n]
	}
	return i + len(strings.TrimSuffix(rest, "\r"))
}

// lineStart returns the start of the line that i is in, or limit if that is nearer.
func lineStart(text string, i, limit int) int {
	return max(limit, 0) + strings.LastIndexByte(window(text, limit, i), '\n') + 1
}

// nextLine returns the start of the line after the one that ends at end.
func nextLine(text string, end int) int {
	return skipAny(text, skipAny(text, end, 1, "\r"), 1, "\n")
}

// nextLineText is nextLine, past the indent and any line number.
func nextLineText(text string, end int) int { return skipLineNumber(text, nextLine(text, end)) }

func endsLine(text string, i int) bool {
	i = skip(text, i, i+8, blank)
	return i >= len(text) || is(text[i], newline)
}

// endsCommand reports whether a shell's command ends at i.
func endsCommand(text string, i int) bool {
	return endsLine(text, i) || prefixAt(text, i, ";", " &&", " ||", " >", " 2>") > 0
}

// skipLineNumber steps over the indent, and the number that a file reader puts
// in front of a line.
func skipLineNumber(text string, i int) int {
	i = skip(text, i, i+64, blank)
	if end := skip(text, i, i+7, digit); end > i {
		if strings.HasPrefix(text[end:], "→") {
			i = end + len("→")
		} else if oneOf(at(text, end), "\t:|") {
			i = end + 1
		}
	}
	return skip(text, i, i+64, blank)
}
