package main

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/shapes"
)

// BenchmarkProfile is the work that default.pgo is a profile of: the files and folders in
// TRACES for most of the time, and a little of each generated shape. See "make profile".
func BenchmarkProfile(b *testing.B) {
	traces := strings.Fields(os.Getenv("TRACES"))
	if len(traces) == 0 {
		b.Skip("TRACES names no real traces")
	}
	redact := func(stdin []byte, args ...string) {
		if run(b.Context(), append([]string{"redact"}, args...), bytes.NewReader(stdin), io.Discard, io.Discard) != 0 {
			b.Fatalf("redact %s failed", args)
		}
	}
	for _, shape := range shapes.All {
		if shape.Name != shapes.Document.Name {
			redact(shape.Text(8 << 20))
		}
	}
	for b.Loop() {
		redact(nil, traces...)
	}
}
