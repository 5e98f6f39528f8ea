package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
)

// Python's pprint wraps a long string into literals, one to a line, which Python reads as one.
// So does the reader. It looks for them only where it would otherwise give up.

// A literal is one of those that spell a wrapped string.
type literal struct {
	start, end int32 // inside its quotes
	text       string
}

// nextLiteral returns the offset of the opening quote of a literal that starts a later line than s[at], or -1.
func nextLiteral(s string, at int) int {
	c, next := ascii.Peek(s, at)
	if c == 'b' && next+1 < len(s) {
		c, next = s[next+1], next+1
	}
	if c != '\'' && c != '"' || strings.IndexByte(s[at:next], '\n') < 0 {
		return -1
	}
	return next
}

// isWrapped reports whether the literal that opens at s[quote] has another after it.
func isWrapped(s string, quote int) bool {
	end := escape.ClosingQuote(s, quote+1, s[quote])
	return end < len(s) && nextLiteral(s, end+1) >= 0
}

// adjacent adds the literals that follow to the last node, if that is a string whose quote closes before at.
func (r *reader) adjacent(at int) int {
	self := len(r.nodes) - 1
	switch n := &r.nodes[self]; {
	case r.stopped || n.kind != kindString || int(n.end)+1 != at:
		return at
	case n.start == n.end && ascii.At(r.input, at) == r.input[at-1]: // it is not empty, but in triple quotes
		r.nodes = r.nodes[:self]
		return r.fenced(at-2, r.input[at-2:at+1])
	case nextLiteral(r.input, at) < 0:
		return at
	}
	literals := []literal{r.lastLiteral()}
	for quote := nextLiteral(r.input, at); quote >= 0; quote = nextLiteral(r.input, at) {
		r.makeRoom()
		after := r.quoted(quote+1, escape.QuotingOf(r.input[quote]))
		next := r.lastLiteral()
		r.nodes = r.nodes[:self+1]
		if c, _ := ascii.Peek(r.input, after); c == ':' { // a key, and the comma before it is missing
			break
		}
		literals, at = append(literals, next), after
	}
	if len(literals) == 1 {
		return at
	}
	var text strings.Builder
	for _, l := range literals {
		text.WriteString(l.text)
	}
	r.unescaped = append(r.unescaped, text.String())
	n := &r.nodes[self]
	n.end, n.unescaped = literals[len(literals)-1].end, int32(len(r.unescaped))
	if r.literals == nil {
		r.literals = map[int32][]literal{}
	}
	r.literals[n.unescaped] = literals
	return at
}

// goOn is for an element with no comma or bracket at the offset after it. It peeks past the rest of a wrapped string.
func (r *reader) goOn(at int) (byte, int) {
	return ascii.Peek(r.input, r.adjacent(len(strings.TrimRight(r.input[:at], " \t\r\n"))))
}

func (r *reader) lastLiteral() literal {
	n := &r.nodes[len(r.nodes)-1]
	if n.unescaped != 0 {
		return literal{n.start, n.end, r.unescaped[n.unescaped-1]}
	}
	return literal{n.start, n.end, r.input[n.start:n.end]}
}

// parenthesized reads a tuple, or a wrapped string in parentheses.
func (r *reader) parenthesized(at, depth int) int {
	self := len(r.nodes)
	end := r.container(kindList, ')', at, at, depth)
	if len(r.nodes) == self+2 && r.literals[r.nodes[self+1].unescaped] != nil {
		r.nodes[self], r.nodes = r.nodes[self+1], r.nodes[:self+1]
		r.nodes[self].next--
	}
	return end
}

// spread sends the edits to s, the source of a wrapped string, to its literals. Each keeps
// its quotes, which may differ from the next one's. It does nothing for any other string.
func (p *Parser) spread(s *source, n *node) {
	literals := p.literals[n.unescaped]
	if literals == nil {
		return
	}
	pieces := make([]Piece, len(literals))
	for i, l := range literals {
		piece := &pieces[i]
		piece.Text, piece.end, piece.src = l.text, int32(len(l.text)), p.derive(s.parent, int(l.start), int(l.end), l.text)
		s.pieces = append(s.pieces, piece)
	}
	s.parent, s.inner = nil, true
}
