package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// findColumns checks whether the name at m heads a column of a table. If so, it judges the
// cells under every telling heading. It reports whether the name surely has no value beside it.
func (s *scanner) findColumns(m mention) bool {
	if m.start >= s.done.table {
		switch sep := layoutAround(s.text, m); sep {
		case 0:
		case tagged:
			s.readTaggedTable(m)
		case tuples:
			s.readTupleTable(m)
		default:
			start := lineStart(s.text, m.start, max(s.done.table, m.start-longestRow))
			end := lineEnd(s.text, m.end, m.end+longestRow)
			if s.done.table = end; is(at(s.text, end), newline) && isHeadingLine(s.text[start:end], sep) {
				s.readLines(start, end, sep)
			}
		}
	}
	return m.start < s.done.heading
}

// findListed judges the value in a line of "NAME<tab>value", or of a table of settings in CSV or as SQLite prints it.
// It reports whether the line is surely no heading.
func (s *scanner) findListed(m mention) bool {
	text, sep := s.text, at(s.text, m.end)
	if sep != '\t' && (!oneOf(sep, ",|") || !is(at(text, m.end+1), visible)) || m.weak || m.topic >= aboutAuthorization || m.start < s.done.heading {
		return false
	}
	name, line := nameStart(text, m), lineStart(text, m.start, m.start-judged)
	start := skip(text, m.end+1, m.end+4, blank)
	end := lineEnd(text, start, start+longestValue)
	word, _, more := strings.Cut(text[start:end], text[m.end:m.end+1])
	variable := isConstant(text[name:m.end]) && !isConstant(word)
	if name != line && (name != skipLineNumber(text, line) || !is(text[skipAll(text, line, blank)], digit) && !variable) || !variable && (more || all(word, digit)) {
		return false
	}
	if sep == ',' && !ascii.HasAnyPart(window(text, line-2*longestValue, line), valueHeadings...) || sep == '|' && name == m.start && !variable {
		return false
	}
	above, below := window(text, lineStart(text, line-1, line-longestValue), line), text[end:lineEnd(text, nextLine(text, end), end+longestValue)]
	heading := isHeading(word) && !mixed(word) && strings.IndexByte(below, sep) >= 0
	if heading && (all(word, upper|dash) || columnNames.has(word) || properties.has(word) || s.set.words.labelOf(word).topic != noTopic || !variable && strings.IndexByte(above, sep) < 0) {
		return false
	}
	v, quoted := readQuoted(text, start)
	if !quoted {
		v = value{start: start, end: start + len(word), form: alone}
		if variable && isSecretPhrase(word) {
			v.form = worded
		}
	}
	before := len(s.found)
	s.readValue(m.label, v.start, v.end, v.form)
	return len(s.found) > before
}

var valueHeadings = []string{",value", ",Value", ",VALUE"}

// columnNames head the column next to one of secrets.
var columnNames = newWordSet(`role user login email owner comment note notes description created updated active value`)

// layoutAround returns the layout of the table that m could be a heading of, or 0.
func layoutAround(text string, m mention) layout {
	i := m.end
	for range 3 { // the rest of a heading such as "Phone number (work)"
		i = skipAny(text, i, 3, "\"*`.#)")
		next := skipAny(text, i, 2, " (")
		if !is(at(text, next), letter|wide) || at(text, i+1) == ' ' || barAt(text, next) > 0 {
			break
		}
		i = skip(text, next, next+12, letter|wide)
	}
	next := skip(text, i, i+40, blank)
	switch b := at(text, next); {
	case b == '<' && at(text, next+1) == '/':
		return tagged
	case (b == '\'' || b == ']' || b == ',' && at(text, i-1) == '"') && opensTuples(text, m.start) > 0:
		return tuples
	case at(text, i) == '\t':
		return '\t'
	case barAt(text, next) > 0:
		return barred
	case b == ',' || b == ';':
		return layout(b)
	case next-i >= 2 && !endsLine(text, next):
		return aligned
	case endsLine(text, next):
		i = skipBack(text, m.start, m.start-24, tokenByte|quote|wide)
		if at(text, i-1) == ' ' && is(at(text, i-2), letter) {
			i = skipBack(text, i-1, i-16, letter|quote)
		}
		if at(text, i-1) == ' ' && at(text, i-2) == ' ' {
			return aligned
		}
		if b := at(text, i-1-swar.Count(at(text, i-1) == ' ')); oneOf(b, ",;|\t") {
			return layout(b)
		}
	}
	if !m.weak && m.topic >= aboutPassword && endsLine(text, skip(text, m.end, m.end+96, tokenByte|blank)) {
		return packed
	}
	return 0
}

// isHeadingLine dismisses most code and prose before it is split into cells.
func isHeadingLine(line string, sep layout) bool {
	if sep == packed {
		return all(line, tokenByte|blank)
	}
	return !oneOf(line[len(line)-1], "{:") && (line[len(line)-1] != ',' || !strings.Contains(line, ", "))
}

// readLines reads a table that has a line for each row, given its first.
func (s *scanner) readLines(start, end int, sep layout) {
	var head row
	head.split(s.text, start, end, sep, literal)
	if head.n < 2+swar.Count(head.cells[0].start == head.cells[0].end) {
		return
	}
	f := literal
	for c, cell := range head.cells[:head.n] {
		// A prompt or a log prefix may come first, but not a hex dump. A type shows a struct.
		name := s.text[cell.start:cell.end]
		if !isHeading(name) && (c > 0 || name == "-" || count(name, digit) > 20) || c == 1 && sep == aligned && typeNames.has(name) || sep == packed && (functionWords.has(name) || head.n > 12) {
			return
		}
		if sep == aligned || sep == packed || c > 0 && s.text[cell.start-1] == ' ' {
			f = spoken // as likely code or prose as a table
		}
	}
	if sep == barred {
		f = alone
	}
	if !s.readRows(&head, end, sep, f) && sep == aligned && isHeadingLine(s.text[start:end], packed) {
		s.readLines(start, end, packed)
	}
}

// readTaggedTable reads an HTML table. Its first row is a heading if it is marked as one,
// or has too many cells to be a name and its value.
func (s *scanner) readTaggedTable(m mention) {
	from := max(s.done.table, m.start-longestRow)
	s.done.table = m.end
	var head row
	n := max(strings.LastIndex(s.text[from:m.start], "<tr"), strings.LastIndex(s.text[from:m.start], "<TR"))
	if n < 0 {
		return
	}
	head.readTags(s.text, from+n, literal)
	s.done.table = max(m.end, head.end)
	switch {
	case head.end < m.start || head.n == 0:
	case !ascii.HasAnyPart(s.text[head.start:head.end], "<td", "<TD"):
		s.done.heading = head.end
		s.readRows(&head, head.end, tagged, literal)
	case head.n > 2 && s.allHeadings(&head):
		s.readRows(&head, head.end, tagged, alone)
	}
}

// opensTuples returns the bracket of the first tuple of a list if the name at i is in it, or else 0.
func opensTuples(text string, i int) int {
	open := i
	for open > i-longestValue && (is(at(text, open-1), tokenByte|quote|blank) || at(text, open-1) == ',') {
		open--
	}
	if oneOf(at(text, open-1), "([") && at(text, skipBack(text, open-1, open-32, space)-1) == '[' {
		return open - 1
	}
	return 0
}

// readTupleTable reads a list of tuples, of which the first has the headings.
func (s *scanner) readTupleTable(m mention) {
	var head row
	head.readTuple(s.text, opensTuples(s.text, m.start), literal)
	s.done.table = max(m.end, head.end)
	pair := head.n == 2 && m.start < head.cells[1].start
	if head.n >= 2 && !pair && s.allHeadings(&head) {
		s.readRows(&head, head.end, tuples, spoken)
	}
}

func (s *scanner) allHeadings(head *row) bool {
	for _, cell := range head.cells[:head.n] {
		if name := s.text[cell.start:cell.end]; cell.form != literal || cell.start < cell.end && !isHeading(name) || typeNames.has(name) {
			return false
		}
	}
	return true
}

// readRows judges the cells in the rows after end by their headings. It reports whether
// any row had a cell for each.
func (s *scanner) readRows(head *row, end int, sep layout, f form) (found bool) {
	var body row
	var buffer [maxColumns]label
	var labels []label
	heading, spare := end, 0 // spare is how many odd rows the table may still have
	for ; body.next(s.text, end, sep, f); end = body.end {
		if sep == tuples || sep == tagged { // unlike a line, such a row cannot head the next table
			s.done.table = max(s.done.table, body.end)
		}
		if isRuled(s.text[body.start:body.end]) {
			if body.start <= heading+2 && head.n > 2 {
				s.done.heading = heading
			}
			continue
		}
		if body.fits(head, sep) {
			found, spare = true, 2*swar.Count(head.cells[0].start == head.cells[0].end || is(s.text[head.cells[0].start], letter|wide))
			s.done.table = max(s.done.table, body.end)
		} else if spare--; spare < 0 && (sep != packed || body.end-body.start != head.end-head.start) {
			break
		} else if sep == packed {
			s.done.table = max(s.done.table, body.end)
		}
		if labels == nil {
			labels = s.labelColumns(head, buffer[:head.n])
		}
		for c, l := range labels {
			if l.topic != noTopic {
				s.readCell(l, body.under(head, c, sep))
			}
		}
	}
	return found
}

func (s *scanner) labelColumns(head *row, labels []label) []label {
	for c := range labels {
		if name := s.text[head.cells[c].start:head.cells[c].end]; isHeading(name) {
			labels[c] = s.set.words.labelOf(name)
		}
	}
	return labels
}

// readCell is readValue for a place that the scan has yet to reach.
func (s *scanner) readCell(l label, cell value) {
	if before := s.done.value; cell.start < cell.end {
		s.readValue(l, cell.start, cell.end, cell.form)
		s.done.value = before
	}
}

// isRuled reports whether line only sets rows apart.
func isRuled(line string) bool {
	return present(line)&alnum == 0 && (strings.Trim(line, "|+-=: ") == "" || strings.ContainsAny(line, "─━═"))
}

func isHeading(name string) bool {
	return (is(at(name, 0), letter|wide) || oneOf(at(name, 0), "#*_")) && len(name) <= 48 && count(name, blank) <= 4 && count(name, digit) <= 2 && !strings.ContainsAny(name, "=:{}[]<>@$\"!") &&
		strings.Contains(name, "(") == strings.Contains(name, ")")
}
