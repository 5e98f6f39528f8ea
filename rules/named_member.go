package rules

import "github.com/traceveil/traceveil/internal/swar"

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
	} else if !oneOf(at(text, i), ",\r\n") || !isNameMember(text, name) {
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

// isNameMember reports whether the name at i, with any path before it, is the value of "name" or "key".
func isNameMember(text string, i int) bool {
	i = skipBack(text, skipBack(text, i, i-64, keyByte), i-72, quote|blank)
	return oneOf(at(text, i-1), ":=") && namingAttributes.has(lastWord(text[:skipBack(text, i-1, i-16, quote|blank)]))
}
