package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

const (
	longestRow = 4096
	maxColumns = 64
)

// A layout is how a table sets its cells apart: by a byte, such as ',' or '\t', or in one of these ways.
type layout byte

const (
	aligned layout = ' ' // by two spaces or more
	packed  layout = '.' // by any space
	barred  layout = '|' // by upright lines, plain or drawn
	tuples  layout = '(' // each row is a list in brackets
	tagged  layout = '<' // HTML
)

// A row holds the cells of one row of a table, less spaces and quotes.
type row struct {
	cells      [maxColumns]value
	n          int
	start, end int
}

// next reads the row after the one that ends at i. It reports false if none follows.
func (r *row) next(text string, i int, sep layout, f form) bool {
	switch sep {
	case tuples:
		i = skipAny(text, i, 32, ", \t\r\n")
		i += prefixAt(text, i, "]\n[parameters: ") // SQLAlchemy logs them apart
		return oneOf(at(text, i), "([") && r.readTuple(text, i, f)
	case tagged:
		for limit := min(i+128, len(text)); i < limit && !hasFold(text, i, "</table"); i++ {
			if hasFold(text, i, "<tr") {
				return r.readTags(text, i, f) > i
			}
		}
		return false
	}
	if !is(at(text, i), newline) {
		return false
	}
	start := nextLine(text, i)
	end := lineEnd(text, start, start+longestRow)
	if (sep == ',' || sep == ';') && strings.Count(text[start:end], `"`)%2 == 1 { // a cell of several lines
		if n := strings.IndexByte(window(text, end, start+longestRow), '"'); n >= 0 {
			end = lineEnd(text, end+n, end+n+longestRow)
		}
	}
	r.split(text, start, end, sep, f)
	return start < end
}

// split reads the line text[start:end].
func (r *row) split(text string, start, end int, sep layout, f form) {
	text, r.start, r.end = text[:end], start, end
	if sep == barred {
		start = skipAll(text, start, blank)
		start, text = start+barAt(text, start), strings.TrimRight(text, " |│┃")
	} else if sep != '\t' {
		start = skipLineNumber(text, start)
	}
	for r.n = 0; r.n < maxColumns && start <= len(text); r.n++ {
		start = skipAny(text, start, longestRow, " ")
		next := start
		if at(text, start) == '"' {
			next += strings.IndexByte(text[start+1:], '"') + 1
		}
		next = sep.cellEnd(text, next)
		from, to := start, skipBack(text, next, start, blank)
		for to-from >= 2 && text[from] == text[to-1] && oneOf(text[from], "\"`") {
			from, to = from+1, to-1
		}
		r.cells[r.n] = value{start: from, end: to, form: f}
		start = next + max(barAt(text, next), 1)
	}
}

func (sep layout) cellEnd(text string, i int) int {
	var n int
	switch rest := text[i:]; sep {
	case aligned:
		n = strings.Index(rest, "  ")
	case packed:
		n = strings.IndexByte(rest, ' ')
	case barred:
		for n < len(rest) && barAt(rest, n) == 0 {
			n++
		}
	default:
		n = strings.IndexByte(rest, byte(sep))
	}
	if n < 0 {
		return len(text)
	}
	return i + n
}

// barAt returns the length of the upright line at i, plain or drawn, or 0.
func barAt(text string, i int) int {
	if at(text, i) == "│"[0] {
		return prefixAt(text, i, "│", "┃", "┆")
	}
	return swar.Count(at(text, i) == '|')
}

// readTuple reads the list whose bracket is at open.
func (r *row) readTuple(text string, open int, f form) bool {
	cells, end := readList(window(text, 0, open+longestRow), open, r.cells[:])
	for c := range cells {
		cell := &cells[c]
		if cell.form != literal && oneOf(at(text, cell.start), "%?$:@") { // a slot
			cell.end = cell.start
		}
		cell.form = max(cell.form, f)
	}
	r.n, r.start, r.end = len(cells), open, end
	return r.n > 0
}

// readTags reads the HTML row at start. A cell is its first text, inside any further tags.
// It returns the row's end.
func (r *row) readTags(text string, start int, f form) int {
	text = window(text, 0, start+4*longestRow)
	i := start
	for r.n = 0; !hasFold(text, i, "</tr") && (i == start || !hasFold(text, i, "<tr")); {
		opens := prefixAt(text, i, "<td", "<th") > 0 && r.n < maxColumns
		from := i + strings.IndexByte(text[i:], '>') + 1
		n := strings.IndexByte(text[from:], '<')
		if from == i || n < 0 {
			break
		}
		if i = from + n; opens {
			r.cells[r.n] = value{}
			r.n++
		}
		if cell := &r.cells[max(r.n-1, 0)]; cell.start == cell.end {
			from = skip(text, from, i, space)
			*cell = value{start: from, end: skipBack(text, i, from, space), form: f}
		}
	}
	r.start, r.end = start, i
	return i
}

// under returns the cell below column c of head. Where spaces make the count of cells
// unsure, that is the one that lines up with it.
func (r *row) under(head *row, c int, sep layout) value {
	if above := head.cells[c]; sep == aligned && r.n < head.n || sep == packed && r.n != head.n {
		for _, own := range r.cells[:r.n] {
			if sep == aligned && own.start-r.start == above.start-head.start || own.end-r.start == above.end-head.start {
				return own
			}
		}
	}
	if r.fits(head, sep) {
		return r.cells[c+r.n-head.n]
	}
	return value{}
}

// fits reports whether r has a cell for each heading. Data frames print an index that has none.
func (r *row) fits(head *row, sep layout) bool {
	return r.n == head.n || r.n == head.n+1 && (sep == aligned || sep == packed)
}
