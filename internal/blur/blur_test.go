package blur

import "testing"

func TestBlur(t *testing.T) {
	for text, want := range map[string]string{"$87,431.50 a year": "$87,000 a year", "0.3549": "0.35", "1.234.567,89 €": "1.200.000 €", "612": "610"} {
		if got, _ := (Config{}).Apply(nil, text); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
	jitter, seen := Config{Jitter: 0.1}, map[string]bool{}
	for key := range 20 {
		got, _ := jitter.Apply([]byte{byte(key)}, "5000")
		if again, _ := jitter.Apply([]byte{byte(key)}, "5000"); got != again || got < "4500" || got > "5500" {
			t.Errorf("%s, then %s", got, again)
		}
		seen[got] = true
	}
	if _, ok := jitter.Apply(nil, "none"); ok || len(seen) < 10 {
		t.Errorf("%t, %v", ok, seen)
	}
}
