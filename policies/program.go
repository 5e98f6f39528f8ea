package policies

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed decision.rego levels.rego findings.rego answer-only.rego input.schema.json
//go:embed access.rego access.schema.json skills-only.rego
//go:embed gateway.rego gateway.schema.json
var shipped embed.FS

// The names of the shipped policies.
const (
	AnswerOnly = "answer-only" // drops every step
	SkillsOnly = "skills-only" // removes skills and nothing else
)

// IsShipped reports whether name is that of a shipped policy, and so no path.
func IsShipped(name string) bool { return name == AnswerOnly || name == SkillsOnly }

// timeLimit bounds one evaluation of a user's policy.
const timeLimit = 2 * time.Second

// A program is a query over shipped modules, on which a user's own can be layered.
type program struct {
	query   string
	modules []string
	schema  string // of the input; checked only with modules of the user's
	dialect dialect
}

// A query is a compiled program.
type query struct {
	prepared rego.PreparedEvalQuery
	source   string      // the text of all its modules
	custom   bool        // some of them are the user's
	kinds    []*ast.Term // of finding, as the user's modules name them
}

// compile prepares the query in the sandbox.
func (p program) compile(custom []string) (q query, err error) {
	q.custom = len(custom) > 0
	sources := map[string]string{}
	for _, name := range p.modules {
		sources["built-in/"+name] = mustRead(name)
	}
	for _, path := range custom {
		own, err := readModules(path)
		if err != nil {
			return q, err
		}
		maps.Copy(sources, own)
	}
	options := []func(*rego.Rego){rego.Query(p.query), rego.Capabilities(sandbox()), rego.StrictBuiltinErrors(true)}
	var own []*ast.Module
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		module, err := ast.ParseModule(name, sources[name])
		if err != nil {
			return q, err
		}
		if !strings.HasPrefix(name, "built-in/") {
			own = append(own, module)
		}
		options, q.source = append(options, rego.ParsedModule(module)), q.source+sources[name]
	}
	if q.custom {
		if err := p.dialect.check(own); err != nil {
			return q, err
		}
		q.kinds = kindsIn(own, p.dialect.kind)
		var schema any
		if err := json.Unmarshal([]byte(mustRead(p.schema)), &schema); err != nil {
			return q, err
		}
		schemas := ast.NewSchemaSet()
		schemas.Put(ast.SchemaRootRef, schema)
		options = append(options, rego.Schemas(schemas))
	}
	q.prepared, err = rego.New(options...).PrepareForEval(context.Background())
	return q, err
}

// eval returns the query's value, which is nil if it is undefined or fails.
//
// The shipped modules alone have no time limit. They always end, and a process
// that was merely paused must not be left with a failure in its cache.
func (q query) eval(ctx context.Context, options ...rego.EvalOption) (any, error) {
	if q.custom {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeLimit)
		defer cancel()
	}
	results, err := q.prepared.Eval(ctx, options...)
	if err != nil || len(results) != 1 {
		return nil, err
	}
	return results[0].Expressions[0].Value, nil
}

func mustRead(name string) string {
	text, err := shipped.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// readModules returns, by path, the modules of a shipped policy, a file or a folder.
func readModules(root string) (map[string]string, error) {
	if IsShipped(root) {
		return map[string]string{root: mustRead(root + ".rego")}, nil
	}
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root += string(filepath.Separator) // so that a link to a folder is followed
	}
	sources := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir // a mounted ConfigMap keeps second copies there
		}
		if err != nil || entry.IsDir() || path != root && (filepath.Ext(path) != ".rego" || strings.HasSuffix(path, "_test.rego")) {
			return err
		}
		text, err := os.ReadFile(path)
		if err == nil {
			sources[path], _, err = transform.String(unicode.BOMOverride(transform.Nop), string(text))
		}
		return err
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: no .rego files", root)
	}
	return sources, err
}

// sandbox leaves out every built-in function whose result can vary.
func sandbox() *ast.Capabilities {
	caps := ast.CapabilitiesForThisVersion()
	caps.Builtins = slices.DeleteFunc(caps.Builtins, func(b *ast.Builtin) bool { return b.Nondeterministic })
	caps.AllowNet = []string{}
	return caps
}
