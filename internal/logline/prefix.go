package logline

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// SkipPrefix returns the offset after a logger's time, level and name, and
// whether there was a level: a line with one is a new entry.
func SkipPrefix(s string, at int) (int, bool) {
	levelled := false
	from := at
	at = skipCollector(s, at)
	for range 10 {
		length := strings.IndexByte(s[at:min(len(s), at+60)], ' ')
		if length <= 0 {
			break
		}
		word := s[at : at+length]
		if word == "|" && at > from { // Loguru's
			at = SkipDecoration(s, at+1)
			continue
		}
		isLevel := isLogLevel(word)
		if !isLevel && !isStamp(word) && (!levelled || !isLoggerName(word)) {
			break
		}
		levelled = levelled || isLevel
		at = SkipDecoration(s, at+len(word))
	}
	return at, levelled
}

// isLogLevel reports whether a word is a level, as in INFO, [INFO] and INFO:root:ready.
func isLogLevel(word string) bool {
	for word != "" && word[0] == '[' {
		word = word[1:]
	}
	n := ascii.Span(word, ascii.Upper)
	switch word[:n] {
	case "TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL":
		return n == len(word) || word[n] == ':' || strings.TrimRight(word[n:], "]") == ""
	}
	return false
}

var inStamp, inLoggerName = ascii.Set("0123456789-:./,+TZ"), ascii.Set(".:-|")

// isStamp reports whether a word is a time, or opens a bracket as a thread's name does.
func isStamp(word string) bool {
	if !ascii.Is(word[0], ascii.Digit) || len(word) < len("10:00:00") {
		return word[0] == '['
	}
	return ascii.Only(word, &inStamp)
}

func isLoggerName(word string) bool {
	if ascii.Is(word[0], ascii.Upper) || word == "reasoning:" || word == "thinking:" || word == "thought:" || word == "system_prompt:" {
		return false
	}
	return ascii.Has(word, &inLoggerName)
}

// skipCollector returns the offset after what syslog, Kubernetes or Compose puts before a program's line.
func skipCollector(s string, at int) int {
	head := s[at:min(len(s), at+80)]
	if len(head) < 16 {
		return at
	}
	n := 0
	switch {
	case head[3] == ' ' && head[6] == ' ' && head[9] == ':' && head[12] == ':': // Jan  2 10:00:00 host program[1]:
		n = strings.Index(head, ": ") + 1
	case head[10] == 'T' && head[4] == '-': // 2027-01-02T10:00:00Z stdout F
		if stamp, rest, _ := strings.Cut(head, " "); strings.HasPrefix(rest, "stdout F ") || strings.HasPrefix(rest, "stderr F ") {
			n = len(stamp) + len(" stdout F")
		}
	case ascii.Is(head[0], ascii.Lower): // agent-1  |
		name := ascii.Span(head, ascii.Bare)
		if c, bar := ascii.Peek(head, name); c == '|' && bar > name && ascii.Is(head[name-1], ascii.Digit) {
			n = bar + 1
		}
	}
	if n == 0 {
		return at
	}
	return SkipDecoration(s, at+n)
}
