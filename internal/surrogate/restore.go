package surrogate

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/hidden"
	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A Restorer puts the real values back into one text that arrives in pieces.
// However the text is cut, the result is the same.
type Restorer struct {
	table *Table
	sent  string
	noted hidden.Set // may be nil
	// text[:at] has been returned, and is kept as the context of the rest.
	text   string
	at     int
	inWord bool // text[at] continues a word that is too long to be a surrogate
}

// lookBehind is the most bytes before a match that decide it.
const lookBehind = 32

// NewRestorer returns a restorer for the answer to a request. A word that was
// sent in the request is never taken for a misspelt surrogate.
func (t *Table) NewRestorer(sent string) *Restorer { return &Restorer{table: t, sent: sent} }

// Restore returns a whole text with its real values, and adds those to noted unless it is nil.
func (t *Table) Restore(text, sent string, noted hidden.Set) string {
	return (&Restorer{table: t, sent: sent, noted: noted}).advance(text, true)
}

// Push adds a piece, and returns as much as cannot be part of an unfinished surrogate.
func (r *Restorer) Push(piece string) string { return r.advance(piece, false) }

func (r *Restorer) advance(piece string, final bool) string {
	if len(r.table.entries) == 0 {
		return piece
	}
	r.text += piece
	text := r.text
	for size := 1; !final && size < utf8.UTFMax && size <= len(text)-r.at; size++ {
		if tail := text[len(text)-size:]; utf8.RuneStart(tail[0]) && !utf8.FullRuneInString(tail) {
			text = text[:len(text)-size]
			break
		}
	}
	var out strings.Builder
	copied := r.at
	for r.at < len(text) {
		w := prose.WordAt(text, r.at)
		long := w.End-w.Start > maxValue || r.inWord && w.Start == r.at && !prose.EndsWord(text, r.at)
		if r.at = w.Start; w.Start == len(text) || long {
			r.at, r.inWord = w.End, long && w.End == len(text)
			continue
		}
		if r.inWord = false; prose.AfterEscape(text, w) {
			r.at++
			continue
		}
		if !final && len(text) < r.horizon(text, w) {
			break
		}
		real, end, ok := r.match(text, w)
		if r.at = w.End; ok {
			out.WriteString(text[copied:w.Start])
			out.WriteString(real.Text)
			if copied, r.at = end, end; r.noted != nil {
				r.noted.Add(real.Kind, real.Text, 0, len(real.Text))
			}
		}
	}
	out.WriteString(text[copied:r.at])
	drop := max(0, r.at-lookBehind)
	r.text, r.at = r.text[drop:], r.at-drop
	return out.String()
}

// horizon returns how long the text must be before the match at w is certain.
func (r *Restorer) horizon(text string, w prose.Word) int {
	t, end := r.table, w.End
	if lengths := t.fake.Lengths[w.Hash]; len(lengths) > 0 {
		end = max(end, w.Start+lengths[0])
	}
	if t.phones && ascii.IsDigit(text[w.Start]) || len(t.days) > 0 && prose.MayStartDate(text[w.Start:w.End]) {
		end = max(end, w.Start+max(phoneSpan, prose.DateSpan))
	}
	return end + 1
}

// match returns the real value of the surrogate that starts at w.
func (r *Restorer) match(text string, w prose.Word) (real Value, end int, ok bool) {
	t, first := r.table, text[w.Start:w.End]
	at, end, ok := t.fake.Match(text, w, len(t.entries))
	if len(t.days) > 0 && prose.MayStartDate(first) {
		if d, isDate := prose.ReadDate(text, w.Start, t.dayFirst); isDate && (!ok || w.Start+len(d.Text) > end) {
			day, ok := t.restoreDate(d)
			return Value{Date, day}, w.Start + len(d.Text), ok
		}
	}
	if ok {
		e := t.entries[at]
		return Value{e.Kind, prose.Recase(e.Real, e.Fake, text[w.Start:end])}, end, true
	}
	if t.phones && ascii.IsDigit(first[0]) {
		if at, end, ok = matchPhone(&t.fake, text, w.Start); ok {
			return Value{Phone, withTail(text[w.Start:end], t.entries[at].Real)}, end, true
		}
	}
	real, ok = r.nearly(text[max(0, w.Start-lookBehind):w.Start], first)
	return real, w.End, ok
}

// minMisspelt is the length of the shortest surrogate whose misspellings are restored.
const minMisspelt = 6

// nearly restores the plural of a surrogate, a word that is one slip away from just
// one, and a surname that starts right and follows its first name.
func (r *Restorer) nearly(before, first string) (real Value, ok bool) {
	if len(first) < minMisspelt-1 || !prose.IsCapital(first) {
		return Value{}, false
	}
	t := r.table
	if stem := first[:len(first)-1]; strings.EqualFold(first[len(stem):], "s") {
		if e, ok := t.find(&t.fake, stem); ok {
			return Value{e.Kind, prose.Recase(e.Real, e.Fake, stem) + first[len(stem):]}, true
		}
	}
	var near entry
	for _, e := range t.entries[max(0, len(t.entries)-recent):] {
		if at := strings.LastIndexByte(e.Fake, ' ') + 1; at > 0 && e.Kind == Name && strings.HasSuffix(before, e.Fake[:at]) && strings.HasPrefix(e.Fake[at:], first[:4]) {
			e, _ = t.find(&t.fake, e.Fake[at:])
		} else if len(e.Fake) < minMisspelt || prose.Folded[e.Fake[0]] != prose.Folded[first[0]] || !wordset.OneSlipApart(first, e.Fake) {
			continue
		}
		if strings.EqualFold(near.Fake, e.Fake) {
			continue
		}
		if near.Fake != "" {
			return Value{}, false
		}
		near = e
	}
	_, isName := prose.Lists().Genders[prose.Fold(first)]
	if near.Fake == "" || isName || word.IsEveryday(first) || hasWord(r.sent, first) {
		return Value{}, false
	}
	return Value{near.Kind, prose.Recase(near.Real, "", first)}, true
}

func hasWord(text, word string) bool {
	for {
		at := strings.Index(text, word)
		if at < 0 || prose.EndsWord(text, at+len(word)) {
			return at >= 0
		}
		text = text[at+len(word):]
	}
}
