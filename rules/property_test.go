package rules

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/traceveil/traceveil/trace"
)

// allExamples returns every example, in a fixed order.
func allExamples() (examples []string) {
	for _, table := range []map[string][]string{secretExamples, personalExamples} {
		for _, id := range slices.Sorted(maps.Keys(table)) {
			examples = append(examples, table[id]...)
		}
	}
	return examples
}

func checkRanges(t *testing.T, set *Set, seg trace.Segment) {
	t.Helper()
	defer func() {
		if p := recover(); p != nil {
			t.Errorf("field %q, text %q", seg.Field, seg.Text)
			panic(p)
		}
	}()
	for _, f := range set.Detect(nil, seg) {
		if f.Start < 0 || f.Start >= f.End || f.End > len(seg.Text) || utf8.ValidString(seg.Text) && !utf8.ValidString(seg.Text[f.Start:f.End]) {
			t.Fatalf("field %q, text %q: bad range in %+v", seg.Field, seg.Text, f)
		}
	}
}

func everyRule(t testing.TB) *Set {
	return newSet(t, Config{Enable: []ID{"url"}, Rules: []Rule{{ID: "project", Words: []string{"the key", "密码"}}}})
}

func FuzzDetect(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, example := range allExamples() {
		seg, _ := parseExample(expand(rng, example))
		f.Add(seg.Field, seg.Text)
	}
	set := everyRule(f)
	f.Fuzz(func(t *testing.T, field, text string) { checkRanges(t, set, trace.Segment{Field: field, Text: text}) })
}

func TestCutAndSplicedTextGivesValidRanges(t *testing.T) {
	set, examples, rng := everyRule(t), allExamples(), rand.New(rand.NewPCG(5, 6))
	var segs []trace.Segment
	for _, example := range examples {
		seg, _ := parseExample(expand(rng, example))
		segs = append(segs, seg)
		for i := range len(seg.Text) {
			checkRanges(t, set, trace.Segment{Field: seg.Field, Text: seg.Text[:i]})
			checkRanges(t, set, trace.Segment{Field: seg.Field, Text: seg.Text[i:]})
		}
	}
	for range 100_000 {
		a, b := segs[rng.IntN(len(segs))], segs[rng.IntN(len(segs))]
		checkRanges(t, set, trace.Segment{Field: a.Field, Text: a.Text[:rng.IntN(len(a.Text))] + b.Text[rng.IntN(len(b.Text)):]})
	}
}

func TestAnyTellingWordMayBeAskedFor(t *testing.T) {
	set := everyRule(t)
	for _, p := range loadLexicon().phrases {
		for _, answer := range []string{"", "x", "AB20481632", "it is 730 215"} {
			checkRanges(t, set, trace.Segment{Text: "Bot: your " + p.text + "?\nAnn: " + answer})
		}
	}
}

// The scan works on blocks of 64 bytes, which must not show in its results.
func TestFindingsDoNotDependOnPosition(t *testing.T) {
	set := newSet(t, Config{})
	for _, example := range allExamples() {
		for n := 2; n < 67 && !strings.Contains(example, "⇒") && !t.Failed(); n++ {
			check(t, set, "", []string{strings.Repeat("\n", n) + example})
		}
	}
}

func TestGeneratedKeysAndAddressesAreAlwaysFound(t *testing.T) {
	set, rng := newSet(t, Config{}), rand.New(rand.NewPCG(7, 8))
	values := []string{"ghp_{a36}", "sk-ant-api03-{a93}AA", "AKIA{u16}", "{l6}.{l8}@{l7}.com", "glpat-{a20}", "sk-{a48}", "hf_{l34}", "AIza{a35}"}
	examples := allExamples()
	for range 20_000 {
		before, _ := parseExample(expand(rng, examples[rng.IntN(len(examples))]))
		value := expand(rng, values[rng.IntN(len(values))])
		text := before.Text + string(" \n\t"[rng.IntN(3)]) + value + " "
		found := set.Detect(nil, trace.Segment{Text: text})
		if !slices.ContainsFunc(found, func(f trace.Finding) bool { return f.Start <= len(before.Text)+1 && f.End >= len(text)-1 }) {
			t.Fatalf("missed the last value in %q", mark(text, found))
		}
	}
}

func TestRedactedTextHasNoFindings(t *testing.T) {
	set, rng := newSet(t, Config{}), rand.New(rand.NewPCG(1, 2))
	for _, example := range allExamples() {
		seg, marked := parseExample(expand(rng, example))
		for _, marker := range []string{"[REDACTED:secret]", "[REDACTED:phone:41234567890123ab]", "[WITHHELD:passport]"} {
			seg.Text = markedValue.ReplaceAllString(marked, marker)
			if found := set.Detect(nil, seg); len(found) > 0 {
				t.Errorf("found again: %q", mark(seg.Text, found))
			}
		}
	}
}

func TestTextWithoutFindingsCostsNoAllocation(t *testing.T) {
	set, rng := newSet(t, Config{}), rand.New(rand.NewPCG(1, 2))
	for _, example := range allExamples() {
		if seg, marked := parseExample(expand(rng, example)); marked == seg.Text && !strings.Contains(marked, "xxxx") {
			if n := testing.AllocsPerRun(5, func() { set.Detect(nil, seg) }); n > 0 {
				t.Errorf("%q: %v allocations", seg.Text, n)
			}
		}
	}
}

func TestKeysAreFoundAfterTheBudgetIsSpent(t *testing.T) {
	set, rng := newSet(t, Config{}), rand.New(rand.NewPCG(1, 2))
	for _, filler := range []string{"eyJ0aaaaaaaaaaaaaaaa.", "key:-"} {
		text := strings.Repeat(filler, 5000) + expand(rng, "\nAIza{a35}")
		found := set.Detect(nil, trace.Segment{Text: text})
		if !slices.ContainsFunc(found, func(f trace.Finding) bool { return f.Start <= len(text)-39 && f.End == len(text) }) {
			t.Errorf("missed the key after %q", filler)
		}
	}
}
