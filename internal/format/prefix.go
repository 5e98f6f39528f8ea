package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// skipDecoration returns the offset of the first byte from at that is not
// space, a colour code, a box's border or Markdown emphasis.
func skipDecoration(s string, at int) int {
	for at < len(s) {
		switch c := s[at]; {
		case c == ' ' || c == '\t' || c == '#' || c == '*' || c == '>':
			at++
		case c == 0x1b && ColourCode(s[at:]) > 0:
			at += ColourCode(s[at:])
		case c == 0xE2 && at+2 < len(s) && (s[at+1] == 0x94 || s[at+1] == 0x95):
			at += 3
		default:
			return at
		}
	}
	return at
}

// skipLogPrefix returns the offset after a logger's time, level and name, and
// whether there was a level: a line with one is a new entry.
func skipLogPrefix(s string, at int) (int, bool) {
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
			at = skipDecoration(s, at+1)
			continue
		}
		isLevel := isLogLevel(word)
		if !isLevel && !isStamp(word) && (!levelled || !isLoggerName(word)) {
			break
		}
		levelled = levelled || isLevel
		at = skipDecoration(s, at+len(word))
	}
	return at, levelled
}

// isLogLevel reports whether a word is a level, as in INFO, [INFO] and INFO:root:ready.
func isLogLevel(word string) bool {
	for word != "" && word[0] == '[' {
		word = word[1:]
	}
	n := span(word, upper)
	switch word[:n] {
	case "TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL":
		return n == len(word) || word[n] == ':' || strings.TrimRight(word[n:], "]") == ""
	}
	return false
}

var inStamp, inLoggerName = ascii.Set("0123456789-:./,+TZ"), ascii.Set(".:-|")

// isStamp reports whether a word is a time, or opens a bracket as a thread's name does.
func isStamp(word string) bool {
	if class[word[0]]&digit == 0 || len(word) < len("10:00:00") {
		return word[0] == '['
	}
	return ascii.Only(word, &inStamp)
}

func isLoggerName(word string) bool {
	if class[word[0]]&upper != 0 || word == "reasoning:" || word == "thinking:" || word == "thought:" || word == "system_prompt:" {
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
	case class[head[0]]&lower != 0: // agent-1  |
		name := span(head, bareChar)
		if c, bar := peek(head, name); c == '|' && bar > name && class[head[name-1]]&digit != 0 {
			n = bar + 1
		}
	}
	if n == 0 {
		return at
	}
	return skipDecoration(s, at+n)
}
