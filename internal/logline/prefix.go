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
	None   Entry = iota
	Maybe        // it starts with "CRITICAL:" or the like, as a line of a prompt may
	Likely       // it has no level, or one that is short or in small letters, as a line that a prompt quotes may
	Sure
)

// PrefixOf reads the prefix of the line at s[at].
func PrefixOf(s string, at int) Prefix {
	at = SkipDecoration(s, at)
	own := skipCollector(s, at)
	p := Prefix{End: own, Logged: own > at}
	for range 14 {
		word, rest := firstWord(s[p.End:])
		if word == "" {
			last := s[p.End:ascii.LineEndWithin(s, p.End, maxWord)]
			if entry, length := levelOf(last, "", false); entry == Sure && length < len(last) { // INFO:root:ready
				p = Prefix{p.End + length, true, Sure}
			}
			break
		}
		entry, length, stamp := None, len(word), isStamp(word)
		switch {
		case p.Entry == Sure:
		case stamp && p.End > own && isLoggersTime(s[own:p.End], word, rest):
			entry = Likely
		case !stamp:
			entry, length = levelOf(word, rest, p.Logged && p.End > own)
		}
		if !stamp && entry == None && word[0] != '[' && !p.isName(word, rest) {
			break
		}
		p.End, p.Logged, p.Entry = SkipDecoration(s, p.End+length), p.Logged || stamp || entry != None, max(p.Entry, entry)
	}
	return p
}

// maxWord is longer than any word of a prefix.
const maxWord = 80

// firstWord returns the word that s starts with, if more follows on its line, and the start of that.
func firstWord(s string) (word, rest string) {
	for i, c := range []byte(s[:min(len(s), maxWord)]) {
		switch {
		case c > ' ':
		case c == ' ' || c == '\t':
			return s[:i], s[i+1 : min(len(s), i+maxWord)]
		case c == '\n':
			return "", ""
		}
	}
	return "", ""
}

// isLoggersTime reports whether a time, after a date, is written as a logger with no levels writes it, and no collector does.
func isLoggersTime(date, time, rest string) bool {
	return len(date) >= len("2027/01/02 ") && len(date) <= len("[2027/01/02 ") &&
		(date[4] == '/' || date[0] == '[' || ascii.At(time, len("10:00:00")) == ',' || strings.HasPrefix(rest, "- "))
}

var inStamp, inName, quotes = ascii.Set("0123456789-:./,+TZ#[]"), ascii.Set(".:-|]"), ascii.Set(`"'`)

// isStamp reports whether a word is a date or a time.
func isStamp(word string) bool {
	switch word[0] {
	case '[':
		word = word[1:]
	case 't':
		word = strings.TrimPrefix(strings.TrimPrefix(word, "time="), "ts=")
	}
	if n := len(word); n >= len("1:00PM") && word[n-1] == 'M' && word[n-5] == ':' {
		return ascii.Is(word[0], ascii.Digit)
	}
	return len(word) >= len("10:00:00") && ascii.Is(word[0], ascii.Digit) && ascii.Only(word, &inStamp)
}

// isName reports whether a word of a prefix names a logger, a process or a thread, or parts those.
func (p *Prefix) isName(word, rest string) bool {
	next, at := ascii.Peek(rest, 0)
	switch c := word[0]; {
	case !p.Logged: // Ruby's "D, [", and what goes before a date or a time
		if len(word) > len("01-02") || word[len(word)-1] != ',' && !ascii.Only(word, &inStamp) {
			return false
		}
		second, _ := firstWord(rest[at:])
		return second == "-" || second != "" && isStamp(second)
	case c == '{' && word[len(word)-1] == '}' && ascii.Is(word[1], ascii.Letter), (c == '"' || c == '\'') && len(word) > 2 && word[len(word)-1] == c, word[len(word)-1] == ']' && ascii.Is(c, ascii.Upper):
		return true
	case c == '{' || c == '"' || c == '\'' || c == '<' || c >= utf8.RuneSelf:
		return false
	case ascii.All(word, ascii.Digit): // a process
		second, _ := firstWord(rest[at:])
		return p.Entry == None || second == "---" || strings.HasSuffix(second, "]")
	case (next == ':' && !ascii.All(word, ascii.Letter) || next == '-' && word[len(word)-1] != ':') && ascii.At(rest, at+1) == ' ', len(word) == 1 && c != 'I' && c|0x20 != 'a', word == "AM", word == "PM":
		return true
	case ascii.Is(c, ascii.Upper):
		entry, _ := levelOf(word, rest, true) // a second logger's
		return entry != None
	}
	switch word {
	case "reasoning:", "reasoning_content:", "thinking:", "thought:", "thoughts:", "system_prompt:", "systemPrompt:", "prompt:":
		return false
	}
	return ascii.Has(word, &inName) && !ascii.Has(word, &quotes)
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
