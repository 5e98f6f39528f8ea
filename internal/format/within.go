package format

import "strings"

// A stream that is logged as plain text, a delta to a line, has all its pieces in one doc.
// They become one segment, which stands where the first of them did.

type innerBlock struct {
	segment int
	pieces  []*Piece
}

func (p *Parser) addInnerPiece(start, end int, block Block, c *context) {
	if start == end {
		return
	}
	b := p.inner[block]
	if b == nil {
		b = &innerBlock{segment: len(p.doc.Segments)}
		p.inner[block] = b
		p.add(start, end, c)
	}
	piece := new(Piece)
	c.describe(&piece.Segment, start, end)
	b.pieces = append(b.pieces, piece)
}

func (p *Parser) joinInner() {
	if len(p.inner) == 0 {
		return
	}
	for _, b := range p.inner {
		s := &p.doc.Segments[b.segment]
		s.Text = joinedText("", b.pieces)
		s.src, s.start, s.end = p.derive(nil, 0, 0, s.Text), 0, int32(len(s.Text))
		s.src.pieces, s.src.inner = b.pieces, true
	}
	clear(p.inner)
}

func joinedText(lead string, pieces []*Piece) string {
	if lead == "" && len(pieces) == 1 && pieces[0].lineBreak() == "" {
		return pieces[0].Text
	}
	texts := append(make([]string, 0, len(pieces)+1), lead)
	for _, piece := range pieces {
		texts = append(texts, piece.Text+piece.lineBreak())
	}
	return strings.Join(texts, "")
}
