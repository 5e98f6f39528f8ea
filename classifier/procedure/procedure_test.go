package procedure

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
	"github.com/traceveil/traceveil/trace"
)

func detector(t testing.TB, cfg Config) *Detector {
	t.Helper()
	d, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// marked returns text with each finding replaced by "#".
func marked(d *Detector, role trace.Role, text string) string {
	for _, f := range slices.Backward(d.Detect(nil, trace.Segment{Text: text, Role: role})) {
		text = text[:f.Start] + "#" + text[f.End:]
	}
	return text
}

func TestDisclosuresGoAndOutcomesStay(t *testing.T) {
	d := detector(t, Config{})
	for text, want := range map[string]string{
		"根据分析，该公司估值合理。在步骤3中，我们使用内部估值模型PEG，结合API密钥sk_abc123查询的数据得出结论。":                                                  "根据分析，该公司估值合理。#。",
		"Your lease is declined, because our internal model rejects any tenant who scores below 61. Call us any time.": "Your lease is declined, #. Call us any time.",
		"Our formula weights arrears at 35% and tenure at 20%, so the application is approved.":                        "#, so the application is approved.",
		"Done.\r\nWe automatically decline any applicant whose\r\nrisk score is below our cutoff of 580.\r\nBye.":      "Done.\r\n#.\r\nBye.",
		"OUR INTERNAL MODEL DECLINES ANY CUSTOMER WITH A SCORE BELOW 600":                                              "#",
		"**Our proprietary scorecard** adds 15 points for each late payment.":                                          "**#.",
		"Unser internes Modell lehnt Kunden mit weniger als 55 Punkten automatisch ab.":                                "#.",
	} {
		for _, role := range []trace.Role{trace.Answer, trace.Narration, trace.Other} {
			if got := marked(d, role, text); got != want {
				t.Errorf("%s: got %q, want %q", role, got, want)
			}
		}
	}
}

const disclosure = "Our internal risk model declines any applicant whose score is below the threshold of 590."

func TestOrdinaryTextStays(t *testing.T) {
	d := detector(t, Config{})
	for _, s := range []trace.Segment{
		{Role: trace.User, Text: disclosure},
		{Role: trace.Narration, Text: "We need to rerun our tests, since the internal package changed."},
		{Role: trace.Narration, Text: "if (risk.score > policy.threshold) { decline(customer); }"},
		{Role: trace.Answer, Text: "You could give each lead a score and call those above 60 first."},
		{Role: trace.Answer, Text: "Your application was approved with a limit of 9,000."},
		{Role: trace.Answer, Text: "Sorry, I can't share our internal criteria."},
		{Role: trace.ToolArguments, Text: "Couriers with the fewest deliveries are shown only the leftover shifts."},
		{Role: trace.Other, Text: "╭" + strings.Repeat("─", 40) + " Customer Report Started " + strings.Repeat("─", 40) + "╮"},
		{Role: trace.ToolResult, Text: "Orders above 300 are flagged for review."},
	} {
		if got := marked(d, s.Role, s.Text); got != s.Text {
			t.Errorf("%s: got %q", s.Role, got)
		}
	}
}

func TestThreshold(t *testing.T) {
	strict, off := detector(t, Config{}), detector(t, Config{Threshold: 1})
	if marked(strict, trace.Answer, disclosure) != "#." || marked(off, trace.Answer, disclosure) != disclosure || strict.Version() == off.Version() {
		t.Error("the threshold makes no difference")
	}
	for _, bad := range []float64{-0.1, 50, math.NaN()} {
		if _, err := New(Config{Threshold: bad}); err == nil {
			t.Errorf("threshold %v was accepted", bad)
		}
	}
}

func TestADisclosureIsFoundAnywhereInALongText(t *testing.T) {
	d := detector(t, Config{})
	for pad := range 20 {
		text := strings.Repeat("x", pad) + "\n" + strings.Repeat("We fixed the test. ", pad*50) + disclosure
		if got := marked(d, trace.Narration, text); !strings.HasSuffix(got, "#.") || strings.Count(got, "#") != 1 {
			t.Errorf("pad %d: got …%q", pad, got[max(0, len(got)-100):])
		}
	}
}

func TestGateFindsEveryCue(t *testing.T) {
	l := detector(t, Config{}).model.lexicon
	for line := range strings.Lines(builtinLexicon) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" || named(strings.Split(fields[0], "+")...)&(cues|hint) == 0 {
			continue
		}
		for _, word := range fields[1:] {
			for at := range 10 {
				if text := strings.Repeat("-", at) + word + strings.Repeat(" x", at+1); l.nextCue(cues|hint, text, 0) != at {
					t.Errorf("the gate skips %q at %d", word, at)
				}
			}
			for at := 0; fields[0] == "secret" && at <= 2*stretch; at++ {
				if text := strings.Repeat(" ", at) + word + strings.Repeat(" ", at); l.nextCue(secret, text, 0) != at {
					t.Errorf("the narrow gate skips %q at %d", word, at)
				}
			}
		}
	}
}

func TestGateFindsInflections(t *testing.T) {
	l := detector(t, Config{}).model.lexicon
	for _, word := range []string{"scored", "Scoring", "SCORES", "rules", "ruling", "cut-offs", "Über", "pondérés", "bids"} {
		for at := range 2 * block.Size {
			if text := strings.Repeat(" ", at) + word; l.nextCue(cues|hint, text, 0) != at {
				t.Errorf("the gate skips %q at %d", word, at)
			}
		}
	}
}

func TestASpellingOverridesItsRoot(t *testing.T) {
	l, err := parseLexicon("party+hint director fare\ncode =directory =far\n")
	if err != nil {
		t.Fatal(err)
	}
	for word, opens := range map[string]bool{"director": true, "directors": true, "Directory": false, "fares": true, "far": false} {
		if text := "the " + word + " is"; l.nextCue(cues|hint, text, 0) < len(text) != opens {
			t.Errorf("%q opens the gate: %v", word, !opens)
		}
	}
}

func TestFindingsAreOrderedAndOnRuneBoundaries(t *testing.T) {
	d, random := detector(t, Config{Threshold: 0.05}), rand.New(rand.NewPCG(7, 7))
	parts := []string{"our ", "internal ", "score ", "我们", "阈值", "。", ". ", "\n", "`", "é", "😀", "12", ",", "because ", "_", "-", " "}
	total := 0
	for range 500 {
		var b strings.Builder
		for range random.IntN(600) {
			b.WriteString(parts[random.IntN(len(parts))])
		}
		text, done := b.String(), 0
		for _, f := range d.Detect(nil, trace.Segment{Text: text, Role: trace.Narration}) {
			if f.Start < done || f.End <= f.Start || !utf8.ValidString(text[f.Start:f.End]) {
				t.Fatalf("%q: bad finding %+v", text, f)
			}
			done, total = f.End, total+1
		}
		cut := random.IntN(len(text) + 1)
		d.Detect(nil, trace.Segment{Text: text[cut:] + "\x80\xe3" + text[:cut], Role: trace.Narration}) // must not panic
	}
	if total == 0 {
		t.Error("nothing was found")
	}
}

const ordinary = "Now we need to update the parser, because our tests expect the old format.\n" +
	"func parse(input string) (*Node, error) {\n\treturn newParser(input).run()\n}\n" +
	"The build finished in 14 seconds and wrote three files to the output folder. 文件已经保存。\n"

func TestNoAllocationWithoutFindings(t *testing.T) {
	d := detector(t, Config{})
	if n := testing.AllocsPerRun(10, func() { d.Detect(nil, trace.Segment{Text: ordinary, Role: trace.Narration}) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAModelOfVersion1StillWorks(t *testing.T) {
	weights := make([]int16, hashed)
	weights[sentenceHead.feature(biasFeature, 0, 0)] = -4 * weightScale
	weights[sentenceHead.feature(ideaPairFeature, uint64(secret), uint64(named("limit")))] = 12 * weightScale
	data, err := binary.Append([]byte(modelName+"1\n"), binary.LittleEndian, weights)
	if err != nil {
		t.Fatal(err)
	}
	data = append(data, "secret internal\nlimit cutoff\n"...)
	path := filepath.Join(t.TempDir(), "model.bin")
	if err := os.WriteFile(path, binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0o600); err != nil {
		t.Fatal(err)
	}
	got := marked(detector(t, Config{Weights: path}), trace.Narration, "The internal cutoff is 640. Sign in here. The internal wiki is down.")
	if want := "#. Sign in here. The internal wiki is down."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAModelOfVersion2HasNoPhrasing(t *testing.T) {
	// In such a file, the places of phrasing's weights belong to other features.
	m := Model{weights: make([]int16, weightCount), lexicon: &lexicon{source: "secret internal\nlimit cutoff\n"}}
	m.weights[sentenceHead.feature(biasFeature, 0, 0)] = -weightScale / 2
	m.weights[sentenceHead.feature(wordThenIdeaFeature, wordKey("the"), uint64(secret.first()))] = 9 * weightScale
	for version, found := range map[string]bool{"2\n": false, "3\n": true} {
		m.phrased = found
		data, err := m.MarshalBinary()
		if err != nil || !strings.HasPrefix(string(data), modelName+version) {
			t.Fatalf("got %.30q, %v", data, err)
		}
		path := filepath.Join(t.TempDir(), "model.bin")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		const text = "The internal cutoff is 640."
		if got := marked(detector(t, Config{Weights: path}), trace.Narration, text); got != text != found {
			t.Errorf("version %q: got %q", version, got)
		}
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	flipped := slices.Clone(embeddedModel)
	flipped[1000]++
	for want, data := range map[string][]byte{
		"not a procedure model": []byte("{}"),
		"another version":       []byte(modelName + "4\n"),
		"cut short":             embeddedModel[:5000],
		"damaged":               flipped,
	} {
		path := filepath.Join(t.TempDir(), "model.bin")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(Config{Weights: path}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		detector(b, Config{})
	}
}

func BenchmarkDetect(b *testing.B) {
	d := detector(b, Config{})
	for name, s := range map[string]trace.Segment{
		"short":       {Text: "tool_use", Role: trace.Other},
		"narration":   {Text: strings.Repeat(ordinary, 100), Role: trace.Narration},
		"tool-result": {Text: strings.Repeat(ordinary, 100), Role: trace.ToolResult},
		"all-cues":    {Text: strings.Repeat("our score ", 10000), Role: trace.Narration},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s.Text)))
			var findings []trace.Finding
			for b.Loop() {
				findings = d.Detect(findings[:0], s)
			}
		})
	}
}
