package policies

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

//go:embed gateway.rego
var gatewaySource string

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
	query  rego.PreparedEvalQuery
	custom bool
	cache  *lru.Cache[Question, string]
}

// LoadGateway compiles the gateway's policy. Each of custom is a Rego file or a folder of them.
func LoadGateway(custom ...string) (*Gateway, error) {
	sources := map[string]string{}
	for _, path := range custom {
		if err := readModules(sources, path); err != nil {
			return nil, fmt.Errorf("gateway policy: %w", err)
		}
	}
	options := []func(*rego.Rego){
		rego.Query("data.traceveil.gateway.action"), rego.Capabilities(sandbox()), rego.StrictBuiltinErrors(true),
		rego.Module("built-in/gateway.rego", gatewaySource), rego.Schemas(questionSchema()),
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		module, err := ast.ParseModule(name, sources[name])
		if err == nil && (module == nil || !module.Package.Path.HasPrefix(customPackage)) {
			err = fmt.Errorf("%s: the package must be traceveil.custom", name)
		}
		if err != nil {
			return nil, fmt.Errorf("gateway policy: %w", err)
		}
		options = append(options, rego.ParsedModule(module))
	}
	query, err := rego.New(options...).PrepareForEval(context.Background())
	if err != nil {
		return nil, fmt.Errorf("gateway policy: %w", err)
	}
	cache, err := lru.New[Question, string](cacheSize)
	return &Gateway{query, len(custom) > 0, cache}, err
}

// questionSchema makes a mistyped field of input an error at load.
func questionSchema() *ast.SchemaSet {
	properties := map[string]any{}
	for name := range (Question{}).input() {
		properties[name] = map[string]any{}
	}
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, map[string]any{"type": "object", "additionalProperties": false, "properties": properties})
	return schemas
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
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	results, err := g.query.Eval(ctx, rego.EvalInput(q.input()))
	if err != nil || len(results) != 1 {
		return "block"
	}
	action, ok := results[0].Expressions[0].Value.(string)
	if !ok {
		return "block"
	}
	q.Caller, q.Groups, q.Tool = strings.Clone(q.Caller), strings.Clone(q.Groups), strings.Clone(q.Tool) // they point into a request
	g.cache.Add(q, action)
	return action
}
