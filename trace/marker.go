package trace

import "strings"

// Marker returns what replaces text of a kind: [REDACTED:kind] or [WITHHELD:kind].
func Marker(action Action, kind string) string {
	if action == Redact || action == Hash {
		return "[REDACTED:" + kind + "]"
	}
	return "[WITHHELD:" + kind + "]"
}

// maxMarker is the length of the longest marker that is known for one.
const maxMarker = len("[REDACTED::]") + maxKind + hashDigits

const (
	maxKind    = 40
	hashDigits = 16
)

// MarkerLength returns the length of the marker that text starts with, or 0. Only
// lower-case words and a keyed hash can be inside one, so none can hide a number or a key.
func MarkerLength(text string) int {
	if !strings.HasPrefix(text, "[REDACTED") && !strings.HasPrefix(text, "[WITHHELD") {
		return 0
	}
	body, _, closed := strings.Cut(text[:min(len(text), maxMarker)], "]")
	label, rest, _ := strings.Cut(body, ":")
	kind, hash, _ := strings.Cut(rest, ":")
	isHash := len(hash) == hashDigits && strings.Trim(hash, "0123456789abcdef") == "" && strings.ContainsAny(hash, "abcdef")
	if !closed || len(label) != len("[REDACTED") || len(kind) > maxKind || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_-") != "" || hash != "" && !isHash {
		return 0
	}
	return len(body) + 1
}

// InMarker reports whether text[start:end] lies within a marker.
func InMarker(text string, start, end int) bool {
	near := text[max(0, start-maxMarker):min(start+1, len(text))]
	if strings.IndexByte(near, '[') < 0 { // which is quicker than the search from the end
		return false
	}
	open := max(0, start-maxMarker) + strings.LastIndexByte(near, '[')
	length := MarkerLength(text[open:])
	return length > 0 && open+length >= end
}

// OnlyMarkers reports whether text is nothing but markers and white space.
func OnlyMarkers(text string) bool {
	for text = strings.TrimSpace(text); text != ""; {
		length := MarkerLength(text)
		if length == 0 {
			return false
		}
		text = strings.TrimSpace(text[length:])
	}
	return true
}
