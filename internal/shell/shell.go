// Package shell splits a command line into words. Unlike a shell's own parser it takes
// anything, since a tool's "command" may as well be PowerShell, keystrokes or cut short.
package shell

import (
	"path"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A Span is a range of a text, such as a word of a command line.
type Span struct{ Start, End int }

// In returns the span's text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

var shells = wordset.Of("sh bash zsh dash")

// Commands splits a shell line into its simple commands, each a list of words.
// A quoted word comes without its quotes, the script of "bash -c" is split in
// turn, and comments and here-documents are left out.
func Commands(text string) [][]Span { return appendCommands(nil, text, 0, 0) }

func appendCommands(all [][]Span, text string, at, depth int) [][]Span {
	var words []Span
	terminator := ""
	finish := func() {
		if n := len(words); n >= 3 && depth < 2 && shells[path.Base(words[0].In(text))] && strings.HasSuffix(words[n-2].In(text), "c") {
			all = appendCommands(append(all, words[:n-1]), text[:words[n-1].End], words[n-1].Start, depth+1)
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
			comment, _, _ := strings.Cut(text[at:], "\n")
			at += len(comment)
		case c == '"' || c == '\'':
			end := wordEnd(text, at)
			words, at = append(words, Span{at + 1, max(at+1, at+len(strings.TrimSuffix(text[at:end], string(c))))}), end
		default:
			word := Span{at, wordEnd(text, at)}
			if rest, ok := strings.CutPrefix(text[at:], "<<"); ok {
				rest = strings.TrimLeft(rest, `- "'`)
				terminator = rest[:len(rest)-len(strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"))]
			}
			words, at = append(words, word), word.End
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
