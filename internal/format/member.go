package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// member labels a member's value.
func (p *Parser) member(m *member, pr *profile, outer *context) {
	c := *outer
	c.field, c.secrets, c.columns = fieldOf(m, pr, outer), m.info.rule.is&secrets != 0 || pr.is&aSecret != 0 && strings.HasSuffix(m.info.name, "data") && m.info.name != "metadata", 0
	if pr.columns != 0 && pr.columns != m.value && p.isRows(m.value) {
		c.columns = pr.columns
	}
	r := p.resolve(m, pr, &c)
	if len(p.fields) > 0 {
		p.path = append(p.path, m.info.name)
		if role := p.userRole(m.info); role == roleMetadata {
			r = rule{is: word | count}
		} else if role != noRole {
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
	switch n, is := &p.nodes[m.value], m.info.rule.is; {
	case n.kind == kindWord:
		return isLiteral(c.raw(n))
	case !m.info.fixed || m.typedAt != 0:
		return false
	case n.kind == kindNumber:
		return isTally(c.raw(n), is, c)
	default:
		return n.kind == kindString && is&(id|word) != 0 && n.start < n.end && p.isMetadata(c.raw(n), is, c)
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
	inTool := ofTool(c.role)
	if r.role == roleToolDescription && kind == kindList && p.listsCalls(m.value, c) {
		r = rule{shape: call}
	}
	switch {
	case kind == kindNumber && hidden(r.role),
		r.is&vector != 0 && !isVector(p.raw(m.value, c)),
		r.is&prose != 0 && kind == kindString && !p.isLong(m.value, inTool, c):
		r.role = noRole
	case sealed(c.role) && (r.is&everywhere == 0 || !inTool && r.is&load == 0):
		c.history = c.history && !hidden(r.role)
		r.role, r.shape, r.is = noRole, nil, r.is&^(direct|tokens|final)
	}
	switch {
	case r.is&content != 0 && s != nil && s.role != noRole && (r.role == noRole || r.is&direct != 0):
		c.role, r.is = s.role, r.is&^direct
	case r.role != noRole && r.is&direct == 0:
		if c.plain = noRole; r.is&prose != 0 && kind <= kindList || r.role == roleToolDescription {
			c.plain = roleOther
			if inTool {
				c.plain = c.role
			}
		}
		c.role, c.history = r.role, m.info.name == historyKey
	case !sealed(c.role) && (r.is&direct != 0 || s != nil && r.is&(content|wrapper) == 0):
		if c.role = roleOther; (s == thought || s == systemTurn) && r.is == 0 && p.isOnlyText(m, pr, c) {
			c.role = s.role
		}
	}
	if c.role == roleToolArguments && !inTool {
		if own := p.word(c.scope.Tool).tool; own.role != noRole {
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
	} else if kind <= kindList && ofTool(c.role) {
		c.streamed = false // structured arguments come whole
	}
	return r
}

// remarks end the keys of text that is about an object, and is not its content.
var remarks = []string{"error", "exception", "name", "date", "time", "edat"}

// isOnlyText reports whether a member must be its object's content, whatever its key, because no other can be.
func (p *Parser) isOnlyText(m *member, pr *profile, c *context) bool {
	isText := func(m *member) bool {
		return p.nodes[m.value].kind == kindString && IsProse(p.raw(m.value, c)) &&
			!slices.ContainsFunc(remarks, func(end string) bool { return strings.HasSuffix(m.info.name, end) })
	}
	return pr.members <= maxColumns && isText(m) && !slices.ContainsFunc(p.members[len(p.members)-pr.members:], func(other member) bool {
		return other.value != m.value && (other.info.rule.is&content != 0 || other.info.rule.role != noRole || other.info.rule.is == 0 && isText(&other))
	})
}

// listsCalls reports whether a list of "tools" is of those that ran, not of their definitions.
func (p *Parser) listsCalls(list int, c *context) bool {
	first := list + 1
	if first == int(p.nodes[list].next) || p.nodes[first].kind != kindObject {
		return false
	}
	for k := first + 1; k < int(p.nodes[first].next); k = int(p.nodes[k+1].next) {
		if name := p.keyAt(k, c).name; name == "toolcallid" || name == "callid" || name == "toolargs" {
			return true
		}
	}
	return false
}

func isVector(text string) bool {
	numbers := strings.TrimLeft(text[:min(len(text), 64)], "[\" \t\r\n")
	return len(text) > 64 && text[0] == '[' && ascii.Span(strings.TrimPrefix(numbers, "-"), ascii.Digit) > 0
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

func (p *Parser) userRole(info *keyInfo) (found role) {
	if len(info.fields) == 0 {
		return noRole
	}
	path, longest := "."+strings.Join(p.path, "."), 0
	for _, f := range info.fields {
		if strings.HasSuffix(path, f.path) && len(f.path) > longest {
			found, longest = f.role, len(f.path)
		}
	}
	return found
}

func (p *Parser) keySegment(m *member, object int, outer *context) {
	n := &p.nodes[m.keyNode]
	c := *outer
	c.field, c.form = "", Key
	if isData := ofTool(c.role) || hidden(c.role) && IsProse(m.info.text); !isData {
		c.role = roleOther
	}
	start, end := int(n.start), int(n.end)
	if n.unescaped != 0 {
		c.src = p.derive(outer.src, start, end, m.info.text)
		p.spread(c.src, n)
		start, end = 0, len(m.info.text)
	}
	if start < end {
		p.add(start, end, &c).object = p.nodes[object].start
	}
}

// typed labels an OTLP int, double or bytes value. Editing one makes it a string.
func (p *Parser) typed(m *member, r rule, c *context) {
	n := &p.nodes[m.value]
	text := c.src.text[n.start:n.end]
	if ascii.Span(text, ascii.Digit) > 0 && len(text) < 20 && isTally(text, r.is, c) {
		return
	}
	if text == "" {
		return
	}
	c.form = typed
	s := p.add(int(n.start), int(n.end), c)
	s.start = p.nodes[m.typedAt].start - 1
	if n.kind == kindString {
		s.end++
	}
}
