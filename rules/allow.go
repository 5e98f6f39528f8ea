package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Allowed reports whether an allow list exempts text that another detector
// found to be of the given kind. Lists that name a rule do not apply.
func (set *Set) Allowed(kind, text string) bool {
	return set.allowed(kind, "", text)
}

func (set *Set) allowed(kind, rule, text string) bool {
	return slices.ContainsFunc(set.allow, func(a allowList) bool { return a.covers(kind, rule, text) })
}

type allowList struct {
	kind, rule string
	values     map[string]bool
	patterns   []*regexp.Regexp
}

func (a *allowList) covers(kind, rule, text string) bool {
	if a.kind != "" && a.kind != kind || a.rule != "" && a.rule != rule {
		return false
	}
	return a.values[text] || slices.ContainsFunc(a.patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

func (set *Set) addAllowList(a Allow) error {
	if len(a.Values)+len(a.Patterns) == 0 {
		return errors.New("an allow list needs values or patterns")
	}
	if err := checkKind(a.Kind); err != nil {
		return err
	}
	if a.Rule != "" && !set.hasCustom(a.Rule) {
		if err := ID(a.Rule).check(); err != nil {
			return err
		}
	}
	list := allowList{kind: a.Kind, rule: a.Rule, values: map[string]bool{}}
	for _, value := range a.Values {
		list.values[value] = true
	}
	for _, pattern := range a.Patterns {
		// Checked alone first, so that "a)(b" cannot pair up with the anchors.
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("allow list: %w", err)
		}
		whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
		if err != nil {
			return fmt.Errorf("allow list: %w", err)
		}
		list.patterns = append(list.patterns, whole)
	}
	set.allow = append(set.allow, list)
	return nil
}
