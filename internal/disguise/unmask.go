package disguise

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/mask"
	"github.com/traceveil/traceveil/internal/swar"
)

// An unmasker holds the state of one call to Views.
type unmasker struct {
	text  string
	views []View
	// folding is the stretch of lines whose view is still to be made.
	folding struct{ start, end int }
	// done says how far each kind of disguise has been read.
	done struct{ encoded, wrapped, spaced int }
}

var disguiseClasses = mask.NewTable(
	func(c byte) bool { return startsFold[c] },
	func(c byte) bool { return ascii.Is(c, ascii.Base64) },
	func(c byte) bool { return c == '\n' },
	func(c byte) bool { return inToken(c) || ascii.IsSpace(c) || c >= utf8.RuneSelf }, // may end a token, or the decoration after one
	func(c byte) bool { return c == ' ' },
	func(c byte) bool { return c >= '0' && c < utf8.RuneSelf && c != '|' }, // may stand between spaces
	func(c byte) bool { return c >= 0xC0 },                                 // starts a rune of several bytes
	func(c byte) bool { return !utf8.RuneStart(c) },
)

// Views appends the readings of text that differ from its bytes: without colour
// codes, escapes, odd widths and stray bytes; decoded from base64 or hex; with spaced-out
// letters closed up; and, after all of those, unwrapped.
func Views(dst []View, text string) []View {
	if len(text) < 8 || len(text) < minEncoded && ascii.All(text, ascii.Word) {
		return dst
	}
	u := unmasker{text: text, views: dst}
	var spare [mask.Size]byte
	var before struct{ encoded, ending, spaces, solid, spaced, leads uint64 }
	var strays uint64 // leads with nothing to lead
	for base, line := 0, 0; base < len(text); base += mask.Size {
		folds, encoded, newlines, ending, spaces, solid, leads, trails := disguiseClasses.Sort(mask.Head(text[base:], &spare))
		spaced := solid&(spaces<<1|before.spaces>>63) | spaces&(solid<<1|before.solid>>63)
		runs := mask.Runs(encoded, minEncoded) | mask.Across(before.encoded, encoded, minEncoded)
		spelled := mask.Runs(spaced, minSpaced-1) | mask.Across(before.spaced, spaced, minSpaced-1)
		wraps := newlines & (ending<<1 | before.ending>>63)
		before.encoded, before.ending, before.spaces, before.solid, before.spaced = encoded, ending, spaces, solid, spaced
		strays, before.leads = strays|(leads<<1|before.leads>>63)&^trails, leads
		lineAfter := func(newlines uint64) int { return max(line, (base+bits.Len64(newlines))*swar.Count(newlines != 0)) }
		for ; wraps != 0; wraps &= wraps - 1 {
			u.onLine(lineAfter(newlines&(wraps&-wraps-1)), base+bits.TrailingZeros64(wraps)+1)
		}
		line = lineAfter(newlines)
		for marks := folds | runs | spelled; marks != 0; marks &= marks - 1 {
			bit, at := marks&-marks, base+bits.TrailingZeros64(marks)
			if bit&folds != 0 && at >= u.folding.end {
				u.onFold(at)
			}
			if bit&runs != 0 && at >= u.done.encoded {
				u.onRun(at)
			}
			if bit&spelled != 0 && at >= u.done.spaced {
				u.onSpaced(at)
			}
		}
	}
	if u.endFolding(); strays|before.leads>>63 != 0 {
		u.views = append(u.views, asLetters(text))
	}
	if found := u.views[len(dst):]; len(found) > 1 {
		slices.SortStableFunc(found, func(a, b View) int { return swar.Count(a.Seam > 0) - swar.Count(b.Seam > 0) })
	}
	return u.views
}
