package format

import (
	"cmp"
	"strings"
)

// Some values are named not by their key but by a neighbour: the flag before them,
// the first of a pair, the head of their column, or the role beside them in YAML.

// element returns the context of a list's n-th element, p.nodes[i], given the one before it.
func (p *Parser) element(list, previous, i, n int, c *context) *context {
	name := ""
	switch {
	case p.nodes[i].kind <= kindList:
		return c
	case c.columns != 0:
		if column := c.columns + 1 + n; column < int(p.nodes[c.columns].next) {
			name = p.short(column, c)
		}
	case n == 0 || p.nodes[previous].kind != kindString:
	case n == 1 && p.nodes[i].next == p.nodes[list].next:
		name = p.short(previous, c)
	case p.raw(previous, c) == "-p" || p.raw(previous, c) == "-u":
		name = p.raw(previous, c)
	case strings.HasPrefix(p.raw(previous, c), "--"):
		name = strings.TrimLeft(p.short(previous, c), "-")
	}
	if name == "" || len(name) > maxWord || !only(name, wordChar) && c.columns == 0 {
		return c
	}
	named := *c
	if s := p.word(name).shape; s != nil && s.role != noRole && c.columns == 0 && n == 1 && !sealed(c.role) {
		named.role = s.role // ("system", "…")
	} else if c.columns != 0 || p.raw(previous, c)[0] == '-' || p.isPair(list, c) {
		named.field = name
	}
	return &named
}

// isPair reports whether a list of two is a name and its value. Directly under a key it is
// two values of that key ("passwords", "command"), unless the key says otherwise.
func (p *Parser) isPair(list int, c *context) bool {
	before := strings.TrimRight(c.src.text[:p.nodes[list].start], " \t\r\n")
	keyed := strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=")
	return !keyed || pairKeys[strings.ToLower(c.field[strings.LastIndexAny(c.field, "._")+1:])]
}

var pairKeys = map[string]bool{
	"": true, "pair": true, "kv": true, "entry": true, "item": true, "tuple": true, "header": true, "headers": true, "param": true, "params": true,
	"field": true, "attribute": true, "setting": true, "set": true, "env": true, "cookie": true, "data": true, "input": true, "arguments": true,
}

// isNames reports whether a node is a list of strings, and so can name the columns of a table.
func (p *Parser) isNames(i int) bool {
	n := &p.nodes[i]
	return n.kind == kindList && int(n.next) > i+1 && p.nodes[i+1].kind == kindString && p.nodes[n.next-1].kind == kindString
}

// isRows reports whether a node is a list that starts with a list.
func (p *Parser) isRows(i int) bool {
	return p.nodes[i].kind == kindList && int(p.nodes[i].next) > i+1 && p.nodes[i+1].kind == kindList
}

// fieldOf returns the name that a member's value is stored under.
func fieldOf(m *member, pr *profile, outer *context) string {
	switch {
	case m.info.name == "value" && strings.EqualFold(outer.field, "cookies"):
		return "session.token"
	case m.info.name == "text" && strings.Contains(strings.ToLower(pr.key), "password"): // typed into a browser's form
		return "password"
	case m.info.name == "value" && (pr.name != "" || pr.key != ""): // {"name":"DB_PASSWORD","value":…}
		return cmp.Or(pr.key, pr.name)
	case m.info.name == "value" && pr.label != "" && !outer.secrets && len(outer.field) <= maxWord: // {"system":"phone","value":…}
		return outer.field + "." + pr.label + "." + m.info.text
	case m.info.rule.is&typedValue != 0 && outer.field != "" && pr.members == 1: // {"ssn":{"S":…}}
		return outer.field
	case m.info.vague && outer.field != "" && len(outer.field) <= maxWord:
		return outer.field + "." + m.info.text
	case outer.secrets && m.info.rule.is&(word|id) == 0:
		return m.info.text + ".secret"
	}
	return m.info.text
}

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
	if i < len(s) && class[s[i]]&lower != 0 {
		if end := i + span(s[i:], bareChar); end+1 < len(s) && s[end] == ':' && isSpace(s[end+1]) {
			l.key, l.value = s[i:end], end+1
		}
	}
	return l
}

func (l yamlLine) isBlank(s string) bool {
	return l.key == "" && (l.value == len(s) || isSpace(s[l.value]))
}

// yamlKeys are the keys that enclose a line of YAML and give it a role, outermost first.
type yamlKeys []yamlKey

type yamlKey struct {
	indent int
	role   role
	vague  bool // it may hold settings instead, as "template" and "memory" do
}

// yamlValue returns the text that starts in the line at s[at], if YAML's keys give it
// a role. All else stays plain text. With messagesOnly, a key alone gives none.
func (p *Parser) yamlValue(s string, at int, keys *yamlKeys, messagesOnly bool) heading {
	l := readYAMLLine(s, at)
	for n := len(*keys); n > 0 && (*keys)[n-1].indent >= l.indent && !l.isBlank(s); n-- {
		*keys = (*keys)[:n-1]
	}
	if l.key == "" && (!l.item || len(*keys) == 0) || messagesOnly && l.indent == 0 {
		return heading{}
	}
	r, role, least, vague := p.key(l.key).rule, noRole, 1, false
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
	next := LineEnd(s, l.value)
	start, end = trim(s, l.value, next)
	if start == end {
		return start, start
	}
	block := (s[start] == '|' || s[start] == '>') && end-start <= len("|2-")
	if l.key == "" {
		l.indent-- // the lines under a dash start where its text does
	}
	for at := next; at < len(s); at = LineEnd(s, at) {
		if c, first := peek(s[:LineEnd(s, at)], at); c != 0 && first-at <= l.indent {
			break
		}
		end = LineEnd(s, at)
	}
	if block {
		return trim(s, next, max(next, end))
	}
	start, end = trim(s, start, end)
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
			name := strings.Trim(s[l.value:min(LineEnd(s, l.value), l.value+maxWord)], " \r\n\"',")
			if shape := p.word(name).shape; shape != nil && !ofTool(shape.role) && shape.role != roleBlob {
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
	for next := LineEnd(s, at); found == noRole && next < min(len(s), at+maxPrinted); next = LineEnd(s, next) {
		if l := readYAMLLine(s, next); l.item && l.indent == own.indent || !visit(l) {
			break
		}
	}
	return found
}

// table labels the CSV or TSV that src.text[start:end] starts with, if its header
// names a speaker or a hidden role. It returns where the table stops.
func (p *Parser) table(start, end int, outer *context) int {
	s := outer.src.text[:end]
	at := LineEnd(s, start)
	header, comma := strings.TrimSpace(s[start:min(at, start+4096)]), ","
	if !strings.Contains(header, comma) {
		comma = "\t"
	}
	if n := spanUntil(header, letter); n > 1 || !strings.Contains(header, comma) || strings.Contains(header, ", ") {
		return start
	}
	var heads []*keyInfo
	telling := false
	for name := range strings.SplitSeq(header, comma) {
		if name = strings.Trim(name, `"`); !only(strings.ReplaceAll(name, " ", ""), bareChar) {
			return start
		}
		head := p.key(name)
		heads, telling = append(heads, head), telling || hidden(head.rule.role) || head.name == "role"
	}
	if !telling {
		return start
	}
	p.emit(start, at, outer)
	var cells []cell
	for next := 0; at < end; at = next {
		if cells, next = readRow(cells[:0], s, at, comma); len(cells) != len(heads) && next < end {
			break
		}
		p.row(heads, cells, outer)
	}
	return at
}

// A cell is the text of a CSV field, inside its quotes if it has them.
type cell struct {
	start, end int
	quoted     bool
}

// readRow appends the cells of the row at s[at], and returns where the next row starts.
func readRow(cells []cell, s string, at int, comma string) ([]cell, int) {
	for stops := comma + "\n"; ; at++ {
		from := at
		if strings.HasPrefix(s[at:], `"`) {
			at = cellEnd(s, at+1)
			cells = append(cells, cell{from + 1, at, true})
			at = min(at+1, len(s))
		}
		rest := at
		if n := strings.IndexAny(s[at:], stops); n >= 0 {
			at += n
		} else {
			at = len(s)
		}
		if rest == from {
			cells = append(cells, cell{from, at, false})
		} else if strings.TrimSpace(s[rest:at]) != "" { // the quotes were part of the text
			cells[len(cells)-1] = cell{from, at, false}
		}
		if at == len(s) || s[at] == '\n' {
			return cells, min(at+1, len(s))
		}
	}
}

// cellEnd returns the offset of the first quote from at that is not doubled, or len(s).
func cellEnd(s string, at int) int {
	for {
		n := strings.IndexByte(s[at:], '"')
		if n < 0 {
			return len(s)
		}
		if at += n; !strings.HasPrefix(s[at:], `""`) {
			return at
		}
		at += 2
	}
}

func (p *Parser) row(heads []*keyInfo, cells []cell, outer *context) {
	speaker := roleOther
	for i, head := range heads[:min(len(heads), len(cells))] {
		if name := strings.TrimSpace(outer.src.text[cells[i].start:cells[i].end]); head.name == "role" && len(name) <= maxWord && p.word(name).shape != nil {
			speaker = cmp.Or(p.word(name).shape.role, speaker)
		}
	}
	for i, cell := range cells {
		c, r := *outer, rule{}
		if i < len(heads) {
			c.field, r = heads[i].text, heads[i].rule
		}
		switch {
		case r.is&content != 0:
			c.role = speaker
		case r.is&prose == 0 || IsProse(c.src.text[cell.start:cell.end]):
			c.role = cmp.Or(r.role, c.role)
		}
		c.final = c.role == roleAnswer
		p.cell(cell.start, cell.end, cell.quoted, r, &c)
	}
}

// jsonCell returns the range of a quoted CSV field that holds JSON, if s[at] is its first brace.
func jsonCell(s string, floor, at int) (start, end int) {
	if !strings.HasPrefix(s[at:], `{""`) || at+3 == len(s) || class[s[at+3]]&letter == 0 {
		return 0, 0
	}
	if start = floor + len(strings.TrimRight(s[floor:at], "[")); start == floor || s[start-1] != '"' {
		return 0, 0
	}
	return start, cellEnd(s, at)
}

// cell labels a CSV field. In a quoted one, two quotes stand for one.
func (p *Parser) cell(start, end int, quoted bool, r rule, outer *context) {
	c, text := *outer, outer.src.text[start:end]
	if !quoted || hidden(c.role) || !startsJSON(text) {
		p.emitRole(start, end, c.role, &c)
		return
	}
	v := new(View)
	var out []byte
	for at := 0; at < len(text); {
		run, _, paired := strings.Cut(text[at:], `""`)
		out = v.copy(out, text, at, at+len(run))
		if at += len(run) + 2; paired {
			v.parts, out = append(v.parts, part{int32(len(out)), int32(at - 2), int32(at), false}), append(out, '"')
		}
	}
	v.Text = asString(out)
	c.src, c.form, c.joined = p.derive(c.src, start, end, v.Text), Value, true
	c.src.view = v
	first := len(p.doc.Segments)
	if !p.nested(0, len(v.Text), r, &c) {
		p.emit(0, len(v.Text), &c)
	}
	for i := range p.doc.Segments[first:] {
		if s := &p.doc.Segments[first+i]; s.Form >= Number && s.Form != typed { // quotes around its marker would end the field
			s.Form = Value
		}
	}
}
