package pipeline

import "testing"

func TestAnOutlineKeepsAnHTTPMethodButNoTechnique(t *testing.T) {
	in := chatOf(kilnLoad, calling("call_step0002", "fetch", `{"method":"PATCH"}`), calling("call_step0003", "fire", `{"method":"raku"}`))
	wantOnly(t, redacted(t, protecting(t), in), []string{"PATCH"}, "raku")
}
