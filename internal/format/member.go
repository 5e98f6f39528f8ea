package format

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// member labels one key and its value.
func (p *Parser) member(m *member, object int, pr *profile, outer *context) {
	if !m.info.harmless || outer.role == trace.ToolArguments || outer.role == trace.ToolResult {
		p.keySegment(m, object, outer)
	}
	if p.isInert(m, outer) {
		return
	}
	c := *outer
	c.field, c.secrets, c.columns = fieldOf(m, pr, outer), m.info.rule.is&secrets != 0, 0
	if pr.columns != 0 && pr.columns != m.value && p.nodes[m.value].kind == kindList && int(p.nodes[m.value].next) > m.value+1 && p.nodes[m.value+1].kind == kindList {
		c.columns = pr.columns
	}
	r := p.resolve(m, pr, &c)
	if len(p.fields) > 0 {
		p.path = append(p.path, m.info.name)
		if role := p.userRole(m.info); role == trace.Metadata {
			r = rule{is: word | count}
		} else if role != "" {
			r, c.role = rule{}, role
		}
	}
	if r.is&thread != 0 && !sealed(c.role) && p.nodes[m.value].kind != kindNumber && c.scope.Thread != 0 {
		p.rescope(&profile{is: aThread}, &c)
	}
	if m.typedAt != 0 {
		p.typed(m, r, &c)
	} else {
		p.walk(m.value, r, &c)
	}
	p.path = p.path[:max(0, len(p.path)-1)]
}

// isInert reports whether a member's value is a literal or plain metadata. Most are,
// and this is the short way to what walk would decide.
func (p *Parser) isInert(m *member, c *context) bool {
	r, n := m.info.rule, &p.nodes[m.value]
	switch text := c.src.text[n.start:n.end]; {
	case n.kind == kindWord:
		return isLiteral(text)
	case m.info.inShapes && r.is&id == 0 || len(m.info.fields) > 0 || r.role != "" || m.typedAt != 0:
		return false
	case n.kind == kindNumber:
		return isTally(text, r, c)
	default:
		return n.kind == kindString && text != "" && r.is&(id|word) != 0 && p.isMetadata(text, r, c)
	}
}

// resolve finds the rule for a member, and applies it to c.
func (p *Parser) resolve(m *member, pr *profile, c *context) rule {
	r, s := m.info.rule, pr.shapeOf(m.info.name)
	if s != nil && m.info.inShapes {
		if own, ok := s.fields[m.info.name]; ok {
			r = own
		}
	}
	kind := p.nodes[m.value].kind
	inTool := c.role == trace.ToolArguments || c.role == trace.ToolResult
	switch {
	case kind == kindNumber && hidden(r.role), r.is&vector != 0 && !isVector(p.raw(m.value, c)), r.is&prose != 0 && kind == kindString && !p.isLong(m.value, inTool, c):
		r.role = ""
	case sealed(c.role) && (r.is&everywhere == 0 || !inTool && r.is&load == 0):
		r.role, r.shape, r.is = "", nil, r.is&^(direct|tokens|final)
	}
	switch {
	case r.is&content != 0 && s != nil && s.role != "" && (r.role == "" || r.is&direct != 0):
		c.role, r.is = s.role, r.is&^direct
	case r.role != "" && r.is&direct == 0:
		if c.plain = ""; r.is&prose != 0 && kind <= kindList || r.role == trace.ToolDescription {
			c.plain = trace.Other
			if inTool {
				c.plain = c.role
			}
		}
		c.role = r.role
	case !sealed(c.role) && (r.is&direct != 0 || s != nil && r.is&(content|wrapper) == 0):
		c.role = trace.Other
	}
	if c.role == trace.ToolArguments && !inTool {
		if own := p.word(c.scope.Tool).tool; own.role != "" {
			c.role, r.is, c.step = own.role, r.is|own.is, false
		}
	}
	if c.shape = r.shape; r.is&wrapper != 0 {
		c.shape = pr.shape
	}
	c.final, c.load = c.final || r.is&final != 0, c.load || r.is&load != 0
	c.counts = c.counts || r.is&count != 0 && (!inTool || r.is&everywhere != 0)
	if r.is&streamed != 0 {
		c.streamed = !inTool
	} else if kind <= kindList && (c.role == trace.ToolArguments || c.role == trace.ToolResult) {
		c.streamed = false // structured arguments come whole
	}
	return r
}

func isVector(text string) bool {
	numbers := strings.TrimLeft(text[:min(len(text), 64)], "[\" \t\r\n")
	return len(text) > 64 && text[0] == '[' && span(strings.TrimPrefix(numbers, "-"), digit) > 0
}

// isLong reports whether a string is too much to be a setting's value. A tool's
// data has many short phrases under keys such as "system".
func (p *Parser) isLong(i int, inTool bool, c *context) bool {
	text := p.raw(i, c)
	return len(text) >= 48 || c.streamed || !inTool && IsProse(text)
}

// shapeOf returns the shape that speaks for a key: that of its flattened
// message, or else that of the object.
func (pr *profile) shapeOf(name string) *shape {
	if pr.groups != nil {
		var found *shape
		for i := range len(name) {
			if name[i] != '.' {
				continue
			}
			if s := pr.groups[name[:i+1]]; s != nil && (found == nil || !sealed(found.role)) {
				found = s
			}
		}
		if found != nil {
			return found
		}
	}
	return pr.shape
}

func (p *Parser) userRole(info *keyInfo) (role trace.Role) {
	if len(info.fields) == 0 {
		return ""
	}
	path, longest := "."+strings.Join(p.path, "."), 0
	for _, f := range info.fields {
		if strings.HasSuffix(path, f.path) && len(f.path) > longest {
			role, longest = f.role, len(f.path)
		}
	}
	return role
}

func (p *Parser) keySegment(m *member, object int, outer *context) {
	n := p.nodes[m.keyNode]
	c := *outer
	c.field, c.form = "", Key
	if c.role != trace.ToolArguments && c.role != trace.ToolResult && !(hidden(c.role) && IsProse(m.key)) {
		c.role = trace.Other
	}
	start, end := int(n.start), int(n.end)
	if n.escaped {
		c.src = &source{text: m.key, parent: outer.src, at: start, raw: outer.src.text[start:end]}
		p.doc.sources = append(p.doc.sources, c.src)
		start, end = 0, len(m.key)
	}
	if start < end {
		s := p.segment(start, end, &c)
		s.object = p.nodes[object].start
		p.doc.Segments = append(p.doc.Segments, s)
	}
}

// typed labels an OTLP int, double or bytes value. Editing one makes it a string.
func (p *Parser) typed(m *member, r rule, c *context) {
	n := p.nodes[m.value]
	text := c.src.text[n.start:n.end]
	if span(text, digit) > 0 && len(text) < 20 && isTally(text, r, c) {
		return
	}
	c.form = typed
	s := p.segment(int(n.start), int(n.end), c)
	s.start = p.nodes[m.typedAt].start - 1
	if n.kind == kindString {
		s.end++
	}
	if s.Text != "" {
		p.doc.Segments = append(p.doc.Segments, s)
	}
}
