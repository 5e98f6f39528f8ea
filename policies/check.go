package policies

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// A dialect is what a user's modules may say to one program. It catches misspelled
// words, which would compile and then silently do nothing.
type dialect struct {
	home string // the package that the program consults
	kind string // the fact that holds a finding's kind, if there is one
	// rules and facts give the words that each may have. Nil allows any value.
	rules, facts map[string][]string
}

var (
	engineDialect = dialect{
		home:  "traceveil.custom",
		kind:  "input.finding.kind",
		rules: map[string][]string{"action": spell(trace.Actions), "route": spell(trace.Routes), "reason": nil, "blocked_categories": nil},
		facts: map[string][]string{
			"input.role": spell(trace.Roles), "input.level": spell(trace.Levels), "input.form": spell([]Form{Text, FreeText, Tokens}),
			"input.finding.tier": spell(trace.Tiers), "input.finding.action": spell(trace.Actions), "input.finding.confidence": {"sure", "unsure"},
		},
	}
	gatewayDialect = dialect{
		home:  "traceveil.custom",
		kind:  "input.kind",
		rules: map[string][]string{"action": append(spell(trace.Actions), "allow", "flag", "hold", "slow", "append")},
		facts: map[string][]string{
			"input.side":  {"input", "tool_result", "output"},
			"input.check": strings.Fields("finding tool_call document rate_limit banned_term probing injection no_source unsafe citation disclaimer"),
		},
	}
	accessDialect = dialect{
		home:  "traceveil.custom.access",
		rules: map[string][]string{"allow": nil, "deny": nil, "approval": nil, "max_minutes": nil},
		facts: map[string][]string{"input.level": spell(trace.Levels), "input.user.role": {"viewer", "reviewer", "admin"}},
	}
)

func spell[T ~string](words []T) (all []string) {
	for _, word := range words {
		all = append(all, string(word))
	}
	return all
}

// check takes all of a user's modules, since one may only serve another.
func (d dialect) check(modules []*ast.Module) error {
	var errs []error
	var idle *ast.Rule // the first, while there is none that the program asks for
	consulted, home, names := false, ast.MustParseRef("data."+d.home), slices.Sorted(maps.Keys(d.rules))
	for _, module := range modules {
		if !module.Package.Path.HasPrefix(home) {
			return fmt.Errorf("%s: the package must be %s", module.Package.Location, d.home)
		}
		atHome := module.Package.Path.Equal(home)
		consulted = consulted || !atHome && module.Package.Path.String() == "data."+accessDialect.home // they may share a folder
		for _, rule := range module.Rules {
			name := rule.Head.Ref()[0].String()
			if meant := wordset.Meant(name, names); atHome && meant != "" && !mentions(modules, name) {
				errs = append(errs, fmt.Errorf("%s: nothing asks for the rule %s (did you mean %s?)", rule.Location, name, meant))
			}
			if consulted = consulted || atHome && slices.Contains(names, name); idle == nil {
				idle = rule
			}
		}
		errs = append(errs, d.checkWords(module, atHome)...)
	}
	if err := errors.Join(errs...); err != nil || consulted || idle == nil {
		return err
	}
	return fmt.Errorf("%s: this policy would do nothing; define %s in the package %s", idle.Location, strings.Join(names, " or "), d.home)
}

// mentions reports whether any rule uses the rule of that name.
func mentions(modules []*ast.Module, name string) (found bool) {
	note := func(term *ast.Term) bool {
		found = found || term.Value.Compare(ast.Var(name)) == 0 || term.Value.Compare(ast.String(name)) == 0
		return found
	}
	for _, module := range modules {
		ast.WalkRules(module, func(rule *ast.Rule) bool {
			ast.WalkTerms(rule.Body, note)
			for _, term := range []*ast.Term{rule.Head.Key, rule.Head.Value} {
				if term != nil {
					ast.WalkTerms(term, note)
				}
			}
			return found
		})
	}
	return found
}

func (d dialect) checkWords(module *ast.Module, atHome bool) (errs []error) {
	check := func(name string, value *ast.Term, words []string) {
		eachWord(value, func(word *ast.Term) {
			if words != nil && !slices.Contains(words, string(word.Value.(ast.String))) {
				name = name[strings.LastIndexByte(name, '.')+1:]
				errs = append(errs, fmt.Errorf("%s: unknown %s %s (choose from %s)", word.Location, name, word, strings.Join(words, ", ")))
			}
		})
	}
	ast.WalkRules(module, func(rule *ast.Rule) bool {
		if name := rule.Head.Ref().String(); atHome && rule.Head.Value != nil {
			check(name, rule.Head.Value, d.rules[name])
		}
		return false
	})
	eachComparison(module, func(fact string, value *ast.Term) { check(fact, value, d.facts[fact]) })
	return errs
}

// eachWord visits a string, or those in a set or list.
func eachWord(term *ast.Term, visit func(word *ast.Term)) {
	switch value := term.Value.(type) {
	case ast.String:
		if value != "" { // != "" asks whether there is one
			visit(term)
		}
	case interface{ Foreach(func(*ast.Term)) }:
		value.Foreach(func(member *ast.Term) { eachWord(member, visit) })
	}
}

// eachComparison visits each side of every ==, =, != and in, with the other side as its value.
func eachComparison(module *ast.Module, visit func(side string, value *ast.Term)) {
	ast.WalkExprs(module, func(expr *ast.Expr) bool {
		if !expr.IsCall() || len(expr.Operands()) != 2 {
			return false
		}
		switch expr.Operator().String() {
		case ast.Equal.Name, ast.Equality.Name, ast.NotEqual.Name, ast.Member.Name:
			for i, side := range expr.Operands() {
				visit(side.String(), expr.Operand(1-i))
			}
		}
		return false
	})
}
