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
var Kinds = strings.Fields(`name email phone address place date birth_date company username handle badge secret card cvv iban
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

// misspells reports whether word is a slip for meant and unlikely to be a word of its own. A letter
// changed, added or lost often makes one (wealth, zip, patent), unless it is a doubled letter or
// consonants pile up.
func misspells(word, meant string) bool {
	if !wordset.OneSlipApart(word, meant) {
		return false
	}
	a, b := []byte(strings.ReplaceAll(strings.ToLower(word), "-", "_")), []byte(strings.ReplaceAll(meant, "-", "_"))
	if len(a) == len(b) {
		slices.Sort(a)
		slices.Sort(b)
		return slices.Equal(a, b)
	}
	return word == meant+"s" || len(meant) > 4 &&
		(slices.Equal(slices.Compact(a), slices.Compact(b)) || mostConsonants(word) > max(mostConsonants(meant), 2))
}

// mostConsonants returns the length of the longest row of consonants in word.
func mostConsonants(word string) (most int) {
	for row := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("aeiouy_-", r) }) {
		most = max(most, len(row))
	}
	return most
}
