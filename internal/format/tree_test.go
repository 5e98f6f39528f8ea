package format

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func mustParse(t *testing.T, p *Parser, text string) *Doc {
	t.Helper()
	doc, err := p.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// Strings of every length put escapes at each place in a word and across the end of
// a slab. They are compared last, so that a text overwritten later is noticed.
func TestStringsReadAsJSONReadsThem(t *testing.T) {
	parts := []string{`a`, `some plain words`, `é`, `语`, `\n`, `\t`, `\"`, `\\`, `\/`, `\u00e9`, `\ud83d\ude00`, `'`}
	rng, p := rand.New(rand.NewPCG(1, 2)), newTestParser(nil)
	docs := map[string]*Doc{}
	for n := range 1500 {
		var raw strings.Builder
		for range n % 300 {
			raw.WriteString(parts[rng.IntN(len(parts))])
		}
		quoted := `"x` + raw.String() + `x"`
		docs[quoted] = mustParse(t, p, `{"thinking":`+quoted+`}`)
	}
	for quoted, doc := range docs {
		var want string
		if err := json.Unmarshal([]byte(quoted), &want); err != nil {
			t.Fatal(err)
		}
		if got := doc.Segments[len(doc.Segments)-1].Text; got != want {
			t.Fatalf("%s was read as %q", quoted, got)
		}
	}
}

// The keys outnumber the index, and many start with the same sixteen bytes.
func TestKeysAreNeverConfused(t *testing.T) {
	p := newTestParser(nil)
	for round := range 3 {
		var members []string
		for n := range maxKnown + 500 {
			key := strings.Repeat("k", n%24) + fmt.Sprint(n+round*1000)
			members = append(members, fmt.Sprintf(`"%s":"under %[1]s"`, key))
		}
		values := 0
		for _, s := range mustParse(t, p, "{"+strings.Join(members, ",")+"}").Segments {
			if s.Form == Key {
				continue
			}
			if values++; s.Text != "under "+s.Field {
				t.Fatalf("%q has the field %q", s.Text, s.Field)
			}
		}
		if values != len(members) {
			t.Fatalf("found %d of %d values", values, len(members))
		}
	}
}
