package procedure

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

func readExamples(t *testing.T, path string) []Example {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	examples, err := ReadExamples(path, bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return examples
}

func TestTrainingGivesTheEmbeddedModel(t *testing.T) {
	trained, err := Train(nil)
	if err != nil {
		t.Fatal(err)
	}
	embedded := detector(t, Config{}).model
	// Processors that fuse multiplication and addition round differently.
	near := func(a, b int16) bool { return a-b <= 1 && b-a <= 1 }
	if trained.lexicon.source != embedded.lexicon.source || !slices.EqualFunc(trained.weights, embedded.weights, near) {
		t.Error("data/model.bin is stale: run go generate")
	}
}

func TestHeldOutAccuracy(t *testing.T) {
	heldOut, training := readExamples(t, "testdata/heldout.jsonl"), readExamples(t, "data/train.jsonl")
	for _, e := range heldOut {
		if slices.ContainsFunc(training, func(other Example) bool { return other.Text == e.Text }) {
			t.Errorf("trained on %q", e.Text)
		}
	}
	const second, third, fourth = 226, 436, 646 // where the batches start
	for _, threshold := range []float64{0.4, 0.45} {
		d := detector(t, Config{Threshold: threshold})
		t.Logf("threshold %v: %v; batch 4: %v", threshold, d.Evaluate(heldOut), d.Evaluate(heldOut[fourth:]))
	}
	for i, batch := range [][]Example{heldOut[:second], heldOut[second:third], heldOut[third:fourth], heldOut[fourth:]} {
		t.Logf("batch %d: %v", i+1, detector(t, Config{}).Evaluate(batch))
	}
	report := detector(t, Config{}).Evaluate(heldOut)
	if t.Log(report); report.Precision() < 0.93 || report.Recall() < 0.88 {
		t.Error("the model got worse")
	}
}

// TestCrossValidation is the measure to tune on, which keeps the last held-out batch unseen.
func TestCrossValidation(t *testing.T) {
	const folds = 5
	var precision, recall float64
	for fold := range folds {
		var parts [2][]Example
		for i, e := range readExamples(t, "data/train.jsonl") {
			part := min((i+fold)%folds, 1)
			parts[part] = append(parts[part], e)
		}
		model, err := train(parts[1], nil)
		if err != nil {
			t.Fatal(err)
		}
		report := (&Detector{model: model, threshold: defaultThreshold}).Evaluate(parts[0])
		precision, recall = precision+report.Precision()/folds, recall+report.Recall()/folds
	}
	if t.Logf("precision %.3f, recall %.3f", precision, recall); precision < 0.85 || recall < 0.83 {
		t.Error("the model got worse")
	}
}

func TestFurtherTrainingLearnsWithoutForgetting(t *testing.T) {
	const taught, spared = "The wheels rest in brine before a rind wash.", "Our posted rule adds a 10% surcharge for any order above 8 guests."
	model, err := Train([]Example{
		{Text: "The wheels rest in brine for a night before the first rind wash.", Procedure: true},
		{Text: "Our posted rule adds a 15% surcharge for any order above 12 guests."},
	})
	if err != nil {
		t.Fatal(err)
	}
	data, err := model.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "model.bin")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	before, after := detector(t, Config{}), detector(t, Config{Weights: path})
	for text, want := range map[string][2]bool{taught: {false, true}, spared: {true, false}, disclosure: {true, true}, ordinary: {false, false}} {
		if got := [2]bool{marked(before, trace.Narration, text) != text, marked(after, trace.Narration, text) != text}; got != want {
			t.Errorf("%q: found before and after: %v, want %v", text, got, want)
		}
	}
}

func TestReadExamples(t *testing.T) {
	got, err := ReadExamples("f", strings.NewReader("\ufeff{\"text\":\"a b\",\"procedure\":true,\"kept\":[\"a\"]}\r\n\r\n{\"text\":\"c\",\"procedure\":false,\"role\":\"answer\"}"))
	if err != nil || len(got) != 2 || !got[0].Procedure || got[0].Kept[0] != "a" || got[1].Role != trace.Answer {
		t.Errorf("got %+v, %v", got, err)
	}
	for input, want := range map[string]string{
		"":                                    "f: no examples",
		"\nMARKER":                            "f:2: expected a JSON object",
		`{"text":"MARKER"}`:                   `f:1: "procedure" must`,
		`{"text":"MARKER","procedure":"yes"}`: "f:1: expected",
		`{"procedure":true}`:                  `f:1: "text" is missing`,
		`{"text":"a","procedure":true,"kept":["MARKER"]}`: `f:1: item 1 of "kept"`,
		`{"text":"a","procedure":true,"role":"bot"}`:      "f:1: unknown role",
		strings.Repeat("x", maxExample+1):                 "f:1: the line is longer",
	} {
		if _, err := ReadExamples("f", strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "MARKER") {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
}
