// Package config reads Traceveil's YAML file, and fills in flags from it and from
// the environment. A flag on the command line wins, then TRACEVEIL_NAME, then the
// file's key of the same name.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/internal/gateway"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A File is a config file. The zero value is an empty one.
type File struct {
	Engine  pipeline.Config      `yaml:",inline"`
	Gateway gateway.Config       `yaml:"gateway"`
	Flags   map[string]yaml.Node `yaml:",inline"`

	path string
}

// PathFlag is the annotation of a flag whose values are paths. In a file they are
// relative to that file.
const PathFlag = "traceveil-path"

// Read reads the file at path, if path is not empty. isFlag says which other keys there are.
func Read(path string, isFlag func(name string) bool) (*File, error) {
	f := &File{path: path}
	if path == "" {
		return f, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	if err := checkFields(data); err != nil {
		return nil, f.Locate(err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(f); err != nil && !errors.Is(err, io.EOF) {
		return nil, f.Locate(err)
	}
	if err := checkEnd(decoder); err != nil {
		return nil, f.Locate(err)
	}
	for name, node := range f.Flags {
		flag := strings.ReplaceAll(name, "_", "-")
		if _, twice := f.Flags[flag]; twice && flag != name {
			return nil, fmt.Errorf("%s:%d: %s is also set as %s", path, node.Line, name, flag)
		} else if flag == "config" {
			return nil, fmt.Errorf("%s:%d: a config file cannot name another", path, node.Line)
		} else if !isFlag(flag) {
			return nil, fmt.Errorf("%s:%d: unknown setting %q", path, node.Line, name)
		}
	}
	f.Engine.Procedure.Weights = f.resolve(f.Engine.Procedure.Weights)
	for i, policy := range f.Gateway.Policies {
		f.Gateway.Policies[i] = f.resolve(policy)
	}
	return f, nil
}

// checkFields reports a wrong role with its line, which decoding would leave out.
func checkFields(data []byte) error {
	var file struct{ Fields map[string]yaml.Node }
	if err := yaml.Unmarshal(data, &file); err != nil {
		return err
	}
	for _, node := range file.Fields {
		if err := new(trace.Role).UnmarshalText([]byte(target(node).Value)); err != nil {
			return fmt.Errorf("line %d: %w", node.Line, err)
		}
	}
	return nil
}

// checkEnd refuses settings in a further document, which would be passed over.
func checkEnd(decoder *yaml.Decoder) error {
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if document.Content[0].Tag != "!!null" {
			return fmt.Errorf("line %d: the config must be one YAML document; remove this ---", document.Line)
		}
	}
}

// target returns what a node stands for, if it is an alias such as *name.
func target(node yaml.Node) yaml.Node { return *cmp.Or(node.Alias, &node) }

var (
	linePrefix   = regexp.MustCompile(`(?m)^\s*(?:yaml: )?line (\d+):`)
	unknownField = regexp.MustCompile(`field (\S+) not found in type \S+`)
	wrongType    = regexp.MustCompile(`cannot unmarshal .* into (.*)`)
	// notPath matches what a flag for paths may take instead, besides a URL: stdin or a key.
	notPath = regexp.MustCompile(`^-?$|^-\?level=|^age1[a-z0-9]{58,}$|AGE-SECRET-KEY-|^[[:xdigit:]]{64}$`)
)

// Locate puts the file's name into an error that has only a line, or is the YAML reader's.
func (f *File) Locate(err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n")
	if !linePrefix.MatchString(text) {
		if problem, ok := strings.CutPrefix(text, "yaml: "); ok {
			return fmt.Errorf("%s: %s", f.path, problem)
		}
		return err
	}
	text = linePrefix.ReplaceAllString(text, strings.ReplaceAll(f.path, "$", "$$")+":$1:")
	text = wrongType.ReplaceAllStringFunc(text, func(match string) string { return "expected " + describe(wrongType.FindStringSubmatch(match)[1]) })
	return errors.New(unknownField.ReplaceAllString(text, `unknown setting "$1"`))
}

// describe says how a value of a Go type is written.
func describe(goType string) string {
	switch {
	case goType == "time.Duration":
		return "a time such as 30s, 5m or 24h"
	case goType == "bool":
		return "true or false"
	case goType == "string":
		return "a single value"
	case strings.HasPrefix(goType, "int") || strings.HasPrefix(goType, "float"):
		return "a number"
	case strings.HasPrefix(goType, "[]"):
		return "a list, such as [a, b]"
	}
	return "settings written as name: value"
}

func (f *File) resolve(path string) string {
	if notPath.MatchString(path) || connect.IsURL(path) || policies.IsShipped(path) || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path) + path[len(strings.TrimSuffix(path, "/")):] // a final slash says that it is a folder
}

// Fill sets each flag that was not given. It can be called again with a newer file.
func (f *File) Fill(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed && err == nil {
			err = f.fill(flag)
		}
	})
	return err
}

// Variable returns the environment variable that sets a flag.
func Variable(flag string) string {
	name := "TRACEVEIL_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
	if flag == "level" && os.Getenv(name) == "" {
		return "REDACTION_LEVEL"
	}
	return name
}

func (f *File) fill(flag *pflag.Flag) error {
	list, isList := flag.Value.(pflag.SliceValue)
	source := Variable(flag.Name)
	values := []string{os.Getenv(source)}
	node, inFile := f.Flags[flag.Name]
	if !inFile {
		node, inFile = f.Flags[strings.ReplaceAll(flag.Name, "-", "_")]
	}
	switch node = target(node); {
	case values[0] != "" && isList:
		values = strings.Split(values[0], ",")
	case values[0] != "":
	case !inFile || node.Tag == "!!null":
		return nil
	default:
		source, values = fmt.Sprintf("%s:%d: %s", f.path, node.Line, flag.Name), []string{node.Value}
		if node.Kind != yaml.ScalarNode && (!isList || node.Decode(&values) != nil) {
			return fmt.Errorf("%s: wrong kind of value", source)
		}
		for i := 0; flag.Annotations[PathFlag] != nil && i < len(values); i++ {
			values[i] = f.resolve(values[i])
		}
	}
	var err error
	if isList {
		err = list.Replace(values)
	} else {
		err = flag.Value.Set(values[0])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return nil
}
