package policies

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/open-policy-agent/opa/v1/rego"
)

// A Question is all that the gateway's policy is told about one check.
type Question struct {
	Check  string `json:"check"`
	Side   string `json:"side"` // input, tool_result or output
	Public bool   `json:"public"`
	Caller string `json:"caller"`
	Groups string `json:"-"` // joined with newlines; a list in Rego
	Kind   string `json:"kind"`
	Tool   string `json:"tool"`
	// Configured is the action that the config file or a rule asks for, if any.
	Configured string `json:"configured"`
	// Listed says that a tool needs approval, or that a document's ACL names the caller.
	Listed   bool `json:"listed"`
	Outdated bool `json:"outdated"`
	Count    int  `json:"count"` // of a caller's recent probes
}

// A Gateway is the gateway's policy, with the user's own on top. It is safe for concurrent use.
type Gateway struct {
	query
	cache *lru.Cache[Question, string]
}

// LoadGateway compiles the gateway's policy. Each of custom is a Rego file or a folder of them.
func LoadGateway(custom ...string) (*Gateway, error) {
	gateway := program{query: "data.traceveil.gateway.action", modules: []string{"gateway.rego"}, schema: "gateway.schema.json", dialect: gatewayDialect}
	query, err := gateway.compile(custom)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	cache, err := lru.New[Question, string](cacheSize)
	return &Gateway{query, cache}, err
}

func (q Question) input() (input map[string]any) {
	text, _ := json.Marshal(q) // plain data cannot fail
	_ = json.Unmarshal(text, &input)
	input["groups"] = append([]string{}, strings.FieldsFunc(q.Groups, func(r rune) bool { return r == '\n' })...)
	return input
}

// Custom reports whether any of the user's own modules are loaded.
func (g *Gateway) Custom() bool { return g.custom }

// Decide returns the action. A policy that fails or runs too long means "block".
func (g *Gateway) Decide(q Question) string {
	if !g.custom { // the defaults ask for none of these
		q.Caller, q.Groups, q.Tool = "", "", ""
	}
	if action, ok := g.cache.Get(q); ok {
		return action
	}
	value, _ := g.eval(context.Background(), rego.EvalInput(q.input())) // a failure has no action
	action, ok := value.(string)
	if !ok {
		return "block"
	}
	q.Caller, q.Groups, q.Tool = strings.Clone(q.Caller), strings.Clone(q.Groups), strings.Clone(q.Tool) // they point into a request
	g.cache.Add(q, action)
	return action
}
