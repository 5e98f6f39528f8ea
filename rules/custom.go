package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/trace"
)

// findingActions are the actions that a rule may ask for.
var findingActions = []trace.Action{trace.Keep, trace.Blur, trace.Surrogate, trace.Mask, trace.Hash, trace.Redact, trace.Withhold, trace.Block}

// A customRule is a compiled [Rule].
type customRule struct {
	rule
	roles   []trace.Role
	pattern *regexp.Regexp
	group   int    // the submatch to report
	literal string // text that every match holds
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
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err == nil {
		c.literal = requiredLiteral(parsed)
	}
	return err
}

// requiredLiteral returns the longest plain text that every match of re holds.
// Looking for it first spares most texts the far slower pattern.
func requiredLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError) {
			return string(re.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if literal := requiredLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

func (c *customRule) find(s *scanner) {
	if len(c.roles) > 0 && !slices.Contains(c.roles, cmp.Or(s.role, trace.Other)) {
		return
	}
	if c.words != nil {
		c.words.find(s, &c.rule)
		return
	}
	if !strings.Contains(s.text, c.literal) {
		return
	}
	for _, match := range c.pattern.FindAllStringSubmatchIndex(s.text, -1) {
		s.report(&c.rule, match[2*c.group], match[2*c.group+1])
	}
}
