package people

import (
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
)

// Firms, sites, ships and machines are named like people, and often after them. The noun
// that goes with such a name says what it is. No noun here is a job or a way to reach a person.
var (
	// legalForms make a firm even of a full name.
	legalForms = wordset.Of(`Ltd Limited Inc LLC LLP PLC plc Corp GmbH Pty`)
	// firmNouns end the name of a firm or a site. They may also be the department beside a full name in a list.
	firmNouns = wordset.Of(`Academy Aggregates Airport Arena Associates Bakery Brewery Bros Brothers Builders Cafe Catering Center Centre
		Clinic College Communications Construction Consulting Dairy Depot Design Drilling Electric Electrical Energy Engineering Factory
		Farms Foods Foundry Freight Group Harbor Harbour Haulage Holdings Homes Hospital Hotel Industries Inn Insurance Laboratories Labs
		Library Logistics Mall Motors Museum Partners Pharmacy Plant Plumbing Quarry Reservoir Roofing School Services Shipping
		Solutions Stadium Station Store Studio Studios Supplies Supply Systems Technologies Telecom Terminal Theatre Trading Transport
		University Warehouse Works`)
	// siteNouns do the same, but are surnames too.
	siteNouns = wordset.Of(`Bay Beach Bridge Creek Dock Edge Farm House Junction Mill Plaza Point Quay Ridge Steel Tower Valley Wharf Yard`)
	// kindTitles stand before the name of a thing as "Mrs" does before that of a person.
	kindTitles = wordset.Of(`Hotel Cafe Café Hurricane Typhoon Cyclone Project Operation Lake Mount Fort Port`)
	shipTitles = wordset.Of(`MV HMS USS RMS`)
	// kinds stand before a name, as in "tank Margaux", or after one, as in "the Hobart mixer".
	kinds = wordset.Of(`barge batch berth boiler cluster compressor conveyor crane cultivar dryer ferry font freezer furnace kiln lathe
		machine mixer oven printer projector pump reactor rig robot scanner silo tank tanker trawler tug turbine typeface variety vessel yacht`)
	// outlets count only after a name. Before one they are verbs, or say where a person is.
	outlets = wordset.Of(`branch brand campus depot factory line office plant press quarry region route server shop site station store
		substation terminal warehouse`)

	determiners = wordset.Of(`a A an An the The this This that That which Which every Every each Each any Any my My our Our your Your`)
	// linkers cannot start what is said of a person, as a verb does in "the crane Ann drives".
	linkers = wordset.Of(`at in on for from to with by near off`)
	states  = wordset.Of(`is was has and`)
)

// isNamedThing reports whether the words in or around a span, which the model took
// for a name, make it the name of a firm, a site or a machine.
func (d *Detector) isNamedThing(text string, s *span) bool {
	if s.tokens > 3 || !ascii.IsUpper(text[s.start]) {
		return false
	}
	first := tagger.Read(text, s.start)
	entry := d.model.Lexicon.Lookup(first.Hash)
	before, next := wordBefore(text, s.start), wordAfter(text, s.end)
	// The model may or may not have taken in the noun.
	noun, end, words := next, s.end+1+len(next), s.tokens
	if last := text[s.last:s.end]; s.tokens > 1 && (legalForms[last] || firmNouns[last] || siteNouns[last]) {
		noun, end, words = last, s.end, words-1
	}
	var isThing bool
	switch surname, given := entry.Level(tagger.Surname), entry.Level(tagger.Given); {
	case words > 2, entry.Level(tagger.Cue) == tagger.NameCue:
	case legalForms[noun]:
		isThing = true
	case firmNouns[noun] && surname >= given, siteNouns[noun] && surname > given:
		isThing = words == 1 && !isCapitalised(wordAfter(text, end)) // not "Kim Design Lead"
	case shipTitles[before], words == 1 && kindTitles[before], words == 2 && kindTitles[text[s.start:first.End]] && given == 0:
		isThing = true
	case (kinds[next] || outlets[next]) && articles[before]:
		isThing = words == 1
	case before != "" && text[s.start-1] == '=':
		isThing = classify(before) == assetField
	case kinds[before]:
		isThing = next == "" || ascii.IsDigit(next[0]) || linkers[next] || states[next] && !determiners[wordBefore(text, s.start-1-len(before))]
	}
	return isThing && !ascii.HasAnyPrefix(text[s.end:], "'", "’") && !showsPerson(text, s.start, s.end)
}

func isCapitalised(word string) bool { return word != "" && ascii.IsUpper(word[0]) }

// wordBefore returns the word that ends one space or one "=" before this position.
func wordBefore(text string, at int) string {
	if gap := ascii.At(text, at-1); gap != ' ' && gap != '=' {
		return ""
	}
	const longest = 16
	start := at - 1
	for floor := max(0, at-longest); start > floor && (inCompound(text[start-1]) || text[start-1] >= 0x80); {
		start--
	}
	return text[start : at-1]
}

// isEverydayWord reports whether a doubtful name of one word is an article or
// a plural that has its capital because it opens a sentence.
func (s *span) isEverydayWord(text string) bool {
	e, word := s.entry, text[s.start:s.end]
	if s.tokens > 1 || s.best >= spreadFrom || e.Level(tagger.Common) < 2 || e.Level(tagger.Personal) > 4 {
		return false
	}
	isPlural := e.Level(tagger.Given) < 2 && strings.HasSuffix(word, "s")
	lead, next := strings.TrimRight(text[max(0, s.start-4):s.start], " "), wordAfter(text, s.end)
	opens := lead == "" || strings.IndexByte(".!?\n", lead[len(lead)-1]) >= 0
	return opens && (isPlural || articles[word]) && next != "" && !isCapitalised(next) && !personVerbs[next]
}
