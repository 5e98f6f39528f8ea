package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/disguise"
)

// A context is what a value inherits from everything around it.
type context struct {
	src   *source
	scope *Scope
	shape *shape // what an object here is, unless it says otherwise
	role  role
	// plain, if set, is the role of what is not prose: under "tools" or "system" there are settings too.
	plain role
	field string

	stream, event string // see Block
	index         int

	depth, layers int
	columns       int  // the node that names the columns of the rows here
	heading       int  // the node that may name the second value of the pair here
	secrets       bool // the values here are secrets, whatever their keys
	form          Form
	streamed      bool // strings here are pieces
	joined        bool // there is no stream to wait for
	gathers       bool // but its pieces may be here, in the lines of a log
	counts        bool // numbers here are metadata
	final, load   bool
	quoted        bool
	step          bool // assistant text here comes with a tool call
	subAgent      bool
	history       bool // this is under "memory", where some agents keep the conversation itself
	printed       bool // a string here may have run on into the plain text after it
	verbatim      bool // no string is metadata
}

// raw returns a node as the source spells it.
func (c *context) raw(n *node) string { return c.src.text[n.start:n.end] }

// describe makes s, which is zero, the segment for src.text[start:end].
func (c *context) describe(s *Segment, start, end int) {
	s.Text, s.Role, s.Field = c.src.text[start:end], roleNames[c.spokenRole()], c.field
	s.Scope, s.Form, s.Final, s.Load, s.Quoted = c.scope, c.form, c.final, c.load, c.quoted
	s.src, s.start, s.end = c.src, int32(start), int32(end)
}

// add adds src.text[start:end] as one segment.
func (p *Parser) add(start, end int, c *context) *Segment {
	p.doc.Segments = append(arena.Spare(p.doc.Segments), Segment{})
	s := &p.doc.Segments[len(p.doc.Segments)-1]
	c.describe(s, start, end)
	return s
}

// addPiece adds src.text[start:end] as a piece of a block.
func (p *Parser) addPiece(start, end int, block Block, c *context) *Piece {
	p.doc.Pieces = append(arena.Spare(p.doc.Pieces), Piece{Block: block})
	piece := &p.doc.Pieces[len(p.doc.Pieces)-1]
	c.describe(&piece.Segment, start, end)
	return piece
}

func (c *context) spokenRole() role {
	switch {
	case c.subAgent && c.role == roleUser:
		return roleToolArguments
	case (c.step || c.subAgent) && c.role == roleAnswer:
		return roleNarration
	}
	return c.role
}

// emit adds src.text[start:end] as one segment, less the white space around it.
func (p *Parser) emit(start, end int, c *context) {
	if c.form <= Line && strings.IndexByte(c.src.text[start:end], 0x1b) >= 0 {
		p.emitUncoloured(start, end, *c)
	} else if start, end = ascii.Trim(c.src.text, start, end); start < end {
		p.add(start, end, c)
	}
}

// emitUncoloured takes colour codes for one more layer of spelling, which no detector need know of.
func (p *Parser) emitUncoloured(start, end int, c context) {
	v := disguise.Uncoloured(c.src.text[start:end])
	c.src = p.derive(c.src, start, end, v.Text)
	c.src.view = &v
	if start, end = ascii.Trim(v.Text, 0, len(v.Text)); start < end {
		p.add(start, end, &c)
	}
}

// emitAs adds a whole node as one segment of the given form and role.
func (p *Parser) emitAs(n *node, form Form, r role, c context) {
	c.form, c.role = form, r
	p.emit(int(n.start), int(n.end), &c)
}

// walk labels the value at p.nodes[i], whose key has the rule r.
func (p *Parser) walk(i int, r rule, c *context) {
	switch n := &p.nodes[i]; {
	case n.kind == kindString:
		p.str(n, r, c)
	case r.is&tokens != 0 && n.kind <= kindList && int(n.next) > i+1:
		p.emitAs(n, Tokens, c.role, *c)
	case n.kind == kindObject:
		p.object(i, c)
	case n.kind == kindList:
		p.list(i, r, c)
	case n.kind == kindNumber && isTally(c.raw(n), r.is, c):
	case !isLiteral(c.raw(n)):
		p.emitAs(n, Number, cmp.Or(c.plain, c.role), *c)
	}
}

// isTally reports whether a number is metadata.
func isTally(text string, is trait, c *context) bool {
	return (c.counts || !sealed(c.role) && is&(count|word) != 0) && (len(text) < shortestAccount || isQuantity(text))
}

func isLiteral(text string) bool {
	switch text {
	case "", "null", "true", "false", "None", "True", "False":
		return true
	}
	return false
}

// The lengths from which a list of numbers is one segment: any, and those that may be the bytes of a key.
const maxLooseNumbers, maxLooseBytes = 64, 16

func (p *Parser) list(i int, r rule, c *context) {
	if p.isPairs(i, c) {
		p.object(i, c)
		return
	}
	if n := &p.nodes[i]; int(n.next)-i > maxLooseBytes && isOneValue(p.nodes[i+1:n.next], c) {
		p.emitAs(n, Numbers, cmp.Or(c.plain, c.role), *c)
		return
	}
	c.depth++
	r.is &^= tokens
	for previous, child, index := 0, i+1, 0; child < int(p.nodes[i].next); previous, child, index = child, int(p.nodes[child].next), index+1 {
		n, from, calls := &p.nodes[child], len(p.doc.Segments), len(p.doc.Calls)
		own := p.element(i, previous, child, index, c)
		if p.walk(child, r, own); c.heading != 0 && index == 1 && own.role == c.role && !IsProse(p.raw(child, c)) {
			column := *c // rows of two are more often names and values, so both readings count
			column.field = p.short(c.heading, c)
			p.walk(child, r, &column)
		}
		if p.opts.Steps && n.kind == kindObject {
			p.doc.steps = append(p.doc.steps, step{c.src, int(n.start), int(n.end), from, len(p.doc.Segments), len(p.doc.Calls) > calls})
		}
	}
	c.depth--
}

// isOneValue reports whether the elements of a list are numbers that are read together.
func isOneValue(nodes []node, c *context) bool {
	isLong := len(nodes) >= maxLooseNumbers
	return !slices.ContainsFunc(nodes, func(n node) bool {
		return n.kind != kindNumber || !isLong && (len(strings.TrimPrefix(c.raw(&n), "-")) > len("255") || strings.Contains(c.raw(&n), "."))
	}) && (isLong || ascii.HasAnyPart(strings.ToLower(c.field), "key", "secret", "seed"))
}
