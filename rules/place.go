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

// coordinatesEnd returns the end of the latitude and longitude at i, or 0. With fewer
// than four decimals they point to a district, not to a door.
func coordinatesEnd(text string, i int) int {
	first := degreesEnd(text, i, 90)
	if first == 0 {
		return 0
	}
	next := strings.IndexAny(window(text, first, first+20), digits+"\n")
	if next < 1 {
		return 0
	}
	return degreesEnd(text, first+next, 180)
}

func degreesEnd(text string, i, most int) int {
	point := skip(text, i, i+3, digit)
	end := skip(text, point+1, point+20, digit)
	return end * swar.Count(point > i && at(text, point) == '.' && end-point > 4 && decimal(text[i:point]) < most)
}
