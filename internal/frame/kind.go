package frame

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
)

// A Kind is what a frame is, by its first line.
type Kind uint8

// The kinds.
const (
	Plain Kind = iota
	JSON
	Event // a server-sent event, unless its data is plain text and it has no name
	Part  // a line of the data stream of Vercel's AI SDK: a code, a colon and JSON
)

// KindOf returns the kind of the frame that s starts with.
func KindOf(s string) Kind {
	switch {
	case StartsJSON(s):
		return JSON
	case IsEventField(s):
		return Event
	case isStreamPart(s):
		return Part
	}
	return Plain
}

// FieldOpen starts the name of a field in DSPy's prompts and answers, and no list.
const FieldOpen = "[[ ## "

// StartsJSON reports whether s starts like a JSON object or list, and unlike
// "[INFO] ready" or "{braces in prose}".
func StartsJSON(s string) bool {
	if s == "" || s[0] != '{' && s[0] != '[' {
		return false
	}
	next, _ := ascii.Trim(s, 1, len(s))
	return !strings.HasPrefix(s, FieldOpen) && (next == len(s) || strings.IndexByte(`"'{[}]`, s[next]) >= 0)
}

// The field of an event that has its data, and the data that ends a stream.
const (
	DataField = "data:"
	Done      = "[DONE]"
)

// IsEventField reports whether s starts with a line that only an event can have.
func IsEventField(s string) bool {
	if rest, ok := strings.CutPrefix(s, DataField); ok {
		rest = strings.TrimPrefix(rest, " ")
		return StartsJSON(rest) || IsQuoted(rest[:ascii.LineEnd(rest, 0)]) || strings.HasPrefix(rest, Done)
	}
	rest, ok := strings.CutPrefix(s, "event:")
	return ok && ascii.All(strings.TrimSpace(rest[:ascii.LineEnd(rest, 0)]), ascii.Word)
}

// IsQuoted reports whether a line is one JSON string.
func IsQuoted(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 2 && line[0] == '"' && escape.ClosingQuote(line, 1, '"') == len(line)-1
}

// eventEnd returns the end of the event whose name is on the line before s[at].
func eventEnd(s string, at int) int {
	data := at
	if strings.HasPrefix(s[at:], "id:") {
		data = ascii.LineEnd(s, at)
	}
	if !strings.HasPrefix(s[data:], DataField) {
		return at
	}
	if IsEventField(s[data:]) {
		return ascii.LineEnd(s, data)
	}
	return DataEnd(s, data)
}

// DataEnd returns the end of the run of data lines that starts at s[at].
func DataEnd(s string, at int) int {
	for strings.HasPrefix(s[at:], DataField) {
		at = ascii.LineEnd(s, at)
	}
	return at
}

func isStreamPart(line string) bool {
	if len(line) < len(`0:""`) || line[1] != ':' {
		return false
	}
	has := func(key string) bool { return line[2] == '{' && strings.Contains(line[:ascii.LineEnd(line, 0)], key) }
	switch line[0] {
	case '0', 'g':
		return line[2] == '"'
	case '9', 'a', 'b', 'c':
		return has(`"toolCallId"`)
	case 'd', 'e':
		return has(`"finishReason"`)
	}
	return line[0] == 'i' && has(`"data"`) || line[0] == 'j' && has(`"signature"`)
}
