package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

const (
	longestRow = 4096
	maxColumns = 64
)

// A row holds the ranges of the cells in one line of a table.
type row struct {
	cells [maxColumns]cell
	n     int
	start int // of the line
}

type cell struct{ start, end int }

// findColumns checks whether the name at m heads a column of CSV, Markdown or
// aligned text. If so, it judges the cells under every telling heading. It reports
// whether a ruled line below shows that the name has no value beside it.
func (s *scanner) findColumns(m mention) bool {
	if m.start < s.done.table {
		return m.start < s.done.heading
	}
	sep := separatorAround(s.text, m)
	if sep == 0 {
		return false
	}
	start := lineStart(s.text, m.start, max(s.done.table, m.start-longestRow))
	s.done.table = lineEnd(s.text, m.end, m.end+longestRow)
	if is(at(s.text, s.done.table), newline) {
		s.readTable(start, s.done.table, sep)
	}
	return m.start < s.done.heading
}

// barAt returns the length of the upright line at i, plain or drawn, or 0.
func barAt(text string, i int) int {
	if at(text, i) == "│"[0] {
		return prefixAt(text, i, "│", "┃", "┆")
	}
	return swar.Count(at(text, i) == '|')
}

// separatorAround returns the byte that sets the cell at m apart, ' ' for aligned
// columns, or 0.
func separatorAround(text string, m mention) byte {
	i := m.end
	for range 3 { // the rest of a heading such as "Phone number (work)"
		i = skipAny(text, i, 3, "\"*`.#)")
		if next := skipAny(text, i, 2, " ("); is(at(text, next), letter|wide) && at(text, i+1) != ' ' && barAt(text, next) == 0 {
			i = skip(text, next, next+12, letter|wide)
		}
	}
	next := skip(text, i, i+40, blank)
	switch {
	case at(text, i) == '\t':
		return '\t'
	case barAt(text, next) > 0:
		return '|'
	case oneOf(at(text, next), ",;"):
		return text[next]
	case !endsLine(text, next):
		return ' ' * byte(swar.Count(next-i >= 2))
	}
	i = skipBack(text, m.start, m.start-24, tokenByte|quote|wide)
	if at(text, i-1) == ' ' && is(at(text, i-2), letter) {
		i = skipBack(text, i-1, i-16, letter|quote)
	}
	if at(text, i-1) == ' ' && at(text, i-2) == ' ' {
		return ' '
	}
	if b := at(text, i-1-swar.Count(at(text, i-1) == ' ')); oneOf(b, ",;|\t") {
		return b
	}
	return 0
}

func (s *scanner) readTable(start, end int, sep byte) {
	var head row
	var labels [maxColumns]label
	head.split(s.text, start, end, sep)
	if head.n < 2+swar.Count(head.cells[0].start == head.cells[0].end) {
		return
	}
	f := literal
	for c, cell := range head.cells[:head.n] {
		name := s.text[cell.start:cell.end]
		// A prompt or a log prefix may come first, but not a hex dump. A type shows a struct.
		if !isHeading(name) && (c > 0 || count(name, digit) > 20) || c == 1 && sep == ' ' && name == "string" {
			return
		}
		if isHeading(name) {
			labels[c] = s.set.words.labelOf(name)
		}
		if sep == ' ' || c > 0 && sep != '|' && s.text[cell.start-1] == ' ' {
			f = spoken // as likely code or prose as a table
		}
	}
	if sep == '|' {
		f = alone
	}
	s.readRows(&head, labels[:head.n], end, sep, f)
}

// readRows judges the cells in the lines after the heading that ends at end.
func (s *scanner) readRows(head *row, labels []label, end int, sep byte, f form) {
	var body row
	heading, spare := end, 0 // spare is how many odd lines the table may still have
	for is(at(s.text, end), newline) {
		start := nextLine(s.text, end)
		end = lineEnd(s.text, start, start+longestRow)
		if line := s.text[start:end]; line == "" {
			return
		} else if isRuled(line) {
			if start <= heading+2 && head.n > 2 {
				s.done.heading = heading
			}
			continue
		}
		body.split(s.text, start, end, sep)
		extra := body.n - head.n
		// Data frames print an index that has no heading.
		if extra == 0 || extra == 1 && sep == ' ' {
			spare, s.done.table = 2*swar.Count(is(at(s.text, head.cells[0].start), letter|wide)), end
		} else if spare--; spare < 0 {
			return
		}
		for c, l := range labels {
			if l.topic == noTopic {
				continue
			}
			if cell := body.under(head, c, sep); cell.start < cell.end {
				s.readCell(l, cell.start, cell.end, f)
			}
		}
	}
}

// under returns the cell below column c of head. In a row with too few cells, that
// is the one that lines up with it.
func (r *row) under(head *row, c int, sep byte) cell {
	extra := r.n - head.n
	switch {
	case extra == 0, extra == 1 && sep == ' ':
		return r.cells[c+extra]
	case extra < 0 && sep == ' ':
		for _, own := range r.cells[:r.n] {
			if own.start-r.start == head.cells[c].start-head.start {
				return own
			}
		}
	}
	return cell{}
}

// readCell is readValue for a place that the scan has yet to reach.
func (s *scanner) readCell(l label, start, end int, f form) {
	before := s.done.value
	s.readValue(l, start, end, f)
	s.done.value = before
}

// findCopied reads the rows of a PostgreSQL dump, given the end of its COPY line.
func (s *scanner) findCopied(m mention) {
	if m.start < s.done.insert || !is(at(s.text, m.end), newline) {
		return
	}
	line := lineStart(s.text, m.start, m.start-longestRow)
	open := strings.LastIndexByte(window(s.text, line, m.start), '(')
	if open < 0 {
		return
	}
	var head row
	var labels [maxColumns]label
	head.split(s.text, line+open+1, m.start, ',')
	for c, cell := range head.cells[:head.n] {
		labels[c] = s.set.words.labelOf(s.text[cell.start:cell.end])
	}
	s.readRows(&head, labels[:head.n], m.end, '\t', literal)
	s.done.insert = s.done.table
}

// isRuled reports whether line only sets rows apart.
func isRuled(line string) bool {
	return strings.Trim(line, "|+-=: ") == "" || present(line)&alnum == 0 && strings.ContainsAny(line, "─━═")
}

func isHeading(name string) bool {
	return (is(at(name, 0), letter|wide) || oneOf(at(name, 0), "#*_")) && len(name) <= 48 && count(name, blank) <= 4 && count(name, digit) <= 2 && !strings.ContainsAny(name, "=:{}[]<>@$\"!")
}

// split fills r with the cells of text[start:end], less spaces and quotes.
func (r *row) split(text string, start, end int, sep byte) {
	text, r.start = text[:end], start
	if sep != '\t' && sep != '|' {
		start = skipLineNumber(text, start)
	}
	if sep == '|' {
		start = skipAll(text, start, blank)
		start, text = start+barAt(text, start), strings.TrimRight(text, " |│┃")
	}
	for r.n = 0; r.n < maxColumns && start <= len(text); r.n++ {
		start = skipAny(text, start, longestRow, " ")
		next := start
		if at(text, start) == '"' {
			next += strings.IndexByte(text[start+1:], '"') + 1
		}
		for next < len(text) && (text[next] != sep || sep == ' ' && at(text, next+1) != ' ') && (sep != '|' || barAt(text, next) == 0) {
			next++
		}
		from, to := start, skipBack(text, next, start, blank)
		for to-from >= 2 && text[from] == text[to-1] && oneOf(text[from], "\"`") {
			from, to = from+1, to-1
		}
		r.cells[r.n].start, r.cells[r.n].end = from, to
		start = next + max(barAt(text, next), 1)
	}
}
