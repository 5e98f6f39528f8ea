package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// findManifestData finds the values of a Kubernetes Secret in YAML, given its
// "kind" line. They may come before or after it, and have any name.
func (s *scanner) findManifestData(m mention) {
	const reach = 16 << 10
	text := s.text
	if m.start < s.done.manifest || !endsLine(text, m.end) {
		return
	}
	from := max(s.done.manifest, m.start-reach)
	from += max(strings.LastIndex(text[from:m.start], "apiVersion:"), strings.LastIndex(text[from:m.start], "\nkind:")+1, 0)
	depth := m.start - lineStart(text, m.start, m.start-80)
	inData, inBlock := false, 0
	for line := lineStart(text, from, from-80); line < len(text); {
		end, i := lineEnd(text, line, len(text)), skipLineNumber(text, line)
		s.done.manifest = end
		switch indent := i - line; {
		case i >= end:
		case indent <= depth:
			if line > m.start && (indent < depth || prefixAt(text, i, "---", "kind:") > 0) {
				s.done.manifest = line
				return
			}
			inData, inBlock = prefixAt(text, i, "data:", "stringdata:") > 0, 0
		case inBlock > 0 && indent > inBlock: // a file, whose secrets have names of their own
		case inData:
			start := skipAll(text, skipAll(text, i, tokenByte|dot)+1, blank)
			if inBlock = indent * swar.Count(oneOf(at(text, start), "|>")); start < end && inBlock == 0 && text[i] != '#' {
				if v := readArgument(text, start); v.end-v.start >= 4 && !isPlaceholder(text[v.start:v.end]) {
					s.reportToken(ruleNamedSecret, v.start, v.end)
				}
			}
		}
		line = max(nextLine(text, end), end+1)
	}
}
