package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/traceveil/traceveil/internal/lazy"
)

// The gate reads an output by its own means and not with the engine's parser,
// so that a fault in that parser cannot hide itself.

// records returns one JSON document, or else each line without its "data:" prefix.
func records(text string) []string {
	if isJSON(text) {
		return []string{text}
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, "data:")
	}
	return lines
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// isJSON reports whether text is one object or array.
func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && (text[0] == '{' || text[0] == '[') && jsontext.Value(text).IsValid(lenient...)
}

func countJSON(text string) (n int) {
	for _, record := range records(text) {
		if isJSON(record) {
			n++
		}
	}
	return n
}

var (
	// member matches a key and its string, wherever they stand.
	member = lazy.Pattern(`(\w+)"?\s*:\s*"((?:[^"\\]|\\.)*)"`)
	// escape matches a JSON escape, or a run of \u escapes, since two may make one character.
	escape = lazy.Pattern(`\\(?:["\\/bfnrt]|u[[:xdigit:]]{4}(?:\\u[[:xdigit:]]{4})*)`)
)

// maxDepth bounds how often escapes are undone, for strings within strings.
const maxDepth = 16

// readable returns all that a reader of text could see: its bytes, the strings of each
// key joined as the deltas of a stream are, and all that again with its escapes undone.
// Text need not be valid JSON, since JSON in a log line or cut short leaks as well.
func readable(text string) string {
	byKey := map[string][]string{}
	for _, m := range member().FindAllStringSubmatch(text, -1) {
		byKey[m[1]] = append(byKey[m[1]], m[2])
	}
	parts := []string{text}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if len(byKey[key]) > 1 {
			parts = append(parts, strings.Join(byKey[key], ""))
		}
	}
	text = strings.Join(parts, "\n")
	layers := []string{text}
	for len(layers) <= maxDepth && escape().MatchString(text) {
		text = escape().ReplaceAllStringFunc(text, unescape)
		layers = append(layers, text)
	}
	return strings.Join(layers, "\n")
}

func unescape(escapes string) string {
	plain, _ := jsontext.AppendUnquote(nil, `"`+escapes+`"`) // half of a surrogate pair becomes U+FFFD
	return string(plain)
}
