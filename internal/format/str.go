package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
)

// str labels a string, unless it is metadata that looks the part.
func (p *Parser) str(n *node, r rule, c *context) {
	text := c.raw(n)
	if (text == "" || r.is&(id|count|word) != 0) && p.isMetadata(text, r.is, c) {
		return
	}
	inner := *c
	if inner.form = Value; r.is&word != 0 && (c.role == roleAnswer || c.role == roleNarration) && ascii.All(text, ascii.Letter) {
		inner.role = roleOther
	}
	start, end := int(n.start), int(n.end)
	if n.unescaped != 0 {
		text = p.unescaped[n.unescaped-1]
	}
	structured := looksNested(text)
	derived := n.unescaped != 0 || structured || c.streamed // an edit to any of these may need escaping
	if derived {
		if inner.src = p.derive(c.src, start, end, text); p.literals != nil {
			p.spread(inner.src, n)
		}
		start, end = 0, len(text)
	}
	if text != "" && (text[0] <= ' ' || text[0] >= unspaced || text[len(text)-1] == ' ' || r.is&fragment != 0) && (!c.streamed || c.joined || c.role == roleOther) {
		p.noteFragment(start, end, &inner, r)
	}
	if !derived && len(text) < 24 && r.is&id == 0 && c.plain == noRole && strings.IndexByte(text, '<') < 0 {
		if r.is&direct != 0 { // too short to hold anything but itself
			inner.role = r.role
		}
		p.emit(start, end, &inner)
		return
	}
	switch {
	case c.streamed && c.form == Line && r.is&content != 0:
		p.line(start, end, &inner)
		return
	case c.streamed && (!c.joined || c.gathers) && c.role != roleOther && r.is&(word|id) == 0:
		if block := (Block{c.stream, c.event, roleNames[c.role], c.field, c.index, c.scope.Thread}); c.joined {
			p.addInnerPiece(start, end, block, &inner)
		} else {
			p.addPiece(start, end, block, &inner)
		}
		return
	case r.is&id != 0 && (r.is&everywhere != 0 || hidden(c.role)) && !IsProse(text):
		inner.role = roleOther
	case c.plain != noRole && r.is&content == 0 && len(text) < 48 && !structured && !IsProse(text):
		inner.role = c.plain
	case r.is&direct != 0 && !structured:
		inner.role = r.role
	}
	inner.streamed = false
	if structured && p.nested(start, end, r, &inner) {
		return
	}
	if r.is&direct != 0 {
		if inner.role = r.role; isSQL(text) { // a "query" that no user asked
			inner.role = roleOther
		}
	}
	p.text(start, end, &inner)
}

func (p *Parser) isMetadata(text string, is trait, c *context) bool {
	inTool := ofTool(c.role)
	switch {
	case text == "":
		return !c.streamed
	case c.verbatim:
		return false
	case is&id != 0:
		return !p.opts.IDs && looksLikeID(text) && (!inTool || len(text) == 36 || !ascii.All(text, ascii.Hex))
	case is&count != 0 && ascii.All(text, ascii.Digit):
		return !inTool && isQuantity(text)
	case is&word == 0 || len(text) > maxWord:
		return false
	case ascii.IsTimestamp(text):
		return true
	}
	w := p.word(text)
	if w.nameLike && text != c.scope.Tool && !hidden(c.role) {
		return false // it could be somebody's name
	}
	// Inside a tool's data, only the words that give blocks their shape are structure.
	return w.harmless && (!inTool || is&tells != 0 && (w.shape != nil || w.name == "text" || w.name == "image"))
}

func isSQL(text string) bool {
	if text == "" || strings.IndexByte("SWDIUswdiu", text[0]) < 0 && text[0] < utf8.RuneSelf {
		return false
	}
	verb, rest, _ := strings.Cut(strings.ToUpper(text[:min(len(text), 400)]), " ")
	return (verb == "SELECT" || verb == "WITH" || verb == "DELETE") && strings.Contains(rest, "FROM ") ||
		verb == "INSERT" && strings.HasPrefix(rest, "INTO ") || verb == "UPDATE" && strings.Contains(rest, " SET ")
}

// looksNested reports whether a string may hold JSON or a Python repr.
func looksNested(text string) bool {
	_, start := ascii.Peek(text[:min(len(text), 16)], 0)
	if len(text)-start < 2 {
		return false
	}
	if c := text[start]; !ascii.Is(c, ascii.Upper) {
		return c == '{' || c == '[' || c == '"'
	}
	return isRepr(text[start:])
}

// isRepr reports whether s starts like Name(key=.
func isRepr(s string) bool {
	name := ascii.Span(s, ascii.Bare)
	if name == 0 || !strings.HasPrefix(s[name:], "(") {
		return false
	}
	args := s[name+1:]
	key := ascii.Span(args, ascii.Bare)
	return key > 0 && strings.HasPrefix(args[key:], "=")
}

// nested labels src.text[start:end] as structure, if all of it is that.
func (p *Parser) nested(start, end int, r rule, c *context) bool {
	if !looksNested(c.src.text[start:end]) {
		return false
	}
	read := p.read(start, end, c)
	root := read.root
	defer func() { p.nodes = p.nodes[:root] }()
	if read.tooDeep || c.layers >= maxLayers {
		p.wreckage(start, end, c)
		return true
	}
	rest, _ := ascii.Trim(c.src.text, read.end, end)
	if rest < end || !p.hasString(root) || p.nodes[root].kind == kindString && read.stopped {
		return false
	}
	inner := *c
	inner.layers, inner.columns, inner.heading = inner.layers+1, 0, 0
	p.walk(root, r, &inner)
	return true
}

func (p *Parser) hasString(root int) bool {
	return slices.ContainsFunc(p.nodes[root:], func(n node) bool { return n.kind == kindString })
}
