package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// plateEnd returns the end of the number plate at i, or 0: up to four short groups
// of capitals and digits. If words come before it, the last must lead up to it.
func plateEnd(text string, i int, distant bool) (end int) {
	if before := wordBefore(text, i); distant && before != "" && at(text, i-1) == ' ' && !linkWords.has(before) && !numberWords.has(before) {
		return 0
	}
	for start, groups := i, 0; groups < 4; groups++ {
		next := skip(text, start, start+11, upper|digit)
		if next == start || is(at(text, next), alnum) || text[start:next] == "I" || notPrefixes.has(text[start:next]) && groups > 0 {
			break
		}
		if end, start = next, next+prefixAt(text, next, " ", "-", "·"); start == end {
			break
		}
	}
	v := window(text, i, end)
	size := count(v, alnum)
	return end * swar.Count(size >= 4 && size <= 10 && (mixed(v) || size >= 6 && all(v, digit|dash) && dateEnd(v, 0) == 0))
}

// isVIN reports whether v has the build of a vehicle's number.
func isVIN(v string) bool {
	return len(v) == 17 && all(v, alnum) && !strings.ContainsAny(v, "IOQioq") && mixed(v) && all(v[13:], digit)
}

// hasVINCheck checks the ninth character, as North America and China have it.
func hasVINCheck(v string) bool {
	const values, weights = "0123456789.ABCDEFGH..JKLMN.P.R..STUVWXYZ", "8765432:098765432"
	sum := 0
	for i := range len(v) {
		sum += strings.IndexByte(values, v[i]) % 10 * int(weights[i]-'0')
	}
	return "0123456789X"[sum%11] == v[8]
}
