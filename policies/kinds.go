package policies

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// Kinds lists the kinds of finding that need no rule of the user's.
var Kinds = strings.Fields(`name email phone address place date birth_date company username badge secret card cvv iban
	bank_account ssn national_id passport driving_licence licence_plate coordinates insurance_id vehicle_id device_id patient
	salary ip mac url health finance employer tool blob media unchecked skill system reasoning procedure`)

// kindsIn returns the strings that the modules compare with the fact, also by way of a named value.
func kindsIn(modules []*ast.Module, fact string) (kinds []*ast.Term) {
	note := func(word *ast.Term) {
		if !slices.Contains(kinds, word) {
			kinds = append(kinds, word)
		}
	}
	for _, module := range modules {
		eachComparison(module, func(name string, value *ast.Term) {
			if name != fact {
				return
			}
			eachWord(value, note)
			for _, rule := range module.Rules {
				if rule.Head.Value != nil && rule.Head.Ref().String() == value.String() {
					eachWord(rule.Head.Value, note)
				}
			}
		})
	}
	return kinds
}

// CheckKinds looks for kinds in the user's modules that are neither built in nor among own,
// the kinds of the user's rules. A plain misspelling is an error. Any other gets a warning,
// since a policy may be shared with a config that has a rule for it. Both name the file and line.
func (q query) CheckKinds(own []string) (warnings []string, err error) {
	known := slices.Concat(own, Kinds, spell(trace.Roles)) // a copy of withheld text has the role of the original
	for _, term := range q.kinds {
		kind := string(term.Value.(ast.String))
		if slices.Contains(known, kind) {
			continue
		}
		problem := fmt.Sprintf("%s: no finding has the kind %q", term.Location, kind)
		if i := slices.IndexFunc(known, func(meant string) bool { return misspells(kind, meant) }); i >= 0 {
			err = errors.Join(err, fmt.Errorf("policy: %s (did you mean %q?)", problem, known[i]))
		} else if meant := wordset.Meant(kind, known); meant != "" {
			warnings = append(warnings, fmt.Sprintf("%s (did you mean %q?)", problem, meant))
		} else {
			warnings = append(warnings, fmt.Sprintf("%s (choose from %s)", problem, strings.Join(slices.Concat(Kinds, own), ", ")))
		}
	}
	return warnings, err
}

// misspells reports whether word is a slip for meant and unlikely to be a word of its own. A changed
// letter often makes one (employee, wealth), as does a letter more or less in a short word (zip, car).
func misspells(word, meant string) bool {
	letters := func(s string) []byte {
		return slices.Sorted(slices.Values([]byte(strings.ReplaceAll(strings.ToLower(s), "-", "_"))))
	}
	if len(word) == len(meant) {
		return wordset.OneSlipApart(word, meant) && slices.Equal(letters(word), letters(meant))
	}
	return word == meant+"s" || len(meant) > 4 && wordset.OneSlipApart(word, meant)
}
