package format

import "github.com/traceveil/traceveil/trace"

// Value makes a doc of one JSON value whose role and field the caller knows. No
// string in it passes for metadata, and nothing in it waits for a later record.
func (p *Parser) Value(role trace.Role, field, text string) (*Doc, error) {
	c := p.begin(text, roleNamed(role))
	c.field, c.joined, c.verbatim = field, true, true
	err := p.document(0, len(text), &c)
	return p.endWhole(), err
}
