package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// findDistant judges the value of the name that starts at name and ends at m, and reports
// whether [distantValue] knew where it is.
func (s *scanner) findDistant(m mention, name int) bool {
	v, ok := distantValue(s.text, name, m.end)
	if ok {
		s.readValue(m.label, v.start, v.end, v.form)
	}
	return ok
}

// distantValue finds the value of a name in the notations that put more than a sign
// between the two. It reports false if none of them follows the name.
func distantValue(text string, name, end int) (value, bool) {
	i := skipAny(text, end, 3, "\"']")
	if v, ok := violatingValue(text, name, end); ok {
		return v, true
	}
	if v, ok := earlierValue(text, name, i); ok {
		return v, true
	}
	if i > end && oneOf(at(text, i), " />") {
		if v, ok := elementValue(text, name, i); ok {
			return v, true
		}
	}
	switch at(text, i) {
	case '<': // a property list, or a property of Hadoop's
		if n := prefixAt(text, i, "</key>", "</name>"); n > 0 {
			i = skip(text, i+n, i+64, space)
			start := i + prefixAt(text, i, "<string>", "<value>")
			size := strings.Index(window(text, start, start+longestValue), "</")
			return value{start: start, end: start + size}, start > i && size > 0
		}
		return cellAfter(text, i)
	case '=': // PHP's var_dump
		if next := skip(text, i+2, i+32, space); hasFold(text, next, "string(") {
			return readQuoted(text, skipAny(text, next+len("string("), 6, digits+") "))
		}
	case ')': // a form, filled in by a browser driver, or the default of a look-up
		i = skipAny(text, i+1, 1, ")") - 1
		if n := prefixAt(text, i, ").fill(", ").type(", ").send_keys(", ").sendkeys(", ").tobe(", ").toequal(", ") or ", ") || ", ") ?? ", ") { "); n > 0 {
			return readQuoted(text, i+n)
		}
	case ',':
		next := skipAny(text, i+1, 1, " ")
		if n := prefixAt(text, next, "default="); n > 0 || i > end && ascii.HasAnyPart(window(text, name-24, name), pairOpenings...) || hasFoldBefore(text, name, "cmp(") || isPutUnder(text, name, end) || i > end && followsRowID(text, name-1) {
			return readQuoted(text, next+n)
		}
		if at(text, name-1) == '{' && i == end && (hasFold(text, next, `<<"`) || at(text, next) == '"') { // a tuple in Erlang
			v, ok := readQuoted(text, skipAny(text, next, 2, "<"))
			return v, ok && prefixAt(text, v.next, ">>}", "}") > 0
		}
	case ':': // a script that answers a prompt
		if hasFold(text, i, ":: ") && hasFold(text, name, "userpassword") { // base64, in LDIF
			return readRest(text, i+len(":: ")), true
		}
		if at(text, i+1) == ':' && hasFoldBefore(text, name, " name=") { // a command of GitHub Actions
			return readRest(text, i+len("::")), true
		}
		if at(text, i+1) == '<' {
			return cellAfter(text, i+1)
		}
		if is(at(text, skipAny(text, i+1, 1, " ")), quote) && strings.Contains(window(text, name-24, name), "expect") {
			if n := strings.Index(window(text, i, i+48), "send"); n > 0 {
				v, ok := readQuoted(text, skipAny(text, skipAll(text, i+n, lower), 3, "( -"))
				v.end -= prefixAt(text, v.end-2, `\r`, `\n`)
				return v, ok && v.start < v.end
			}
		}
	case ';': // what PHP has serialized
		if n := skip(text, i+3, i+7, digit); i > end && hasFold(text, i, ";s:") && at(text, n) == ':' {
			return readQuoted(text, n+1)
		}
	case '>': // a pair of binaries in Erlang
		if n := prefixAt(text, i, ">>,<<", ">>, <<", ">> => <<"); n > 0 {
			return readQuoted(text, i+n)
		}
	case '[': // an array in C
		if i = skip(text, i+1, i+5, digit); hasFold(text, i, "] = ") {
			return readQuoted(text, i+len("] = "))
		}
	case '\r', '\n': // a part of a multipart form
		if i > end && hasFoldBefore(text, name, `; name="`) {
			start := nextLine(text, nextLine(text, i))
			return value{start: start, end: lineEnd(text, start, start+longestValue)}, start > nextLine(text, i)
		}
		if i > end && hasFoldBefore(text, name, `) "`) && oneOf(at(text, name-4), "13579") { // a field of a Redis hash
			return readQuoted(text, skipAny(text, nextLine(text, i), 8, digits+") "))
		}
	case ' ':
		return valueAfterSpace(text, name, i)
	}
	return value{}, false
}

// elementValue returns the value of the HTML or XML element that has the name in one of its
// attributes: its value or content attribute, on either side, or else its text.
func elementValue(text string, name, end int) (value, bool) {
	if at(text, name-2) != '=' || !namingAttributes.has(wordBefore(text, name-2)) {
		return value{}, false
	}
	before := window(text, name-160, name)
	open, size := strings.LastIndexAny(before, "<>"), strings.IndexByte(window(text, end, end+2*longestValue), '>')
	if open < 0 || before[open] != '<' || size < 0 {
		return value{}, false
	}
	if open += name - len(before); ascii.HasAnyPart(text[open:end+size], controls...) {
		return value{start: end, end: end}, true
	}
	for _, holder := range [...]string{"value=", " content="} {
		if n := strings.Index(text[open:end+size], holder); n > 0 {
			return readQuoted(text, open+n+len(holder))
		}
	}
	start := elementText(text, end+size+1)
	size = strings.IndexByte(window(text, start, start+longestValue), '<')
	return value{start: start, end: start + size, form: alone}, size > 0 && wordBefore(text, name-2) == "name" && start > end+1 && at(text, start+size+1) == '/'
}

var (
	namingAttributes = newWordSet(`name key type id`)
	// controls show an element that has a caption for its value.
	controls = []string{"button", "submit", "checkbox", "radio"}
)

// isPutUnder reports whether text[name:end] is the constant in props.put(Config.DB_PASSWORD, …).
func isPutUnder(text string, name, end int) bool {
	return at(text, name-1) == '(' && is(text[end-1], upper) && (hasFoldBefore(text, name, ".put(") || hasFoldBefore(text, name, ".setproperty("))
}

// followsRowID reports whether the item at i is the second of a tuple that starts with a number, as in (7, 'smtp_password', …).
func followsRowID(text string, i int) bool {
	comma := skipBack(text, i, i-1, blank) - 1
	id := skipBack(text, comma, comma-10, digit)
	return at(text, comma) == ',' && id < comma && at(text, id-1) == '(' && !is(at(text, id-2), alnum)
}

// pairOpenings come before a quoted name whose value is the next item.
var pairOpenings = []string{".fill(", ".type(", "flag.String(", `[["`, `], ["`}

func valueAfterSpace(text string, name, i int) (value, bool) {
	switch at(text, i+1) {
	case '<', '|', '?', '-', '/':
		if n := prefixAt(text, i, " <- ", " || ", " ?? "); n > 0 { // R's arrow, and a default in JavaScript
			return readQuoted(text, i+n)
		}
		return flaggedValue(text, i)
	case '"': // a command that Redis logs
		if hasFoldBefore(text, i, `] "auth"`) {
			v, ok := readQuoted(text, i+1)
			if second, named := readQuoted(text, v.next+1); ok && named && at(text, v.next) == ' ' {
				return second, true
			}
			return v, ok
		}
	case '0', '5', '7', '8', '9': // a router's configuration gives the kind of encoding first
		if at(text, i+2) == ' ' && prefixAt(text, name, "password ", "secret ", "key ") > 0 {
			v := readArgument(text, i+3)
			return v, endsLine(text, v.next) && looksLikePassword(text[v.start:v.end])
		}
	case '[': // a browser's outline of a page: textbox "Password" [active] [ref=e4]: x
		if n := strings.Index(window(text, i, i+48), "[ref="); n > 0 && is(text[i-1], quote) {
			if i = skip(text, i+n+len("[ref="), i+64, alnum); hasFold(text, i, "]: ") && strings.Contains(window(text, name-48, name), `box "`) {
				return readRest(text, i+len("]: ")), true
			}
			return value{start: i, end: i}, true
		}
	case ' ': // a table of keys and values
		start := skip(text, i, i+48, blank)
		end := wordRunEnd(text, start, start+longestValue)
		if at(text, name-1) == '\n' && endsLine(text, end) && strings.Contains(window(text, name-512, name), "  Value\n") {
			return value{start: start, end: end, form: alone}, true
		}
	case '{': // a Terraform variable
		if hasFoldBefore(text, name, `variable "`) {
			block, _, _ := strings.Cut(window(text, i, i+longestValue), "}")
			if n := strings.Index(block, " default "); n >= 0 {
				return readQuoted(text, skipAny(text, i+n+len(" default "), 16, " ="))
			}
		}
	}
	return value{}, false
}

// cellAfter returns the text of the HTML element after the label that ends at i, as in "</th><td>x".
func cellAfter(text string, i int) (value, bool) {
	if prefixAt(text, i, "</td>", "</th>", "</dt>", "</b>", "</strong>", "</label>", "</span>") == 0 {
		return value{}, false
	}
	for n := 0; n < 5 && at(text, i) == '<' && prefixAt(text, i, "</tr", "<button", "<a ", "<label") == 0; n++ {
		i += strings.IndexByte(window(text, i, i+96), '>') + 1
		i = skipAny(text, i, 32, " \t\r\n:")
	}
	end := lineEnd(text, i, i+longestValue)
	if n := strings.IndexByte(text[i:end], '<'); n >= 0 {
		end = skipBack(text, i+n, i, blank)
	}
	return value{start: i, end: end, form: alone}, i < end
}
