package evidence

import (
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

func TestFind(t *testing.T) {
	var memory skill.Memory
	memory.Hear("Fire the celadon batch")
	for _, c := range []struct {
		role              trace.Role
		field, text, want string
	}{
		{trace.ToolArguments, "command", "fire celadon --ramp=140 -o out/run.csv && git push", "fire|celadon|--ramp=|-o|out/run.csv|&&|git|push"},
		{trace.ToolArguments, "code", "hold = 0.3 * load; save('out/run.csv')", "out/run.csv"},
		{trace.ToolArguments, "ramp", "140", ""},
		{trace.ToolArguments, "glaze", "celadon", "celadon"},
		{trace.ToolResult, "output", "ramp 140\nError: the door is open\nhold 12", "Error: the door is open"},
		{trace.ToolResult, "status", "cooling", "cooling"},
		{trace.ToolArguments, "code", "log = res.json(); save('run.csv')", "run.csv"},
		{trace.ToolResult, "output", "ramp 140\nError: no lock\nHINT: close the door", "Error: no lock|HINT: close the door"},
		{trace.ToolResult, "output", "ramp 140\nshelf 2 was not weighed", "shelf 2 was not weighed"},
		{trace.ToolResult, "output", "Firing FJ-2041 booked, ramp 140", "Firing FJ-2041 booked"},
		{trace.ToolResult, "output", "ramp 140 for FJ-2041\nchart: out/ramp.png", "FJ-2041|out/ramp.png"},
		{trace.ToolResult, "output", "glazed 18 bowls\n3 lids cracked\nscored 71\nsent=0.4", "glazed 18 bowls|3 lids cracked"},
		{trace.ToolResult, "warning", "the probe is a week past calibration", "the probe is a week past calibration"},
		{trace.ToolResult, "sign_off", "pending", "pending"},
		{trace.ToolResult, "curve", "gentle", ""},
	} {
		s := format.Segment{Segment: trace.Segment{Text: c.text, Role: c.role, Field: c.field}, Scope: new(format.Scope)}
		var kept []string
		for _, span := range Find(nil, &s, memory.Snapshot()) {
			kept = append(kept, span.In(c.text))
		}
		if got := strings.Join(kept, "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// FuzzFind checks that what is kept lies in the text, in order and apart.
func FuzzFind(f *testing.F) {
	f.Add(`bash -c "cat a/b/c.txt | wc -l" <<END`+"\nsave('out/run.csv')\nEND", true)
	f.Add("Exit code: 1\nOutput:\nwrote /srv/a.txt\nError: no room", false)
	f.Fuzz(func(t *testing.T, text string, isCommand bool) {
		s := format.Segment{Segment: trace.Segment{Text: "x" + text, Role: trace.ToolResult}, Scope: new(format.Scope)}
		if isCommand {
			s.Role, s.Field = trace.ToolArguments, "command"
		}
		at := 0
		for _, span := range Find(nil, &s, skill.Blank) {
			if span.Start < at || span.End < span.Start || span.End > len(s.Text) {
				t.Fatalf("%v comes after %d, in %d bytes", span, at, len(s.Text))
			}
			at = span.End
		}
	})
}
