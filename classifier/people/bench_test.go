package people_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/trace"
)

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		people.New(people.Config{})
	}
}

func BenchmarkShortValue(b *testing.B) {
	for b.Loop() {
		detector.Detect(nil, trace.Segment{Text: "tool_use", Field: "type"})
	}
}

// BenchmarkDetect runs each kind of text at two sizes, to show that time is linear.
func BenchmarkDetect(b *testing.B) {
	for _, text := range []struct{ name, unit string }{
		{"code", "func (s *Server) handle(w http.ResponseWriter, r *http.Request) {\n\tif err := s.store.Put(ctx, key, 42); err != nil {\n\t\treturn\n\t}\n}\n"},
		{"prose", "The tests pass now. I changed the parser so that it reads the header first, and added a case for empty files.\n"},
		{"names", "Anna Smith Zvarinda Okpelumo "},
		{"addresses", "12 Mill Street, "},
		{"chinese", "王伟和李娜在中山路8号讨论了这个方案。"},
		{"word", "Aa"},
		{"accents", "Éé"},
		{"gap", "—"},
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			s := trace.Segment{Text: "name " + strings.Repeat(text.unit, size/len(text.unit))}
			b.Run(fmt.Sprintf("%s/%dKiB", text.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(s.Text)))
				var found []trace.Finding
				for b.Loop() {
					found = detector.Detect(found[:0], s)
				}
			})
		}
	}
}
