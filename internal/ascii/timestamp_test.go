package ascii

import "testing"

func TestATimestampHasRoomForNothingElse(t *testing.T) {
	for text, want := range map[string]bool{
		"2031-05-06T07:08:09":                 true,
		"2031-05-06T07:08:09Z":                true,
		"2031-05-06 07:08:09,120":             true,
		"2031-05-06 07:08:09.5 UTC":           true,
		"2031-05-06T07:08:09.123456789+05:30": true,
		"2031-05-06":                          false,
		"2031-05-06T07:08:09.plum-orbit":      false,
		"2031-05-06T07:08:094111111111111111": false,
		"2ab1-05-06T07:08:09Z":                false,
		"2031-pl-umTor:bi:09":                 false,
		"2031-05-06T07:08:ZZ":                 false,
		"plum-05-06T07:08:09Z":                false,
	} {
		if IsTimestamp(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
