// Package testkit stops a test at an error that it does not expect.
package testkit

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Must returns value, and panics if err is not nil.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check fails the test at once if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Jumble returns up to n of the pieces, in a random order.
func Jumble(rng *rand.Rand, n int, pieces ...string) string {
	var text strings.Builder
	for range rng.IntN(n) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}
