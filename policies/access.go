package policies

import (
	"context"
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/traceveil/traceveil/trace"
)

// SkillsOnly is the name of the shipped policy that removes skills and nothing else.
const SkillsOnly = "skills-only"

// An AccessRequest asks to see a trace in the vault.
type AccessRequest struct {
	User    User        `json:"user"`
	Holder  string      `json:"holder"`
	Trace   string      `json:"trace"`
	Reason  string      `json:"reason"`
	Level   trace.Level `json:"level"`
	Skills  bool        `json:"skills"`
	Minutes float64     `json:"minutes"`
}

// A User is whoever makes an [AccessRequest].
type User struct {
	Name   string   `json:"name"`
	Role   string   `json:"role"`
	Groups []string `json:"groups,omitempty"`
}

// Access is the policy for the vault. It is safe for concurrent use.
type Access struct{ query rego.PreparedEvalQuery }

// LoadAccess compiles the default access policy and, on top of it, the user's files or folders.
func LoadAccess(custom ...string) (*Access, error) {
	query, _, err := program{"data.traceveil.access.decision", []string{"access.rego"}, "access.schema.json", checkAccess}.compile(custom)
	if err != nil {
		return nil, fmt.Errorf("access policy: %w", err)
	}
	return &Access{query}, nil
}

func checkAccess(module *ast.Module) error {
	if module == nil {
		return errors.New("a policy file is empty")
	}
	if module.Package.Path.String() != "data.traceveil.custom.access" {
		return fmt.Errorf("%s: the package must be traceveil.custom.access", module.Package.Location)
	}
	return nil
}

// Decide returns why the request is refused, or else whether a second person must
// approve it. A policy that fails refuses.
func (a *Access) Decide(ctx context.Context, request AccessRequest) (refusal string, approval bool) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	if results, err := a.query.Eval(ctx, rego.EvalInput(request)); err == nil && len(results) == 1 {
		answer, _ := results[0].Expressions[0].Value.(map[string]any)
		refusal, isText := answer["refusal"].(string)
		if approval, isBool := answer["approval"].(bool); isText && isBool {
			return refusal, approval
		}
	}
	return "the access policy failed", false
}
