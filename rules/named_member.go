package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// valueKey finds the value in pairs such as name="x" value="y", and in the two
// lines "name: x" and "value: y". It returns 0 if there is none at i.
func valueKey(text string, i int) int {
	i = nextMember(text, i)
	i += prefixAt(text, i, "parameter") // CloudFormation's
	if !hasFold(text, i, "value") {
		return 0
	}
	i = skipAny(text, i+len("value"), 24, "\"' ")
	return (i + 1) * swar.Count(oneOf(at(text, i), ":="))
}

// nextMember steps from the end of a member of an object to the key of the next.
func nextMember(text string, i int) int {
	if i = skipAny(text, i, 1, ","); endsLine(text, i) {
		i = skipLineNumber(text, skip(text, i, i+10, space&^blank))
	}
	return skipAny(text, i, 3, " \"'")
}

// laterValueKey is valueKey for an object that has a member on each line, and some such as
// "type" before its value. The name is that of its "name" member, or opens the object.
func laterValueKey(text string, name, i int) int {
	if n := prefixAt(text, i, "= {", ": {"); n > 0 {
		i += n
	} else if !oneOf(at(text, i), ",\r\n") || nameMember(text, name) < 0 {
		return 0
	}
	for range 4 {
		if !endsLine(text, skipAny(text, i, 1, ",")) {
			return 0
		}
		if n := valueKey(text, i); n > 0 {
			return n
		}
		key := nextMember(text, i)
		if !valueTraits.has(text[key:skip(text, key, key+longestWord, letter)]) {
			return 0
		}
		i = lineEnd(text, key, key+longestValue)
	}
	return 0
}

// valueTraits are the members that may stand between a name and its value.
var valueTraits = newWordSet(`type sensitive secret secure secured masked protected description version enabled slotsetting`)

// nameMember returns the start of the "name" or "key" whose value is the name at i, with any path before it, or else -1.
func nameMember(text string, i int) int {
	if i = skipBack(text, skipBack(text, i, i-64, keyByte), i-72, quote|blank); !oneOf(at(text, i-1), ":=") {
		return -1
	}
	end := skipBack(text, i-1, i-16, quote|blank)
	if !namingAttributes.has(lastWord(text[:end])) {
		return -1
	}
	return skipBack(text, end, end-longestWord, letter|dash)
}

// earlierValue finds the "value" member that comes before the "name" member of the same object, given the
// name and the end of its quotes. A dash or a bracket between the two starts another object.
func earlierValue(text string, name, end int) (value, bool) {
	if at(text, end) != 0 && !oneOf(text[end], ",;})\r\n") && !hasFold(text, end, " }") {
		return value{}, false
	}
	key := nameMember(text, name)
	if key < 0 || valueKey(text, end) > 0 || laterValueKey(text, name, end) > 0 {
		return value{}, false
	}
	from := max(key-4*longestValue, 0)
	for i, tries := key, 0; tries < 3; tries++ {
		if i = from + strings.LastIndex(text[from:i], "alue") - 1; i < from {
			break
		}
		if start := valueKey(text, i); start > 0 {
			v := readMember(text, skip(text, start, start+16, blank), key)
			return v, v.start < v.end && leadsToMember(text, v.next, key)
		}
	}
	return value{}, false
}

// readMember reads a literal, or else what stands before the end of the line or the last comma before limit.
func readMember(text string, i, limit int) value {
	if v, ok := readQuoted(text, i); ok {
		return v
	}
	end := lineEnd(text, i, limit)
	if end == limit {
		end = i + max(strings.LastIndexByte(text[i:end], ','), 0)
	}
	v := value{start: i, end: skipBack(text, end, i, blank), next: end, form: alone}
	if isSecretPhrase(text[v.start:v.end]) {
		v.form = worded
	}
	return v
}

// leadsToMember reports whether only traits stand between the member that ends at i and the one at key.
func leadsToMember(text string, i, key int) bool {
	if hasFold(text, i, " where ") { // an UPDATE in SQL
		return key == i+len(" where ")
	}
	for range 4 {
		if i = nextMember(text, i); i >= key || !valueTraits.has(text[i:skip(text, i, i+longestWord, letter)]) {
			break
		}
		i = lineEnd(text, i, key)
	}
	return i == key
}
