package pipeline

import (
	"bytes"
	"io"
	"testing"

	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/trace"
)

// BenchmarkCopy measures a fresh engine on 8 MB of each shape. Use -cpu 1 for the speed of one core.
func BenchmarkCopy(b *testing.B) {
	for _, shape := range shapes.All {
		for _, level := range []trace.Level{trace.LevelLow, trace.LevelMedium} {
			b.Run(shape.Name+"/"+string(level), func(b *testing.B) {
				input := shape.Text(8 << 20)
				b.SetBytes(int64(len(input)))
				for b.Loop() {
					if err := engineOf(b, level, "").Copy(b.Context(), io.Discard, bytes.NewReader(input)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkRedact measures the Go API on the same records, one call for each.
func BenchmarkRedact(b *testing.B) {
	for _, shape := range shapes.All {
		b.Run(shape.Name, func(b *testing.B) {
			records := shape.Records(8 << 20)
			b.SetBytes(int64(len(bytes.Join(records, nil))))
			for b.Loop() {
				e := engineOf(b, "", "")
				for _, record := range records {
					e.Redact(b.Context(), record)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(records)), "µs/call")
		})
	}
}
