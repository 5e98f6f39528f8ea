package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// explanation is the class of text that shares nothing with a skill, but is part of explaining it.
const explanation = quote + 1

// Explanation appends the parts of an answer that go once a skill is in use.
//
// What shares something with the skill goes, and so does what reads as a rule or
// a reason. An answer in which much goes that way is a lesson, and the rest of it
// is likely the same lesson in other words: then only outcomes stay.
func (v *View) Explanation(dst []Sign, x *Index, text string) []Sign {
	units := split(text, v.Signs(nil, x, text))
	for i := 1; i < len(units); i++ {
		if u := &units[i]; u.shape <= listed && isUnreadable(text[u.start:u.end]) {
			u.cues |= explains
		}
	}
	lesson := v.lost || isLesson(units)
	from, underMethod := len(dst), false
	for i, u := range units {
		if u.shape == heading || u.shape == sentence && strings.HasSuffix(text[:u.end], ":") && u.end-u.start < 60 {
			underMethod = u.cues&introduces != 0
		} else if u.shape == sentence && i > 0 && units[i-1].shape != heading && strings.Contains(text[units[i-1].end:u.start], "\n\n") {
			underMethod = false
		}
		j := judge{v: v, text: text, lead: i == 0 && u.shape == sentence, strict: lesson || underMethod, long: len(units) > longLesson && lesson}
		dst = j.cut(dst, u)
	}
	return joinNeighbours(dst, from, text)
}

// longLesson is the number of units from which a lesson is a document, whose lists are all method.
const longLesson = 40

func isLesson(units []unit) bool {
	method := 0
	for _, u := range units {
		if u.tells() || u.cues&(explains|instructs) != 0 || u.shape == code {
			method++
		}
	}
	return method*5 >= len(units)*2
}

// isUnreadable reports whether most words of a sentence are unknown, as in a
// cipher or another language. Nothing can be said for such a sentence.
func isUnreadable(text string) bool {
	known, unknown := 0, 0
	for _, t := range word.Split(nil, text) {
		if t.Kind == word.Plain && t.Rarity == word.Unknown {
			unknown++
		} else if t.Kind != word.Number {
			known++
		}
	}
	return unknown >= 3 && unknown > known
}

func (u unit) tells() bool { return strength(u.signs) >= telling }

// A judge decides on one unit.
type judge struct {
	v      *View
	text   string
	lead   bool // it opens the answer, which is where an outcome usually stands
	strict bool // only outcomes stay
	long   bool
}

func (j judge) cut(dst []Sign, u unit) []Sign {
	plain := !u.tells() && u.cues&(explains|instructs) == 0
	switch {
	case u.shape == code && (j.strict || u.tells()), j.strict && j.long && u.shape != sentence && u.cues&reports == 0:
		return append(dst, j.whole(u))
	case u.shape == code, plain && (!j.strict || j.isOutcome(u)):
		return dst
	case u.shape == row && u.cues&explains == 0 && j.hasValue(u):
		return j.items(dst, u)
	case u.shape == row || u.shape == heading || !j.isOutcome(u) || u.cues&instructs != 0 && !j.lead:
		return append(dst, j.whole(u))
	}
	// The sentence holds an outcome and more. Clauses stay until the explaining starts.
	explaining := false
	for i, c := range u.clauses(j.text) {
		outcome := c.cues&reports != 0 || j.hasPath(c)
		switch {
		case c.cues&explains != 0 && !(outcome && i == 0 && j.lead):
			dst, explaining = append(dst, j.whole(c)), true
		case outcome && (j.lead && !explaining || j.hasPath(c) || !j.tellsBeyondCounts(c) || !j.strict && !explaining),
			j.lead && i == 0 && strength(c.signs) < 3*telling, !explaining && !j.long && j.hasValue(c):
			dst = j.items(dst, c)
		case explaining || c.tells() || j.strict && !j.lead && !j.hasValue(c):
			dst, explaining = append(dst, j.whole(c)), true
		}
	}
	return dst
}

// items appends the key items of a clause that otherwise stays. A small count
// that only happens to be one of the skill's numbers is part of the outcome.
func (j judge) items(dst []Sign, c unit) []Sign {
	for _, s := range c.signs {
		if s.isItem() && !j.isCount(s) && !inPath(j.text, s) && (s.class != term || strings.ContainsAny(j.text[s.Start:s.End], "_.ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
			dst = append(dst, s)
		}
	}
	return dst
}

func (j judge) isCount(s Sign) bool {
	text := j.text[s.Start:s.End]
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	return s.class == number && digits > 0 && digits <= 2 && !strings.ContainsAny(text, ".,%")
}

func (j judge) tellsBeyondCounts(u unit) bool {
	return strength(slices.DeleteFunc(slices.Clone(u.signs), j.isCount)) >= telling
}

// inPath reports whether a sign is part of a file's path, and not an internal name.
func inPath(text string, s Sign) bool {
	before := text[max(0, s.Start-100):s.Start]
	return s.class != name && strings.Contains(before[strings.LastIndexAny(before, " \n")+1:], "/") && s.class > context
}

func (j judge) whole(u unit) Sign {
	s := Sign{Start: u.start, End: u.end, Skill: j.v.Skill(), class: explanation}
	if len(u.signs) > 0 {
		strongest := slices.MaxFunc(u.signs, func(a, b Sign) int { return int(8 * (a.weight - b.weight)) })
		s.Skill, s.class = strongest.Skill, strongest.class
	}
	if rest := strings.TrimLeft(j.text[s.Start:s.End], ",;: "); rest != "" {
		s.Start = s.End - len(rest)
	}
	return s
}

func (j judge) isOutcome(u unit) bool {
	if j.strict && j.long {
		return u.shape == sentence && (j.lead || u.cues&reports != 0)
	}
	return j.lead || u.cues&reports != 0 || j.hasPath(u) || j.hasValue(u)
}

func (j judge) hasPath(u unit) bool {
	for w := range strings.FieldsSeq(j.text[u.start:u.end]) {
		if w = strings.Trim(w, "`*\"'().,;。"); strings.Contains(w, "/") && isFile(w) {
			return true
		}
	}
	return false
}

// hasValue reports whether a unit has what only this one case could have: an id,
// or a precise number that is not the skill's.
func (j judge) hasValue(u unit) bool {
	text := j.text[u.start:u.end]
	for _, t := range word.Split(nil, text) {
		digits, _ := word.Digits(t.Value)
		item := text[t.Start:t.End]
		if t.Kind == word.Number && digits >= 4 || t.Kind == word.Name && len(item)-len(strings.TrimRight(item, "0123456789")) >= 4 {
			if !slices.ContainsFunc(u.signs, func(s Sign) bool { return s.Start == u.start+int(t.Start) }) {
				return true
			}
		}
	}
	return false
}

// Lines appends the sentences of a log or of unlabelled text that speak of a skill in use.
func (v *View) Lines(dst []Sign, x *Index, text string) []Sign {
	signs := v.Signs(nil, x, text)
	if strength(signs) < telling {
		return dst
	}
	from := len(dst)
	for _, u := range split(text, signs) {
		if slices.ContainsFunc(u.signs, Sign.isItem) || strength(u.signs) >= 2*telling {
			dst = append(dst, judge{v: v, text: text}.whole(u))
		}
	}
	return joinNeighbours(dst, from, text)
}

// joinNeighbours makes one removal of those in signs[from:] that only layout separates.
func joinNeighbours(signs []Sign, from int, text string) []Sign {
	out := signs[:from]
	for _, s := range signs[from:] {
		if n := len(out) - 1; n >= from && (s.Start <= out[n].End || strings.Trim(text[out[n].End:s.Start], " \t\r\n-|:=,;") == "") {
			out[n].Start, out[n].End = min(out[n].Start, s.Start), max(out[n].End, s.End)
			if out[n].class == explanation {
				out[n].Skill, out[n].class = s.Skill, s.class
			}
		} else {
			out = append(out, s)
		}
	}
	return out
}
