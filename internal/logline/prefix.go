package logline

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A Prefix is what loggers and collectors put before a line: times, a level and names.
type Prefix struct {
	End    int
	Logged bool // it has a time or a level
	Entry  Entry
}

// An Entry says whether a line starts a log entry. A time alone does not show that,
// since a collector puts one on every line.
type Entry uint8

// The answers.
const (
	None  Entry = iota
	Maybe       // it starts with a bare "WARNING" or the like, as prose may
	Sure
)

// PrefixOf reads the prefix of the line s[at:], which ends s.
func PrefixOf(s string, at int) Prefix {
	at = SkipDecoration(s, at)
	p := Prefix{End: skipCollector(s, at)}
	p.Logged = p.End > at
	for range 14 {
		word, rest := firstWord(s[p.End:])
		if word == "" {
			break
		}
		entry, length := levelOf(word, rest, p.Logged)
		stamp := isStamp(word)
		if entry == None && !stamp && word[0] != '[' && !p.isName(word, rest) {
			break
		}
		if stamp && len(word) == len("2027/01/02") && word[4] == '/' { // Go's logger has no levels
			entry = Sure
		} else if entry == Maybe && p.Logged && p.End > skipCollector(s, at) {
			entry = Sure
		}
		p.End, p.Logged, p.Entry = SkipDecoration(s, p.End+length), p.Logged || stamp || entry != None, max(p.Entry, entry)
	}
	return p
}

// firstWord returns the word that s starts with if it is short and more follows on its line.
func firstWord(s string) (word, rest string) {
	for i := range min(len(s), 80) {
		if c := s[i]; c == ' ' || c == '\t' {
			return s[:i], s[i+1:]
		} else if c == '\n' {
			break
		}
	}
	return "", ""
}

// levelOf reports whether a word is or holds a level, as INFO, [INFO], app.INFO: and level=info do.
// The length is the word's, less any message that is joined to it as in INFO:root:ready.
func levelOf(word, rest string, logged bool) (Entry, int) {
	name := word
	if i := strings.IndexAny(name[:min(len(name), 12)], "[.=:"); i >= 0 && name[i] != ':' && (name[i] != '=' || name[:i] == "level") {
		name = name[i+1:]
	}
	n := ascii.Span(name, ascii.Letter)
	if n < len(name) && strings.IndexByte(":]/", name[n]) < 0 {
		if len(word) == len("I0102") && n == 1 && strings.IndexByte("IWEF", word[0]) >= 0 && ascii.All(word[1:], ascii.Digit) { // glog
			return Sure, len(word)
		}
		return None, len(word)
	}
	bare := word == name[:n] || word == name[:n]+":"
	length := len(word)
	if logger, _, ok := strings.Cut(name[min(n+1, len(name)):], ":"); ok && name[n] == ':' && len(name) == len(word) {
		length = n + len(logger) + 2
	}
	switch name[:n] {
	case "TRACE", "DEBUG", "INFO":
		return Sure, length
	case "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL":
		if !bare && word[0] != '[' || logged && word[0] == '[' {
			return Sure, length
		}
		return Maybe, length
	case "VRB", "DBG", "INF", "WRN", "ERR", "FTL", "LOG", "trace", "warn", "warning", "error", "fatal":
		if logged && (!bare || ascii.Is(word[0], ascii.Upper)) || strings.HasPrefix(word, "level=") {
			return Sure, len(word)
		}
	case "debug", "dbug", "info":
		if value := strings.TrimSpace(rest); logged || word[0] == '[' || strings.HasPrefix(word, "level=") || word == name[:n]+":" && strings.ContainsAny(value, " [") {
			return Sure, len(word)
		}
	}
	return None, len(word)
}

var inStamp, inName = ascii.Set("0123456789-:./,+TZ#[]"), ascii.Set(".:-|]")

// isStamp reports whether a word is a date or a time.
func isStamp(word string) bool {
	word = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(word, "["), "time="), "ts=")
	return len(word) >= len("10:00:00") && ascii.Is(word[0], ascii.Digit) && ascii.Only(word, &inStamp)
}

// isName reports whether a word of a prefix names a logger, a process or a thread, or parts those.
func (p Prefix) isName(word, rest string) bool {
	c := word[0]
	switch next, _ := firstWord(strings.TrimLeft(rest, " ")); {
	case !p.Logged: // Ruby's "D, [", and what goes before a date or a time
		return len(word) <= len("01-02") && (word[len(word)-1] == ',' || ascii.Only(word, &inStamp)) && next != "" && (isStamp(next) || next == "-")
	case c == '{' || c == '"' || c == '\'' || c == '<' || c >= utf8.RuneSelf:
		return false
	case ascii.All(word, ascii.Digit): // a process
		return p.Entry == None || next == "---" || strings.HasSuffix(next, "]")
	case next == ":" || next == "-" || len(word) == 1 && word != "I" && word != "A" && word != "a" || word == "AM" || word == "PM":
		return true
	case ascii.Is(c, ascii.Upper) || word == "reasoning:" || word == "thinking:" || word == "thought:" || word == "thoughts:" || strings.HasSuffix(word, "prompt:") || word == "reasoning_content:":
		return false
	}
	return ascii.Has(word, &inName) && !strings.ContainsAny(word, `"'`)
}

// skipCollector returns the offset after what syslog, Kubernetes, Compose or PM2 puts before a program's line.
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
	case head[1] == '|' && ascii.Is(head[0], ascii.Digit): // 0|agent  |
		n = strings.Index(head[:min(len(head), 32)], "| ") + 1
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
