package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/trace"
)

// findingActions are the actions that a rule may ask for.
var findingActions = []trace.Action{trace.Keep, trace.Mask, trace.Hash, trace.Redact, trace.Withhold, trace.Block}

// A customRule is a compiled [Rule].
type customRule struct {
	rule
	roles   []trace.Role
	pattern *regexp.Regexp
	group   int // the submatch to report
	words   *wordList
}

func (set *Set) hasCustom(id string) bool {
	return slices.ContainsFunc(set.custom, func(c customRule) bool { return c.id == id })
}

func (set *Set) addRule(r Rule) error {
	switch {
	case r.ID == "":
		return errors.New("a rule needs an id")
	case set.hasCustom(r.ID):
		return fmt.Errorf("rule %q is defined twice", r.ID)
	case ID(r.ID).check() == nil:
		return fmt.Errorf("rule %q has the id of a built-in rule; choose another", r.ID)
	}
	compiled, err := compileRule(r)
	if err != nil {
		return fmt.Errorf("rule %q: %w", r.ID, err)
	}
	set.custom = append(set.custom, compiled)
	return nil
}

func compileRule(r Rule) (customRule, error) {
	c := customRule{
		rule:  rule{id: r.ID, kind: cmp.Or(r.Kind, r.ID), action: r.Action, confidence: 1},
		roles: slices.Clone(r.Roles),
	}
	if checkKind(c.kind) != nil {
		c.kind = "custom"
	}
	if err := cmp.Or(checkKind(r.Kind), c.tier.UnmarshalText([]byte(cmp.Or(r.Tier, trace.TierMedium)))); err != nil {
		return c, err
	}
	for i, role := range r.Roles {
		if err := c.roles[i].UnmarshalText([]byte(role)); err != nil {
			return c, err
		}
	}
	var err error
	switch {
	case r.Action != "" && !slices.Contains(findingActions, r.Action):
		err = fmt.Errorf("action %q does not apply to a finding (choose from %v)", r.Action, findingActions)
	case (r.Pattern == "") == (len(r.Words) == 0):
		err = errors.New("give either a pattern or words")
	case r.Pattern != "":
		err = c.compilePattern(r.Pattern)
	default:
		c.words, err = newWordList(r.Words)
	}
	return c, err
}

func (c *customRule) compilePattern(pattern string) (err error) {
	if c.pattern, err = regexp.Compile(pattern); err != nil {
		return err
	}
	if c.pattern.MatchString("") {
		return errors.New("the pattern matches empty text; use + in place of *")
	}
	c.group = max(c.pattern.SubexpIndex("value"), 0)
	return nil
}

func (c *customRule) find(s *scanner) {
	if len(c.roles) > 0 && !slices.Contains(c.roles, cmp.Or(s.role, trace.Other)) {
		return
	}
	if c.words != nil {
		for start, end := c.words.next(s.text, 0); start < end; start, end = c.words.next(s.text, start+1) {
			s.report(&c.rule, start, end)
		}
		return
	}
	for _, match := range c.pattern.FindAllStringSubmatchIndex(s.text, -1) {
		s.report(&c.rule, match[2*c.group], match[2*c.group+1])
	}
}

// A wordList is a trie of lower-cased phrases, so that its speed does not depend
// on how many there are. Node 0 is the root.
type wordList struct {
	edges map[edge]int32
	final map[int32]bool
}

type edge struct {
	from int32
	char rune
}

func newWordList(words []string) (*wordList, error) {
	list := &wordList{edges: map[edge]int32{}, final: map[int32]bool{}}
	for _, word := range words {
		var node int32
		for _, char := range strings.Join(strings.Fields(word), " ") {
			step := edge{node, foldRune(char)}
			if list.edges[step] == 0 {
				list.edges[step] = int32(len(list.edges) + 1)
			}
			node = list.edges[step]
		}
		if node == 0 {
			return nil, errors.New("a word is empty")
		}
		list.final[node] = true
	}
	return list, nil
}

// next returns the first phrase that starts at or after from, or an empty range.
func (w *wordList) next(text string, from int) (start, end int) {
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
		before, _ = utf8.DecodeLastRuneInString(text[:from])
	}
	for i, char := range text[from:] {
		if !sameWord(before, char) {
			if n := w.longest(text[from+i:]); n > 0 {
				return from + i, from + i + n
			}
		}
		before = char
	}
	return 0, 0
}

// longest returns the length of the longest phrase that text starts with. Any
// stretch of white space matches a space.
func (w *wordList) longest(text string) (length int) {
	var node int32
	var last rune
	for i, char := range text {
		if w.final[node] && !sameWord(last, char) {
			length = i
		}
		if unicode.IsSpace(char) && unicode.IsSpace(last) {
			continue
		}
		if node, last = w.edges[edge{node, foldRune(char)}], char; node == 0 {
			return length
		}
	}
	if w.final[node] {
		return len(text)
	}
	return length
}

func foldRune(char rune) rune {
	if unicode.IsSpace(char) {
		return ' '
	}
	return unicode.ToLower(unicode.ToUpper(char))
}

// sameWord reports whether no word ends between a and b. Chinese, Japanese,
// Korean and Thai words can end anywhere.
func sameWord(a, b rune) bool {
	spaced := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && r < 0x2E80 && !unicode.Is(unicode.Thai, r)
	}
	return spaced(a) && spaced(b)
}
