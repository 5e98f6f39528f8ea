package skill

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A Source says how a text came into a trace.
type Source uint8

// The sources.
const (
	Observed Source = iota // it came from outside, as a tool's result does
	Hidden                 // it is a prompt or a thought, which few policies publish
	Written                // the agent wrote it
	Spoken                 // the agent said it to a person
)

// Clues are what some texts share with the registered skills.
type Clues struct {
	clues    []clue
	passages []*passage
	end      position
}

// A position counts the words, and the numbers of several digits, that came before.
type position struct{ words, numbers int32 }

func (p position) plus(o position) position {
	return position{p.words + o.words, p.numbers + o.numbers}
}

// A clue is a feature of a text that some skill has.
type clue struct {
	postings []posting
	at       position
	near     [4]uint32 // of a number: see neighbours
	unit     word.Unit
	source   Source
	spelled  bool
}

func (c *Clues) append(more *Clues) {
	for _, one := range more.clues {
		one.at = one.at.plus(c.end)
		c.clues = append(c.clues, one)
	}
	c.passages, c.end = append(c.passages, more.passages...), c.end.plus(more.end)
}

// A clueCache remembers the clues of recent texts, since traces repeat themselves.
// It holds hashes under a random seed, and no text.
type clueCache struct {
	// seen has the hash of a text, with its count of numbers or else hasClues in the low byte.
	seen [1 << 14]atomic.Uint64
	some [1 << 12]atomic.Pointer[cachedClues]
}

type cachedClues struct {
	Clues
	hash uint64
}

const (
	shortText      = 128 // bytes
	bytesPerWord   = 10  // for the wear of text that is not split
	maxCachedClues = 256
	hasClues       = 255
)

// Scan adds the clues in text to c. The function yields the readings of a text
// with its disguises taken off.
func (x *Index) Scan(c *Clues, text string, source Source, undisguised func(text string, yield func(string))) {
	hash := maphash.Comparable(seed, text) + uint64(source)<<8
	seen, some := &x.cache.seen[hash>>8%uint64(len(x.cache.seen))], &x.cache.some[hash>>8%uint64(len(x.cache.some))]
	if entry := seen.Load(); entry>>8 == hash>>8 {
		if uint8(entry) != hasClues {
			c.end = c.end.plus(position{int32(len(text) / bytesPerWord), int32(uint8(entry))})
			return
		}
		if found := some.Load(); found != nil && found.hash == hash {
			c.append(&found.Clues)
			return
		}
	}
	var found Clues
	x.sift(&found, text, source)
	if x.mayDisguise(text, source) {
		undisguised(text, func(plain string) { x.sift(&found, plain, source) })
	}
	if len(found.clues)+len(found.passages) == 0 {
		found.end = position{int32(len(text) / bytesPerWord), min(found.end.numbers, hasClues-1)} // as it will be when cached
		seen.Store(hash>>8<<8 | uint64(found.end.numbers))
	} else if len(found.clues) <= maxCachedClues && len(found.passages) <= 4 {
		some.Store(&cachedClues{found, hash})
		seen.Store(hash | hasClues)
	}
	c.append(&found)
}

// mayDisguise reports whether to look for disguises. Among many skills, that is
// done where the agent would put one, and in what is not prose.
func (x *Index) mayDisguise(text string, source Source) bool {
	if x.sieve == nil || source == Spoken && len(text) <= maxChat || source == Written && !x.isSieved(text) {
		return true
	}
	return source != Hidden && len(text) > 40 && !strings.Contains(text[:40], " ")
}

// sift scans a text, or the parts of it that the skimmer or the sieve picks.
func (x *Index) sift(c *Clues, text string, source Source) {
	switch {
	case x.sieve == nil && (source == Spoken || source == Written && isDocument(text)):
		x.scan(c, text, source, true)
	case x.sieve == nil:
		eachPart(text, func(part string, room *[]word.Token, _ int) {
			var picked []stretch
			picked, *room = x.skim(part, *room)
			x.scanPicked(c, part, source, picked, *room)
		})
	case !x.isSieved(text) && (source >= Written || len(text) <= 16):
		x.scan(c, text, source, len(text) >= quotationLength)
	case source == Spoken && len(text) <= maxChat || source >= Written && hasSections(text):
		x.scan(c, text, source, len(x.sieve.quoted(text)) > 0)
	case source == Hidden:
		x.scanPicked(c, text, source, x.sieve.quoted(text), nil)
	default:
		x.scanPicked(c, text, source, x.sieve.pick(x.sieve.quoted(text), text, figuresOf(text, source)), nil)
	}
}

// scanPicked scans some stretches of a text. The words and numbers between them only wear the evidence down.
func (x *Index) scanPicked(c *Clues, text string, source Source, picked []stretch, numbers []word.Token) {
	at := 0
	passTo := func(end int) {
		c.end.words += int32((end - at) / bytesPerWord)
		n := 0
		for n < len(numbers) && int(numbers[n].Start) < end {
			n++
		}
		x.scanItems(c, numbers[:n], source)
		numbers = numbers[n:]
	}
	for _, s := range picked {
		passTo(s.start)
		x.scan(c, text[s.start:s.end], source, s.mayQuote())
		for at = s.end; len(numbers) > 0 && int(numbers[0].Start) < at; {
			numbers = numbers[1:]
		}
	}
	passTo(len(text))
}

// figuresOf returns around how many of its numbers a sieved text is read.
func figuresOf(text string, source Source) int {
	switch {
	case source >= Written && hasFigures(text, 3):
		return 6
	case source == Observed && len(text) <= 4*shortText && hasFigures(text, 3):
		return 4
	}
	return 0
}

// maxChat is the length up to which what the agent says is never sieved.
const maxChat = 2 << 10

// hasSections reports whether a text has the headings and lists of a guide.
func hasSections(text string) bool {
	return strings.Count(text, "\n## ") >= 3 && strings.Count(text, "\n- ") >= 3
}

// isDocument reports whether a text opens as Markdown does.
func isDocument(text string) bool {
	return strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "---\n")
}

func (x *Index) scan(c *Clues, text string, source Source, quotes bool) {
	eachChunk(text, func(tokens []word.Token, offset int) {
		from, start := len(c.clues), c.end
		x.scanItems(c, tokens, source)
		if quotes {
			x.scanQuotes(c, tokens, from, start)
		}
		facts := countFacts(c.clues[from:])
		if len(tokens) < minPassage && (facts < 2 || source != Spoken) {
			return
		}
		part := text[offset : offset+int(tokens[len(tokens)-1].End)]
		if source == Spoken || source == Written && isDocument(text) {
			c.passages = x.appendGuide(c.passages, part, tokens)
		}
		// Among many skills, an account proves nothing without a few facts.
		if source == Spoken && (x.sieve == nil || facts >= 2) {
			c.passages = x.appendAccounts(c.passages, part, tokens, facts > 0)
		}
	})
}

func countFacts(clues []clue) (count int) {
	for i := range clues {
		if clues[i].postings[0].class <= identifier {
			count++
		}
	}
	return count
}

// scanItems adds the key items among the tokens. It passes over a number that
// repeats a recent one, or counts on from the last.
func (x *Index) scanItems(c *Clues, tokens []word.Token, source Source) {
	var recent [32]uint32
	var previous *word.Token
	latest := 0.0
	for i := range tokens {
		t := &tokens[i]
		switch t.Kind {
		case word.Filler:
			continue
		case word.Number:
			slot, counts := &recent[t.Hash>>32%uint64(len(recent))], t.Value == latest+1
			if latest = t.Value; *slot == uint32(t.Hash) || counts || isTrivial(t) {
				continue
			}
			*slot = uint32(t.Hash)
			c.end.numbers++
		default:
			c.end.words++
		}
		if postings := x.items.lookup(t.Hash); len(postings) > 0 {
			one := clue{postings: postings, at: c.end, unit: t.Unit, source: source, spelled: t.Spelled}
			if t.Kind == word.Number {
				one.near = neighbours(tokens, i)
			}
			if t.Kind == word.Number || len(postings) <= maxSharers || postings[0].class == name {
				c.clues = append(c.clues, one)
			}
		}
		if x.phrases && previous != nil {
			if postings := x.items.lookup(pairHash(previous, t)); len(postings) > 0 {
				c.clues = append(c.clues, clue{postings: postings, at: c.end, source: source})
			}
		}
		previous = t
	}
}

// isTrivial reports whether a number is a small count, such as any text has.
func isTrivial(t *word.Token) bool { return t.Value <= 10 && t.Unit == word.Bare && isWhole(t.Value) }

// scanQuotes merges the runs of a skill's words into the clues from the given one.
func (x *Index) scanQuotes(c *Clues, tokens []word.Token, from int, start position) {
	items := len(c.clues)
	eachQuote(tokens, func(hash uint64, _ float32, _, last int) {
		if postings := x.quotes.lookup(hash); len(postings) > 0 && len(postings) <= maxSharers {
			words := int64(c.end.words-start.words) * int64(last) / int64(len(tokens))
			c.clues = append(c.clues, clue{postings: postings, at: position{words: start.words + int32(words)}})
		}
	})
	if items > from && len(c.clues) > items {
		slices.SortStableFunc(c.clues[from:], func(a, b clue) int { return int(a.at.words - b.at.words) })
	}
}
