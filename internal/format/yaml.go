package format

import (
	"cmp"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A yamlLine is the start of a line of YAML.
type yamlLine struct {
	indent int    // of its key, or of the value that follows a dash
	item   bool   // it starts with a dash
	key    string // if it has one
	value  int    // offset of what follows
}

func readYAMLLine(s string, at int) yamlLine {
	var l yamlLine
	i := at
	for ; i < len(s) && (s[i] == ' ' || strings.HasPrefix(s[i:], "- ")); i++ {
		l.item = l.item || s[i] == '-'
	}
	l.indent, l.value = i-at, i
	if i < len(s) && ascii.Is(s[i], ascii.Lower) {
		if end := i + ascii.Span(s[i:], ascii.Bare); end+1 < len(s) && s[end] == ':' && ascii.IsSpace(s[end+1]) {
			l.key, l.value = s[i:end], end+1
		}
	}
	return l
}

func (l yamlLine) isBlank(s string) bool {
	return l.key == "" && (l.value == len(s) || ascii.IsSpace(s[l.value]))
}

// yamlKeys are the keys that enclose a line of YAML and give it a role, outermost first.
type yamlKeys []yamlKey

type yamlKey struct {
	indent int
	role   role
	vague  bool // it may hold settings instead, as "template" and "memory" do
}

// yamlValue returns the text that starts in the line at s[at], if YAML's keys give it
// a role. All else stays plain text. Within a prompt a key alone gives none, and within a
// tool's section few do.
func (p *Parser) yamlValue(s string, at int, keys *yamlKeys, within role) heading {
	l := readYAMLLine(s, at)
	for n := len(*keys); n > 0 && (*keys)[n-1].indent >= l.indent && !l.isBlank(s); n-- {
		*keys = (*keys)[:n-1]
	}
	if l.key == "" && (!l.item || len(*keys) == 0) {
		return heading{}
	}
	r, role, least, vague := p.key(l.key).rule, noRole, 1, false
	messagesOnly := hidden(within) || ofTool(within) && !r.alwaysHolds()
	if messagesOnly && l.indent == 0 {
		return heading{}
	}
	if n := len(*keys); n > 0 {
		if outer := (*keys)[n-1]; r.is&content != 0 || hidden(outer.role) && (!outer.vague || l.key == "" && !strings.HasPrefix(s[l.value:], "{")) {
			if role, vague = outer.role, outer.vague; vague {
				least = minSentence
			}
		}
	}
	switch {
	case hidden(role):
	case r.is&content != 0:
		if own := p.yamlSpeaker(s, at, l); own != noRole {
			role, least, vague = own, 0, false
		}
	case hidden(r.role) && r.role != roleBlob && !messagesOnly:
		if role, vague = r.role, r.is&prose != 0; vague || role == roleToolDescription {
			least = minSentence
		}
	}
	if role == noRole {
		return heading{}
	}
	start, end := yamlScalar(s, l)
	switch {
	case start == end && l.key != "":
		*keys = append(*keys, yamlKey{l.indent, role, vague})
	case role == roleToolDescription && l.key == "tools": // their names
	case start < end && (least == 0 || strings.Count(s[start:end], " ") >= least || end-start > 48 && IsProse(s[start:end])):
		if l.indent == 0 && l.key == "system" { // a printed chat does not indent the rest of its prompt
			end += max(0, strings.Index(s[end:min(len(s), end+maxPrinted)], "\nuser: "))
		}
		return heading{role, start, end}
	}
	return heading{}
}

// minSentence is how many spaces tell a sentence from a setting such as "512 MB".
const minSentence = 4

// maxPrinted is how far a printed prompt is followed, and a message's role looked for.
const maxPrinted = 32 << 10

// yamlScalar returns the text of a line's value, with the lines that continue it and
// without its quotes. It is empty if a mapping or a list follows.
func yamlScalar(s string, l yamlLine) (start, end int) {
	next := ascii.LineEnd(s, l.value)
	start, end = ascii.Trim(s, l.value, next)
	if start == end {
		return start, start
	}
	block := (s[start] == '|' || s[start] == '>') && end-start <= len("|2-")
	if l.key == "" {
		l.indent-- // the lines under a dash start where its text does
	}
	for at := next; at < len(s); at = ascii.LineEnd(s, at) {
		if c, first := ascii.Peek(s[:ascii.LineEnd(s, at)], at); c != 0 && first-at <= l.indent {
			break
		}
		end = ascii.LineEnd(s, at)
	}
	if block {
		return ascii.Trim(s, next, max(next, end))
	}
	start, end = ascii.Trim(s, start, end)
	if last := start + len(strings.TrimSuffix(s[start:end], ",")) - 1; last > start && s[start] == s[last] && (s[start] == '"' || s[start] == '\'') {
		return start + 1, last
	}
	return start, end
}

// yamlSpeaker returns the role that a "role" or "type" in the same mapping gives to the line own, at s[at].
func (p *Parser) yamlSpeaker(s string, at int, own yamlLine) role {
	// visit reports whether the mapping goes on, and notes what the line says.
	found, siblings := noRole, 0
	visit := func(l yamlLine) bool {
		if l.indent == own.indent {
			siblings++
		}
		if l.indent == own.indent && (l.key == "role" || l.key == "type") {
			name := strings.Trim(s[l.value:min(ascii.LineEnd(s, l.value), l.value+maxWord)], " \r\n\"',")
			w := p.word(name)
			if shape := cmp.Or(w.shape, w.byStem); shape != nil && !ofTool(shape.role) && shape.role != roleBlob {
				found = max(found, shape.role)
			}
		}
		return l.indent > own.indent || l.isBlank(s) || l.indent == own.indent && l.key != "" && l.key != own.key && siblings < 32
	}
	for from, first := at, own.item; from > max(0, at-maxPrinted) && !first; {
		from = strings.LastIndexByte(s[:from-1], '\n') + 1
		l := readYAMLLine(s, from)
		first = !visit(l) || l.item && l.indent == own.indent
	}
	for next := ascii.LineEnd(s, at); found == noRole && next < min(len(s), at+maxPrinted); next = ascii.LineEnd(s, next) {
		if l := readYAMLLine(s, next); l.item && l.indent == own.indent || !visit(l) {
			break
		}
	}
	return found
}
