package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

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
