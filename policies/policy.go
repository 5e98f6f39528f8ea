// Package policies decides what happens to each segment and finding.
//
// The decisions are written in Rego, in the files beside this one, and run by
// OPA without access to the network, the clock or randomness. A policy is told
// facts and never content, so equal facts get equal decisions and are evaluated
// once. A policy that fails, runs too long or gives no answer means withhold.
package policies

import (
	"context"
	"encoding"
	"fmt"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/traceveil/traceveil/trace"
)

// A Form says how a segment is written.
type Form string

// The forms.
const (
	Text     Form = "text"
	FreeText Form = "free_text" // prose in JSON, under a key that no format names
	Tokens   Form = "tokens"    // token ids or log-probabilities
)

// Facts are all that a policy is told.
type Facts struct {
	Level      trace.Level
	Role       trace.Role
	Form       Form
	Tool       string
	Service    string
	SkillInUse bool
	SkillSign  bool // a tool result bears a sign of a skill in use

	// The rest is set when the question is about a finding.
	Kind   string
	Rule   string
	Tier   trace.Tier
	Unsure bool
	Action trace.Action
}

// A Decision is a policy's answer.
type Decision struct {
	Action trace.Action
	Route  trace.Route
	Reason string
}

// failed is the decision when there is no other.
var failed = Decision{trace.Withhold, trace.Flag, "policy-failed"}

const cacheSize = 1 << 14

// A Policy is the default policy with the user's own on top. It is safe for concurrent use.
type Policy struct {
	query

	mu    sync.RWMutex
	cache map[Facts]Decision
}

// Load compiles the default policy and, on top of it, the user's. Each of
// custom is a Rego file, a folder of them or [AnswerOnly]. An error names the
// file and line.
func Load(custom ...string) (*Policy, error) {
	decision := program{"data.traceveil.decision", []string{"decision.rego", "levels.rego", "findings.rego"}, "input.schema.json", engineDialect}
	query, err := decision.compile(custom)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	return &Policy{query: query, cache: map[Facts]Decision{}}, nil
}

// Source returns the text of all the policy's modules.
func (p *Policy) Source() string { return p.source }

// Custom reports whether any of the user's own modules are loaded.
func (p *Policy) Custom() bool { return p.custom }

// Decide answers one question.
func (p *Policy) Decide(f Facts) Decision {
	if !p.custom { // the defaults ask for none of these, so one evaluation serves them all
		f.Tool, f.Service, f.Rule = "", "", ""
	}
	p.mu.RLock()
	d, ok := p.cache[f]
	p.mu.RUnlock()
	if ok {
		return d
	}
	d = p.evaluate(f)
	f.Tool, f.Service, f.Rule = strings.Clone(f.Tool), strings.Clone(f.Service), strings.Clone(f.Rule) // they may point into a record
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.cache) >= cacheSize {
		clear(p.cache)
	}
	p.cache[f] = d
	return d
}

func (p *Policy) evaluate(f Facts) Decision {
	value, _ := p.eval(context.Background(), rego.EvalParsedInput(f.input())) // a failure has no action
	answer, _ := value.(map[string]any)
	var d Decision
	d.Reason, _ = answer["reason"].(string)
	for name, dst := range map[string]encoding.TextUnmarshaler{"action": &d.Action, "route": &d.Route} {
		if text, _ := answer[name].(string); dst.UnmarshalText([]byte(text)) != nil {
			return failed
		}
	}
	return d
}

func (f Facts) input() ast.Value {
	text := func(name, value string) [2]*ast.Term { return ast.Item(ast.StringTerm(name), ast.StringTerm(value)) }
	input := ast.NewObject(
		text("level", string(f.Level)), text("role", string(f.Role)), text("form", string(f.Form)),
		text("tool", f.Tool), text("service", f.Service),
		ast.Item(ast.StringTerm("skill_in_use"), ast.BooleanTerm(f.SkillInUse)),
		ast.Item(ast.StringTerm("skill_sign"), ast.BooleanTerm(f.SkillSign)),
	)
	if f.Kind != "" {
		confidence := "sure"
		if f.Unsure {
			confidence = "unsure"
		}
		input.Insert(ast.StringTerm("finding"), ast.ObjectTerm(
			text("kind", f.Kind), text("rule", f.Rule), text("tier", string(f.Tier)),
			text("confidence", confidence), text("action", string(f.Action)),
		))
	}
	return input
}
