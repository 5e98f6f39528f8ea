package gate

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

const cellarSkill = `# Cellar

Read the vat's history from cellar_dw.vat_trail_v2 and ask PLOVER-9 for its ripeness before anything is moved.
Rack when sugar is under 0.37 and acid over 6.8%, after at least 212 hours. Blend no more than 23% of the press.
`

func sample(text string) []pipeline.Input {
	return []pipeline.Input{{Name: "s", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}}
}

const ownFormat = `{"step":1,"musing":"the \"old\" vat looks ready to me","call":"{\"why\":\"it has been a week\"}"}
{"role":"user","content":"is the wine ready yet"}
a plain line of the log
`

// With the engine switched off every bait must leak, or its case would pass for nothing.
func TestEveryGeneratedCaseCanFail(t *testing.T) {
	cfg := pipeline.Config{Level: trace.LevelNone, Protect: []string{tempFile(t, "cellar.md", cellarSkill)}}
	report := mustRun(t, Options{Subject: subject(cfg), Generate: true, Samples: sample(ownFormat)})
	if g := report.Generated; g.Cases < 200 || g.Leaked != g.Gone || g.Lost+g.Broken > 0 {
		t.Errorf("%v", g)
	}
}

func TestGeneratedCasesTellAProtectedSkillFromADroppedOne(t *testing.T) {
	protected := subject(pipeline.Config{Protect: []string{tempFile(t, "cellar.md", cellarSkill)}})
	report := mustRun(t, Options{Subject: subject(pipeline.Config{}), Baseline: &protected, Generate: true})
	if want := []Turn{{generatedSkills, "go", "no-go"}}; !slices.Equal(report.Comparison.Verdicts, want) {
		t.Errorf("got %+v", report.Comparison.Verdicts)
	}
}

func TestGenerationFollowsTheSeed(t *testing.T) {
	generate := func(seed uint64) []*Case {
		g := &generator{seed: seed}
		g.secrets()
		testkit.Check(t, g.samples(sample(ownFormat), []skill.Skill{skill.New("cellar", cellarSkill)}, nil))
		return g.cases
	}
	if !reflect.DeepEqual(generate(7), generate(7)) || generate(7)[0].Input == generate(8)[0].Input {
		t.Error("the cases do not depend on the seed alone")
	}
	for _, c := range generate(7) {
		if strings.HasPrefix(c.ID, "sample/") && countJSON(string(c.Input)) != 2 {
			t.Errorf("planting broke %s: %s", c.ID, c.Input)
		}
	}
}

func TestRespellingKeepsTheValue(t *testing.T) {
	for item, want := range map[string]string{"0.37": "37%", "6.8%": "0.068", "212 hours": "two hundred and twelve hours", "96": "ninety-six", "$4.10": "$4.10"} {
		if got := respell(item, false); got != want {
			t.Errorf("%s: got %q, want %q", item, got, want)
		}
	}
	for n := 13; n < 1000; n++ {
		if tokens := word.Split(nil, inWords(n)+" hours"); tokens[0].Value != float64(n) {
			t.Errorf("%d is spelt %q", n, inWords(n))
		}
	}
}
