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
	seen, spaced int    // values
	heard        int    // Stream.admitted at the latest
}

type guessKey struct {
	trace string
	format.Block
}

const (
	maxGuesses = 256
	// guessLasts is how much input a guess outlives its latest value by.
	guessLasts = 64 << 10
	// convincing is how many spaced values make a stream worth waiting for.
	convincing = 3
)

// holds reports whether enough of the values are spaced for them to be joined.
func (g *guess) holds() bool { return g.spaced >= 2 && 5*g.spaced >= g.seen }

// guessStreams adds an item's values to the guesses about their fields.
func (s *Stream) guessStreams(it *item) {
	if s.admitted >= s.guessesDue {
		s.dropStaleGuesses()
	}
	if !it.doc.Spaced && !s.hasGuess(it) {
		return
	}
	for piece := range it.doc.Fragments() {
		key, spaced := guessKey{it.traceOf(piece.Scope), piece.Block}, format.IsSpaced(piece.Text)
		g := s.guesses[key]
		if g == nil && (!format.SuggestsStream(piece.Text) || len(s.guesses) == maxGuesses) {
			continue
		} else if g == nil {
			g, key.trace, key.Field = new(guess), strings.Clone(key.trace), strings.Clone(key.Field)
			s.guesses[key], s.guessed[key.trace] = g, true
		}
		if b := g.block; b != nil && spaced && b.size >= plainBlock {
			s.closeOne(b)
		}
		if g.block == nil {
			g.block = s.open(key.trace, piece.Block)
			g.block.guess = g
		}
		g.block.add(it, new(piece))
		if g.seen, g.heard = g.seen+1, s.admitted; spaced {
			g.spaced++
		}
		if g.seen > 4*convincing && !g.holds() {
			s.closeOne(g.block)
			delete(s.guesses, key)
		}
	}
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
