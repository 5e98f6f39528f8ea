package people

import (
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// To the model, a number beside capitalised words is a house on a street. In a record of
// work it is more often part of an id, the number of a machine, or an amount.
var (
	// numbered things are no part of a home, unlike a flat, a floor or a room.
	numbered = wordset.Of(`aisle batch bay bed belt bench berth bin boiler bus cabinet car cell channel crane dock gate hall job junction kiln
		lift line machine order oven pallet pen phase pier pit platform press pump rack rig route run screen shelf shift silo
		stage stand station step store table tank terminal track train truck tunnel turbine van vat zone`)
	measures = wordset.Of(`kg g t lb lbs oz mm cm m km ml kW kWh MW GB MB min hours days weeks months tonnes tons litres liters
		pcs units items cases boxes bags sacks pallets trays rolls sheets tickets orders rows Euro euros dollars pounds percent Prozent`)
	currencies = wordset.Of(`USD EUR GBP CHF CAD AUD JPY`)

	recordID = lazy.Pattern(`^[A-Z]{2,}-\d{3,}(?:,? |$)`)
)

// idLength returns the length of an id such as "PO-3319" at the start of text, with the gap after it.
func idLength(text string) int {
	if len(text) < len("PO-331") || !ascii.IsUpper(text[1]) {
		return 0
	}
	return len(recordID().FindString(text))
}

// isNoHome reports whether a span that the model took for an address has no street, no
// number that could be that of a house, and no word that could be the name of a person.
func (d *Detector) isNoHome(text string, s *span) bool {
	explained := false
	for t := tagger.Read(text, s.start); t.Shape != tagger.Edge && t.End <= s.end; t = tagger.Read(text, t.End) {
		switch t.Shape {
		case tagger.Han, tagger.Identifier:
			return false
		case tagger.Number, tagger.Numbered:
			if explained = hasOtherUse(text, t); !explained {
				return false
			}
		default:
			e := d.model.Lexicon.Lookup(t.Hash)
			if e.Level(tagger.Cue) == tagger.StreetCue && idLength(text[t.Start:]) == 0 || t.Capitalised() && mayBePerson(e) {
				return false
			}
		}
	}
	return explained
}

// mayBePerson reports whether a word is in a list of names, and is not better known as a thing or a town.
func mayBePerson(e tagger.Entry) bool {
	given := e.Level(tagger.Given) > 0
	isThing := e.Level(tagger.Personal) < 5 && (e.Level(tagger.Common) > 0 || e.Level(tagger.Place) > 0 && !given)
	return (given || e.Level(tagger.Surname) > 0) && !isThing
}

// hasOtherUse reports whether a number ends an id, numbers a thing or is an amount.
func hasOtherUse(text string, t tagger.Token) bool {
	const reach = 16
	// The digits may be one group of "2,764.50".
	head, tail := text[max(0, t.Start-reach):t.Start], text[t.End:min(len(text), t.End+reach)]
	start := t.Start - len(head) + len(strings.TrimRight(head, figures))
	end := t.End + len(strings.TrimRight(tail[:len(tail)-len(strings.TrimLeft(tail, figures))], ",."))
	lead := wordBefore(text, start)
	return idLength(text[max(0, t.Start-len("PO-")):min(len(text), t.End)]) > 0 || ascii.At(text, end) == '%' ||
		numbered[strings.ToLower(lead)] || currencies[lead] || measures[wordAfter(text, end)]
}

const figures = "0123456789,."

// homeWords come before the street that someone lives in.
var homeWords = []string{"live", "living", "resid", "stay", "home", "house", "flat", "address", "deliver"}

// homeReach is how many bytes before a street are read for signs of a home.
const homeReach = 48

// isSiteOnStreet reports whether a span is a bare street that stands for the
// business in it, as in "sales at Mill Lane" and "the Quay Street branch".
func (s *span) isSiteOnStreet(text string) bool {
	if s.number || s.tokens != 2 || s.entry.Level(tagger.Cue) != tagger.StreetCue || !ascii.IsUpper(text[s.last]) {
		return false
	}
	before, next := wordBefore(text, s.start), wordAfter(text, s.end)
	if kinds[next] || outlets[next] {
		return true
	}
	return before == "at" && !ascii.HasAnyPart(text[max(0, s.start-homeReach):s.start], homeWords...)
}

// followsName reports whether a person was found just before this position, and so may live there.
func followsName(found []trace.Finding, at int) bool {
	if len(found) == 0 {
		return false
	}
	last := found[len(found)-1]
	return last.Kind == KindName && last.End <= at && at-last.End < homeReach
}
