package trace

import "testing"

func TestMarkersHideNothing(t *testing.T) {
	for text, want := range map[string]bool{
		Marker(Redact, "birth_date"):        true,
		Marker(Outline, "tool_result"):      true,
		"[REDACTED]":                        true,
		"[REDACTED:email:09af3c5512e4d7b8]": true,
		"[REDACTED:card:4539578763621486]":  false,
		"[REDACTED:phone:412345678901]":     false,
		"[REDACTED:Hunter2]":                false,
		"[REDACTED:ann@quay.example]":       false,
		"[REDACTEDsecret]":                  false,
		"[WITHHELD:skill":                   false,
	} {
		if OnlyMarkers(" "+text+"\n") != want || InMarker("a "+text+" b", 4, len(text)+1) != want {
			t.Errorf("%s: want %v", text, want)
		}
		if InMarker(text+" b", 2, len(text)+2) {
			t.Errorf("%s covers the text after it", text)
		}
	}
}
