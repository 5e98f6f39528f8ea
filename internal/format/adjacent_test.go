package format

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

// pythonLiteral spells text as Python's repr does.
func pythonLiteral(text string) string {
	text = strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(text)
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `\'`) + "'"
}

func TestEditsToWrappedStrings(t *testing.T) {
	rng, parser := rand.New(rand.NewPCG(5, 6)), newTestParser(nil)
	layouts := [][3]string{{"{'note': ", "\n   ", "}"}, {"{'note': (", "\r\n ", "),\n 'n': None}"}, {"[b", "\n b", "]"}}
	anyLiteral := regexp.MustCompile(`'(\\.|[^'\\\n])*'|"(\\.|[^"\\\n])*"`)
	for i := range 1500 {
		texts := []string{"go "}
		for range rng.IntN(5) {
			texts = append(texts, testkit.Jumble(rng, 6, "word", " ", "it's", `"so"`, "\n", `\`))
		}
		texts = append(texts, " on")
		want, layout := strings.Join(texts, ""), layouts[i%len(layouts)]
		for j := range texts {
			texts[j] = pythonLiteral(texts[j])
		}
		record := layout[0] + strings.Join(texts, layout[1]) + layout[2]
		read := func(record, want string) *Doc {
			c := parser.begin(record, roleOther)
			err := parser.document(0, len(record), &c)
			doc := parser.end()
			if err != nil || len(doc.Segments) != 1 || doc.Segments[0].Text != want {
				t.Fatalf("%s was not read as %q: %v", record, want, err)
			}
			return doc
		}
		doc, end := read(record, want), 2+rng.IntN(len(want)-2)
		edit := Edit{1 + rng.IntN(end-1), end, "[X]"}
		doc.Replace(&doc.Segments[0], []Edit{edit})
		out := string(doc.Splice())
		if read(out, Apply(want, []Edit{edit})); anyLiteral.ReplaceAllString(out, "_") != anyLiteral.ReplaceAllString(record, "_") {
			t.Fatalf("%s became %s", record, out)
		}
	}
}

func TestWrappedStringsCutAnywhere(t *testing.T) {
	record := "[{'key': 'a long '\n  'name', 'value': ('one '\n \"it's\"\n b'\\x41')},\n {'key': 'b', 'value': '{\"n\": '\n '12}'}]"
	parser := NewParser(Options{Harmless: func(string) bool { return false }})
	for end := range len(record) + 1 {
		doc, err := parser.Parse(record[:end])
		if err != nil {
			t.Fatal(err)
		}
		for i := range doc.Segments {
			doc.Replace(&doc.Segments[i], []Edit{{0, len(doc.Segments[i].Text), "[X]"}})
		}
		if out := string(doc.Splice()); len(doc.Pieces) == 0 && (strings.Contains(out, "name") || strings.Contains(out, "12")) {
			t.Errorf("%s became %s", record[:end], out)
		}
	}
}
