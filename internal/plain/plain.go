// Package plain writes reports as plain text, for a terminal or a CI log.
package plain

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Count returns a number and its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Line makes text from elsewhere fit to print: it can neither start a line nor steer a terminal.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// A Table is a heading and its rows.
type Table [][]any

// Add appends a row.
func (t *Table) Add(cells ...any) { *t = append(*t, cells) }

// Write writes the table after an empty line, if it has more than its heading.
func (t Table) Write(w io.Writer) {
	if len(t) < 2 {
		return
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range t {
		separator := "\n"
		for _, cell := range row {
			fmt.Fprint(columns, separator, Line(fmt.Sprint(cell)))
			separator = "\t"
		}
	}
	fmt.Fprintln(columns)
	_ = columns.Flush() // callers write to a buffer, which remembers a failure
}

// WriteHead is like [Table.Write], but stops after so many rows and says that it did.
func (t Table) WriteHead(w io.Writer, rows int) {
	t[:min(len(t), 1+rows)].Write(w)
	if more := len(t) - 1 - rows; more > 0 {
		fmt.Fprintf(w, "… and %d more; --json lists them all\n", more)
	}
}

// JSON writes a value indented, for people and programs alike.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
