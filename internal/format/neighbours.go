package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Some values are named not by their key but by a neighbour: the flag before them,
// the first of a pair, the head of their column, or the role beside them in YAML.

// element returns the context of a list's n-th element, p.nodes[i], given the one before it.
func (p *Parser) element(list, previous, i, n int, c *context) *context {
	name := ""
	switch {
	case p.nodes[i].kind == kindList && n > 0 && c.columns == 0 && p.isHeaderOf(list+1, i, c):
		row := *c
		if int(p.nodes[i].next) > i+3 {
			row.columns = list + 1
		} else {
			row.heading = list + 3
		}
		return &row
	case p.nodes[i].kind <= kindList:
		return c
	case c.columns != 0:
		if column := c.columns + 1 + n; column < int(p.nodes[c.columns].next) {
			name = p.short(column, c)
		}
	case n == 0 || p.nodes[previous].kind != kindString:
	case p.raw(previous, c) == "system" && !hidden(c.role) && p.nodes[i].kind == kindString && p.isLong(i, true, c) && IsProse(p.raw(i, c)): // a row of a database
		prompt := *c
		prompt.role = roleSystem
		return &prompt
	case n == 1 && p.nodes[i].next == p.nodes[list].next:
		name = p.short(previous, c)
	case p.raw(previous, c) == "-p" || p.raw(previous, c) == "-u":
		name = p.raw(previous, c)
	case strings.HasPrefix(p.raw(previous, c), "--"):
		name = strings.TrimLeft(p.short(previous, c), "-")
	}
	if name == "" || len(name) > maxWord || !ascii.All(name, ascii.Word) && c.columns == 0 {
		return c
	}
	named := *c
	if s := p.word(name).shape; s != nil && s.role != noRole && c.columns == 0 && n == 1 && !sealed(c.role) {
		named.role = s.role // ("system", "…")
	} else if r := p.key(name).rule; c.columns == 0 && p.raw(previous, c)[0] == '-' && isPrompt(r.role) && namesPrompt(name, r) && IsProse(p.raw(i, c)) {
		named.role = r.role // "--system-prompt", "…"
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

// isHeaderOf reports whether a node, the first of a list, names the columns of a later row.
func (p *Parser) isHeaderOf(header, row int, c *context) bool {
	width := int(p.nodes[header].next) - header - 1
	if width < 2 || width > maxColumns || int(p.nodes[row].next)-row-1 != width || !p.isNames(header) {
		return false
	}
	for column := header + 1; column <= header+width; column++ {
		if name := p.short(column, c); name == "" || len(name) > 48 || !ascii.Is(name[0], ascii.Letter) || !ascii.Only(name, &inHeading) {
			return false
		}
	}
	return !slices.ContainsFunc(p.nodes[row+1:p.nodes[row].next], func(n node) bool { return n.kind == kindString && strings.HasPrefix(c.raw(&n), "-") })
}

const maxColumns = 64

var inHeading = ascii.Set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ _-")

// isRows reports whether a node is a list that starts with a list.
func (p *Parser) isRows(i int) bool {
	return p.nodes[i].kind == kindList && int(p.nodes[i].next) > i+1 && p.nodes[i+1].kind == kindList
}

// fieldOf returns the name that a member's value is stored under.
func fieldOf(m *member, pr *profile, outer *context) string {
	switch {
	case m.info.name == "value" && strings.EqualFold(outer.field, "cookies"):
		return "session.token"
	case m.info.name == "value" && pr.is&aSecret != 0:
		return "secret"
	case m.info.name == "text" && strings.Contains(strings.ToLower(pr.key), "password"): // typed into a browser's form
		return "password"
	case m.info.name == "value" && (pr.name != "" || pr.key != ""): // {"name":"DB_PASSWORD","value":…}
		return cmp.Or(pr.key, pr.name)
	case m.info.name == "value" && pr.label != "" && !outer.secrets && len(outer.field) <= maxWord: // {"system":"phone","value":…}
		return outer.field + "." + pr.label + "." + m.info.text
	case m.info.rule.is&typedValue != 0 && outer.field != "" && pr.members == 1, // {"ssn":{"S":…}}
		m.info.name == "data" && pr.is&aBuffer != 0:
		return outer.field
	case m.info.vague && outer.field != "" && len(outer.field) <= maxWord:
		return outer.field + "." + m.info.text
	case outer.secrets && m.info.rule.is&(word|id) == 0:
		return m.info.text + ".secret"
	}
	return m.info.text
}
