package policies

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/traceveil/traceveil/trace"
)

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
type Access struct{ query }

// LoadAccess compiles the default access policy and, on top of it, the user's files or folders.
func LoadAccess(custom ...string) (*Access, error) {
	query, err := program{"data.traceveil.access.decision", []string{"access.rego"}, "access.schema.json", accessDialect}.compile(custom)
	if err != nil {
		return nil, fmt.Errorf("access policy: %w", err)
	}
	return &Access{query}, nil
}

// Decide returns why the request is refused, or else whether a second person must
// approve it. A policy that fails refuses.
func (a *Access) Decide(ctx context.Context, request AccessRequest) (refusal string, approval bool) {
	value, _ := a.eval(ctx, rego.EvalInput(request)) // a failure has no answer
	answer, _ := value.(map[string]any)
	refusal, isText := answer["refusal"].(string)
	approval, isBool := answer["approval"].(bool)
	if !isText || !isBool {
		return "the access policy failed", false
	}
	return refusal, approval
}
