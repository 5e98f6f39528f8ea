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

// findPgpass reads host:port:database:user:password, given the colon after the port.
func (s *scanner) findPgpass(i int) {
	text := s.text
	if at(text, i-5) != ':' || !all(text[i-4:i], digit) || !is(at(text, i-6), alnum) && at(text, i-6) != '*' {
		return
	}
	port := text[i-4 : i]
	for range 2 {
		end := skipAny(text, skip(text, i+1, i+64, tokenByte|dot), 1, "*")
		if at(text, end) != ':' || end == i+1 || is(text[i+1], digit) {
			return
		}
		i = end
	}
	end := wordRunEnd(text, i+1, i+longestValue)
	if v := text[i+1 : end]; !isPlaceholder(v) && (port[1:3] == "43" || endsLine(text, end) && looksLikePassword(v) && !isCode(v)) {
		s.report(rulePassword, i+1, end)
		s.done.groups = end
	}
}

// findDialUpSecrets reads the lines of PPP's secrets file, after its name or heading. Each has a client, a server,
// a secret and perhaps addresses.
func (s *scanner) findDialUpSecrets(m mention) {
	text := s.text
	if m.start < s.done.dialUp {
		return
	}
	for end := lineEnd(text, m.end, m.end+longestValue); is(at(text, end), newline); s.done.dialUp = end {
		i := nextLineText(text, end)
		if end = lineEnd(text, i, i+longestValue); i >= end || text[i] == '#' {
			continue
		}
		var cells [4]value
		for c := range cells {
			cells[c] = readArgument(text[:end], skip(text, i, end, blank))
			i = cells[c].next
		}
		server, secret, addresses := text[cells[1].start:cells[1].end], cells[2], text[cells[3].start:cells[3].end]
		if quoted := secret.next > secret.end; !quoted && server != "*" && addresses != "*" && (count(addresses, dot) != 3 || !is(addresses[0], digit)) {
			return
		}
		s.readValue(label{topic: aboutPassword}, secret.start, secret.end, literal)
	}
}

// findWiFiPassword reads the text of a network's QR code, as in WIFI:T:WPA;S:name;P:password;;
func (s *scanner) findWiFiPassword(m mention) {
	text, start := s.text, m.end
	if toLower(text[m.end-2]) != 'p' {
		n := strings.Index(window(text, m.end, m.end+96), ";P:")
		if n < 0 {
			return
		}
		start += n + len(";P:")
	}
	end := start
	for limit := min(len(text), start+2*longestWiFiPassword); end < limit && text[end] != ';' && !is(text[end], newline); {
		end += 1 + swar.Count(text[end] == '\\')
	}
	if at(text, end) == ';' && !isPlaceholder(text[start:end]) {
		s.report(rulePassword, start, end)
	}
}

const longestWiFiPassword = 64
