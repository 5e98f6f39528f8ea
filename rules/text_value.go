package rules

import "strings"

// A value is what follows a name.
type value struct {
	start, end int
	next       int // where reading goes on, after any closing quote
	form       form
}

// longestValue is how far a value is read before it is judged. One that proves
// to be a secret is then read to its end.
const longestValue = 256

// A form says how sure it is that text after a name is data, not code or prose.
type form uint8

const (
	literal form = iota // in quotes, or a field of its own
	worded              // several words without quotes, which neither describe a password nor are code
	setting             // in an environment line, a flag or a URL
	alone               // alone after "name:" or "name =", up to the end of the line
	inline              // after "name:" or "name =", with more on the line
	spoken              // in a sentence
)

// readQuoted reads a string literal on one line.
func readQuoted(text string, i int) (value, bool) {
	if oneOf(at(text, i), "brufN@") && is(at(text, i+1), quote) {
		i++
	}
	n := skipAny(text, i, 3, `\`) - i // quotes that are themselves escaped
	if !is(at(text, i+n), quote) {
		return value{}, false
	}
	mark := text[i : i+n+1]
	start := i + len(mark)
	for j := start; j < min(len(text), start+16*longestValue) && text[j] != '\n'; j++ {
		if text[j] == mark[0] && strings.HasPrefix(text[j:], mark) {
			if mark == "'" && at(text, j+1) == '\'' && j > start { // SQL and YAML double a quote
				j++
				continue
			}
			return value{start: start, end: j, next: j + len(mark), form: literal}, true
		}
		if text[j] == '\\' {
			j++
		}
	}
	return value{}, false
}

// readNextLine reads a value that stands alone on the line after its name.
func readNextLine(text string, i int) value {
	i = nextLineText(text, skip(text, i, i+8, blank))
	i += prefixAt(text, i, "- ")
	end := wordRunEnd(text, i, i+longestValue)
	if v, ok := readQuoted(text, i); ok && endsLine(text, v.next) {
		return v
	}
	if !endsLine(text, end) && end < i+longestValue || at(text, end-1) == ':' || strings.Contains(strings.TrimRight(window(text, i, end), "="), "=") {
		end = i
	}
	return value{start: i, end: end, form: spoken}
}

// unquotedEnd returns the end of the value at start. Passwords hold any
// punctuation, so a mark ends the value only where it evidently belongs to the
// text around it.
func unquotedEnd(text string, name, start int, inURL bool) int {
	end, depth := wordRunEnd(text, start, start+longestValue), 0
	for i := start; i < end; i++ {
		switch b := text[i]; {
		case is(b, tokenByte):
		case b == '\\' && is(at(text, i+1), quote) && !is(at(text, i+2), alnum):
			return i
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			if depth--; depth < 0 && !goesOn(text[i+1:end]) {
				return i
			}
		case inURL && oneOf(b, "&#\"'<>"), b == '<' && at(text, i+1) == '/':
			return i
		case is(b, quote) && depth <= 0 && (!is(at(text, i+1), alnum) || at(text, name-1) == b):
			return i
		case oneOf(b, ";,&") && (i+1 == end || startsPair(text, i+1) || is(at(text, i+1), quote)), b == '\\' && oneOf(at(text, i+1), "nr") && startsPair(text, i+2):
			return i
		}
	}
	if end > start && text[end-1] == '.' && end < start+longestValue && at(text, end-2) != '.' {
		end--
	}
	return end
}

// goesOn reports whether what follows a closing bracket is more of a password, and not of code.
func goesOn(rest string) bool {
	rest = strings.TrimLeft(rest, ")")
	return is(at(rest, 0), alnum) || oneOf(at(rest, 0), "!@#$%^&*+_-(~") && present(rest)&alnum != 0 && !startsPair(rest, 1)
}

// startsPair reports whether another "name=" starts at i.
func startsPair(text string, i int) bool {
	end := skip(text, i, i+32, tokenByte|dot)
	if at(text, end) == ' ' && is(at(text, i), upper) && wordEnd(text, i) == end && is(text[end-1], lower) { // "Initial Catalog="
		end = skip(text, end+1, end+16, letter)
	}
	return end > i && at(text, end) == '=' && wordy(text[i:end])
}

// readRest reads a string literal, or else the rest of the line.
func readRest(text string, i int) value {
	if v, ok := readQuoted(text, i); ok {
		return v
	}
	return value{start: i, end: lineEnd(text, i, i+longestValue)}
}

func readArgument(text string, i int) value {
	if v, ok := readQuoted(text, i); ok {
		return v
	}
	end := unquotedEnd(text, i, i, false)
	return value{start: i, end: end, next: end}
}

// wrappers stand before a string literal, and do not change its sense.
var wrappers = []string{
	`""`, `''`, "buffer.from(", "new string(", "secretstr(", "string::from(", "[]byte(", "some(", "md5(", "sha1(", "sha2(", "field(default=",
	"encoding.utf8.getbytes(", "encoding.ascii.getbytes(",
}

// unwrap returns the start of the literal that is wrapped at i, or else i.
func unwrap(text string, i int) int {
	if n := prefixAt(text, i, wrappers...); is(at(text, i+n), quote) && !is(at(text, i+n+1), quote) {
		return i + n
	}
	return i
}

// readList reads the items after the bracket at open, as many as fit in items: the arguments
// of a call, or the members of a tuple. A string literal has the form literal, unless it is
// only a part of the item. The list ends after its closing bracket, or else with the text.
func readList(text string, open int, items []value) (list []value, end int) {
	list = items[:0]
	for i := open; i < len(text) && len(list) < len(items); {
		start := skipAll(text, i+1, space)
		i = itemEnd(text, start)
		v, quoted := readQuoted(text, unwrap(text, start+prefixAt(text, start, "key=")))
		if !quoted || oneOf(at(text, skipAny(text, v.next, 1, " ")), "+%:") && !hasFold(text, v.next, "::") {
			v = value{start: start, end: skipBack(text, i, start, space), form: inline}
		}
		if start < i || at(text, i) == ',' {
			list = append(list, v)
		}
		if end = min(i+1, len(text)); at(text, i) != ',' {
			break
		}
	}
	return list, end
}

// itemEnd returns the place of the comma or bracket that ends the item at i.
func itemEnd(text string, i int) int {
	for depth := 0; i < len(text); i++ {
		switch b := text[i]; {
		case is(b, tokenByte):
		case is(b, quote) || b == '\\':
			inner, _ := readQuoted(text, i)
			i = max(i, inner.next-1)
		case oneOf(b, "([{"):
			depth++
		case depth == 0 && oneOf(b, ",)]}"):
			return i
		case oneOf(b, ")]}"):
			depth--
		}
	}
	return len(text)
}
