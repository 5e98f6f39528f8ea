// Package lazy keeps from start-up the work that most runs never need.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression on first use.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
