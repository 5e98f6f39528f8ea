package people

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// adjoining scales the threshold for a word that touches a finding: half a name
// left behind is still a leak.
const adjoining = 0.4

// userOdds multiplies the odds of a finding in what a person wrote. People write
// about people far more often than programs do.
const userOdds = 2.5

// maxPieces is the most lines or cells in one address. Without a limit, one would
// run on down a table.
const maxPieces = 6

// A span is a run of tokens with one label.
type span struct {
	label      tagger.Label
	start, end int
	last       int     // the start of its last token
	best, sum  float32 // of its tokens' confidence
	tokens     int
	entry      tagger.Entry // of its last token
	han        bool         // its last token is a Han character
	worded     bool         // it has more than numbers
	number     bool         // it has a number
	street     bool         // it has a street word
	follows    int          // the number of pieces of an address that came just before it
}

// tag walks the text and joins the labelled tokens into findings.
func (d *Detector) tag(dst []trace.Finding, s trace.Segment, first tagger.Call, joined *[]int) []trace.Finding {
	var (
		w    tagger.Walker
		open span
	)
	w.Start(d.model, s.Text, first)
	for w.Next() {
		t := w.Token()
		label, confidence := d.judge(d.model.Score(w.Features()), t, s.Role)
		if confidence < spreadFrom && ascii.At(s.Text, t.Start-2) == '(' && isPersonArgument(s.Text, t) {
			label, confidence = tagger.Name, spreadFrom
		}
		if label == tagger.Neither && open.label == tagger.Neither {
			continue
		}
		if label != open.label || !open.joins(s.Text, t) {
			known := len(dst)
			dst = d.emit(dst, s.Text, s.Field, &open)
			next := span{label: label, start: t.Start}
			if len(dst) > known && open.label == tagger.Address {
				next.follows = (open.follows + 1) % maxPieces
			}
			open = next
		}
		open.add(t, confidence)
		if open.best >= min(d.thresholds[label], DefaultThreshold) {
			w.Mark(label)
		}
	}
	*joined = append(*joined, w.Joined...)
	return d.emit(dst, s.Text, s.Field, &open)
}

// judge picks a token's label. Doubt about the kind is no doubt that the word must
// go, so the confidence covers both kinds.
func (d *Detector) judge(p [tagger.Labels]float32, t *tagger.Token, role trace.Role) (tagger.Label, float32) {
	label, either := tagger.Name, p[tagger.Name]+p[tagger.Address]
	if p[tagger.Address] > p[tagger.Name] {
		label = tagger.Address
	}
	least := min(1, d.thresholds[label])
	if t.Shape != tagger.Han { // with no spaces to bound a name, leniency takes its neighbours too
		least *= adjoining
		if role == trace.User {
			either *= userOdds
		}
	}
	confidence := either / (either + p[tagger.Neither])
	if confidence < least {
		return tagger.Neither, 0
	}
	return label, confidence
}

func (s *span) add(t *tagger.Token, confidence float32) {
	s.end, s.best, s.sum = t.End, max(s.best, confidence), s.sum+confidence
	s.tokens++
	s.last = t.Start
	s.entry = t.Entry
	s.worded = s.worded || t.Shape != tagger.Number
	s.han = t.Shape == tagger.Han
	s.number = s.number || t.Shape >= tagger.Number
	s.street = s.street || t.Entry.Level(tagger.Cue) == tagger.StreetCue
}

// emit appends s if it is sure enough. A name is as sure as its surest word. An
// address must convince as a whole.
func (d *Detector) emit(dst []trace.Finding, text, field string, s *span) []trace.Finding {
	var confidence float32
	switch s.label {
	case tagger.Name:
		confidence = s.nameConfidence(text)
	case tagger.Address:
		mean := s.sum / float32(s.tokens)
		shaped := s.street || s.number && mean >= trace.Sure || mean >= convincing
		if s.follows > 0 || s.worded && shaped && s.tokens-hexNumbers(text[s.start:s.end]) > 1 {
			confidence = mean
		}
	}
	if confidence == 0 || confidence < d.thresholds[s.label] {
		return dst
	}
	if s.label == tagger.Name && !s.han && (s.namesAThing(text, field) || s.isBrand(text) || d.isNamedThing(text, s) || s.isEverydayWord(text)) {
		return dst
	}
	if s.label == tagger.Name && s.han {
		s.end += restOfGivenName(text[s.start:s.end], text[s.end:])
	}
	if s.label == tagger.Address && s.follows == 0 {
		s.start = addressStart(text, s.start)
		if d.isNoHome(text, s) || s.isSiteOnStreet(text) && !followsName(dst, s.start) {
			return dst
		}
		if s.start += idLength(text[s.start:s.end]); s.start == s.end {
			return dst
		}
	}
	return arena.Push(dst, finding(s.label, s.start, s.end, confidence, ruleModel))
}

// hexNumbers counts the tokens that do nothing to make an address, as in "Block 0x2f".
func hexNumbers(text string) int {
	return swar.Count(strings.HasPrefix(text, "0x")) + strings.Count(text, " 0x")
}

func (s *span) nameConfidence(text string) float32 {
	switch {
	case s.end-s.start == 1:
		return 0
	case s.han && (s.tokens == 1 && s.best < convincing || startsCompany(text[s.end:])):
		return 0
	case s.tokens <= 2 && startsDate(text[s.start:]):
		return 0
	case !s.han && s.tokens == 1:
		return loneWordConfidence(s.entry, s.best)
	case !s.han && s.best < certain && s.endsInThing(text):
		return min(s.best, loneConfidence)
	}
	return s.best
}

// loneWordConfidence doubts a name of one word, unless it is a well-known one.
// A surname alone is as often a firm.
func loneWordConfidence(e tagger.Entry, score float32) float32 {
	personal := e.Level(tagger.Personal)
	switch {
	case score >= certain, personal >= 5 && e.Level(tagger.Given)+e.Level(tagger.Lone) > 0 && identifies(e):
		return score
	case e.Level(tagger.Place) < 2:
	case personal > 0 && personal < 4 && score < 0.98, e.Level(tagger.Given)+e.Level(tagger.Surname) == 0 && score < loneConfidence:
		return 0
	}
	return min(score, loneConfidence)
}

// endsInThing reports whether the last word is an everyday one that suggests a
// title or a phrase, as in "Viola Concertos" and "Milo export".
func (s *span) endsInThing(text string) bool {
	dropsCase := ascii.IsUpper(text[s.start]) && text[s.last]-'a' < 26
	return s.entry.Level(tagger.Common) > 0 && (dropsCase || s.entry.Level(tagger.Given)+s.entry.Level(tagger.Surname) == 0)
}

// startsDate reports whether text starts like "Tue Jan 6".
func startsDate(text string) bool {
	return len(text) > len("Tue Jan ") && text[3] == ' ' && tagger.IsMonth(text[4:7]) && shortDate().MatchString(text)
}

var shortDate = lazy.Pattern(`^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \w{3}  ?\d`)

// loneConfidence caps a single word that is no well-known name. It may be a product
// or a place, so it goes here but is not looked for elsewhere.
const loneConfidence = 0.8

// certain is the confidence at which the context outweighs any doubt about a word.
const certain = 0.998

// restOfGivenName returns the length of a last Han character after a name that has only one since its space.
// The model seldom saw a name written with a space, and so stops early.
func restOfGivenName(name, after string) int {
	next, size := utf8.DecodeRuneInString(after)
	then, _ := utf8.DecodeRuneInString(after[size:])
	if _, given, _ := strings.Cut(name, " "); len(given) != len("名") || !unicode.Is(unicode.Han, next) || unicode.Is(unicode.Han, then) {
		return 0
	}
	return size
}

// startsCompany reports whether text starts with what follows a firm's name. It leaves
// out words like 公司 and 银行, which follow people too.
func startsCompany(text string) bool {
	switch text[:min(len(text), len("电器"))] {
	case "电器", "食品", "精密", "科技", "集团", "实业", "控股", "能源", "化工", "传媒", "重工", "机械", "制药", "有限":
		return true
	}
	return false
}

// convincing is the confidence that lets a weak shape stand: a name of one Han
// character, or an address with neither a number nor a street word.
const convincing = 0.9

// The model reads forwards, and can be late to see that an address has begun.
var (
	unitBefore  = lazy.Pattern(`\b(?:(?i:unit|flat|apt|apartment|suite|ste|floor|room|plot|block|no)\.? #?\d\w{0,4}|[A-Z]-\d{1,4}),? $`)
	houseBefore = lazy.Pattern(`(?:^|[\s"'(])(\d{1,5}[A-Za-z]? (?:[NSEWnsew]\.? )?)$`)
)

// addressStart takes in the house number and the flat before an address.
func addressStart(text string, start int) int {
	const reach = 20
	if start == 0 || text[start-1] != ' ' || !strings.ContainsAny(text[max(0, start-reach):start], "0123456789") {
		return start
	}
	if m := houseBefore().FindStringSubmatch(text[max(0, start-reach):start]); m != nil && tagger.Read(text, start).Shape != tagger.Number {
		start -= len(m[1])
	}
	return start - len(unitBefore().FindString(text[max(0, start-reach):start]))
}

// joins reports whether the gap before t may lie inside one finding. Quotes,
// brackets, cell borders and line ends never do, so the text keeps its structure.
func (s *span) joins(text string, t *tagger.Token) bool {
	switch gap := text[s.end:t.Start]; {
	case gap == "", gap == " ":
		return s.label != tagger.Neither
	case s.label == tagger.Name:
		endsSentence := strings.HasPrefix(gap, ".") && s.end-s.last > len("Prof")
		return len(gap) <= 3 && gap[0] != ',' && strings.Trim(gap, " .-'’·\u00a0") == "" && !endsSentence
	case s.label == tagger.Address:
		return gap != "," && len(gap) <= 6 && strings.Trim(gap, " .,-–'’/#º°ª\u00a0") == ""
	}
	return false
}
