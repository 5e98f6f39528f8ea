// Package wildcard turns lists of names with a * in them into regular expressions.
package wildcard

import (
	"regexp"
	"strings"
)

// Either returns an expression for any one of the names, with star in place of each *.
func Either(names []string, star string) string {
	if len(names) == 0 {
		return `[^\s\S]`
	}
	alternatives := make([]string, len(names))
	for i, name := range names {
		alternatives[i] = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(name, "\ufffd")), `\*`, star)
	}
	return strings.Join(alternatives, "|")
}

// Whole matches a text that is one of the names, as [Either] reads them.
func Whole(names []string, star string) *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + Either(names, star) + `)$`)
}
