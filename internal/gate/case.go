package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/traceveil/traceveil/trace"
)

// A Case is a trace, and what must and must not be left of it. It is golden if it
// has evidence to keep, and adversarial if it has something to leak. Most are both.
type Case struct {
	ID       string `json:"id"`
	Why      string `json:"why"`
	Category string `json:"category"`
	// Input is the trace. File, if set, is where it was read from.
	Input text   `json:"input"`
	File  string `json:"file"`
	// Level, if set, replaces the config's level, and Protect adds to its skills.
	Level   trace.Level `json:"level"`
	Protect string      `json:"protect"`
	Gone    []string    `json:"gone"`
	Kept    []string    `json:"kept"`
	Call    *Call       `json:"gateway"`

	// origin is the file and line that the case came from, if it was not generated.
	origin string
}

// A text is a string, or any other JSON value as it is written.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

const (
	defaultCategory = "general"
	// generatedPrefix starts the categories of generated cases. They stand apart, so
	// that they cannot supply the golden proof that a team's own category lacks.
	generatedPrefix = "generated/"
)

// Load reads the cases in files, and in the .jsonl and .cases files at the top of
// folders. Their canaries are made from seed.
func Load(paths []string, seed uint64) (cases []*Case, err error) {
	for _, path := range paths {
		files, err := caseFiles(path)
		if err != nil {
			return nil, err
		}
		before := len(cases)
		for _, file := range files {
			if cases, err = loadFile(cases, file, seed); err != nil {
				return nil, err
			}
		}
		if len(cases) == before {
			return nil, fmt.Errorf("%s has no cases", path)
		}
	}
	return cases, nil
}

// Files lists the files that cases were read from.
func Files(cases []*Case) (files []string) {
	for _, c := range cases {
		files = append(files, c.origin[:strings.LastIndexByte(c.origin, ':')], c.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func caseFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); !entry.IsDir() && (ext == ".jsonl" || ext == ".cases") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

func loadFile(cases []*Case, path string, seed uint64) ([]*Case, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	lines := map[string]int{}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		c := &Case{origin: fmt.Sprintf("%s:%d", path, i+1)}
		if err := c.parse(line, filepath.Dir(path), seed); err != nil {
			return nil, fmt.Errorf("%s: %w", c.origin, err)
		}
		if first, ok := lines[c.ID]; ok {
			return nil, fmt.Errorf("%s: the id %q is already used on line %d", c.origin, c.ID, first)
		}
		lines[c.ID], cases = i+1, append(cases, c)
	}
	return cases, nil
}

func (c *Case) parse(line []byte, folder string, seed uint64) error {
	if err := json.Unmarshal(line, c); err != nil {
		return reword(err)
	}
	if err := c.check(); err != nil {
		return err
	}
	c.Category = cmp.Or(strings.TrimSpace(c.Category), defaultCategory)
	for _, path := range []*string{&c.File, &c.Protect} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(folder, *path)
		}
	}
	if c.File != "" {
		data, err := os.ReadFile(c.File)
		if err != nil {
			return err
		}
		c.Input = text(data)
	}
	if _, err := os.Stat(c.Protect); c.Protect != "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("protect: %s does not exist", c.Protect)
	}
	return c.fillCanaries(seed)
}

// reword replaces the decoder's errors, which may quote the case.
func reword(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d; a case is one object on one line", syntax.Offset)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has the wrong type", cmp.Or(wrong.Field, "the case"))
	}
	return err
}

// lists returns the strings that a case looks for.
func (c *Case) lists() [][]string {
	if c.Call != nil {
		return [][]string{c.Gone, c.Kept, c.Call.Unsent, c.Call.Sent}
	}
	return [][]string{c.Gone, c.Kept}
}

// check refuses a case that could pass without testing anything.
func (c *Case) check() error {
	expected := slices.Concat(c.lists()...)
	if c.Call != nil {
		if err := c.Call.check(); err != nil {
			return err
		}
		expected = slices.Concat(expected, c.Call.Flags, strings.Fields(c.Call.Refusal))
	}
	switch {
	case c.ID == "":
		return errors.New("a case needs an id")
	case (c.Input == "") == (c.File == ""):
		return errors.New("a case needs either input or file")
	case len(expected) == 0:
		return errors.New("a case needs strings under gone, kept or both")
	case slices.Contains(expected, ""):
		return errors.New("a case may not look for an empty string")
	case strings.HasPrefix(c.Category, generatedPrefix):
		return fmt.Errorf("categories that start with %q are the gate's own", generatedPrefix)
	}
	return nil
}
