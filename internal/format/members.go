package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
)

// A member is a key and its value, whether it was written as an object's member
// or as a {key, value} pair in a list of attributes.
type member struct {
	info    *keyInfo
	keyNode int
	value   int
	typedAt int // of an OTLP int, double or bytes: the node of the key that names the type
}

// short returns a node's text, if it is a short string or word.
func (p *Parser) short(i int, c *context) string {
	n := &p.nodes[i]
	if n.kind != kindString && n.kind != kindWord || n.end-n.start > 200 {
		return ""
	}
	if n.unescaped != 0 {
		return strings.Trim(p.unescaped[n.unescaped-1], `"`)
	}
	return c.src.text[n.start:n.end]
}

func (p *Parser) raw(i int, c *context) string { return c.raw(&p.nodes[i]) }

// pair returns the key and value nodes of {"key":…,"value":…}. OTLP has just
// these two members, and Jaeger adds a type.
func (p *Parser) pair(i int, c *context) (key, value int) {
	if p.nodes[i].kind != kindObject {
		return 0, 0
	}
	for k := i + 1; k < int(p.nodes[i].next); k = int(p.nodes[k+1].next) {
		switch name := p.raw(k, c); {
		case name == "key" && key == 0 && p.nodes[k+1].kind == kindString:
			key = k + 1
		case name == "value" && value == 0:
			value = k + 1
		case name == "type" && p.nodes[k+1].kind == kindString && len(p.raw(k+1, c)) <= len("float64"):
		default:
			return 0, 0
		}
	}
	if key == 0 || value == 0 {
		return 0, 0
	}
	return key, value
}

func (p *Parser) hasMembers(i int, c *context) bool {
	return p.nodes[i].kind == kindObject || p.nodes[i].kind == kindList && p.isPairs(i, c)
}

func (p *Parser) isPairs(list int, c *context) bool {
	end := int(p.nodes[list].next)
	for i := list + 1; i < end; i = int(p.nodes[i].next) {
		if key, _ := p.pair(i, c); key == 0 {
			return false
		}
	}
	return end > list+1
}

// gather notes in pr what the members of an object, or of a list of pairs, say
// about it. At level 0 it also pushes them on p.members.
func (p *Parser) gather(i int, pr *profile, c *context, level int) {
	nodes := p.nodes
	pairs := nodes[i].kind == kindList
	for k, end := i+1, int(nodes[i].next); k < end; {
		key, value, typedAt := k, k+1, 0
		if pairs {
			key, value = p.pair(k, c)
			k = int(nodes[k].next)
		} else {
			k = int(nodes[value].next)
		}
		if nodes[value].kind == kindObject {
			value, typedAt = p.unwrap(value, c)
		}
		info := p.index.known[nodes[key].key]
		if info == nil {
			info = p.keyAt(key, c)
		}
		if level == 0 {
			p.members = arena.Spare(p.members)[:len(p.members)+1]
			m := &p.members[len(p.members)-1]
			m.info, m.keyNode, m.value, m.typedAt = info, key, value, typedAt
		}
		if info.telling {
			p.study(info, value, pr, c, level)
		}
	}
}

// keyAt returns what is known of the key at p.nodes[i].
func (p *Parser) keyAt(i int, c *context) *keyInfo {
	if info := p.index.known[p.nodes[i].key]; info != nil {
		return info
	}
	return p.key(p.keyText(i, c))
}

func (p *Parser) keyText(i int, c *context) string {
	switch n := &p.nodes[i]; {
	case n.kind == kindClass:
		return "type"
	case n.unescaped != 0:
		return p.unescaped[n.unescaped-1]
	}
	return p.raw(i, c)
}

// unwrap looks through the one-member objects in which OTLP keeps its values.
func (p *Parser) unwrap(i int, c *context) (value, typedAt int) {
	for p.nodes[i].kind == kindObject && int(p.nodes[i].next) > i+2 && p.nodes[i+2].next == p.nodes[i].next {
		switch p.raw(i+1, c) {
		case "stringValue", "string_value", "arrayValue", "array_value", "kvlistValue", "kvlist_value", "values":
			i += 2
		case "intValue", "int_value", "doubleValue", "double_value", "bytesValue", "bytes_value":
			if n := &p.nodes[i+2]; (n.kind == kindString || n.kind == kindNumber) && n.end < p.nodes[i].end-1 || n.kind == kindNumber {
				return i + 2, i + 1
			}
			return i, 0
		default:
			return i, 0
		}
	}
	return i, 0
}
