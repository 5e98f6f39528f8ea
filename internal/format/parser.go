package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// Options adapt a [Parser].
type Options struct {
	// Fields gives roles to the user's own keys. A name is a key, or the last
	// keys of a path joined with dots. It wins over the built-in tables.
	Fields map[string]trace.Role
	// Harmless reports whether a key or a metadata word needs no further look. It
	// must be a pure function: its answers are cached.
	Harmless func(text string) bool
	// Steps records list elements, for [Doc.DropSteps].
	Steps bool
	// IDs makes segments of ids too, which are otherwise passed over.
	IDs bool
}

// A Parser parses records. It is not safe for concurrent use, and gets faster
// as it is reused.
type Parser struct {
	opts   Options
	fields map[string][]field // by their last key
	reader
	keys    memo[keyInfo]
	words   memo[wordInfo]
	members []member
	path    []string
	room    room
	// spare holds the lists that a doc is built in, and traces the latest names of traces.
	spare  Doc
	traces [2]string

	doc     *Doc
	threads int
	inner   map[Block]*innerBlock
}

// NewParser returns a parser with the given options.
func NewParser(opts Options) *Parser { return NewFamily(opts).NewParser() }

// Parse reads one frame, as package frame cuts them. The doc refers to
// text, and to nothing in the parser.
func (p *Parser) Parse(text string) (*Doc, error) {
	c := p.begin(text, roleOther)
	start, _ := ascii.Trim(text, 0, len(text))
	var err error
	rest := text[start:]
	switch kind := frame.KindOf(rest); {
	case len(text) > maxText:
		err = frame.ErrTooLarge
	case rest == "":
	case kind == frame.JSON:
		err = p.document(start, len(text), &c)
	case kind == frame.Event:
		err = p.event(&c)
	case kind == frame.Part:
		err = p.part(start, &c)
	default:
		if p.line(0, len(text), &c); strings.HasPrefix(rest, frame.DataField) {
			p.noteEvents(start, len(text), "", &c)
		}
	}
	return p.end(), err
}

// Lines reads a frame that resumes a run of plain lines.
func (p *Parser) Lines(text string) *Doc {
	c := p.begin(text, roleOther)
	p.line(0, len(text), &c)
	p.doc.Pieces[0].resumes = true
	return p.end()
}

// Join makes one doc of the pieces of a block. Plain text is read as going on
// from a section, and under the [Doc.Lead] of the block before.
func (p *Parser) Join(pieces []*Piece, open Section, lead string) *Doc {
	first := pieces[0]
	c := p.begin(joinedText(lead, pieces), roleNamed(first.Role))
	src := c.src
	src.pieces, src.lead, c.scope = pieces, len(lead), first.Scope
	c.field, c.final, c.joined = first.Field, pieces[len(pieces)-1].Final, true
	if first.Block.IsPlain() {
		c.field, c.form, c.gathers = "", Line, true
		open = p.labelled(0, len(src.text), &c, open)
		p.doc.Open, p.doc.Until = open.Role, open.Until
		p.joinInner()
	} else {
		p.whole(&c)
	}
	return p.endWhole() // a stream logged inside text has no later piece to wait for
}

// endWhole is end for a doc whose pieces are all the text there is.
func (p *Parser) endWhole() *Doc {
	for i := range p.doc.Pieces {
		p.doc.Segments = append(p.doc.Segments, p.doc.Pieces[i].Segment)
	}
	p.doc.Pieces = p.doc.Pieces[:0]
	return p.end()
}

// Loose makes a doc of one value, such as a header, that is stored under field.
func (p *Parser) Loose(field, text string) *Doc {
	c := p.begin(text, roleOther)
	c.field, c.joined = field, true
	if r := p.key(field).rule; hidden(r.role) && (r.is&prose == 0 || IsProse(text)) {
		c.role = r.role
	}
	p.whole(&c)
	return p.end()
}

// whole labels all of the root text as one string's contents.
func (p *Parser) whole(c *context) {
	if !p.nested(0, len(c.src.text), rule{}, c) {
		p.text(0, len(c.src.text), c)
	}
}

func (p *Parser) begin(text string, role role) context {
	p.doc = p.room.docs.New()
	p.doc.Segments, p.doc.Pieces, p.doc.Calls, p.doc.Traces = p.spare.Segments[:0], p.spare.Pieces[:0], p.spare.Calls[:0], p.spare.Traces[:0]
	first := &p.doc.first
	first.text, p.doc.root = text, &first.source
	p.nodes, p.members, p.path, p.threads = p.nodes[:0], p.members[:0], p.path[:0], 0
	p.unescaped, p.literals = p.unescaped[:0], nil
	p.index.makeRoom()
	return context{src: p.doc.root, role: role, scope: &first.Scope}
}

func (p *Parser) end() *Doc {
	doc := p.doc
	if len(doc.Segments)+len(doc.Pieces) > 1<<14 || cap(p.nodes) > large { // not worth keeping room for the next
		p.spare, p.nodes, p.members, p.unescaped = Doc{}, nil, nil, nil
	} else {
		p.spare.Segments, doc.Segments = doc.Segments, p.room.segments.Clone(doc.Segments)
		p.spare.Pieces, doc.Pieces = doc.Pieces, p.room.pieces.Clone(doc.Pieces)
		p.spare.Calls, doc.Calls = doc.Calls, p.room.calls.Clone(doc.Calls)
		p.spare.Traces, doc.Traces = doc.Traces, p.room.names.Clone(doc.Traces)
	}
	p.doc = nil
	return doc
}

// document reads JSON values from src.text[start:end].
func (p *Parser) document(start, end int, c *context) error {
	for start < end {
		r := p.read(start, end, c)
		if r.tooDeep {
			return ErrTooDeep
		}
		p.expectSegments(p.nodes[r.root:])
		p.walk(r.root, rule{}, c)
		p.nodes = p.nodes[:r.root]
		if r.inText && len(p.doc.Segments) > 0 {
			p.doc.Open, p.doc.Cut = p.doc.Segments[len(p.doc.Segments)-1].Role, true
		}
		if start, _ = ascii.Trim(c.src.text, r.end, end); r.stopped {
			p.wreckage(start, end, c)
			break
		}
		if start < end && !frame.StartsJSON(c.src.text[start:end]) {
			c.form = Line
			p.embedded(start, end, c)
			break
		}
	}
	return nil
}

// expectSegments makes room at once for the values of a large tree.
func (p *Parser) expectSegments(tree []node) {
	if len(tree) < large {
		return
	}
	values := 0
	for _, n := range tree {
		values += swar.Count(n.kind > kindList && n.start < n.end && (n.key == 0 || !p.index.known[n.key].harmless))
	}
	p.doc.Segments = slices.Grow(p.doc.Segments, values)
}

// A reading is a tree that has been built on p.nodes.
type reading struct {
	outcome
	root int // its first node
	end  int // where the reader got to
}

// read builds the tree of the value at start.
func (p *Parser) read(start, end int, c *context) reading {
	root := len(p.nodes)
	p.input, p.outcome = c.src.text[:end], outcome{}
	p.makeRoom()
	end = p.value(start, c.depth)
	return reading{p.outcome, root, end}
}

// wreckage labels what follows the point at which JSON went wrong. Nobody can
// say what the rest of it is, so it counts as unreadable.
func (p *Parser) wreckage(start, end int, c *context) {
	rest := *c
	rest.role = roleBlob
	p.emit(start, end, &rest)
}

// line adds plain text, which waits for the lines around it.
func (p *Parser) line(start, end int, c *context) { p.addPiece(start, end, Plain, c).Form = Line }
