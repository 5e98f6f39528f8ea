package evidence

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/shell"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/wordset"
)

var (
	// withSubcommands are programs whose first word says what they did.
	withSubcommands = wordset.Of("git gh go npm npx pnpm yarn pip uv cargo docker kubectl helm make terraform aws gcloud az apt apt-get systemctl")
	wrappers        = wordset.Of("sudo env time nohup exec do then else if while !")
)

// inCommand keeps each program, its flags' names, paths, and what the user supplied.
func inCommand(kept []Span, text string, view *skill.View) []Span {
	for _, words := range shell.Commands(text) {
		if n := len(kept); n > 0 {
			kept = appendOperator(kept, text, kept[n-1].End, words[0].Start)
		}
		program := ""
		for i, word := range words {
			s := word.In(text)
			name, _, assigns := strings.Cut(s, "=")
			assigns = assigns || i+1 < len(words) && strings.HasPrefix(words[i+1].In(text), "=")
			switch {
			case program == "" && !assigns && isProgram(s):
				if kept = append(kept, word); !wrappers[s] {
					program = s
				}
			case strings.HasPrefix(s, "-") && isProgram(strings.TrimLeft(name, "-")):
				kept = append(kept, Span{Start: word.Start, End: word.Start + min(len(name)+1, len(s))})
			case IsPath(s), view.Said(s), s == ">" || s == ">>" || s == "2>&1",
				i > 0 && words[i-1].In(text) == program && isSubcommand(text, program, words[i:]):
				kept = append(kept, word)
			default:
				kept = paths(kept, text[:word.End], word.Start)
			}
		}
	}
	if strings.Contains(text, "<<") { // the files that a here-document's code names
		last := 0
		if len(kept) > 0 {
			last = kept[len(kept)-1].End
		}
		kept = paths(kept, text, last)
	}
	return kept
}

// appendOperator appends the "&&", "|" or ";" that text[from:to] ends in.
func appendOperator(dst []Span, text string, from, to int) []Span {
	before := strings.TrimRight(text[from:max(from, to)], " ")
	if rest := strings.TrimRight(before, "&|;"); len(rest) < len(before) {
		return append(dst, Span{Start: from + len(rest), End: from + len(before)})
	}
	return dst
}

// isSubcommand reports whether the first of the words after a program says what the program did.
func isSubcommand(text, program string, words []Span) bool {
	first := words[0].In(text)
	if !withSubcommands[program] {
		return len(words) > 1 && strings.HasPrefix(words[1].In(text), "--") && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz-") == ""
	}
	return isProgram(first)
}

var inProgram, inNumber = ascii.Set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/" + digits + ".+-"), ascii.Set(digits + ".+-")

func isProgram(word string) bool {
	return word != "" && len(word) <= 80 && !ascii.IsDigit(word[0]) && ascii.Only(word, &inProgram) && !ascii.Only(word, &inNumber)
}
