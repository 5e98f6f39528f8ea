package policies

import (
	"context"
	"embed"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/traceveil/traceveil/trace"
)

//go:embed decision.rego levels.rego findings.rego answer-only.rego input.schema.json
//go:embed access.rego access.schema.json skills-only.rego
//go:embed gateway.rego gateway.schema.json
var shipped embed.FS

// AnswerOnly is the name of the shipped policy that drops every step.
const AnswerOnly = "answer-only"

var customPackage = ast.MustParseRef("data.traceveil.custom")

// Load compiles the default policy and, on top of it, the user's. Each of
// custom is a Rego file, a folder of them or [AnswerOnly]. An error names the
// file and line.
func Load(custom ...string) (*Policy, error) {
	p := &Policy{custom: len(custom) > 0, cache: map[Facts]Decision{}}
	decision := program{"data.traceveil.decision", []string{"decision.rego", "levels.rego", "findings.rego"}, "input.schema.json", checkCustom}
	var err error
	if p.query, p.source, err = decision.compile(custom); err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	return p, nil
}

// A program is a query over shipped modules, on which a user's own can be layered.
type program struct {
	query   string
	modules []string
	schema  string                  // of the input; checked only with modules of the user's
	check   func(*ast.Module) error // for each of the user's modules
}

// compile prepares the query in the sandbox, and returns the text of all its modules.
func (p program) compile(custom []string) (query rego.PreparedEvalQuery, source string, err error) {
	sources := map[string]string{}
	for _, name := range p.modules {
		sources["built-in/"+name] = mustRead(name)
	}
	for _, path := range custom {
		if err := readModules(sources, path); err != nil {
			return query, "", err
		}
	}
	options := []func(*rego.Rego){rego.Query(p.query), rego.Capabilities(sandbox()), rego.StrictBuiltinErrors(true)}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		module, err := ast.ParseModule(name, sources[name])
		if err == nil && !strings.HasPrefix(name, "built-in/") {
			err = p.check(module)
		}
		if err != nil {
			return query, "", err
		}
		options, source = append(options, rego.ParsedModule(module)), source+sources[name]
	}
	if len(custom) > 0 {
		var schema any
		if err := json.Unmarshal([]byte(mustRead(p.schema)), &schema); err != nil {
			return query, "", err
		}
		schemas := ast.NewSchemaSet()
		schemas.Put(ast.SchemaRootRef, schema)
		options = append(options, rego.Schemas(schemas))
	}
	query, err = rego.New(options...).PrepareForEval(context.Background())
	return query, source, err
}

func mustRead(name string) string {
	text, err := shipped.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func readModules(sources map[string]string, root string) error {
	if root == AnswerOnly || root == SkillsOnly {
		sources[root] = mustRead(root + ".rego")
		return nil
	}
	before := len(sources)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir // a mounted ConfigMap keeps second copies there
		}
		if err != nil || entry.IsDir() || path != root && (filepath.Ext(path) != ".rego" || strings.HasSuffix(path, "_test.rego")) {
			return err
		}
		text, err := os.ReadFile(path)
		sources[path] = strings.TrimPrefix(string(text), "\uFEFF")
		return err
	})
	if err == nil && len(sources) == before {
		return fmt.Errorf("%s: no .rego files", root)
	}
	return err
}

// sandbox leaves out every built-in function whose result can vary.
func sandbox() *ast.Capabilities {
	caps := ast.CapabilitiesForThisVersion()
	caps.Builtins = slices.DeleteFunc(caps.Builtins, func(b *ast.Builtin) bool { return b.Nondeterministic })
	caps.AllowNet = []string{}
	return caps
}

// checkPackage refuses a module that the built-in ones would never consult.
func checkPackage(module *ast.Module) error {
	if module == nil {
		return errors.New("a policy file is empty")
	}
	if !module.Package.Path.HasPrefix(customPackage) {
		return fmt.Errorf("%s: the package must be traceveil.custom", module.Package.Location)
	}
	return nil
}

// checkCustom catches mistakes that would compile and then silently do nothing.
func checkCustom(module *ast.Module) error {
	if err := checkPackage(module); err != nil {
		return err
	}
	var errs []error
	check := func(term *ast.Term, dst encoding.TextUnmarshaler) {
		if text, ok := term.Value.(ast.String); ok && dst != nil {
			if err := dst.UnmarshalText([]byte(text)); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", term.Location, err))
			}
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
		if expr.IsCall() && expr.Operator().Equal(ast.Equal.Ref()) && len(expr.Operands()) == 2 {
			check(expr.Operand(1), facts[expr.Operand(0).String()])
		}
		return false
	})
	return errors.Join(errs...)
}
