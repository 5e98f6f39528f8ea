package skill

import (
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/swar"
)

// An Origin says what kind of text a fingerprint came from.
type Origin uint8

// The origins.
const (
	Prompt  Origin = 1 << iota // system prompts, memory and tool descriptions
	Body                       // a loaded skill
	Thought                    // reasoning and narration
	Work                       // tool arguments

	opening = 1 << 4 // marks the first fingerprint of a text
	closing = 1 << 5 // and the last
)

// minLetters is the length of the shortest text worth recognising again.
const minLetters = 20

var printPool = sync.Pool{New: func() any { return new([]uint32) }}

// Withhold remembers a text that is not published, so that copies can be found.
func (m *Memory) Withhold(text string, from Origin) {
	if len(text) < minLetters || !m.isNew(text, uint64(from)) {
		return
	}
	prints := &m.thoughts
	if from <= Body {
		prints = &m.prompts
	}
	sparse := from > Body // a shorter copy of these would not count anyway
	room := printPool.Get().(*[]uint32)
	defer printPool.Put(room)
	keys, letters := fingerprints(*room, text[:min(len(text), 2*generation*stride<<swar.Count(sparse))], sparse)
	if *room = keys; letters < minLetters {
		return
	}
	if m.printed+len(keys) >= 4*len(m.filter) {
		m.refilter(len(keys))
	}
	prints.young.expect(keys, generation)
	m.filter.expect(keys)
	now, forgot := m.now(), false
	for i, key := range keys {
		forgot = prints.add(key, now, uint8(from)|uint8(opening*swar.Count(i == 0)|closing*swar.Count(i == len(keys)-1))) || forgot
		m.filter.add(key)
	}
	m.printed += len(keys)
	if forgot {
		m.refilter(0)
	}
}

// refilter builds a new filter, with room to grow. Views keep the old one.
func (m *Memory) refilter(more int) {
	sets := [...]*set{&m.prompts.young, &m.prompts.old, &m.thoughts.young, &m.thoughts.old}
	m.printed = 0
	for _, s := range sets {
		m.printed += s.count
	}
	if m.printed+more == 0 {
		return
	}
	m.filter = newFilter(min(2*(m.printed+more), 5*generation))
	for _, s := range sets {
		eachFull(s.slots, func(slot uint64) { m.filter.addUnshared(unpack(slot).key) })
	}
}

// A Copy is a range of text that repeats withheld text.
type Copy struct {
	Start, End int
	From       Origin
	Whole      bool // it repeats all of it
}

// Copies appends the ranges of text that repeat withheld text of the given origins.
func (v *View) Copies(dst []Copy, text string, from Origin) []Copy {
	if !v.mayHoldCopies(text) || from <= Prompt|Body && v.prompts.young.count == 0 {
		return dst
	}
	var run struct {
		first, last, hits int
		marks             uint8
		key               uint32
	}
	finish := func() {
		if run.hits == 0 {
			return
		}
		c := Copy{back(text, run.first), run.last, Origin(run.marks) & from, run.marks&(opening|closing) == opening|closing}
		if isPassage(text[c.Start:c.End], run.hits, c) {
			c.Start, c.End = widen(text, c.Start, c.End, run.marks)
			dst = append(dst, c)
		}
		run.hits, run.marks = 0, 0
	}
	var hash uint64
	for at := 0; ; {
		if at, hash = v.filter.seek(text, at, hash); at < 0 {
			finish()
			return dst
		}
		key := uint32(hash >> 32)
		e, ok := v.prompts.get(key, v.clock)
		if !ok {
			e, ok = v.thoughts.get(key, v.clock)
		}
		if !ok || Origin(e.mark())&from == 0 || key == run.key && !isLetter(text[at-1]) {
			continue
		}
		if at-run.last > 2*window+2*stride {
			finish()
		}
		if run.hits == 0 {
			run.first = at
		}
		run.last, run.hits, run.marks, run.key = at, run.hits+1, run.marks|e.mark(), key
	}
}

// isPassage tells a copied passage from a shared path, identifier or stock phrase.
func isPassage(text string, hits int, c Copy) bool {
	words := breaksIn(text)
	if c.Whole {
		return words >= minBreaks
	}
	if c.From&(Prompt|Body) != 0 {
		return hits >= 2 && words >= 6
	}
	return hits >= 2 && words >= 8
}

// widen takes in the ends of a copy that no fingerprint covers: the rest of the
// sentence if that is near, and else the rest of the word.
func widen(text string, start, end int, marks uint8) (int, int) {
	const reach = 60
	stop := func(at int) bool {
		return text[at] == '\n' || strings.IndexByte(".!?:", text[at]) >= 0 && (at+1 == len(text) || text[at+1] <= ' ') ||
			at >= 2 && text[at-2:at+1] == "。"
	}
	if marks&opening == 0 {
		floor := max(0, start-reach)
		for start > floor && !stop(start-1) {
			start--
		}
	}
	for limit := min(len(text), end+reach); end < limit && !stop(end-1) && text[end] != '\n'; end++ {
		if marks&closing != 0 && isLetter(text[end]) {
			for text[end-1] == ' ' {
				end--
			}
			break
		}
	}
	for start > 0 && isLetter(text[start-1]) && isLetter(text[start]) && (text[start] < utf8.RuneSelf && end-start < 1<<20 || !utf8.RuneStart(text[start])) {
		start--
	}
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	return start + len(text[start:end]) - len(strings.TrimLeft(text[start:end], " \n")), end
}

// Ignores is a quick way to know that a text has no copies or giveaways, nor any
// thresholds if those matter.
func (v *View) Ignores(text string, thresholds bool) bool {
	return !v.named && (!thresholds || v.thresholds.count == 0) && !v.mayHoldCopies(text)
}

func (v *View) mayHoldCopies(text string) bool {
	return len(v.filter) > 0 && len(text) >= minLetters && (len(text) > maxWordless || breaksIn(text) >= minBreaks)
}

// A passage has at least minBreaks between its words. Text beyond maxWordless is not counted, since it nearly always has.
const minBreaks, maxWordless = 3, 160

// breaksIn counts spaces and line ends, and a break for every two Chinese characters.
func breaksIn(text string) int {
	var breaks, trailing int
	for at := 0; at < len(text); at += 8 {
		word := swar.Load(text, at)
		breaks += bits.OnesCount64(swar.Within(word, ' ', ' ') | swar.Within(word, '\n', '\n'))
		trailing += bits.OnesCount64(word &^ (word << 1) & swar.Highs)
	}
	return breaks + trailing/4
}
