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
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/wordset"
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
	s.findItems(tokens, isForeign(tokens))
	return s
}

func (s *Skill) findItems(tokens []word.Token, foreign bool) {
	seen := map[uint64]bool{}
	for _, t := range word.Split(nil, s.Name) {
		seen[t.Hash] = true // the name is audit evidence, and is shown
	}
	named := int32(0) // the end of the latest name, whose parts are no items
	code := codeBlocks(s.Text)
	for i, t := range tokens {
		if t.Kind != word.Number && t.Rarity < codenameRarity || seen[t.Hash] || t.End <= named {
			continue
		}
		for len(code) > 0 && code[0][1] <= int(t.Start) {
			code = code[1:]
		}
		inCode := len(code) > 0 && code[0][0] <= int(t.Start)
		var list *[]string
		switch {
		case t.Kind == word.Number && isKeyNumber(s.Text, tokens, i):
			list = &s.Numbers
		case t.Kind == word.Number:
		case !inCode && isCoined(s.Text, t) && (t.Kind == word.Name || isTicked(s.Text, t) || !foreign && !isShouted(s.Text, tokens, i)):
			list = &s.Names
		case isRare(s.Text, t) && (t.Kind == word.Name || !foreign || isTicked(s.Text, t)):
			list = &s.Terms
		}
		if list == &s.Names {
			named = t.End
		}
		if list != nil {
			*list, seen[t.Hash] = append(*list, s.Text[t.Start:t.End]), true
		}
	}
}

// KeepEdits applies to s the changes that an owner made to an earlier version of it.
func (s *Skill) KeepEdits(edited Skill) {
	found := New(edited.Name, edited.Text)
	s.Numbers = merge(s.Numbers, found.Numbers, edited.Numbers)
	s.Names = merge(s.Names, found.Names, edited.Names)
	s.Terms = merge(s.Terms, found.Terms, edited.Terms)
	s.Public = edited.Public
}

// merge makes to a list the changes that lead from before to after.
func merge(list, before, after []string) []string {
	had, has := wordset.From(before), wordset.From(after)
	list = slices.DeleteFunc(list, func(item string) bool { return had[item] && !has[item] })
	listed := wordset.From(list)
	for _, item := range after {
		if !had[item] && !listed[item] {
			list = append(list, item)
		}
	}
	return list
}

// isKeyNumber leaves out the numbers of steps and sections, format widths, and small counts with no unit.
func isKeyNumber(text string, tokens []word.Token, i int) bool {
	t := tokens[i]
	next := cmp.Or(ascii.At(text, int(t.End)), ' ')
	opensLine := i == 0 || tokens[i-1].Sentence != t.Sentence
	labels := next == '.' || next == ')' || next == ' ' && ascii.IsUpper(ascii.At(text, int(t.End)+1))
	switch {
	case t.Value == 0, t.Value == 1, next == 'f':
		return false
	case t.Unit != word.Bare:
		return true
	case opensLine && labels && t.Value >= 1 && t.Value < 100:
		return false
	}
	return t.Value > 10 || !isWhole(t.Value)
}

func isWhole(value float64) bool { return value == float64(int64(value)) }

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits   = "0123456789"
)

// codenameRarity is how rare a word in capitals must be to pass for a name, and not for stress.
const codenameRarity = 9

// isCoined reports whether a token looks like a name that the team made up:
// TIDEGLASS, HERON-7 or risk_dw.scores_v2.
func isCoined(text string, t word.Token) bool {
	item := text[t.Start:t.End]
	stem := item[:len(item)-len(strings.TrimLeft(item, capitals))]
	switch {
	case len(item) < 5 || IsFile(item):
		return false
	case t.Kind == word.Plain:
		return stem == item && len(item) >= 6 && !isJoined(text, t)
	case t.Rarity != word.Unknown:
		return false
	case len(stem) >= 4:
		return swar.HasDigit(item) && !strings.Contains(item, "_") && item == strings.ToUpper(item) && !word.IsEveryday(stem)
	}
	return isTable(item) && !strings.HasPrefix(text[t.End:], "(")
}

// isShouted reports whether a word in capitals stands beside another, as in a heading or a warning.
func isShouted(text string, tokens []word.Token, i int) bool {
	for _, t := range tokens[max(0, i-1):min(len(tokens), i+2)] {
		beside := t.End+1 == tokens[i].Start || t.Start == tokens[i].End+1
		if beside && t.End-t.Start > 1 && strings.Trim(text[t.Start:t.End], capitals) == "" {
			return true
		}
	}
	return false
}

// isTable reports whether item is a table with its schema.
func isTable(item string) bool {
	schema, table, _ := strings.Cut(item, ".")
	if schema == "self" || !strings.Contains(table, "_") || strings.Contains(table, ".") || item != strings.ToLower(item) {
		return false
	}
	return strings.Count(item, "_") > 1 || swar.HasDigit(table)
}

// isJoined reports whether a word is part of a compound.
func isJoined(text string, t word.Token) bool {
	return strings.ContainsAny(text[max(t.Start, 1)-1:min(len(text), int(t.End)+1)], "-_")
}

func isTicked(text string, t word.Token) bool { return t.Start > 0 && text[t.Start-1] == '`' }

// isRare reports whether a token is a word or identifier that the lexicon lacks.
func isRare(text string, t word.Token) bool {
	item := text[t.Start:t.End]
	if t.Kind == word.Name {
		return t.Rarity == word.Unknown && len(item) >= 5 && !IsFile(item) && !isHyphenated(item)
	}
	return t.Rarity == word.Unknown && len(item) >= 4
}

var extensions = wordset.Of(".md .txt .json .jsonl .yaml .yml .toml .csv .tsv .py .js .ts .tsx .jsx .go .rs .java .rb .c .h .cpp " +
	".sh .sql .pdf .html .css .xml .xlsx .docx .pptx .log .png .jpg .svg .gif .mp4 .wav .parquet .ipynb .zip .gz .ini .cfg .env .lock")

// IsFile reports whether a name ends as that of a file does.
func IsFile(name string) bool { return extensions[path.Ext(name)] }

// isHyphenated reports whether item is ordinary words with hyphens between them.
func isHyphenated(item string) bool {
	return strings.Contains(item, "-") && !strings.ContainsAny(item, digits+"_.")
}

// countWords returns how many of the words the lexicon has, and how many it lacks.
func countWords(tokens []word.Token) (known, unknown int) {
	for i := range tokens {
		plain, lacked := swar.Count(tokens[i].Kind == word.Plain), swar.Count(tokens[i].Rarity == word.Unknown)
		known, unknown = known+plain&^lacked, unknown+plain&lacked
	}
	return known, unknown
}

// isForeign reports whether so many words are unknown to the lexicon that being unknown means nothing.
func isForeign(tokens []word.Token) bool {
	known, unknown := countWords(tokens)
	return unknown > 20 && unknown*2 > known
}
