package format

import (
	"cmp"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/frame"
)

// table labels the CSV or TSV that src.text[start:end] starts with, if its header
// names a speaker or a hidden role. It returns where the table stops.
func (p *Parser) table(start, end int, outer *context) int {
	s := outer.src.text[:end]
	at := ascii.LineEnd(s, start)
	header, comma := strings.TrimSpace(s[start:min(at, start+4096)]), ","
	if !strings.Contains(header, comma) {
		comma = "\t"
	}
	if n := ascii.SpanUntil(header, ascii.Letter); n > 1 || !strings.Contains(header, comma) || strings.Contains(header, ", ") {
		return start
	}
	var heads []*keyInfo
	telling := false
	for name := range strings.SplitSeq(header, comma) {
		if name = strings.Trim(name, `"`); !ascii.All(strings.ReplaceAll(name, " ", ""), ascii.Bare) {
			return start
		}
		head := p.key(name)
		heads, telling = append(heads, head), telling || hidden(head.rule.role) || head.name == "role"
	}
	if !telling {
		return start
	}
	p.emit(start, at, outer)
	var cells []cell
	for next := 0; at < end; at = next {
		if cells, next = readRow(cells[:0], s, at, comma); len(cells) != len(heads) && next < end {
			break
		}
		p.row(heads, cells, outer)
	}
	return at
}

// A cell is the text of a CSV field, inside its quotes if it has them.
type cell struct {
	start, end int
	quoted     bool
}

// readRow appends the cells of the row at s[at], and returns where the next row starts.
func readRow(cells []cell, s string, at int, comma string) ([]cell, int) {
	for stops := comma + "\n"; ; at++ {
		from := at
		if strings.HasPrefix(s[at:], `"`) {
			at = cellEnd(s, at+1)
			cells = append(cells, cell{from + 1, at, true})
			at = min(at+1, len(s))
		}
		rest := at
		if n := strings.IndexAny(s[at:], stops); n >= 0 {
			at += n
		} else {
			at = len(s)
		}
		if rest == from {
			cells = append(cells, cell{from, at, false})
		} else if strings.TrimSpace(s[rest:at]) != "" { // the quotes were part of the text
			cells[len(cells)-1] = cell{from, at, false}
		}
		if at == len(s) || s[at] == '\n' {
			return cells, min(at+1, len(s))
		}
	}
}

// cellEnd returns the offset of the first quote from at that is not doubled, or len(s).
func cellEnd(s string, at int) int {
	for {
		n := strings.IndexByte(s[at:], '"')
		if n < 0 {
			return len(s)
		}
		if at += n; !strings.HasPrefix(s[at:], `""`) {
			return at
		}
		at += 2
	}
}

func (p *Parser) row(heads []*keyInfo, cells []cell, outer *context) {
	speaker := roleOther
	for i, head := range heads[:min(len(heads), len(cells))] {
		if name := strings.TrimSpace(outer.src.text[cells[i].start:cells[i].end]); head.name == "role" && len(name) <= maxWord && p.word(name).shape != nil {
			speaker = cmp.Or(p.word(name).shape.role, speaker)
		}
	}
	for i, cell := range cells {
		c, r := *outer, rule{}
		if i < len(heads) {
			c.field, r = heads[i].text, heads[i].rule
		}
		switch {
		case r.is&content != 0:
			c.role = speaker
		case r.is&prose == 0 || IsProse(c.src.text[cell.start:cell.end]):
			c.role = cmp.Or(r.role, c.role)
		}
		c.final = c.role == roleAnswer
		p.cell(cell.start, cell.end, cell.quoted, r, &c)
	}
}

// jsonCell returns the range of a quoted CSV field that holds JSON, if s[at] is its first brace.
func jsonCell(s string, floor, at int) (start, end int) {
	if !strings.HasPrefix(s[at:], `{""`) || at+3 == len(s) || !ascii.Is(s[at+3], ascii.Letter) {
		return 0, 0
	}
	if start = floor + len(strings.TrimRight(s[floor:at], "[")); start == floor || s[start-1] != '"' {
		return 0, 0
	}
	return start, cellEnd(s, at)
}

// cell labels a CSV field. In a quoted one, two quotes stand for one.
func (p *Parser) cell(start, end int, quoted bool, r rule, outer *context) {
	c, text := *outer, outer.src.text[start:end]
	if !quoted || hidden(c.role) || !frame.StartsJSON(text) {
		p.emitRole(start, end, c.role, &c)
		return
	}
	v := disguise.Undoubled(text)
	c.src, c.form, c.joined = p.derive(c.src, start, end, v.Text), Value, true
	c.src.view = v
	first := len(p.doc.Segments)
	if !p.nested(0, len(v.Text), r, &c) {
		p.emit(0, len(v.Text), &c)
	}
	p.unquote(first)
}

// unquote keeps quotes out of the edits to the segments from first on, where they would end a field or a string.
func (p *Parser) unquote(first int) {
	for i := range p.doc.Segments[first:] {
		if s := &p.doc.Segments[first+i]; s.Form >= Number && s.Form != typed {
			s.Form = Value
		}
	}
}
