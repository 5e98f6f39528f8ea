package format

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// jumble returns up to n of the pieces, in a random order.
func jumble(rng *rand.Rand, n int, pieces ...string) string {
	var text strings.Builder
	for range rng.IntN(n) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

func TestEditsToLongEscapedStrings(t *testing.T) {
	rng, parser := rand.New(rand.NewPCG(1, 2)), NewParser(Options{Harmless: func(string) bool { return true }})
	for range 2000 {
		raw := "go " + jumble(rng, 200, "word", "two words", " ", `\n`, `\\`, `\"`, `\"#`, `\\]`, `\u00e9`, `\ud83d\ude00`, "é", strings.Repeat("long ", 30)) + " on"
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

func TestEveryRunOfBase64IsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := jumble(rng, 30, "a", "QUJD", "b3RoZXIx", "c29tZQ", " ", ".", "é")
		var got, want []string
		for _, v := range Views(nil, text) {
			got = append(got, text[v.start:v.end])
		}
		for _, run := range regexp.MustCompile(`\w{20,}`).FindAllString(text, -1) {
			if _, ok := decode(run); ok {
				want = append(want, run)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %q: got %q, want %q", text, got, want)
		}
	}
}

func TestADisguiseIsFoundWhereverItStands(t *testing.T) {
	for hidden, want := range map[string]string{
		"t u l i p s": "tulips", "dHVsaXBzIGFuZCByb3Nlcw==": "tulips and roses", "tulips%20and": "tulips and", "mail to petra.lind@\nexample.org": "lind@example.org",
	} {
		for at := range 200 {
			text := strings.Repeat("one, two\n", 30)[:at] + ", " + hidden + " now"
			if !slices.ContainsFunc(Views(nil, text), func(v View) bool { return strings.Contains(v.Text, want) }) {
				t.Fatalf("%q is not seen through after %d bytes", hidden, at)
			}
		}
	}
}

func TestFramesOfAFileDoNotDependOnItsReads(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	text := strings.Repeat("a plain line that goes on for a little while\n", 9000) + jumble(rng, 2000, "{\"n\":1}\n", "plain\n", "event: x\ndata: {}\n", "{\n \"n\": 2\n}\n")
	for _, src := range []io.Reader{strings.NewReader(text), iotest.HalfReader(strings.NewReader(text))} {
		var got []string
		for reader := NewReader(src, int64(len(text))); ; {
			frames, err := reader.Next()
			if err != nil {
				break
			}
			for _, frame := range frames {
				got = append(got, frame.Text)
			}
		}
		if want := Split(text); !slices.Equal(got, want) {
			t.Errorf("got %d frames, which are not the %d of the whole text", len(got), len(want))
		}
	}
}
