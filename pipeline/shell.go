package pipeline

import (
	"path"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A span is a range of a text.
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

var shells = wordset.Of("sh bash zsh dash")

// commands splits a shell line into its simple commands, each a list of words.
// A quoted word comes without its quotes, the script of "bash -c" is split in
// turn, and comments and here-documents are left out.
func commands(text string) [][]span { return appendCommands(nil, text, 0, 0) }

func appendCommands(all [][]span, text string, at, depth int) [][]span {
	var words []span
	terminator := ""
	finish := func() {
		if n := len(words); n >= 3 && depth < 2 && shells[path.Base(words[0].in(text))] && strings.HasSuffix(words[n-2].in(text), "c") {
			all = appendCommands(append(all, words[:n-1]), text[:words[n-1].end], words[n-1].start, depth+1)
		} else if n > 0 {
			all = append(all, words)
		}
		words = nil
	}
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ' || c == '\t' || c == '\r':
			at++
		case c == '\\' && strings.HasPrefix(text[at+1:], "\n"):
			at += 2
		case c == '\n' && terminator != "":
			finish()
			at, terminator = skipPast(text, at, "\n"+terminator), ""
		case strings.IndexByte("\n;|&()", c) >= 0:
			finish()
			at++
		case c == '#':
			at = max(at+1, skipPast(text, at, "\n")-1)
		case c == '"' || c == '\'':
			end := wordEnd(text, at)
			words, at = append(words, span{at + 1, max(at+1, at+len(strings.TrimSuffix(text[at:end], string(c))))}), end
		default:
			word := span{at, wordEnd(text, at)}
			if rest, ok := strings.CutPrefix(text[at:], "<<"); ok {
				rest = strings.TrimLeft(rest, `- "'`)
				terminator = rest[:len(rest)-len(strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"))]
			}
			words, at = append(words, word), word.end
		}
	}
	finish()
	return all
}

func skipPast(text string, at int, mark string) int {
	if n := strings.Index(text[at:], mark); n >= 0 {
		return at + n + len(mark)
	}
	return len(text)
}

var endsWord = ascii.Set(" \t\r\n;|&()")

func wordEnd(text string, at int) int {
	var quote byte
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && quote != '\'':
			at++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '&' && at > 0 && text[at-1] == '>':
		case endsWord[c]:
			return at
		}
	}
	return len(text)
}

// notInPath marks the bytes that no path of interest has.
var notInPath = ascii.Set(" \t\n\"'`=()<>|{},;?*$")

// isPath reports whether all of text is the path of a file or folder.
func isPath(text string) bool {
	if len(text) < 3 || len(text) > 300 || ascii.Has(text, &notInPath) {
		return false
	}
	switch {
	case strings.Contains(text, "://"):
		return false
	case skill.IsFile(text):
		return true
	case ascii.IsDigit(text[0]), text[0] == '/' && ascii.IsDigit(text[1]): // a fraction or a date
		return false
	case text[0] == '/', text[1:3] == `:\`, strings.HasSuffix(text, "/"), ascii.HasAnyPrefix(text, "./", "../", "~/"):
		return true
	}
	return strings.Count(text, "/") >= 2 && !strings.ContainsAny(text, digits+"+")
}

const digits = "0123456789"
