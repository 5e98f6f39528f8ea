package rules

import "strings"

// distantValue finds the value of a name in the notations that put more than a sign
// between the two. It reports false if none of them follows the name.
func distantValue(text string, name, end int) (value, bool) {
	i := skipAny(text, end, 3, "\"']")
	switch at(text, i) {
	case '<': // a property list, or a property of Hadoop's
		if n := prefixAt(text, i, "</key>", "</name>"); n > 0 {
			i = skip(text, i+n, i+64, space)
			start := i + prefixAt(text, i, "<string>", "<value>")
			size := strings.Index(window(text, start, start+longestValue), "</")
			return value{start: start, end: start + size}, start > i && size > 0
		}
	case '=': // PHP's var_dump
		if next := skip(text, i+2, i+32, space); hasFold(text, next, "string(") {
			return readQuoted(text, skipAny(text, next+len("string("), 6, digits+") "))
		}
	case ')': // a form, filled in by a browser driver, or the default of a look-up
		if n := prefixAt(text, i, ").fill(", ").type(", ").send_keys(", ").sendkeys(", ") or ", ") || ", ") ?? ", ") { "); n > 0 {
			return readQuoted(text, i+n)
		}
	case ',':
		next := skipAny(text, i+1, 1, " ")
		if n := prefixAt(text, next, "default="); n > 0 || i > end && containsAny(window(text, name-24, name), pairOpenings) {
			return readQuoted(text, next+n)
		}
	case ':': // a script that answers a prompt
		if is(at(text, skipAny(text, i+1, 1, " ")), quote) && strings.Contains(window(text, name-24, name), "expect") {
			if n := strings.Index(window(text, i, i+48), "send"); n > 0 {
				v, ok := readQuoted(text, skipAny(text, skipAll(text, i+n, lower), 3, "( -"))
				v.end -= prefixAt(text, v.end-2, `\r`, `\n`)
				return v, ok && v.start < v.end
			}
		}
	case '[': // an array in C
		if i = skip(text, i+1, i+5, digit); hasFold(text, i, "] = ") {
			return readQuoted(text, i+len("] = "))
		}
	case '\r', '\n': // a part of a multipart form
		if i > end && hasFold(text, name-len(`; name="`), `; name="`) {
			start := nextLine(text, nextLine(text, i))
			return value{start: start, end: lineEnd(text, start, start+longestValue)}, start > nextLine(text, i)
		}
	case ' ':
		return valueAfterSpace(text, name, i)
	}
	return value{}, false
}

// pairOpenings come before a quoted name whose value is the next item.
var pairOpenings = []string{".fill(", ".type(", "flag.String(", `[["`, `], ["`}

func valueAfterSpace(text string, name, i int) (value, bool) {
	switch at(text, i+1) {
	case '<', '|', '?': // R's arrow, a default in JavaScript and a shell's here-string
		if n := prefixAt(text, i, " <- ", " || ", " ?? "); n > 0 {
			return readQuoted(text, i+n)
		}
		if hasFold(text, i, " <<< ") {
			return readArgument(text, i+len(" <<< ")), true
		}
	case '-': // the command line of a secret store
		if n := prefixAt(text, i, " --value ", " --value=", " --body "); n > 0 {
			return readArgument(text, i+n), true
		}
	case '7', '0': // a router's configuration gives the kind of encoding first
		if at(text, i+2) == ' ' && hasFold(text, name, "password ") {
			v := readArgument(text, i+3)
			return v, endsLine(text, v.next) && looksLikePassword(text[v.start:v.end])
		}
	case 'c': // a meta tag
		if hasFold(text, i, " content=") {
			return readQuoted(text, i+len(" content="))
		}
	case ' ': // a table of keys and values
		start := skip(text, i, i+48, blank)
		end := wordRunEnd(text, start, start+longestValue)
		if at(text, name-1) == '\n' && endsLine(text, end) && strings.Contains(window(text, name-512, name), "  Value\n") {
			return value{start: start, end: end, form: alone}, true
		}
	case '{': // a Terraform variable
		if hasFold(text, name-len(`variable "`), `variable "`) {
			block, _, _ := strings.Cut(window(text, i, i+longestValue), "}")
			if n := strings.Index(block, " default "); n >= 0 {
				return readQuoted(text, skipAny(text, i+n+len(" default "), 16, " ="))
			}
		}
	}
	return value{}, false
}

// findInserted judges each value of an SQL INSERT by the name of its column.
func (s *scanner) findInserted(m mention) {
	text := s.text
	open := skip(text, m.end, m.end+96, tokenByte|dot|quote|space)
	if m.start < s.done.insert || at(text, open) != '(' {
		return
	}
	var labels [maxColumns]label
	i, columns := open, 0
	for ; columns < maxColumns && oneOf(at(text, i), "(,"); columns++ {
		start := i + 1
		i = skip(text, start, start+96, tokenByte|quote|space)
		labels[columns] = s.set.words.labelOf(strings.Trim(text[start:i], " \t\r\n\"`"))
	}
	s.done.insert = i
	if i = skipAny(text, i, 16, ") \t\r\n"); !hasFold(text, i, "values") {
		return
	}
	for i += len("values"); ; {
		i = skipAny(text, i, 32, ", \t\r\n")
		if i += prefixAt(text, i, "]\n[parameters: "); at(text, i) != '(' { // SQLAlchemy logs them apart
			return
		}
		i = s.readInsertedRow(i, labels[:columns])
		s.done.insert = i
	}
}

// readInsertedRow reads the row whose bracket is at i, and returns where it stopped.
func (s *scanner) readInsertedRow(i int, labels []label) int {
	text := s.text
	for _, l := range labels {
		if !oneOf(at(text, i), "(,") {
			return i
		}
		start := skip(text, i+1, i+32, space)
		v, quoted := readQuoted(text, start)
		if !quoted {
			end := skip(text, skipAny(text, start, 1, "%?$:"), start+64, tokenByte|dot)
			v = value{start: start, end: end, next: end + prefixAt(text, end, "()"), form: inline}
			if oneOf(at(text, start), "%?$:") {
				v.end = start // a slot
			}
		}
		if l.topic != noTopic && v.start < v.end {
			s.readCell(l, v.start, v.end, v.form)
		}
		i = skip(text, v.next, v.next+32, space)
	}
	return skipAny(text, i, 1, ")")
}

// cellGap steps over the HTML tags between a label and its value, as in "</th><td>".
func cellGap(text string, i int) int {
	if prefixAt(text, i, "</td>", "</th>", "</dt>", "</b>", "</strong>", "</label>", "</span>") == 0 {
		return i
	}
	for n := 0; n < 4 && at(text, i) == '<' && !hasFold(text, i, "</tr"); n++ {
		i += strings.IndexByte(window(text, i, i+64), '>') + 1
		i = skip(text, i, i+32, space)
	}
	return i
}
