package logline

import "testing"

func TestPrefixes(t *testing.T) {
	for prefix, entry := range map[string]Entry{
		"":                                  None,
		"2031-05-06T07:08:09Z stderr F ":    None,
		"May  6 07:08:09 shed potter[41]: ": None,
		"2031-05-06T07:08:09Z app[web.2]: ": None,
		"3|potter   | ":                     None,
		"WARNING: ":                         Maybe,
		"potter-1  | CRITICAL ":             Maybe,
		"potter-1  | DEBUG ":                Sure,
		"ERROR:kiln.door:":                  Sure,
		"WARN[0012] ":                       Sure,
		"7:08AM INF ":                       Likely,
		"[2031-05-06, 07:08:09 UTC] {kiln.py:7} INFO - ": Sure,
		"INFO:root: ":                                            Sure,
		"info: ":                                                 Maybe,
		"07:08:09 [main] [ERROR] ":                               Sure,
		"[07:08:09 WRN] ":                                        Likely,
		"2031/05/06 07:08:09 ":                                   Likely,
		"time=2031-05-06T07:08:09Z level=warn ":                  Sure,
		"2031-05-06 07:08:09,120 WARNING kiln.door: ":            Sure,
		"2031-05-06 07:08:09,120 - kiln - ERROR - ":              Sure,
		"2031-05-06T07:08:09Z\tINFO\tkiln/door.go:7\t":           Sure,
		"W0506 07:08:09.000001      77 door.go:7] ":              Sure,
		"2031-05-06T07:08:09Z  INFO 77 --- [main] k.Door     : ": Sure,
		"I, [2031-05-06T07:08:09.1 #77]  INFO -- : ":             Sure,
		"[2031-05-06 07:08:09] staging.ERROR: ":                  Sure,
	} {
		if got := PrefixOf(prefix+"Information is on the shelf", 0); got.End != len(prefix) || got.Entry != entry {
			t.Errorf("%q: got %+v", prefix, got)
		}
	}
}

func TestAnEntryOfOneWord(t *testing.T) {
	if got := PrefixOf("INFO:kiln:fired\nand so on", 0); got.End != len("INFO:kiln:") || got.Entry != Sure {
		t.Errorf("got %+v", got)
	}
}

func TestProseHasNoPrefix(t *testing.T) {
	for _, line := range []string{"debug: true\n", "error: no such glaze here", "Well, it is fired", "12 pots are fired", "info about the kiln", "LOG the firing now"} {
		if got := PrefixOf(line, 0); got != (Prefix{}) {
			t.Errorf("%q: got %+v", line, got)
		}
	}
}

func TestDecorationIsLeftOutAtBothEnds(t *testing.T) {
	const line = "\x1b[32m│ ** Fired to cone 6\x1b[0m          │\r\n"
	if got := line[SkipDecoration(line, 0):TrimDecoration(line)]; got != "Fired to cone 6" {
		t.Errorf("got %q", got)
	}
}
