package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// A context is what a value inherits from everything around it.
type context struct {
	src   *source
	scope *Scope
	shape *shape // what an object here is, unless it says otherwise
	role  trace.Role
	// plain, if set, is the role of what is not prose: under "tools" or "system" there are settings too.
	plain trace.Role
	field string

	stream, event string // see Block
	index         int

	depth, layers int
	columns       int  // the node that names the columns of the rows here
	secrets       bool // the values here are secrets, whatever their keys
	form          Form
	streamed      bool // strings here are pieces
	joined        bool // there is no stream to wait for
	counts        bool // numbers here are metadata
	final, load   bool
	quoted        bool
	step          bool // assistant text here comes with a tool call
	subAgent      bool
	verbatim      bool // no string is metadata
}

func (p *Parser) segment(start, end int, c *context) Segment {
	return Segment{
		Segment: trace.Segment{Text: c.src.text[start:end], Role: c.spokenRole(), Field: c.field},
		Scope:   c.scope, Form: c.form, Final: c.final, Load: c.load, Quoted: c.quoted,
		src: c.src, start: int32(start), end: int32(end),
	}
}

func (c *context) spokenRole() trace.Role {
	switch {
	case c.subAgent && c.role == trace.User:
		return trace.ToolArguments
	case (c.step || c.subAgent) && c.role == trace.Answer:
		return trace.Narration
	}
	return c.role
}

// emit adds src.text[start:end] as one segment, less the white space around it.
func (p *Parser) emit(start, end int, c *context) {
	if c.form <= Line && strings.IndexByte(c.src.text[start:end], 0x1b) >= 0 {
		// Colour codes are one more layer of spelling, which no detector need know of.
		raw, plain := c.src.text[start:end], *c
		v := uncoloured(raw)
		plain.src = &source{text: v.Text, parent: c.src, at: start, raw: raw, view: &v}
		p.doc.sources = append(p.doc.sources, plain.src)
		c, start, end = &plain, 0, len(v.Text)
	}
	if start, end = trim(c.src.text, start, end); start < end {
		p.doc.Segments = append(p.doc.Segments, p.segment(start, end, c))
	}
}

// walk labels the value at p.nodes[i], whose key has the rule r.
func (p *Parser) walk(i int, r rule, c *context) {
	n := p.nodes[i]
	text := c.src.text[n.start:n.end]
	switch {
	case r.is&tokens != 0 && n.kind <= kindList && int(n.next) > i+1:
		whole := *c
		whole.form = Tokens
		p.emit(int(n.start), int(n.end), &whole)
	case n.kind == kindObject:
		p.object(i, c)
	case n.kind == kindList:
		p.list(i, r, c)
	case n.kind == kindString:
		p.str(n, r, c)
	case n.kind == kindNumber && isTally(text, r, c):
	case !isLiteral(text):
		bare := *c
		bare.form, bare.role = Number, cmp.Or(c.plain, c.role)
		p.emit(int(n.start), int(n.end), &bare)
	}
}

// isTally reports whether a number is metadata.
func isTally(text string, r rule, c *context) bool {
	return isQuantity(text) && (c.counts || !sealed(c.role) && r.is&(count|word) != 0)
}

func isLiteral(text string) bool {
	switch text {
	case "", "null", "true", "false", "None", "True", "False":
		return true
	}
	return false
}

// maxLooseNumbers is the length from which a list of numbers is one segment.
const maxLooseNumbers = 64

func (p *Parser) list(i int, r rule, c *context) {
	if p.isPairs(i, c) {
		p.object(i, c)
		return
	}
	if n := p.nodes[i]; int(n.next)-i > maxLooseNumbers && !slices.ContainsFunc(p.nodes[i+1:n.next], func(n node) bool { return n.kind != kindNumber }) {
		whole := *c
		whole.form, whole.role = Numbers, cmp.Or(c.plain, c.role)
		p.emit(int(n.start), int(n.end), &whole)
		return
	}
	c.depth++
	r.is &^= tokens
	for previous, child, index := 0, i+1, 0; child < int(p.nodes[i].next); previous, child, index = child, int(p.nodes[child].next), index+1 {
		n, from, calls := p.nodes[child], len(p.doc.Segments), len(p.doc.Calls)
		p.walk(child, r, p.element(i, previous, child, index, c))
		if p.opts.Steps && n.kind == kindObject {
			p.doc.steps = append(p.doc.steps, step{c.src, int(n.start), int(n.end), from, len(p.doc.Segments), len(p.doc.Calls) > calls})
		}
	}
	c.depth--
}

// str labels a string, unless it is metadata that looks the part.
func (p *Parser) str(n node, r rule, c *context) {
	text := c.src.text[n.start:n.end]
	if p.isMetadata(text, r, c) {
		return
	}
	inner := *c
	if inner.form = Value; r.is&word != 0 && (c.role == trace.Answer || c.role == trace.Narration) && only(text, letter) {
		inner.role = trace.Other
	}
	start, end := int(n.start), int(n.end)
	structured := looksNested(text)
	if !n.escaped && !structured && len(text) < 24 && !c.streamed && r.is&id == 0 && c.plain == "" && !strings.Contains(text, "<") {
		if r.is&direct != 0 { // too short to hold anything but itself
			inner.role = r.role
		}
		p.emit(start, end, &inner)
		return
	}
	if n.escaped || structured {
		inner.src = &source{text: text, parent: c.src, at: start, raw: text}
		if n.escaped {
			inner.src.text = unescape(text)
		}
		p.doc.sources = append(p.doc.sources, inner.src)
		text, start, end = inner.src.text, 0, len(inner.src.text)
	}
	switch {
	case c.form == Line && r.is&content != 0 && c.streamed:
		p.line(start, end, &inner)
		return
	case c.streamed && !c.joined && c.role != trace.Other && r.is&(word|id) == 0:
		s := p.segment(start, end, &inner)
		p.doc.Pieces = append(p.doc.Pieces, Piece{s, Block{c.stream, c.event, c.role, c.field, c.index, c.scope.Thread}})
		return
	case r.is&id != 0 && (r.is&everywhere != 0 || hidden(c.role)) && !IsProse(text):
		inner.role = trace.Other
	case c.plain != "" && !IsProse(text) && r.is&content == 0 && len(text) < 48 && !looksNested(text):
		inner.role = c.plain
	case r.is&direct != 0 && !looksNested(text):
		inner.role = r.role
	}
	inner.streamed = false
	if !p.nested(start, end, r, &inner) {
		if r.is&direct != 0 {
			inner.role = r.role
		}
		if r.is&direct != 0 && isSQL(text) { // a "query" that no user asked
			inner.role = trace.Other
		}
		p.text(start, end, &inner)
	}
}

func (p *Parser) isMetadata(text string, r rule, c *context) bool {
	inTool := c.role == trace.ToolArguments || c.role == trace.ToolResult
	switch {
	case text == "":
		return !c.streamed
	case c.verbatim:
		return false
	case r.is&id != 0:
		return !p.opts.IDs && looksLikeID(text) && (!inTool || len(text) == 36 || !only(text, hexChar))
	case r.is&count != 0 && only(text, digit):
		return !inTool && isQuantity(text)
	case r.is&word == 0 || len(text) > maxWord:
		return false
	case looksLikeTime(text):
		return true
	}
	w := p.word(text)
	if w.shape == nil && len(text) > 1 && class[text[0]]&upper != 0 && only(text[1:], lower) && text != c.scope.Tool && !hidden(c.role) {
		return false // it could be somebody's name
	}
	// Inside a tool's data, only the words that give blocks their shape are structure.
	return w.harmless && (!inTool || r.is&tells != 0 && (w.shape != nil || w.name == "text" || w.name == "image"))
}

func isSQL(text string) bool {
	verb, rest, _ := strings.Cut(strings.ToUpper(text[:min(len(text), 400)]), " ")
	return (verb == "SELECT" || verb == "WITH" || verb == "DELETE") && strings.Contains(rest, "FROM ") ||
		verb == "INSERT" && strings.HasPrefix(rest, "INTO ") || verb == "UPDATE" && strings.Contains(rest, " SET ")
}

// looksNested reports whether a string may hold JSON or a Python repr.
func looksNested(text string) bool {
	start, _ := trim(text, 0, min(len(text), 16))
	if len(text)-start < 2 {
		return false
	}
	if c := text[start]; class[c]&upper == 0 {
		return c == '{' || c == '[' || c == '"'
	}
	return isRepr(text[start:])
}

// isRepr reports whether s starts like Name(key=.
func isRepr(s string) bool {
	name := span(s, bareChar)
	args, ok := strings.CutPrefix(s[name:], "(")
	key := span(args, bareChar)
	return ok && name > 0 && key > 0 && strings.HasPrefix(args[key:], "=")
}

// nested labels src.text[start:end] as structure, if all of it is that.
func (p *Parser) nested(start, end int, r rule, c *context) bool {
	if !looksNested(c.src.text[start:end]) {
		return false
	}
	read, root := p.read(start, end, c)
	defer func() { p.nodes = p.nodes[:root] }()
	if read.tooDeep || c.layers >= maxLayers {
		p.wreckage(start, end, c)
		return true
	}
	rest, _ := trim(c.src.text, read.pos, end)
	if rest < end || !p.hasString(root) || p.nodes[root].kind == kindString && read.stopped {
		return false
	}
	inner := *c
	inner.layers, inner.columns = inner.layers+1, 0
	p.walk(root, r, &inner)
	return true
}

func (p *Parser) hasString(root int) bool {
	for _, n := range p.nodes[root:] {
		if n.kind == kindString {
			return true
		}
	}
	return false
}
