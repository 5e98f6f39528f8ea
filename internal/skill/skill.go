// Package skill knows what a team's skills say, notices when a trace uses one,
// and finds the parts of a text that give it away.
//
// A skill is reduced to features: its numbers in all their spellings, its
// internal names, its rare terms, and pairs and runs of its words. An [Index]
// holds those of the registered skills. A [Memory] holds those of skills loaded
// inside one trace, with the evidence so far and fingerprints of withheld text.
// Neither can prove that a paraphrase is absent, so once a skill is in use the
// question turns round: [View.Explanation] keeps what states an outcome and gives
// up the rest.
package skill

import (
	"path"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A Skill is one entry of an index file. Its owner may edit the lists.
type Skill struct {
	Name string `yaml:"name"`
	// Numbers, Names and Terms are the key items. Names are removed wherever they
	// stand; numbers and terms add up to evidence that the skill is in use.
	Numbers []string `yaml:"numbers,flow"`
	Names   []string `yaml:"names,flow"`
	Terms   []string `yaml:"terms,flow"`
	// Public lists items and phrases that count for nothing and are never removed.
	Public []string `yaml:"public,flow"`
	// Text is the skill itself, for recognising quotation and paraphrase.
	Text string `yaml:"text"`
}

// New returns the skill with the given text, and the key items found in it.
func New(name, text string) Skill {
	s := Skill{Name: name, Text: text}
	tokens := word.Split(nil, text)
	seen := map[uint64]bool{}
	for _, t := range word.Split(nil, name) {
		seen[t.Hash] = true // the name is evidence, and is shown
	}
	foreign, code := isForeign(tokens), codeBlocks(text)
	for i, t := range tokens {
		item := text[t.Start:t.End]
		for len(code) > 0 && code[0][1] <= int(t.Start) {
			code = code[1:]
		}
		inCode := len(code) > 0 && code[0][0] <= int(t.Start)
		var list *[]string
		switch {
		case seen[t.Hash]:
		case t.Kind == word.Number:
			if isKeyNumber(text, tokens, i) {
				list = &s.Numbers
			}
		case !inCode && isCoined(text, t):
			list = &s.Names
		case t.Kind == word.Name && t.Rarity == word.Unknown && len(item) >= 5 && !isFile(item) && !isHyphenated(item),
			t.Kind == word.Plain && t.Rarity == word.Unknown && len(item) >= 4 && !foreign:
			list = &s.Terms
		}
		if list != nil {
			*list, seen[t.Hash] = append(*list, item), true
		}
	}
	return s
}

// KeepEdits applies to s the changes that an owner made to an earlier version of it.
func (s *Skill) KeepEdits(edited Skill) {
	found := New(edited.Name, edited.Text)
	merge := func(now, before, after []string) []string {
		now = slices.DeleteFunc(now, func(item string) bool { return slices.Contains(before, item) && !slices.Contains(after, item) })
		for _, item := range after {
			if !slices.Contains(before, item) && !slices.Contains(now, item) {
				now = append(now, item)
			}
		}
		return now
	}
	s.Numbers = merge(s.Numbers, found.Numbers, edited.Numbers)
	s.Names = merge(s.Names, found.Names, edited.Names)
	s.Terms = merge(s.Terms, found.Terms, edited.Terms)
	s.Public = edited.Public
}

// isKeyNumber leaves out the numbers of steps and sections, format widths, and small counts with no unit.
func isKeyNumber(text string, tokens []word.Token, i int) bool {
	t := tokens[i]
	after := text[t.End:min(len(text), int(t.End)+2)] + "  "
	opensLine := i == 0 || tokens[i-1].Sentence != t.Sentence
	if after[0] == 'f' || opensLine && t.Unit == word.Bare && t.Value >= 1 && t.Value < 100 &&
		(after[0] == '.' || after[0] == ')' || after[0] == ' ' && after[1] >= 'A' && after[1] <= 'Z') {
		return false
	}
	return t.Value != 0 && t.Value != 1 && (t.Unit != word.Bare || t.Value > 10 || t.Value != float64(int(t.Value)))
}

// isCoined reports whether a token looks like a name that the team made up:
// HERON-7, TIDEGLASS, or risk_dw.scores_v2.
func isCoined(text string, t word.Token) bool {
	item := text[t.Start:t.End]
	if t.Rarity != word.Unknown || len(item) < 5 || isFile(item) {
		return false
	}
	capitals := len(item) - len(strings.TrimLeft(item, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	ticked := t.Start > 0 && text[t.Start-1] == '`'
	if t.Kind == word.Plain {
		whole := !strings.ContainsAny(text[max(t.Start, 1)-1:t.Start]+text[t.End:min(len(text), int(t.End)+1)], "-_")
		return whole && len(item) >= 7 && (capitals == len(item) || ticked)
	}
	schema, table, dotted := strings.Cut(item, ".")
	return capitals >= 4 && !strings.Contains(item, "_") && item == strings.ToUpper(item) && !word.IsEveryday(item[:capitals]) ||
		dotted && strings.Contains(table, "_") && !strings.Contains(table, ".") && schema != "self" &&
			(strings.Count(item, "_") > 1 || strings.ContainsAny(table, "0123456789")) &&
			!strings.HasPrefix(text[t.End:], "(")
}

func isFile(item string) bool {
	return slices.Contains(strings.Fields(".md .txt .json .jsonl .yaml .yml .toml .csv .tsv .py .js .ts .go .sh .sql .pdf .html .xml .xlsx .log .com"), path.Ext(item))
}

// isHyphenated reports whether item is ordinary words with hyphens between them.
func isHyphenated(item string) bool {
	return strings.Trim(strings.ToLower(item), "abcdefghijklmnopqrstuvwxyz-") == "" && strings.Contains(item, "-")
}

// isForeign reports whether so many words are unknown to the lexicon that being unknown means nothing.
func isForeign(tokens []word.Token) bool {
	known, unknown := 0, 0
	for _, t := range tokens {
		if t.Kind == word.Plain && t.Rarity == word.Unknown {
			unknown++
		} else if t.Kind == word.Plain {
			known++
		}
	}
	return unknown > 20 && unknown*2 > known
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
