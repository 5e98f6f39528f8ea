package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// A sieve picks the stretches of a long text that are worth splitting into words.
//
// It looks at every byte, many times faster than splitting does, for the ends of
// internal names and for a sample of the skills' own wording. Numbers it cannot
// tell apart, so it picks the first few. That is little loss: among many skills,
// some always share the numbers of a long table.
//
// It keeps the latest twelve bytes in one word. The last five
// choose a stop, a bit that says whether to look closer.
type sieve struct {
	atNames, atAnchors stops
	names              filter // the last letters of each name
	runs               filter // each anchor together with the one before it
}

type stops [1 << stopBits / 64]uint64

// maxUnsieved is the number of skills up to which all text is read word by word.
const maxUnsieved = 250

const (
	letterBits = 5
	stopBits   = 18
	// anchors is how many of the stops sample the wording: one byte in 32 is an anchor.
	anchors = 1 << stopBits / 32

	minNameEnd, maxNameEnd = 5, 10 // bytes
)

// push adds a byte to the latest ones. Five bits tell letters apart, whatever their case.
func push(latest uint64, c byte) uint64 { return latest<<letterBits | uint64(c&31) }

func stopOf(latest uint64) uint32 {
	return uint32(latest) * (0x9E3779B1 << (32 - minNameEnd*letterBits) & (1<<32 - 1)) >> (32 - stopBits)
}

// endKey identifies the last few letters.
func endKey(latest uint64, count int) uint32 {
	return uint32(word.Mix(latest&(1<<(count*letterBits)-1), uint64(count)))
}

func runKey(previous, latest uint64) uint32 {
	return uint32(word.Mix(word.Mix(previous<<4, 0), latest<<4))
}

func newSieve(skills []Skill) *sieve {
	s := new(sieve)
	for stop := uint32(1); stop < anchors; stop++ { // 0 is a run of spaces
		s.atAnchors.set(stop)
	}
	var names, runs []uint32
	for i := range skills {
		for _, item := range skills[i].Names {
			item, latest := strings.TrimRight(item, digits+"-_ "), uint64(0)
			for _, c := range []byte(item) {
				latest = push(latest, c)
			}
			s.atNames.set(stopOf(latest))
			names = append(names, endKey(latest, minNameEnd-1), endKey(latest, min(len(item), maxNameEnd)))
		}
		text, previous := skills[i].Text, uint64(0)
		for at, latest := s.atAnchors.seek(text, 0, 0); at < len(text); at, latest = s.atAnchors.seek(text, at+1, latest) {
			runs, previous = append(runs, runKey(previous, latest)), latest
		}
	}
	s.names, s.runs = filterOf(names), filterOf(runs)
	return s
}

func filterOf(keys []uint32) filter {
	f := newFilter(len(keys))
	for _, key := range keys {
		f.addUnshared(key)
	}
	return f
}

// A stretch is a range of a text.
type stretch struct {
	start, end int
	runs       int // of a skill's wording
}

// mayQuote reports whether a stretch has too much of a skill's wording for a stock phrase.
func (s stretch) mayQuote() bool { return s.runs >= 2 }

// How far on each side of a find the sieve picks.
const (
	aroundItem = 64
	aroundRun  = 128
)

// pick adds to some stretches those around names and the first few numbers, and puts all in order.
func (s *sieve) pick(picked []stretch, text string, numbers int) []stretch {
	for at, latest := s.atNames.seek(text, 0, 0); at < len(text); at, latest = s.atNames.seek(text, at+1, latest) {
		if s.endsName(latest) {
			picked = append(picked, stretch{start: at - aroundItem, end: at + aroundItem})
		}
	}
	for at := 0; numbers > 0; at, numbers = at+aroundItem, numbers-1 {
		if at = nextFigure(text, at); at == len(text) {
			break
		}
		picked = append(picked, stretch{start: at - aroundItem/2, end: at + aroundItem})
	}
	return merged(text, picked)
}

// After its head, a text is searched for quotations only in a part of each page.
const (
	headSize = 640
	pageSize = 2048
	partSize = 256
)

// quoted returns the stretches of text that may quote a skill.
func (s *sieve) quoted(text string) (runs []stretch) {
	for start, end := 0, headSize; start < len(text); start, end = end+pageSize-partSize, end+pageSize {
		part, previous, reach := text[:min(len(text), end)], uint64(0), aroundRun
		if start > 0 {
			reach = pageSize
		}
		for at, latest := s.atAnchors.seek(part, start, 0); at < len(part); at, latest = s.atAnchors.seek(part, at+1, latest) {
			if s.runs.has(runKey(previous, latest)) {
				runs = append(runs, stretch{at - reach, at + reach, 1})
			}
			previous = latest
		}
	}
	return slices.DeleteFunc(merged(text, runs), func(s stretch) bool { return !s.mayQuote() })
}

func (s *stops) set(stop uint32) { s[stop/64] |= 1 << (stop % 64) }

// seek returns the next byte from text[at] that is a stop. Inlined, it would lose its registers.
//
//go:noinline
func (s *stops) seek(text string, at int, latest uint64) (int, uint64) {
	bits := s[:]
	for i, c := range []byte(text[at:]) {
		latest = push(latest, c)
		if stop := stopOf(latest); bits[stop/64]&(1<<(stop%64)) != 0 {
			return at + i, latest
		}
	}
	return len(text), latest
}

// endsName reports whether the latest letters may end a name.
func (s *sieve) endsName(latest uint64) bool {
	if !s.names.has(endKey(latest, minNameEnd-1)) {
		return false
	}
	for count := minNameEnd; count <= maxNameEnd; count++ {
		if s.names.has(endKey(latest, count)) {
			return true
		}
	}
	return false
}

// hasFigures reports whether text has at least so many figures.
func hasFigures(text string, count int) bool {
	for at := 0; count > 0; count-- {
		if at = nextFigure(text, at); at == len(text) {
			return false
		}
		for at < len(text) && (text[at]-'0' < 10 || text[at] == '.') {
			at++
		}
	}
	return true
}

// nextFigure returns the place of the next decimal, percentage or number of two to six digits.
func nextFigure(text string, at int) int {
	for ; at < len(text); at++ {
		if at = swar.IndexDigit(text, at); at < 0 || at+1 == len(text) {
			break
		}
		start := at
		for at < len(text)-1 && text[at]-'0' < 10 {
			at++
		}
		switch next := text[at]; {
		case start > 0 && ((text[start-1]|0x20)-'a' < 26 || text[start-1] == '-'): // part of an id
		case next == '\t' || next == '-' || next == ':' || strings.HasPrefix(text[at:], "→"): // a line number, date or time
		case at-start >= 2 && at-start <= 6, next == '%', start > 0 && text[start-1] == '.':
			return start
		}
	}
	return len(text)
}

// merged orders stretches, widens them to whole words, and joins those that overlap.
func merged(text string, stretches []stretch) []stretch {
	slices.SortFunc(stretches, func(a, b stretch) int { return a.start - b.start })
	out := stretches[:0]
	for _, s := range stretches {
		s.start, s.end = max(s.start, 0), min(s.end, len(text))
		for floor := max(0, s.start-aroundItem); s.start > floor && text[s.start-1] > ' '; {
			s.start--
		}
		for limit := min(len(text), s.end+aroundItem); s.end < limit && text[s.end] > ' '; {
			s.end++
		}
		if n := len(out) - 1; n >= 0 && s.start <= out[n].end {
			out[n].end, out[n].runs = max(out[n].end, s.end), out[n].runs+s.runs
		} else {
			out = append(out, s)
		}
	}
	return out
}
