package skill

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A judge decides on one unit of an answer.
type judge struct {
	*View
	index  *Index
	text   string
	mode   mode
	asked  request
	ofCase bool // the answer opens with a figure, an id or a file of this case
	ofWork bool // the answer opens with what came of a request for work, and has not turned to method
	tasks  bool // it stands under a title such as "Next steps", or after a mishap
	lead   bool // it opens the answer, which is where an outcome usually stands
}

// cut appends the parts of a unit that go.
func (j judge) cut(dst []Sign, u unit) []Sign {
	switch {
	case j.mode == report && !u.isSuspect():
		return dst
	case j.mode == document && !j.lead && (u.shape != sentence || u.cues&(reports|method) != reports):
	case u.shape <= listed && u.isMishap(), j.tasks && j.isTask(u):
		return j.items(dst, u)
	case u.shape == heading && !u.tells() && u.cues&(method|introduces) == 0:
		return dst
	case u.shape == code && j.mode == report && j.anchorOf(u).isValue() && strength(u.signs) < recital:
		return j.items(dst, u)
	case u.shape == row && j.mode == report && j.isHeader(u):
		return j.items(dst, u)
	case u.shape == row && u.cues&method&^instructs == 0 && j.anchorOf(u) >= value:
		return j.items(dst, u)
	case u.shape == row && j.ofCase && !u.tells() && j.isHeader(u):
		return j.items(dst, u)
	case u.shape == row && j.ofCase && u.cues&method == 0 && j.hasOwnFigure(u):
		return j.figures(dst, u)
	case u.shape <= listed:
		return j.cutClauses(dst, u)
	}
	return append(dst, j.whole(u))
}

// isMishap reports whether a sentence only tells what went wrong. Its reason is evidence too.
func (u unit) isMishap() bool {
	rules := restates | method&^reasoned
	if u.cues&(past|ended) != 0 {
		rules &^= conditional
	}
	return u.cues&(fails|rules) == fails && strength(u.signs) < telling && !slices.ContainsFunc(u.signs, Sign.isItem)
}

// hasOwnFigure reports whether a cell of a row is just a figure with its unit, and none of the skill's.
func (j judge) hasOwnFigure(u unit) bool {
	end := u.start
	for cell := range strings.SplitAfterSeq(j.text[u.start:u.end], "|") {
		start := end
		end += len(cell)
		figure, unit, _ := strings.Cut(strings.Trim(cell, "|*$€£% "), " ")
		isSkills := func(s Sign) bool { return s.class <= restated && s.Start >= start && s.End <= end }
		// A single digit may be a weight, which is too small to be a key item.
		if (len(figure) > 1 || figure != "" && u.cues&reports != 0) && strings.Trim(figure, digits+".,") == "" &&
			!strings.Contains(unit, " ") && !slices.ContainsFunc(u.signs, isSkills) {
			return true
		}
	}
	return false
}

// figures appends the key items of a row, and all its numbers that are the skill's.
func (j judge) figures(dst []Sign, u unit) []Sign {
	for _, s := range u.signs {
		if s.class <= restated || s.isItem() && s.class != quote {
			dst = append(dst, s)
		}
	}
	return dst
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
	follows := false   // the clause before was an outcome
	goesOn := false    // and it named this case
	for _, c := range u.clauses(j.text) {
		if j.lead && u.cues&echoes != 0 {
			c.cues |= j.echoOf(c)
		} else {
			c.cues |= u.cues & (echoes | restates)
			if u.cues&echoes != 0 && u.cues&(habitual|general) != 0 { // what leads up to a rule is its premise
				c.cues &^= past
				c.cues |= restates
			}
		}
		if u.cues&reasoned != 0 {
			c.cues |= j.wordingOf(c) & reasoned
		}
		clause, anchor := j.text[c.start:c.end], j.anchorOf(c)
		if goesOn && strings.HasPrefix(clause, " and ") && c.cues&(method|restates) == 0 && !j.hasItem(c) {
			anchor = max(anchor, value) // it has the same subject
		}
		headline = headline || j.lead && !kept && strings.HasPrefix(clause, ", so ") && c.cues&echoes == 0
		isOutcome := j.isOutcome(c, anchor, headline, explaining && rule, follows)
		switch follows, goesOn = isOutcome, isOutcome && anchor >= value; {
		case isOutcome:
			dst, kept = j.items(dst, c), true
			explaining = explaining && !headline && c.cues&reports == 0
			headline = headline && c.end-c.start < len("Absolutely") && anchor == loose
		case kept && j.lead && !explaining && !j.isAside(c):
		case j.mode == report && !explaining && !c.isSuspect() && c.cues&subordinate == 0 && !strings.HasPrefix(clause, "I "):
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
func (j judge) isOutcome(c unit, a anchor, headline, withinRule, follows bool) bool {
	reported := c.cues&reports != 0
	switch {
	case a >= dated && c.cues&(habitual|general) == 0 && (a == file || c.cues&subordinate == 0):
		return true
	case c.cues&subordinate != 0:
		return false
	case headline && (a >= value || reported):
		return true
	case headline && a == loose && (c.cues&restates != 0 || c.cues&echoes != 0 && j.mode != report || len(c.signs) > 0 && !strings.ContainsFunc(j.text[c.start:c.end], unicode.IsLetter)):
		return false
	case headline:
		return c.cues&(habitual|general|instructs) == 0 && j.wordingOf(c)&reasoned == 0 && !j.hasItem(c) && strength(c.signs) < recital
	case j.isNews(c, follows) && !withinRule:
		return true
	case c.cues&method&^unreadable != 0:
		return a >= value && reported && c.cues&(habitual|general) == 0
	case a >= value:
		return !withinRule || reported
	case isCount(j.text[c.start:c.end], c.cues), c.cues&restates == 0 && isOfOne(j.text[c.start:c.end]):
		return !withinRule && !j.hasItem(c)
	case j.mode != report && (c.cues&(restates|past) == restates || a == loose && (c.cues&restates != 0 || strength(c.signs) >= telling)):
		return false
	}
	return reported && !withinRule && !j.hasItem(c)
}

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

// isChance reports whether a sign is likely part of the outcome: a small count, part of a time
// or a date, a tool's figure that only a conversion ties to the skill, or a word in a path.
func (j judge) isChance(s Sign) bool {
	text := j.text[s.Start:s.End]
	if s.class > restated {
		return s.class == identifier && j.inPath(s)
	}
	tokens := word.Split(nil, text)
	if len(tokens) != 1 {
		return false
	}
	counts := tokens[0].Unit == word.Bare && strings.HasPrefix(j.text[s.End:], " ")
	if figure := strings.TrimLeft(text, digits); len(figure) < len(text) && len(text)-len(figure) <= 2 && !strings.ContainsAny(text, ".,%") {
		return counts || j.witnessed(&tokens[0]) || figure == "" && j.inOtherDate(s)
	}
	return s.class == restated && (counts || j.witnessed(&tokens[0]))
}

// inOtherDate reports whether a sign is part of a time or a date that its skill does not
// mention. Only a registered skill has its text at hand to tell.
func (j judge) inOtherDate(s Sign) bool {
	date, skills := dateAround(j.text, s.Start, s.End), j.index.byName[s.Skill]
	mentions := func(i uint32) bool { return strings.Contains(j.index.skills[i].Text, strings.TrimPrefix(date, "0")) }
	return date != "" && len(skills) > 0 && !slices.ContainsFunc(skills, mentions)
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
