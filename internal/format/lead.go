package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Plain text is cut into blocks, and the rows of a long table mean nothing without
// their header. So that is put in front of each block that goes on with the table.

const maxHeader = 4096

var separators = []string{",", "\t", "|", ";", "  "}

var ruling, separates = ascii.Set("-+=|: \r"), ascii.Set(strings.Join(separators, ""))

// Lead returns the header of the table that the doc's plain text ends in, if it does.
func (d *Doc) Lead() string {
	text := d.root.text
	if !ascii.Has(text, &separates) {
		return ""
	}
	first := text[:ascii.LineEnd(text, 0)]
	if separator := headerSeparator(first); separator != "" && (first == text || strings.Count(text[len(first):], separator) >= strings.Count(first, separator)) {
		return strings.Clone(first)
	}
	text = strings.TrimRight(text, "\r\n")
	last := text[strings.LastIndexByte(text, '\n')+1:]
	for _, separator := range separators[:4] {
		if !strings.Contains(last, separator) {
			continue
		}
		top := ""
		for line := range strings.SplitSeq(text, "\n") {
			switch isRuled := line != "" && ascii.Only(line, &ruling); {
			case isRuled:
			case !strings.Contains(line, separator):
				top = ""
			case top == "":
				top = line
			}
		}
		if headerSeparator(top) == separator {
			return top + "\n"
		}
	}
	return ""
}

// headerSeparator returns what parts the cells of a line that could be a header, or "".
func headerSeparator(line string) string {
	for _, separator := range separators {
		if len(line) > maxHeader || !strings.Contains(line, separator) {
			continue
		}
		for cell := range strings.SplitSeq(line, separator) {
			if cell = strings.Trim(cell, " \"\r\n"); len(cell) > 48 || ascii.Span(cell, ascii.Digit) > 0 || strings.ContainsAny(cell, "=:@{<[") {
				return ""
			}
		}
		return separator
	}
	return ""
}
