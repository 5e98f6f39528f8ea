package skill

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A shape is the place of a unit in a text's layout.
type shape uint8

const (
	sentence shape = iota
	listed         // in a list item
	row            // of a table
	heading
	code
)

// A unit is the smallest part of a text that is kept or removed on its own merits.
type unit struct {
	start, end int
	shape      shape
	signs      []Sign
	cues       cue
}

// split cuts text into code blocks, headings, table rows and sentences, and
// shares out the signs among them.
func split(text string, signs []Sign) (units []unit) {
	add := func(start, end int, s shape) {
		part := text[start:end]
		if trimmed := strings.TrimSpace(part); strings.Trim(trimmed, "-|:=*_ ") != "" {
			start += len(part) - len(strings.TrimLeft(part, " \t\r\n"))
			units = append(units, unit{start: start, end: start + len(trimmed), shape: s})
		}
	}
	blocks := codeBlocks(text)
	for at := 0; at < len(text); {
		limit := len(text)
		if len(blocks) > 0 {
			limit = blocks[0][0]
		}
		if at == limit {
			add(at, blocks[0][1], code)
			at, blocks = blocks[0][1], blocks[1:]
			continue
		}
		end := limit
		if n := strings.IndexByte(text[at:limit], '\n'); n >= 0 {
			end = at + n + 1
		}
		s, marker := shapeOf(text[at:end])
		for from := at + marker; s <= listed; {
			n := sentenceEnd(text[from:end])
			if from += n; from == end {
				break
			}
			add(at, from, s)
			at = from
		}
		add(at, end, s)
		at = end
	}
	for i := range units {
		u := &units[i]
		n := 0
		for n < len(signs) && (signs[n].End <= u.end || signs[n].Start < u.end && signs[n].class != quote) {
			n++
		}
		u.signs, signs = signs[:n:n], signs[n:]
		if u.shape != code {
			u.cues = cuesOf(text[u.start:u.end])
		}
	}
	return units
}

// shapeOf returns a line's shape, and the length of its list marker.
func shapeOf(line string) (shape, int) {
	body := strings.TrimSpace(line)
	unnumbered := strings.TrimLeft(body, digits)
	switch {
	case strings.HasPrefix(body, "|"):
		return row, 0
	case strings.HasPrefix(body, "#"), len(body) > 4 && strings.HasPrefix(body, "**") && strings.Index(body[2:], "**") >= len(body)-5:
		return heading, 0
	case strings.HasPrefix(body, "- "), strings.HasPrefix(body, "* "), strings.HasPrefix(body, "• "):
		return listed, 0
	case len(unnumbered) < len(body) && (strings.HasPrefix(unnumbered, ". ") || strings.HasPrefix(unnumbered, ") ") || strings.HasPrefix(unnumbered, "、")):
		return listed, strings.Index(line, unnumbered) + 1
	}
	return sentence, 0
}

// abbreviations are the last three bytes before a full stop that ends no sentence.
var abbreviations = wordset.From([]string{"e.g", "i.e", " vs", " No", " Dr", " Mr", " Ms", "Mrs", " St", "Ltd", "Inc", " Co", "rox"})

// sentenceEnd returns the length of the first sentence of a line.
func sentenceEnd(line string) int {
	for i, r := range line {
		switch r {
		case '。', '！', '？':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			next := strings.TrimLeft(line[i+1:min(len(line), i+8)], `*"')`)
			if len(next) > 1 && next[0] == ' ' && !abbreviations[line[max(0, i-3):i]] && !isOrdinalDay(line, i) {
				return min(len(line), i+8) - len(next)
			}
		}
	}
	return len(line)
}

// isOrdinalDay reports whether the full stop at line[at] is that of "4. Mai".
func isOrdinalDay(line string, at int) bool {
	if at == 0 || !ascii.IsDigit(line[at-1]) {
		return false
	}
	next, _, _ := strings.Cut(line[at+2:], " ")
	return months[strings.TrimRight(next, ".,")]
}

// clauseBreaks separate clauses. A word among them belongs to the clause that it starts.
var clauseBreaks = []string{
	", ", "; ", ": ", " — ", " – ", " - ", "—", " (", ") ", "，", "；", "：",
	" because ", " since ", " although ", " after ", " using ", " by ", " and ", " but ", " which ", " so ", " due to ", " based on ", " given ", " against ", " versus ",
	" as they ", " as we ", " as it ", " as I ", " as their ", " as there ", " porque ", " parce ", " weil ",
}

// breakStarts rules out most places by their first two bytes.
var breakStarts = func() (table [2][256]bool) {
	for _, b := range clauseBreaks {
		table[0][b[0]], table[1][b[1]] = true, true
	}
	return table
}()

// isJoint reports whether the break at text[at] is none: the "and" of "two and a half",
// a "by" or a "since" that gives a day, or the end of "stays as it is".
func isJoint(text string, at, end int) bool {
	first, rest, _ := strings.Cut(text[at+1:end], " ")
	switch first {
	case "and":
		start := max(0, at-16)
		spans := func(t word.Token) bool { return start+int(t.Start) < at && start+int(t.End) > at }
		return text[at] == ' ' && slices.ContainsFunc(word.Split(nil, text[start:min(len(text), at+24)]), spans)
	case "since", "by":
		next, _, _ := strings.Cut(rest, " ")
		if text[at] != ' ' || first == "by" && strings.HasSuffix(next, "ing") {
			return false
		}
		return hasDate(rest[:min(len(rest), 16)]) || cuesOf(next) == weekday || first == "since" && months[strings.TrimRight(next, ".,")]
	}
	return first == "as" && len(rest) <= len("they were.")
}

// clauses cuts a sentence at its commas and conjunctions.
func (u unit) clauses(text string) (parts []unit) {
	start, signs := u.start, u.signs
	add := func(end int) {
		part := unit{start: start, end: end, shape: u.shape, cues: cuesOf(text[start:end])}
		for len(signs) > 0 && signs[0].End <= end {
			if signs[0].Start >= start || signs[0].class == quote {
				part.signs = append(part.signs, signs[0])
			}
			signs = signs[1:]
		}
		parts, start = append(parts, part), end
	}
	for at := u.start + 1; at < u.end; at++ {
		rest := text[at:u.end]
		if len(rest) < 2 || !breakStarts[0][rest[0]] || !breakStarts[1][rest[1]] {
			continue
		}
		i := slices.IndexFunc(clauseBreaks, func(b string) bool { return rest[0] == b[0] && strings.HasPrefix(rest, b) })
		if i < 0 || isJoint(text, at, u.end) || rest[0] == ':' && start == u.start && isLabel(text[start:min(at, start+40)]) {
			continue
		}
		if rest[0] == ')' {
			at++
		}
		add(at)
		at += min(len(clauseBreaks[i]), 3) - 1
	}
	add(u.end)
	return parts
}

// codeBlocks returns the ranges of the fenced blocks in text.
func codeBlocks(text string) (blocks [][2]int) {
	for at := 0; ; {
		open := strings.Index(text[at:], "```")
		if open < 0 {
			return blocks
		}
		open += at
		length := strings.Index(text[open+3:], "```")
		if length < 0 {
			return append(blocks, [2]int{open, len(text)})
		}
		at = open + length + 6
		blocks = append(blocks, [2]int{open, at})
	}
}
