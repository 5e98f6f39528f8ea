package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
