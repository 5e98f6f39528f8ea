package tagger

// The context of a token, in tokens.
const (
	behind = 3
	ahead  = 4
	window = behind + 1 + ahead
)

// A Walker visits the tokens of a text that are worth scoring, in order:
//
//	for w.Next() {
//		w.Mark(decide(w.Token(), w.Features()))
//	}
//
// It reads each byte a bounded number of times, and allocates only for Joined.
type Walker struct {
	Joined []int // see [Model.Skim]

	model  *Model
	text   string
	tokens [window]Token // a ring, with the current token at index at
	labels [window]Label
	at     int
	due    Call // the gate's last call
	begun  bool
	feats  Features
}

// Start readies a zero Walker to walk text, from the first call of [Model.Skim].
func (w *Walker) Start(m *Model, text string, first Call) {
	w.model, w.text = m, text
	w.due = first
}

// Token returns the current token. It is valid until the next call of Next.
func (w *Walker) Token() *Token { return w.token(0) }

// Mark labels the current token. After a name or an address, the walk always
// visits the next token.
func (w *Walker) Mark(label Label) { w.labels[w.at&(window-1)] = label }

func (w *Walker) token(offset int) *Token { return &w.tokens[(w.at+offset)&(window-1)] }
func (w *Walker) label(offset int) Label  { return w.labels[(w.at+offset)&(window-1)] }

// Next moves to the next token to score, and reports whether there is one.
func (w *Walker) Next() bool {
	for w.step() {
		if t := w.Token(); w.label(-1) == Address || w.label(-2) == Address || !t.isFiller(w.text) {
			return true
		}
	}
	return false
}

// isFiller reports whether t is a small word such as "and" or "was", which is no
// part of a name and starts no address.
func (t *Token) isFiller(text string) bool {
	if t.Shape != Lower || t.Entry.Level(Common) < 3 || !t.Entry.has(Quiet) || t.Entry.has(Cue) {
		return false
	}
	word := text[t.Start:t.End]
	return !IsParticle(word) && word != "of" && word != "the" && word != "du" && word != "no"
}

func (w *Walker) step() bool {
	end := w.Token().End
	switch {
	case !w.begun:
		w.begun = true
		w.seek(stepBack(w.text, w.due.at, w.due.before))
		return true
	case end < w.due.end:
	case w.due.after > 0:
		w.due.after--
	case w.label(0) != Neither, w.label(-1) == Address:
	default:
		c, ok := w.model.resume(w.text, end, w.due.blockEnd, w.due.sifted, &w.Joined)
		if !ok {
			return false
		}
		w.due = c
		w.seek(max(end, stepBack(w.text, c.at, c.before)))
		return true
	}
	w.advance()
	return w.Token().Shape != Edge
}

// seek makes the first token at or after start the current one.
func (w *Walker) seek(start int) {
	if last := w.token(ahead); last.End == 0 || start > last.Start {
		from := stepBack(w.text, start, behind)
		if from < 8 && Read(w.text, 0).Start == from {
			from = 0 // to see the marks that the text opens with
		}
		w.tokens, w.labels = [window]Token{}, [window]Label{}
		w.token(ahead).End = from
	}
	read := 1
	for w.read(); w.Token().End <= start; read++ {
		w.read()
	}
	// Look-ups miss the cache, and take less time side by side.
	for i := range min(read, window) {
		w.model.describe(w.text, w.token(ahead-i))
	}
}

func (w *Walker) advance() {
	w.read()
	w.model.describe(w.text, w.token(ahead))
}

// read moves on by one token, and leaves the newest without its lexicon entry.
func (w *Walker) read() {
	from := w.token(ahead).End
	w.at++
	w.token(ahead).follow(w.text, from)
	w.labels[(w.at+ahead)&(window-1)] = Neither
}
