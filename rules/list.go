package rules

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
