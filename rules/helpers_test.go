package rules

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

// Examples are written with what must be found between ‹ and ›. "field⇒" in front
// gives the segment's field. {a20} stands for 20 generated characters, so that no
// key is committed: a is letters and digits, h hex, u capitals and base 32 digits,
// l letters, d digits and b base64.
var (
	generated   = regexp.MustCompile(`\{([ahuldb])(\d+)\}`)
	markedValue = regexp.MustCompile(`‹[^›]*›`)
	alphabets   = map[string]string{
		"a": lowers + uppers + digits, "h": digits + "abcdef", "u": uppers + "234567",
		"l": lowers + uppers, "d": digits, "b": lowers + uppers + digits + "+/",
	}
)

func expand(rng *rand.Rand, example string) string {
	return generated.ReplaceAllStringFunc(example, func(slot string) string {
		m := generated.FindStringSubmatch(slot)
		n, _ := strconv.Atoi(m[2])
		out := make([]byte, n)
		for i := range out {
			out[i] = alphabets[m[1]][rng.IntN(len(alphabets[m[1]]))]
		}
		return string(out)
	})
}

func parseExample(example string) (seg trace.Segment, marked string) {
	field, marked, ok := strings.Cut(example, "⇒")
	if !ok {
		field, marked = "", example
	}
	return trace.Segment{Text: strings.NewReplacer("‹", "", "›", "").Replace(marked), Field: field, Role: trace.ToolResult}, marked
}

// mark writes text with the union of the findings between ‹ and ›.
func mark(text string, found []trace.Finding) string {
	found = slices.SortedFunc(slices.Values(found), func(a, b trace.Finding) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for i := 0; i < len(found); {
		start, end := found[i].Start, found[i].End
		for i++; i < len(found) && found[i].Start < end; i++ {
			end = max(end, found[i].End)
		}
		out.WriteString(text[done:start] + "‹" + text[start:end] + "›")
		done = end
	}
	return out.String() + text[done:]
}

func newSet(t testing.TB, cfg Config) *Set {
	t.Helper()
	set, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// check runs examples through set. In each, the findings must cover exactly what
// is marked, and one of them must come from the rule id, if that is given.
func check(t *testing.T, set *Set, id string, examples []string) {
	t.Helper()
	for _, example := range examples {
		seg, want := parseExample(expand(rand.New(rand.NewPCG(1, 2)), example))
		found := set.Detect(nil, seg)
		if got := mark(seg.Text, found); got != want {
			t.Errorf("field %q\n got %q\nwant %q", seg.Field, got, want)
		} else if id != "" && len(found) > 0 && !slices.ContainsFunc(found, func(f trace.Finding) bool { return f.Rule == id }) {
			t.Errorf("%q: found by %s, want %s", want, found[0].Rule, id)
		}
	}
}
