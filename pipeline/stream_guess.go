package pipeline

import (
	"maps"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
)

// A guess is a field whose values look like the deltas of a stream: see
// [format.Doc.Fragments]. They are sanitized one by one as ever, and joined as well.
// So a wrong guess hides nothing, and a block that is cut short costs nothing.
type guess struct {
	block        *block // that is open, if one is
	cues, doubts int    // see weights
	heard        int    // Stream.admitted at the latest value
}

type guessKey struct {
	trace string
	format.Block
}

const (
	maxGuesses = 256
	// guessLasts is how much input a guess outlives its latest value by.
	guessLasts = 64 << 10
	// convincing is how many cues make a stream worth waiting for.
	convincing = 3
	// doubtsPerCue lets one value in five have a cue, or one token in twenty.
	doubtsPerCue = 20
	// trial is how many doubts a guess may gather before it must hold.
	trial = 48
)

var weights = [...]struct{ cues, doubts int }{
	format.Entry: {0, 4}, format.Whole: {0, 4}, format.Token: {0, 1}, format.Likely: {1, 4}, format.Sure: {convincing, 4},
}

// holds reports whether enough speaks for the values to be joined.
func (g *guess) holds() bool { return g.cues >= 2 && doubtsPerCue*g.cues >= g.doubts }

// close lets go of the open block, and reports whether it is to be joined.
func (g *guess) close() bool {
	pieces := g.block.pieces
	g.block = nil
	format.Respace(pieces)
	return g.holds() && len(pieces) > 1
}

// guessStreams adds an item's values to the guesses about their fields.
func (s *Stream) guessStreams(it *item) {
	if s.admitted >= s.guessesDue {
		s.dropStaleGuesses()
	}
	if !it.doc.Cued && !s.hasGuess(it) {
		return
	}
	s.catchUp()
	for f := range it.doc.Fragments() {
		key := guessKey{it.traceOf(f.Scope), f.Block}
		g := s.guesses[key]
		switch {
		case f.Cue == format.Done:
			s.closeIn(key.trace, func(b *block) bool { return b.guess != nil && b.key.Event == key.Event })
			continue
		case g == nil && (f.Cue < format.Likely || len(s.guesses) == maxGuesses):
			s.unclaimed.add(it, &f)
			continue
		case g == nil:
			g, key.trace, key.Field = new(guess), strings.Clone(key.trace), strings.Clone(key.Field)
			s.guesses[key], s.guessed[key.trace] = g, true
			s.lookBack(it, key, g)
		}
		if s.extend(key, g, it, f); g.doubts > trial && !g.holds() {
			s.closeOne(g.block)
			delete(s.guesses, key)
		}
	}
	s.unclaimed.pass(it)
}

func (s *Stream) extend(key guessKey, g *guess, it *item, f format.Fragment) {
	cut := format.IsCut(f.Text)
	if b := g.block; b != nil && cut && b.size >= plainBlock {
		s.closeOne(b)
	}
	if g.block == nil {
		g.block = s.open(key.trace, f.Block)
		g.block.guess = g
	}
	if cut {
		f.Cue = max(f.Cue, format.Likely)
	} else if n := len(g.block.pieces); n > 0 && g.block.pieces[n-1].Text == f.Text { // a status that is sent again
		f.Cue = min(f.Cue, format.Token)
	}
	g.block.add(it, new(f.Piece))
	g.cues, g.doubts, g.heard = g.cues+weights[f.Cue].cues, g.doubts+weights[f.Cue].doubts, s.admitted
}

func (s *Stream) hasGuess(it *item) bool {
	return len(s.guesses) > 0 && (s.guessed[it.home] || len(it.doc.Traces) > 1)
}

func (s *Stream) dropStaleGuesses() {
	s.guessesDue = s.admitted + guessLasts/4
	clear(s.guessed)
	maps.DeleteFunc(s.guesses, func(key guessKey, g *guess) bool {
		if s.admitted-g.heard <= guessLasts {
			s.guessed[key.trace] = true
			return false
		}
		s.closeOne(g.block)
		return true
	})
}
