package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/trace"
)

// Config adds to and adjusts the built-in rules. It can be embedded in a larger
// YAML document with the ",inline" tag.
type Config struct {
	Rules   []Rule  `yaml:"rules,omitempty"`
	Allow   []Allow `yaml:"allow,omitempty"`
	Enable  []ID    `yaml:"enable,omitempty"`  // built-in rules to switch on
	Disable []ID    `yaml:"disable,omitempty"` // built-in rules to switch off; wins over Enable
}

// A Rule is a user's own rule. It has either a Pattern or Words.
type Rule struct {
	ID string `yaml:"id"`
	// Pattern is in RE2 syntax. If it has a group named "value", only that group
	// is reported.
	Pattern string `yaml:"pattern,omitempty"`
	// Words are words or phrases, matched whole and in any case.
	Words []string `yaml:"words,omitempty"`
	// Kind appears in the marker. It defaults to ID, or to "custom" if ID has
	// characters that a marker cannot hold.
	Kind   string       `yaml:"kind,omitempty"`
	Tier   trace.Tier   `yaml:"tier,omitempty"`   // defaults to medium
	Roles  []trace.Role `yaml:"roles,omitempty"`  // defaults to every role
	Action trace.Action `yaml:"action,omitempty"` // defaults to the policy's choice

	line int
}

// An Allow exempts values from detection. In YAML, a bare string stands for a
// list of that one value.
type Allow struct {
	Values   []string `yaml:"values,omitempty"`   // compared exactly
	Patterns []string `yaml:"patterns,omitempty"` // must match the whole value
	Kind     string   `yaml:"kind,omitempty"`     // if set, only findings of this kind
	Rule     string   `yaml:"rule,omitempty"`     // if set, only findings of this rule

	line int
}

// An ID names a built-in rule, or a rule of the vendor pack.
type ID string

// UnmarshalYAML rejects unknown keys, and remembers the line for [New].
func (r *Rule) UnmarshalYAML(node *yaml.Node) error {
	r.line = node.Line
	return decodeMapping(node, "a rule", map[string]any{
		"id": &r.ID, "pattern": &r.Pattern, "words": &r.Words, "kind": &r.Kind,
		"tier": &r.Tier, "roles": &r.Roles, "action": &r.Action,
	})
}

// UnmarshalYAML rejects unknown keys, and remembers the line for [New].
func (a *Allow) UnmarshalYAML(node *yaml.Node) error {
	a.line = node.Line
	if node.Kind == yaml.ScalarNode {
		a.Values = []string{node.Value}
		return nil
	}
	return decodeMapping(node, "an allow list", map[string]any{
		"values": &a.Values, "patterns": &a.Patterns, "kind": &a.Kind, "rule": &a.Rule,
	})
}

// UnmarshalYAML accepts only the ids of rules that exist.
func (id *ID) UnmarshalYAML(node *yaml.Node) error {
	*id = ID(node.Value)
	return atLine(node.Line, id.check())
}

func (id ID) check() error {
	ids := builtinIDs()
	if slices.Contains(ids, string(id)) || loadVendorPack().has(string(id)) {
		return nil
	}
	return fmt.Errorf("unknown rule %q (choose from %s, or a vendor rule such as github-pat)", id, strings.Join(ids, ", "))
}

// decodeMapping decodes each value of node into the field that its key names.
func decodeMapping(node *yaml.Node, what string, fields map[string]any) error {
	keys := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
	if node.Kind != yaml.MappingNode {
		return atLine(node.Line, fmt.Errorf("%s must be a mapping (with keys from %s)", what, keys))
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		field, known := fields[key.Value]
		if !known {
			return atLine(key.Line, fmt.Errorf("unknown key %q in %s (choose from %s)", key.Value, what, keys))
		}
		if seen[key.Value] {
			return atLine(key.Line, fmt.Errorf("key %q is given twice", key.Value))
		}
		seen[key.Value] = true
		if err := value.Decode(field); err != nil {
			return atLine(value.Line, explainDecode(err, key.Value, field))
		}
	}
	return nil
}

// explainDecode rewords the library's type errors, which speak of Go types.
func explainDecode(err error, key string, field any) error {
	if _, wrongType := errors.AsType[*yaml.TypeError](err); !wrongType {
		return err
	}
	switch field.(type) {
	case *[]string, *[]trace.Role:
		return fmt.Errorf("%s must be a list, such as [a, b]", key)
	default:
		return fmt.Errorf("%s must be one string; quote it if it starts with [ or {", key)
	}
}

func atLine(line int, err error) error {
	if err == nil || line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}

func checkKind(kind string) error {
	if strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_-") != "" {
		return fmt.Errorf("kind %q may hold only lower-case letters, '_' and '-'", kind)
	}
	return nil
}
