package gate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The gate reads an output with a general JSON library and not with the engine's
// parser, so that a fault in that parser cannot hide itself.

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

// deltaKeys hold the pieces of streamed text.
var deltaKeys = []string{"content", "reasoning_content", "arguments", "text", "delta", "partial_json"}

// readable returns all that a reader of text could see: its bytes, and every
// string in it decoded, however deeply nested. For a stream it adds the deltas joined.
func readable(text string, streamed bool) string {
	var all, deltas strings.Builder
	all.WriteString(text)
	var read func(record string)
	read = func(record string) {
		if !isJSON(record) {
			return
		}
		decoder, previous := jsontext.NewDecoder(bytes.NewBufferString(record), lenient...), ""
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			s := ""
			if token.Kind() == '"' {
				s = token.String()
				all.WriteString("\n" + s)
				read(s)
			}
			if streamed && slices.Contains(deltaKeys, previous) {
				deltas.WriteString(s)
			}
			previous = s
		}
	}
	for _, record := range records(text) {
		read(record)
	}
	if deltas.Len() > 0 {
		all.WriteString("\n" + readable(deltas.String(), false))
	}
	return all.String()
}
