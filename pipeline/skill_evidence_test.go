package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/disguise"
)

func TestAReportKeepsItsNews(t *testing.T) {
	// A rule before a remark puts the remark under suspicion.
	const opening = "The firing is under way. We always ease off near the top. "
	for _, c := range []struct {
		kind, remark string
		stays        bool
	}{
		{"a figure", "About 36 mugs fill the front half.", true},
		{"a margin", "That sits 16 over the line.", false},
		{"a proper name", "The big bowls go to Thornbury Market.", true},
		{"a German noun", "Das lohnt erst ab einer Wagenladung.", false},
		{"what did not happen", "The courier did not come for the boxes this time round.", true},
		{"what has happened", "The studio has moved the evening class to the annex.", true},
		{"a rule in the perfect", "Lids are a gamble before the glaze has dried.", false},
		{"a need", "The extractor fan needs another belt.", true},
		{"an irregular past", "I hid the listing.", true},
		{"a deed", "Repainted the door.", true},
		{"a label", "\n\nPacking: boxes", true},
		{"a day of the month", "\n\nCollection: first Friday in June", true},
		{"a request", "Let me know if you want photos.", true},
		{"a handover", "The list of pots is in your tray by the door.", true},
		{"a second clause", "FJ-20417 is booked and the neighbours know.", true},
		{"a task", "\n\n## Next steps\n\n- Order more boxes.", true},
		{"a step", "\n\n## Steps\n\n- Order more boxes.", false},
		{"a task that is a rule", "\n\n## Next steps\n\n- Always order more boxes.", false},
		{"a remedy", "\n\nThe label printer failed. Ask reception for a spare.", true},
	} {
		for _, e := range []*Engine{protecting(t), protecting(t, kilnAt(t))} {
			out := redacted(t, e, chatOf(saying("user", "Fire bay 3."), kilnLoad, saying("assistant", opening+c.remark)))
			if end := c.remark[len(c.remark)-min(len(c.remark), 14):]; strings.Contains(out, end) != c.stays || strings.Contains(out, "ease off") {
				t.Errorf("%s: got %s", c.kind, out[strings.LastIndex(out, "content"):])
			}
		}
	}
}

func TestARuleGivenAsTheGroundsOfACaseIsNoticed(t *testing.T) {
	const rule = "We always open the vent when the cones bend. Twisted boards get thrown out."
	e := protecting(t, kilnAt(t))
	out := redacted(t, e, chatOf(saying("user", "Why was it handled that way?"), saying("assistant", "Load 5521 was fired on 3 May. "+rule)))
	wantOnly(t, out, []string{"Load 5521 was fired on 3 May."}, "vent", "Twisted")
}

func TestALongPathIsNotTakenForEncodedData(t *testing.T) {
	skills := filepath.Join(t.TempDir(), "glazing.md")
	if err := os.WriteFile(skills, []byte("Mix every glaze with SLIPMASTER-7 before dipping."), 0o600); err != nil {
		t.Fatal(err)
	}
	for folders, searched := range map[int]bool{20: true, 28: true, 30: false} {
		path := strings.Repeat("Zq7xK2vB9/", folders) + "SLIPMASTER7/a1B2"
		if !disguise.IsOpaque(path) {
			t.Fatalf("%d bytes do not look encoded", len(path))
		}
		in := chatOf(calling("call_step0002", "run", "{}"), returning("call_step0002", path), calling("call_step0003", "dip", `{"seconds":4}`))
		if out := redacted(t, protecting(t, skills), in); strings.Contains(out, `\"seconds\":4`) == searched {
			t.Errorf("%d bytes: got %s", len(path), out)
		}
	}
}

func TestALoaderIsKnownInAnyCase(t *testing.T) {
	for tool, loads := range map[string]bool{"SKILL": true, "skill": true, "LOAD_SKILL": true, "KILL": false, "skill_gaps": false} {
		in := chatOf(calling("call_load0001", tool, `{"skill":"kiln-firing"}`), returning("call_load0001", kilnBody))
		if out := redacted(t, protecting(t), in); strings.Contains(out, "damper") == loads {
			t.Errorf("%s: got %s", tool, out)
		}
	}
}
