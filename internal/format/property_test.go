package format

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

func TestEditsToLongEscapedStrings(t *testing.T) {
	rng, parser := rand.New(rand.NewPCG(1, 2)), NewParser(Options{Harmless: func(string) bool { return true }})
	for range 2000 {
		raw := "go " + testkit.Jumble(rng, 200, "word", "two words", " ", `\n`, `\\`, `\"`, `\"#`, `\\]`, `\u00e9`, `\ud83d\ude00`, "é", strings.Repeat("long ", 30)) + " on"
		var want, got struct{ Note string }
		record := `{"note":"` + raw + `"}`
		doc, err := parser.Parse(record)
		if err := errors.Join(err, json.Unmarshal([]byte(record), &want)); err != nil || len(doc.Segments) != 1 || doc.Segments[0].Text != want.Note {
			t.Fatalf("%s was not read as it is written: %v", record, err)
		}
		runes := []rune(want.Note)
		end := 1 + rng.IntN(len(runes))
		edit := Edit{len(string(runes[:rng.IntN(end)])), len(string(runes[:end])), "[X]"}
		doc.Replace(&doc.Segments[0], []Edit{edit})
		if err := json.Unmarshal(doc.Splice(), &got); err != nil || got.Note != Apply(want.Note, []Edit{edit}) {
			t.Fatalf("%v in %s gave %q, %v", edit, record, got.Note, err)
		}
	}
}
