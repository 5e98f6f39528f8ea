package skill

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A sieve picks the stretches of a long text that are worth splitting into words.
//
// It looks at every byte, many times faster than splitting does, for the ends of
// internal names and for a sample of the skills' own wording. Numbers it cannot
// tell apart, so it picks the first few. That is little loss: among many skills,
// some always share the numbers of a long table.
//
// It reads only letters, and keeps the latest twelve in one word. The last five
// choose a bit of stops, which says whether to look closer.
type sieve struct {
	stops [1 << stopBits / 64]uint64
	names filter // the last letters of each name
	runs  filter // each anchor together with the one before it
}

// maxUnsieved is the number of skills up to which all text is read word by word.
const maxUnsieved = 64

const (
	letterBits = 5
	stopBits   = 18
	// anchors is how many of the stops sample the wording: one letter in 24 is an anchor.
	anchors = 1 << stopBits / 24

	minNameEnd, maxNameEnd = 5, 10 // letters
)

// letters gives each letter a code whatever its case, and pushes says how far it moves those before it.
var letters, pushes = func() (letters, pushes [256]uint8) {
	for c := range letters {
		if gear[c] != 0 {
			letters[c], pushes[c] = uint8(c&31), letterBits
		}
	}
	return letters, pushes
}()

func push(latest uint64, c byte) uint64 { return latest<<(pushes[c]&63) | uint64(letters[c]) }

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
	for i := range anchors/64 + 1 {
		s.stops[i] = ^uint64(0)
	}
	var names, runs []uint32
	for i := range skills {
		for _, item := range skills[i].Names {
			for _, spelling := range [...]string{item, reversed(item), strings.Map(rot13, item)} {
				latest, count := uint64(0), 0
				for _, c := range []byte(spelling) {
					latest, count = push(latest, c), count+int(pushes[c])/letterBits
				}
				s.stops[stopOf(latest)/64] |= 1 << (stopOf(latest) % 64)
				names = append(names, endKey(latest, min(count, maxNameEnd)))
			}
		}
		var latest, previous uint64
		for _, c := range []byte(skills[i].Text) {
			if latest = push(latest, c); stopOf(latest) < anchors && pushes[c] != 0 {
				runs, previous = append(runs, runKey(previous, latest)), latest
			}
		}
	}
	s.names, s.runs = filterOf(names, 8*len(names)), filterOf(runs, 2*len(runs))
	return s
}

func filterOf(keys []uint32, room int) filter {
	f := newFilter(room)
	for _, key := range keys {
		f.add(key)
	}
	return f
}

// A stretch is a range of a text.
type stretch struct{ start, end int }

// How far on each side of a find the sieve picks.
const (
	aroundItem = 64
	aroundRun  = 192
)

// pick returns the stretches of text around the names, the runs and the first few numbers, in order.
func (s *sieve) pick(text string, numbers int) (picked []stretch) {
	add := func(at, reach int) {
		if n := len(picked) - 1; n >= 0 && at-reach <= picked[n].end && at >= picked[n].start {
			picked[n] = stretch{min(picked[n].start, at-reach), max(picked[n].end, at+reach)}
		} else {
			picked = append(picked, stretch{at - reach, at + reach})
		}
	}
	var previous uint64
	for at, latest := s.seek(text, 0, 0); at < len(text); at, latest = s.seek(text, at+1, latest) {
		if stopOf(latest) < anchors {
			if s.runs.has(runKey(previous, latest)) {
				add(at, aroundRun)
			}
			previous = latest
		}
		if s.endsName(text, at, latest) {
			add(at, aroundItem)
		}
	}
	for at := nextFigure(text, 0); at < len(text) && numbers > 0; at, numbers = nextFigure(text, at+aroundItem/2), numbers-1 {
		add(at, aroundItem/2)
	}
	return merged(text, picked)
}

// seek returns the next letter from text[at] that is a stop.
func (s *sieve) seek(text string, at int, latest uint64) (int, uint64) {
	for ; at < len(text); at++ {
		c := text[at]
		latest = push(latest, c)
		if stop := stopOf(latest); s.stops[stop/64]>>(stop%64)&1 != 0 && pushes[c] != 0 {
			break
		}
	}
	return at, latest
}

// endsName reports whether a name may end with the letter at text[at].
func (s *sieve) endsName(text string, at int, latest uint64) bool {
	if at+1 < len(text) && text[at+1]-'a' < 26 {
		return false
	}
	for count := minNameEnd; count <= maxNameEnd; count++ {
		if s.names.has(endKey(latest, count)) {
			return true
		}
	}
	return false
}

// nextFigure returns the place of the next decimal, percentage or number of two to six digits.
func nextFigure(text string, at int) int {
	for ; at+1 < len(text); at++ {
		if text[at]-'0' >= 10 {
			continue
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
			out[n].end = max(out[n].end, s.end)
		} else {
			out = append(out, s)
		}
	}
	return out
}
