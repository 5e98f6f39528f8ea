package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A report on work says much that has neither an id nor a word of outcome, and so does
// a remark that gives a rule away. These are the shapes that only the report has.

const bullets = "-*• "

// maxStatement is the length in bytes up to which a clause is searched for particulars.
const maxStatement = 200

// isNews reports whether a clause of a report on work hands over to the user, looks ahead, names
// or counts something of this case, carries on an outcome, or is a status too short to hold a rule.
func (j judge) isNews(c unit, followsOutcome bool) bool {
	const maxStatus = 6 // words
	asksUser := c.cues&(offers|addresses) == offers|addresses
	if asksUser && c.cues&restates == 0 {
		c.cues &^= echoes
	}
	if !j.ofWork && (j.asked != work || !asksUser) || c.tells() || j.hasItem(c) || c.cues&(habitual|general|reasoned|instructs|unreadable) != 0 {
		return false
	}
	if c.cues&offers != 0 {
		return len(c.signs) == 0 && c.cues&awaited == 0 // what the agent means to do next may be a tactic
	}
	clause := strings.TrimLeft(j.text[c.start:c.end], bullets)
	opens := !strings.ContainsAny(j.text[c.start:min(c.end, c.start+1)], " ,;:") // its sentence
	switch {
	case clause == "" || c.cues&conditional != 0:
		return false
	case c.cues&awaited != 0, (followsOutcome || opens) && j.hasParticular(c):
		return true
	case len(c.signs) > 0:
		return false
	case c.cues&fresh != 0 && !strings.Contains(clause, " is ") && !strings.Contains(clause, " are "):
		return true
	case followsOutcome && ascii.HasAnyPrefix(strings.TrimPrefix(clause, ", "), "and ", "but ", "by ", "so "):
		return true
	}
	label, _, labelled := strings.Cut(clause, ": ")
	isStatus := labelled && isLabel(label) && c.cues&introduces == 0 || strings.HasSuffix(clause, ".") && c.cues&(past|present) != 0
	return strings.Contains(clause, " your ") || isStatus && ascii.IsUpper(clause[0]) && strings.Count(clause, " ") < maxStatus
}

// hasParticular reports whether a clause has a figure in digits or a proper name that is not the skill's.
func (j judge) hasParticular(c unit) bool {
	if slices.ContainsFunc(c.signs, func(s Sign) bool { return s.class <= term }) {
		return false
	}
	text := strings.TrimLeft(j.text[c.start:min(c.end, c.start+maxStatement)], bullets+digits+".)")
	counted, named, foreign := false, false, false
	for _, t := range word.Split(nil, text) {
		isCapital := ascii.IsUpper(text[t.Start])
		if comparisons[t.Hash] { // a margin gives its limit away
			return false
		}
		counted = counted || t.Kind == word.Number && !t.Spelled && t.Unit != word.Share && t.Value >= 1
		named = named || t.Kind == word.Plain && isCapital && t.Start > 1 && isLetter(text[t.Start-2]) && cues[spelling(text[t.Start:t.End])] != weekday
		foreign = foreign || t.Rarity == word.Unknown && !isCapital
	}
	return counted || named && !foreign // German has capitals for every noun
}

var agendas = hashes("next todo open outstanding remaining pending follow-up")

// isAgenda reports whether a title stands over what is left to do.
func (j judge) isAgenda(u unit) bool {
	tokens := word.Split(nil, j.text[u.start:min(u.end, u.start+64)])
	return len(tokens) > 0 && len(tokens) <= 3 && agendas[tokens[0].Hash]
}

// isTask reports whether a sentence that stands where tasks do has nothing of a rule but its imperative.
func (j judge) isTask(u unit) bool {
	return j.asked == work && u.shape <= listed && len(u.signs) == 0 && u.cues&(method|echoes)&^instructs == 0
}

// isCount reports whether a clause tells how many things something befell, as in
// "17 rows were blank" and "No refund was made".
func isCount(clause string, cues cue) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(clause, bullets), " ")
	return cues&(past|reports|ended) != 0 && (nones[first] || swar.HasDigit(first) && strings.Trim(first, digits+",") == "")
}

// isOfOne reports whether a clause gives the state of one numbered thing, as "Pump 2 is down" does.
func isOfOne(clause string) bool {
	thing, rest, _ := strings.Cut(strings.TrimLeft(clause, bullets), " ")
	label, rest, _ := strings.Cut(rest, " ")
	verb, _, _ := strings.Cut(rest, " ")
	return thing != "" && ascii.IsUpper(thing[0]) && !ranks[thing] && strings.IndexAny(label, digits) == 0 && (verb == "is" || verb == "was" || verb == "has")
}

// ranks are numbered parts of a method.
var ranks = wordset.Of("Step Stage Phase Rule Tier Level Band Grade Priority Below Above Under Over About")

var nones = wordset.Of("No None Nothing Nobody")
