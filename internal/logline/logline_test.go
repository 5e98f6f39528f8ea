package logline

import "testing"

func TestSkipPrefix(t *testing.T) {
	for _, c := range []struct {
		prefix   string
		levelled bool
	}{
		{"", false},
		{"2031-05-06 07:08:09,120 WARNING kiln.door: ", true},
		{"07:08:09 [main] [ERROR] ", true},
		{"INFO:root: ", true},
		{"2031-05-06T07:08:09Z stderr F ", false},
		{"May  6 07:08:09 shed potter[41]: ", false},
		{"potter-1  | DEBUG ", true},
	} {
		if at, levelled := SkipPrefix(c.prefix+"Information is on the shelf", 0); at != len(c.prefix) || levelled != c.levelled {
			t.Errorf("%q: got %d, %v", c.prefix, at, levelled)
		}
	}
}

func TestDecorationIsLeftOutAtBothEnds(t *testing.T) {
	const line = "\x1b[32m│ ** Fired to cone 6\x1b[0m          │\r\n"
	if got := line[SkipDecoration(line, 0):TrimDecoration(line)]; got != "Fired to cone 6" {
		t.Errorf("got %q", got)
	}
}
