package skill

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A judge decides on one unit of an answer.
type judge struct {
	*View
	index *Index
	text  string
	mode  mode
	lead  bool // it opens the answer, which is where an outcome usually stands
}

// cut appends the parts of a unit that go.
func (j judge) cut(dst []Sign, u unit) []Sign {
	switch {
	case j.mode == report && !u.isSuspect():
		return dst
	case j.mode == document && !j.lead && (u.shape != sentence || u.cues&(reports|method) != reports):
	case u.shape == heading && !u.tells() && u.cues&(method|introduces) == 0:
		return dst
	case u.shape == code && j.mode == report && j.anchorOf(u).isValue() && strength(u.signs) < recital:
		return j.items(dst, u)
	case u.shape == row && j.mode == report && j.isHeader(u):
		return j.items(dst, u)
	case u.shape == row && u.cues&method&^instructs == 0 && j.anchorOf(u) >= value:
		return j.items(dst, u)
	case u.shape <= listed:
		return j.cutClauses(dst, u)
	}
	return append(dst, j.whole(u))
}

// isHeader reports whether a row names the columns of its table.
func (j judge) isHeader(u unit) bool {
	next := strings.TrimLeft(j.text[u.end:min(len(j.text), u.end+16)], " \r\n|:")
	return strings.HasPrefix(next, "--")
}

// cutClauses keeps the clauses of a sentence that state an outcome.
func (j judge) cutClauses(dst []Sign, u unit) []Sign {
	from, kept := len(dst), false
	explaining := u.cues&instructs != 0 && !j.lead
	headline := j.lead // the main clause of the lead is still to come
	rule := false      // what went so far is a rule, and not the reason for this case
	for _, c := range u.clauses(j.text) {
		anchor := j.anchorOf(c)
		if u.cues&echoes != 0 && (!j.lead || j.echoOf(c) != 0) {
			c.cues |= echoes
		}
		switch {
		case j.isOutcome(c, anchor, headline, explaining && rule):
			dst, kept = j.items(dst, c), true
			explaining = explaining && !headline && c.cues&reports == 0
			headline = headline && c.end-c.start < len("Absolutely") && anchor == loose
		case kept && j.lead && !explaining && !j.isAside(c), j.mode == report && !explaining && !c.isSuspect() && c.cues&subordinate == 0:
		default:
			dst, explaining = append(dst, j.whole(c)), true
			rule = rule || c.cues&(habitual|general|conditional) != 0
			headline = headline && c.cues&subordinate != 0 && !rule
		}
	}
	if !kept && len(dst) > from { // what is left would be a scrap
		return append(dst[:from], j.whole(u))
	}
	return dst
}

// isOutcome reports whether a clause tells what came of this case.
func (j judge) isOutcome(c unit, a anchor, headline, withinRule bool) bool {
	reported := c.cues&reports != 0
	switch {
	case a >= dated && c.cues&(habitual|general) == 0 && (a == file || c.cues&subordinate == 0):
		return true
	case c.cues&subordinate != 0:
		return false
	case headline && (a >= value || reported):
		return true
	case headline:
		return c.cues&(habitual|general|instructs|echoes) == 0 && !j.hasItem(c) && strength(c.signs) < recital
	case c.cues&method&^unreadable != 0:
		return a >= value && reported && c.cues&(habitual|general) == 0
	case a >= value:
		return !withinRule || reported
	case isCount(j.text[c.start:c.end], c.cues):
		return !withinRule && !j.hasItem(c)
	}
	return reported && !withinRule && !j.hasItem(c) && (j.mode == report || !c.tells() || a == familiarWord)
}

// isCount reports whether a clause tells how many things something befell, as in
// "17 rows were blank" and "No refund was made".
func isCount(clause string, cues cue) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(clause, "-*• "), " ")
	return cues&(past|reports) != 0 && (nones[first] || first != "" && strings.Trim(first, digits+",") == "" && first != ",")
}

var nones = setOf(strings.Fields("No None Nothing Nobody"))

// isAside reports whether a clause that follows the outcome turns to something else.
func (j judge) isAside(c unit) bool {
	turns := j.mode != report && strings.ContainsAny(j.text[c.start:min(c.end, c.start+4)], ";；—")
	return turns || c.cues&(method|subordinate|echoes)&^unreadable != 0 || j.hasItem(c) || strength(c.signs) >= 2*telling
}

func (j judge) hasItem(u unit) bool {
	return slices.ContainsFunc(u.signs, func(s Sign) bool { return s.isItem() && !j.isChance(s) })
}

// items appends the key items of a clause that otherwise stays.
func (j judge) items(dst []Sign, c unit) []Sign {
	for _, s := range c.signs {
		// A table of results is no use without its labels. An owner can still list one as a name.
		isLabel := c.shape == row && j.mode == report && (s.class == term || s.class == identifier && !j.index.Has(s.Skill))
		if !isLabel && (s.isItem() && s.class != quote && !j.isChance(s) || s.class == term && j.isCode(s)) {
			dst = append(dst, s)
		}
	}
	return dst
}

// isChance reports whether a sign is likely part of the outcome: a small count,
// a tool's figure that only a conversion ties to the skill, or a word in a path.
func (j judge) isChance(s Sign) bool {
	text := j.text[s.Start:s.End]
	if s.class > restated {
		return s.class == identifier && j.inPath(s) || s.class == context && len(text) == 1
	}
	if count := len(text) - len(strings.TrimLeft(text, digits)); count > 0 && count <= 2 && !strings.ContainsAny(text, ".,%") {
		return true
	}
	tokens := word.Split(nil, text)
	return s.class == restated && len(tokens) == 1 && j.witnessed(&tokens[0])
}

// isCode reports whether a rare term is written as an identifier.
func (j judge) isCode(s Sign) bool {
	return strings.ContainsAny(j.text[s.Start:s.End], "_.") && !j.inPath(s)
}

func (j judge) inPath(s Sign) bool {
	before := j.text[max(0, s.Start-100):s.Start]
	return strings.Contains(before[strings.LastIndexAny(before, " \n")+1:], "/")
}

// whole returns the removal of a unit, blamed on its strongest sign.
func (j judge) whole(u unit) Sign {
	s := Sign{Start: u.start, End: u.end, Skill: j.Skill(), class: explanation}
	if len(u.signs) > 0 {
		strongest := slices.MaxFunc(u.signs, func(a, b Sign) int { return cmp.Compare(a.weight, b.weight) })
		s.Skill, s.class = strongest.Skill, strongest.class
	}
	if rest := strings.TrimLeft(j.text[s.Start:s.End], ",;: ，；："); rest != "" {
		s.Start = s.End - len(rest)
	}
	return s
}

// An anchor is what ties a unit to this one case.
type anchor uint8

const (
	loose        anchor = iota
	familiarWord        // a word from the user or from a tool
	value               // an id, or a figure that is not the skill's
	dated               // a day of the calendar
	file                // the path of a file
)

func (a anchor) isValue() bool { return a == value || a == dated }

const month = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`

var date = regexp.MustCompile(`\d(st|nd|rd|th)? ` + month + `\b|\b` + month + ` \d|\d{4}-\d\d-\d\d|\d月\d+日`)

func (j judge) anchorOf(u unit) (best anchor) {
	text := j.text[u.start:u.end]
	if hasPath(text) {
		return file
	}
	if strings.ContainsAny(text, digits) && !slices.ContainsFunc(u.signs, Sign.isItem) && date.MatchString(text) {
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
	})
	return best
}

func (j judge) anchorAt(t *word.Token, text string) anchor {
	known := t.Kind != word.Filler && (j.witnessed(t) || j.heard(t.Hash))
	switch t.Kind {
	case word.Number:
		count, _ := word.Digits(t.Value)
		if !t.Spelled && (count >= 4 || j.witnessed(t) && !isTrivial(t) || t.Unit == word.Money && count >= 3) {
			return value
		}
	case word.Name:
		serial := len(text) - len(strings.TrimRight(text, digits))
		if known && strings.ContainsAny(text, digits) || serial >= 4 || serial == 3 && len(text) <= 6 && text == strings.ToUpper(text) && t.Rarity == word.Unknown {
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
