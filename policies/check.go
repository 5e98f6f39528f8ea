package policies

import (
	"encoding"
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/traceveil/traceveil/trace"
)

var customPackage = ast.MustParseRef("data.traceveil.custom")

// checkPackage refuses a module that the built-in ones would never consult.
func checkPackage(module *ast.Module) error {
	if !module.Package.Path.HasPrefix(customPackage) {
		return fmt.Errorf("%s: the package must be traceveil.custom", module.Package.Location)
	}
	return nil
}

// checkCustom catches misspelled words, which would compile and then silently do nothing.
func checkCustom(module *ast.Module) error {
	if err := checkPackage(module); err != nil {
		return err
	}
	var errs []error
	// check takes a word, or a set or list of words.
	var check func(term *ast.Term, dst encoding.TextUnmarshaler)
	check = func(term *ast.Term, dst encoding.TextUnmarshaler) {
		if dst == nil || term.Value.Compare(ast.String("")) == 0 { // != "" asks whether there is one
			return
		}
		switch value := term.Value.(type) {
		case ast.String:
			if err := dst.UnmarshalText([]byte(value)); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", term.Location, err))
			}
		case interface{ Foreach(func(*ast.Term)) }:
			value.Foreach(func(member *ast.Term) { check(member, dst) })
		}
	}
	results := map[string]encoding.TextUnmarshaler{"action": new(trace.Action), "route": new(trace.Route)}
	ast.WalkRules(module, func(rule *ast.Rule) bool {
		if rule.Head.Value != nil {
			check(rule.Head.Value, results[rule.Head.Ref().String()])
		}
		return false
	})
	facts := map[string]encoding.TextUnmarshaler{"input.role": new(trace.Role), "input.level": new(trace.Level), "input.finding.tier": new(trace.Tier)}
	ast.WalkExprs(module, func(expr *ast.Expr) bool {
		if !expr.IsCall() || len(expr.Operands()) != 2 {
			return false
		}
		switch expr.Operator().String() {
		case ast.Equal.Name, ast.Equality.Name, ast.NotEqual.Name, ast.Member.Name:
			check(expr.Operand(1), facts[expr.Operand(0).String()])
			check(expr.Operand(0), facts[expr.Operand(1).String()])
		}
		return false
	})
	return errors.Join(errs...)
}
