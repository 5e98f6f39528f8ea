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
