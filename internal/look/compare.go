package look

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// lookAhead is how many steps or lines one side may have that the other lacks.
const lookAhead = 16

// A Pair is one row of the template "pairs". Either side may be nil.
type Pair struct{ Original, Sanitized *Step }

// Compare lines up two timelines of one record, and marks in the original what
// each marker of the sanitized one replaced.
func Compare(original, sanitized []Step) (pairs []Pair) {
	for i := range sanitized {
		pair := Pair{Sanitized: &sanitized[i]}
		for skip := range min(len(original), lookAhead) {
			if alike(original[skip], sanitized[i]) && (skip == 0 || sanitized[i].Role != trace.Other) {
				for j := range skip {
					pairs = append(pairs, Pair{Original: &original[j]})
				}
				pair.Original, original = &original[skip], original[skip+1:]
				markLines(pair.Original.Lines, pair.Sanitized.Lines)
				break
			}
		}
		pairs = append(pairs, pair)
	}
	for i := range original {
		pairs = append(pairs, Pair{Original: &original[i]})
	}
	return pairs
}

func alike(a, b Step) bool { return a.Role == b.Role && a.call == b.call }

func markLines(original, sanitized []Line) {
	for _, line := range sanitized {
		for i := range min(len(original), lookAhead) {
			if parts, ok := align(original[i].text, line.Parts); ok && original[i].Field == line.Field {
				original[i].Parts, original = parts, original[i+1:]
				break
			}
		}
	}
}

// align cuts text where the pattern has markers. It reports false if the pattern's
// plain parts are not in text.
func align(text string, pattern []Part) (parts []Part, ok bool) {
	for i, part := range pattern {
		end := len(text)
		switch {
		case !part.Marked && !strings.HasPrefix(text, part.Text):
			return nil, false
		case strings.HasPrefix(text, part.Text): // plain, or removed from both
			end = len(part.Text)
		case i == len(pattern)-1:
		case pattern[i+1].Marked: // where one ends and the next begins cannot be told
			end, part.Removal, part.Number = 0, nil, 0
		case i == len(pattern)-2:
			end = strings.LastIndex(text, pattern[i+1].Text)
		default:
			end = strings.Index(text, pattern[i+1].Text)
		}
		if end < 0 {
			return nil, false
		}
		if part.Text, text = text[:end], text[end:]; end > 0 {
			parts = append(parts, part)
		}
	}
	return parts, text == ""
}
