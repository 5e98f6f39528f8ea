package pipeline

import "testing"

func TestAnOutlineKeepsAnHTTPMethodButNoTechnique(t *testing.T) {
	in := chatOf(kilnLoad, calling("call_step0002", "fetch", `{"method":"PATCH"}`), calling("call_step0003", "fire", `{"method":"raku"}`))
	wantOnly(t, redacted(t, protecting(t), in), []string{"PATCH"}, "raku")
}

func TestATimingStaysThoughTheSkillHasItsNumber(t *testing.T) {
	in := chatOf(kilnLoad, calling("call_step0002", "fire", "{}"), returning("call_step0002", "peak=1263\ntook 83s"))
	wantOnly(t, redacted(t, protecting(t), in), []string{"took 83s"}, "1263")
}
