package logline

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// levelOf reports whether a word is or holds a level, as INFO, [INFO], app.INFO: and level=info do.
// It is logged if a logger's time goes before it.
// The length is the word's, less any message that is joined to it as in INFO:root:ready.
func levelOf(word, rest string, logged bool) (Entry, int) {
	name, n := word, ascii.Span(word, ascii.Letter)
	isField := word[:n] == "level" && ascii.At(word, n) == '='
	if len(word) == len("INFO[0000]") && word[len(word)-1] == ']' && ascii.HasAnyPrefix(word, "DEBU[", "INFO[", "WARN[", "ERRO[") { // Logrus
		return Sure, len(word)
	}
	if c := ascii.At(word, n); c == '[' || c == '.' && logged && word[len(word)-1] == ':' || isField {
		name = word[n+1:]
		n = ascii.Span(name, ascii.Letter)
	}
	after := ascii.At(name, n)
	if after != 0 && after != ':' && after != ']' && (after != '/' || !logged) {
		if len(word) == len("I0102") && n == 1 && strings.IndexByte("IWEF", word[0]) >= 0 && ascii.All(word[1:], ascii.Digit) && ascii.At(rest, 2) == ':' { // glog
			return Sure, len(word)
		}
		return None, len(word)
	}
	bare, entry := len(word) == n || len(word) == n+1 && after == ':', None
	switch name[:n] {
	case "TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL":
		entry = Sure
	case "NOTICE", "WARNING", "CRITICAL":
		if entry = Sure; bare && !logged && !ascii.HasAnyPrefix(rest, " ", "- ") {
			entry = Maybe
		}
	case "VRB", "DBG", "INF", "WRN", "ERR", "FTL", "LOG":
		if logged {
			entry = Likely
		}
	case "debug", "dbug", "info":
		switch value := strings.TrimSpace(rest[:ascii.LineEnd(rest, 0)]); {
		case word[0] == '[':
			return Likely, len(word)
		case bare && after == ':' && strings.HasSuffix(value, "]") && value[0] != '[' && !strings.Contains(value, " "): // .NET's has only a category
			return Sure, len(word)
		case bare && after == ':' && strings.Contains(value, " "): // not "debug: true"
			entry = Maybe
		}
		fallthrough
	case "trace", "warn", "warning", "error", "fatal":
		if isField && (logged || strings.Contains(rest, "=")) {
			entry = Sure
		} else if logged && (len(word) > n || strings.HasPrefix(rest, " ") || strings.Contains(rest, "\t")) {
			entry = Likely
		}
	}
	if entry != None && after == ':' && len(name) == len(word) {
		if logger, _, ok := strings.Cut(name[n+1:], ":"); ok {
			return entry, n + len(logger) + len("::")
		}
	}
	return entry, len(word)
}
