package disguise

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

func TestViews(t *testing.T) {
	for _, c := range []struct{ text, reads, source string }{
		{"to=ann%40mail.test&x=1", "ann@mail.test", "ann%40mail.test"},
		{"see ab\x1b[1;31mcd\x1b[0m now", "abcd", "ab\x1b[1;31mcd"},
		{"号码１２３４です", "1234", "１２３４"},
		{"zero\u200bwidth word", "zerowidth", "zero\u200bwidth"},
		{`log: a\u0040b.test`, "a@b.test", `a\u0040b.test`},
		{"blob aGVsbG8gd29ybGQsIGFnYWlu end", "hello world", "aGVsbG8gd29ybGQsIGFnYWlu"},
		{"hex 68656c6c6f20776f726c6421 end", "hello world", "68656c6c6f20776f726c6421"},
		{"name: s t o n e w o r k", "stonework", "s t o n e w o r k"},
		{"│ the value is tk_9fQ2x   │\n│ L7mZ0pW4 and more │", "tk_9fQ2xL7mZ0pW4", "tk_9fQ2x   │\n│ L7mZ0pW4"},
	} {
		found := false
		for _, v := range Views(nil, c.text) {
			if at := strings.Index(v.Text, c.reads); at >= 0 {
				start, end := v.Source(at, at+len(c.reads))
				found = c.text[start:end] == c.source
			}
		}
		if !found {
			t.Errorf("%q: no view reads %q from %q", c.text, c.reads, c.source)
		}
	}
	if views := Views(nil, "An ordinary sentence, with /a/long/path/to/some/file.txt in it.\nAnd 100% of another."); len(views) > 0 {
		t.Errorf("ordinary text has views: %+v", views)
	}
}

func TestEveryRunOfBase64IsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := testkit.Jumble(rng, 30, "a", "QUJD", "b3RoZXIx", "c29tZQ", " ", ".", "é")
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

// FuzzViews checks that whatever is found in a view has a place in the text.
func FuzzViews(f *testing.F) {
	for _, seed := range []string{"a%40b.test \x1b[1mc\x1b[0m", "s t o n e w o r k", "caf\xe9 au lait", "│ the value is tk_9fQ2x │\n│ L7mZ0pW4 │", "aGVsbG8gd29ybGQsIGFnYWlu"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, v := range Views(nil, text) {
			for at := range len(v.Text) {
				if start, end := v.Source(at, len(v.Text)); start < 0 || start >= end || end > len(text) {
					t.Fatalf("%q from %d is placed at %d to %d", v.Text, at, start, end)
				}
			}
		}
	})
}
