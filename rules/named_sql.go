package rules

import "strings"

// findInserted judges each value of an SQL INSERT by the name of its column.
func (s *scanner) findInserted(m mention) {
	var head row
	open := skip(s.text, m.end, m.end+96, tokenByte|dot|quote|space)
	if m.start < s.done.insert || at(s.text, open) != '(' || !head.readTuple(s.text, open, literal) {
		return
	}
	if i := skip(s.text, head.end, head.end+16, space); hasFold(s.text, i, "values") {
		s.readRows(&head, i+len("values"), tuples, literal)
	}
	s.done.insert = max(head.end, s.done.table)
}

// findCopied reads the rows of a PostgreSQL dump, given the end of its COPY line.
func (s *scanner) findCopied(m mention) {
	if m.start < s.done.insert || !is(at(s.text, m.end), newline) {
		return
	}
	var head row
	line := lineStart(s.text, m.start, m.start-longestRow)
	if open := strings.LastIndexByte(s.text[line:m.start], '('); open >= 0 && head.readTuple(s.text[:m.end], line+open, literal) {
		s.readRows(&head, m.end, '\t', literal)
		s.done.insert = s.done.table
	}
}

// violatingValue returns the value of the column at text[name:end] in PostgreSQL's "Key (a, b)=(x, y)".
func violatingValue(text string, name, end int) (value, bool) {
	if !oneOf(at(text, end), ",)") {
		return value{}, false
	}
	open := skipBack(text, name, name-64, tokenByte|blank)
	column := 0
	for ; at(text, open-1) == ',' && column < mostArguments-1; column++ {
		open = skipBack(text, open-1, name-64, tokenByte|blank)
	}
	if !hasFoldBefore(text, open, "key (") {
		return value{}, false
	}
	var buffer [mostArguments]value
	if n := strings.Index(window(text, end, end+64), ")=("); n >= 0 {
		if values, _ := readList(window(text, 0, end+2*longestValue), end+n+len(")="), buffer[:]); column < len(values) {
			return value{start: values[column].start, end: values[column].end}, true
		}
	}
	return value{}, false
}

// findDuplicateEntry judges the value in MySQL's "Duplicate entry 'x' for key 'users.phone_unique'"
// by the name of the index, given the words between the two.
func (s *scanner) findDuplicateEntry(m mention) {
	const opening = "Duplicate entry '"
	before := window(s.text, m.start-longestValue, m.start)
	n := strings.LastIndex(before, opening)
	if n < 0 {
		return
	}
	index := s.text[m.end:skip(s.text, m.end, m.end+128, tokenByte|dot)]
	if last := lastWord(index); indexWords.has(last) {
		index = strings.TrimSuffix(index[:len(index)-len(last)], "_")
	}
	if l := s.set.words.labelOf(index[strings.LastIndexByte(index, '.')+1:]); l.topic != noTopic {
		s.readValue(l, m.start-len(before)+n+len(opening), m.start, literal)
	}
}

// indexWords end the name of an index, after that of its column.
var indexWords = newWordSet(`unique uniq uq uk key idx index uindex`)
