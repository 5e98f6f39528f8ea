package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/wordset"
)

// An anchor is what ties a unit to this one case.
type anchor uint8

const (
	loose        anchor = iota
	familiarWord        // a word from the user or from a tool
	value               // an id, or a figure that is not the skill's
	dated               // a date or a time of day
	file                // the path of a file
)

func (a anchor) isValue() bool { return a == value || a == dated }

var months = wordset.Of(`January February March April May June July August September October November December
	Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Januar Februar März Mai Juni Juli Oktober Dezember
	enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
	janvier février mars avril mai juin juillet août septembre octobre novembre décembre`)

var ordinals = wordset.Of("st nd rd th")

// hasDate reports whether text names a day of a month, or a time of day.
func hasDate(text string) bool {
	if !swar.HasDigit(text) {
		return false
	}
	afterDay, afterMonth, afterOn, afterThe := false, false, false, false
	for w := range strings.FieldsSeq(text) {
		if w = strings.Trim(w, "*(),.;"); w == "de" || w == "of" || w == "" {
			continue
		}
		shape := ""
		if swar.HasDigit(w) {
			shape = strings.Map(toZero, w)
		}
		isDay := strings.HasPrefix(shape, "0") && len(w) <= len("21st") && !strings.Contains(w, "%")
		isMonth := shape == "" && months[w]
		isOrdinal := afterThe && isDay && ordinals[strings.TrimLeft(w, digits)] // "on the 14th"
		if isDay && afterMonth || afterDay && isMonth || isOrdinal || shape == "00:00" || shape == "0000-00-00" || strings.Contains(shape, "0月0") {
			return true
		}
		afterDay, afterMonth, afterOn, afterThe = isDay, isMonth, w == "on" || w == "by" || w == "until", afterOn && w == "the"
	}
	return false
}

// dateAround returns the time that the figure at text[start:end] is half of, as in
// "23:15", or the month of which it is a day, as in "May 23".
func dateAround(text string, start, end int) string {
	const shape = "00:00"
	for _, at := range [...]int{start, end - len(shape)} {
		if at >= 0 && at+len(shape) <= len(text) && strings.Map(toZero, text[at:at+len(shape)]) == shape {
			return text[at : at+len(shape)]
		}
	}
	before := strings.TrimSuffix(text[max(0, start-len(" septiembre ")):start], " ")
	if month := before[strings.LastIndexByte(before, ' ')+1:]; months[month] {
		return month
	}
	return ""
}

func toZero(r rune) rune {
	if r >= '0' && r <= '9' {
		return '0'
	}
	return r
}

func (j judge) anchorOf(u unit) (best anchor) {
	text := j.text[u.start:u.end]
	if hasPath(text) {
		return file
	}
	if u.cues&restates == 0 && (u.cues&(weekday|method) == weekday || hasDate(text)) && !j.hasItem(u) {
		return dated
	}
	signs := u.signs
	eachChunk(text, func(tokens []word.Token, offset int) {
		for i := range tokens {
			t := &tokens[i]
			start, end := u.start+offset+int(t.Start), u.start+offset+int(t.End)
			for len(signs) > 0 && signs[0].End < end {
				signs = signs[1:]
			}
			isSkills := func(s Sign) bool {
				return s.Start == start && s.End == end && s.class <= term && (s.class != restated || !j.witnessed(t))
			}
			if !slices.ContainsFunc(signs[:min(len(signs), 8)], isSkills) {
				best = max(best, j.anchorAt(t, j.text[start:end]))
			}
		}
		if len(text) <= chunk {
			eachUnread(text, tokens, func(hash uint64) {
				if j.heard(hash) {
					best = max(best, value)
				}
			})
		}
	})
	return best
}

func (j judge) anchorAt(t *word.Token, text string) anchor {
	known := t.Kind != word.Filler && (j.witnessed(t) || j.heard(t.Hash))
	switch t.Kind {
	case word.Number:
		count, _ := word.Digits(t.Value)
		// Where know-how was asked for, a figure that no tool gave is likely a disguised one.
		isOwn := j.asked != knowHow && (count >= 4 || t.Unit == word.Money && (count >= 3 || j.asked == work))
		if !t.Spelled && (isOwn || j.witnessed(t) && !isTrivial(t)) {
			return value
		}
	case word.Name:
		serial := len(text) - len(strings.TrimRight(text, digits))
		// As of a flight or a shelf.
		isCode := (serial == 3 && len(text) <= 6 || serial >= 2 && strings.Contains(text, "-")) && t.Rarity == word.Unknown && text == strings.ToUpper(text)
		if known && swar.HasDigit(text) || IsFile(text) || serial >= 4 || isCode {
			return value
		}
	}
	if known {
		return familiarWord
	}
	return loose
}

func hasPath(text string) bool {
	if !strings.Contains(text, "/") {
		return false
	}
	for w := range strings.FieldsSeq(text) {
		if w = strings.Trim(w, "`*\"'().,;:。"); strings.Contains(w, "/") && (IsFile(w) || w[0] == '/' && strings.Count(w, "/") > 1) {
			return true
		}
	}
	return false
}
