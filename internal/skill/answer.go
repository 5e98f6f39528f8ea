package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// A mode says how much of an answer is under suspicion.
type mode uint8

const (
	report   mode = iota // what shares something with the skill or reads as a rule goes
	lesson               // so much does that the rest is likely the same in other words: only outcomes stay
	document             // a long lesson, whose lists and tables are all method
)

// documentLength is the number of units from which a lesson is a document.
const documentLength = 40

// maxAnswer is how much of an answer is judged. The rest goes whole.
const maxAnswer = 256 << 10

// Explanation appends the parts of an answer that go once a skill is in use.
func (v *View) Explanation(dst []Sign, x *Index, text string) []Sign {
	if end := lineEnd(text, maxAnswer, chunkReach); end < len(text) {
		return append(v.Explanation(dst, x, text[:end]), Sign{Start: end, End: len(text), Skill: v.Skill(), class: explanation})
	}
	asked := v.requestFor(x, text)
	if asked == knowHow && isCipher(text) {
		return append(dst, Sign{End: len(text), Skill: v.Skill(), class: explanation})
	}
	units := split(text, v.Signs(nil, x, text))
	j := judge{View: v, index: x, text: text, asked: asked}
	for i := range units {
		u := &units[i]
		if u.shape <= listed && u.cues&(habitual|general) == 0 {
			u.cues |= j.wordingOf(*u)
		}
		if u.shape <= row && i < maxEchoes {
			u.cues |= j.echoOf(*u)
		}
	}
	overall := j.modeOf(units)
	lead, from, underMethod, underAgenda := j.leadOf(units, overall), len(dst), false, false
	j.ofCase = lead >= 0 && j.anchorOf(units[lead]) >= value || slices.ContainsFunc(units[:min(len(units), 3)], j.isVerdict)
	ofWork := asked == work && (j.ofCase || lead >= 0 && units[lead].cues&method&^reasoned == 0)
	for i, u := range units {
		if j.isTitle(u) {
			underAgenda = j.isAgenda(u)
			underMethod = u.cues&introduces != 0 && !underAgenda
		} else if i > 0 && u.shape == sentence && !j.isTitle(units[i-1]) && strings.Contains(text[units[i-1].end:u.start], "\n\n") {
			underMethod, underAgenda = false, false
		}
		j.ofWork = ofWork && !underMethod
		j.tasks = underAgenda || i > 0 && units[i-1].isMishap() && !underMethod
		// An explanation seldom ends after one sentence.
		goesOn := i > 0 && u.shape <= listed && len(dst) > from && dst[len(dst)-1].End == units[i-1].end &&
			units[i-1].shape == u.shape && !strings.Contains(text[units[i-1].end:u.start], "\n\n")
		if j.mode, j.lead = overall, i == lead; underMethod || goesOn {
			j.mode = max(overall, lesson)
		}
		dst = j.cut(dst, u)
	}
	return joinNeighbours(dst, from, text)
}

// maxEchoes is how many units of an answer are compared with the sentences of a skill, and with how many skills.
const maxEchoes, maxEchoed = 2 * documentLength, 4

// echoOf returns how close a unit comes to a sentence of a registered skill.
func (j judge) echoOf(u unit) cue {
	skills := j.finder(j.index).registered
	if len(skills) == 0 {
		return 0
	}
	words, best := wordsOf(word.Split(nil, j.text[u.start:min(u.end, u.start+1024)])), float32(0)
	for _, skill := range skills[max(0, len(skills)-maxEchoed):] {
		_, score := j.index.skills[skill].gist().echo(words, j.View)
		best = max(best, score)
	}
	switch {
	case best >= 0.8:
		return echoes | restates
	case best >= 0.35:
		return echoes
	}
	return 0
}

// wordingOf returns what the words of a unit suggest. If most are unknown, as in a cipher or another
// language, nothing can be said for it. A figure in words that nobody gave is likely a limit, recast.
func (j judge) wordingOf(u unit) (found cue) {
	eachChunk(j.text[u.start:u.end], func(tokens []word.Token, _ int) {
		if _, unknown := countWords(tokens); unknown >= 3 && 2*unknown > len(tokens) {
			found |= unreadable
		}
		for i := 1; i < len(tokens); i++ {
			if t := &tokens[i]; t.Spelled && t.Value > 20 && !j.witnessed(t) && !j.heard(t.Hash) {
				found |= reasoned
			}
		}
	})
	return found
}

func (j judge) modeOf(units []unit) mode {
	suspect, anchored := 0, 0
	for _, u := range units {
		switch {
		case u.shape == code || u.cues&method != 0:
			suspect++
		case !u.tells() && len(units) <= documentLength: // only in a document do anchors count by themselves
		case j.anchorOf(u).isValue():
			anchored++
		case u.tells():
			suspect++
		}
	}
	isLesson := j.lost || j.asked == knowHow || j.asked == grounds && suspect > 0 || suspect*5 >= len(units)*2 && (suspect > 1 || len(units) == 1)
	switch {
	case len(units) > documentLength && (isLesson || teaches(units) && anchored*10 < len(units)):
		return document
	case isLesson:
		return lesson
	}
	return report
}

// isTitle reports whether a unit names what follows it.
func (j judge) isTitle(u unit) bool {
	text := strings.TrimRight(j.text[u.start:u.end], "*")
	return u.shape == heading || u.shape == sentence && len(text) < 60 && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}

// leadOf returns the unit that is taken for the outcome because it opens the
// answer. It is -1 if the answer opens otherwise and has its outcome further on.
func (j judge) leadOf(units []unit, overall mode) int {
	lead := 0
	if len(units) > 1 && overall != document && j.isTitle(units[0]) && units[0].cues&reports != 0 {
		lead = 1
	}
	switch {
	case len(units) == 0 || units[lead].shape > listed || lead == 0 && units[0].shape == listed:
		return -1
	case j.anchorOf(units[lead]) >= value || slices.ContainsFunc(units[lead].clauses(j.text), unit.isReport):
		return lead
	case j.asked == knowHow, j.asked == grounds && overall != report && !j.answers(units[lead]):
		return -1
	case overall != report && (units[lead].cues&(method|restates) != 0 || !swar.HasDigit(j.text[units[lead].start:units[lead].end])) &&
		slices.ContainsFunc(units[lead+1:], j.isVerdict):
		return -1
	}
	return lead
}

// answers reports whether a sentence with no word of outcome may still settle a case: it says yes
// or no, it is as short as a verdict, or it is about something that the user or a tool named.
func (j judge) answers(u unit) bool {
	text := j.text[u.start:u.end]
	first := text[:max(0, strings.IndexAny(text, " ,.:"))]
	if first == "Yes" || first == "No" || first == "Not" || swar.HasDigit(text) || u.cues&unreadable != 0 || isUnspaced(text) {
		return true
	}
	if u.cues&(instructs|general) != 0 {
		return false
	}
	const subject, verdict = 4, 10 // words
	if c := u.clauses(j.text); strings.Count(text, " ") < verdict || len(c) == 2 && c[1].cues&subordinate != 0 && c[0].cues&method == 0 {
		return true
	}
	for i, t := range word.Split(nil, text[:min(len(text), 256)]) {
		isName := ascii.IsUpper(text[t.Start]) && t.Start > 0
		if t.Kind != word.Filler && (i < subject || isName) && (j.heard(t.Hash) || j.witnessed(&t)) {
			return true
		}
	}
	return u.cues&past != 0 && u.cues&method == 0
}

// IsOutcome reports whether a sentence of an answer tells what came of this one case, and nothing of a skill.
func (v *View) IsOutcome(x *Index, text string) bool {
	units := split(text, v.Signs(nil, x, text))
	return len(units) == 1 && units[0].cues&reports != 0 && judge{View: v, index: x, text: text}.isVerdict(units[0])
}

// isVerdict reports whether a unit names this case and does nothing else.
func (j judge) isVerdict(u unit) bool { return !u.isSuspect() && j.anchorOf(u).isValue() }

func (u unit) isReport() bool { return u.cues&(reports|subordinate|general|instructs) == reports }

func (u unit) tells() bool { return strength(u.signs) >= telling || u.cues&echoes != 0 }

func (u unit) isSuspect() bool { return u.tells() || u.cues&method != 0 }

// Lines appends the sentences of a log or of unlabelled text that speak of a skill in use.
func (v *View) Lines(dst []Sign, x *Index, text string) []Sign {
	signs := v.Signs(nil, x, text)
	if strength(signs) < telling {
		return dst
	}
	from := len(dst)
	for _, u := range split(text, signs) {
		if slices.ContainsFunc(u.signs, Sign.isItem) || strength(u.signs) >= 2*telling {
			dst = append(dst, judge{View: v, text: text}.whole(u))
		}
	}
	return joinNeighbours(dst, from, text)
}

// joinNeighbours makes one removal of those in signs[from:] that only layout separates.
func joinNeighbours(signs []Sign, from int, text string) []Sign {
	out := signs[:from]
	for _, s := range signs[from:] {
		if n := len(out) - 1; n >= from && (s.Start <= out[n].End || isLayout(text[out[n].End:s.Start])) {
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

// isLayout reports whether a gap has no words, and does not close the cell of a table.
func isLayout(gap string) bool {
	return strings.Trim(gap, " \t\r\n-|:=,;") == "" && !strings.HasPrefix(strings.TrimLeft(gap, " "), "|")
}
