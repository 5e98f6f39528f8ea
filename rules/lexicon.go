package rules

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/swar"
)

// A lexicon finds the phrases of the vocabulary. Each phrase is filed under the
// last letters of one of its ASCII words or, if it has none, under its first
// bytes, so that one table look-up dismisses almost every word of a text.
type lexicon struct {
	filter  [1 << hashBits / 64]uint64 // a bit for the hash of each key
	slots   [1 << slotBits]uint16      // the first phrase of each chain
	phrases []phrase                   // the entry at 0 is unused

	seed   maphash.Seed
	fields [1 << 10]atomic.Uint64 // the hash of a field's name, with its label in the low bits
}

// A phrase is matched in any case. A space in it stands for at most one joiner.
type phrase struct {
	key        uint64
	last       uint64 // the letters that head ends with, up to eight, as tailKey packs them
	lastSize   int
	head, tail string // head ends with the word that the phrase is filed under
	lead       byte   // what comes before last in head, past any space, or 0
	glued      bool   // may end a longer word, as in PGPASSWORD
	label      label
	next       uint16
}

// A mention is a phrase found in a text. The zero value is no mention.
type mention struct {
	label
	start, end int
}

const (
	hashBits   = 17
	slotBits   = 13
	tailLength = 5 // letters in the key of an ASCII word
	headLength = 6 // bytes in the key of any other phrase
)

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{phrases: make([]phrase, 1, 2048), seed: maphash.MakeSeed()}
	for _, group := range vocabulary {
		for text := range strings.SplitSeq(group.phrases, ",") {
			text = strings.TrimSpace(text)
			l.add(text, group.label)
			if joined := strings.ReplaceAll(text, " ", ""); joined != text && all(joined, lower) {
				l.add(joined, group.label)
			}
		}
	}
	return l
})

func (l *lexicon) add(text string, label label) {
	p := phrase{label: label}
	text, p.glued = strings.CutPrefix(text, "*")
	length, end := anchor(text)
	p.head, p.tail = text[:end], text[end:]
	if p.key = headKey(text, 0); length > 0 {
		p.key = tailKey(text, end, min(length, tailLength))
		p.lastSize = min(length, 8)
		p.last = tailKey(text, end, p.lastSize)
		if rest := strings.TrimSuffix(text[:end-p.lastSize], " "); rest != "" {
			p.lead = rest[len(rest)-1] | 0x20
		}
	}
	l.admit(p.key)
	if p.lastSize == 8 { // too many long words end alike for one chain
		p.key = p.last
		l.admit(p.key)
	}
	p.next, l.slots[slot(p.key)] = l.slots[slot(p.key)], uint16(len(l.phrases))
	l.phrases = append(l.phrases, p)
}

// frequent words would bring a phrase up all the time.
var frequent = newWordSet(`number id text role service new no state api answer hook hooks has code user your into
	verification identification application compensation authorization connection location position registration
	authentication confirmation string content failed error kind name is use file time total current create`)

// anchor returns the length and end of the word to file a phrase under: the
// longest that is not frequent.
func anchor(text string) (length, end int) {
	best := 0
	for i := 0; i < len(text); i++ {
		j := skipAll(text, i, lower)
		if score := j - i + longestWord*swar.Count(j-i >= 2 && !frequent.has(text[i:j])); j > i && score >= best {
			best, length, end = score, j-i, j
		}
		i = j
	}
	return length, end
}

func hash(key uint64) uint64 { return key * 0x9E3779B97F4A7C15 >> (64 - hashBits) }
func slot(key uint64) uint64 { return hash(key) >> (hashBits - slotBits) }

func (l *lexicon) admit(key uint64) { l.filter[hash(key)/64] |= 1 << (hash(key) % 64) }

// mayHave reports whether a phrase could be filed under key.
func (l *lexicon) mayHave(key uint64) bool { return l.filter[hash(key)/64]&(1<<(hash(key)%64)) != 0 }

// tailKey packs the n letters before end, in lower case.
func tailKey(text string, end, n int) uint64 {
	return lastLetters(eightBefore(text, end), n)
}

// eightBefore packs the eight bytes before end, with zeros for any before the text.
func eightBefore(text string, end int) (packed uint64) {
	if end >= 8 {
		return binary.LittleEndian.Uint64([]byte(text[end-8 : end]))
	}
	for i := range end {
		packed = packed>>8 | uint64(text[i])<<56
	}
	return packed
}

// lastLetters turns eight bytes into the key of their last n.
func lastLetters(packed uint64, n int) uint64 {
	return (packed | 0x2020202020202020) >> (uint(64-8*n) & 63)
}

// headKey packs the bytes at i. It is 0 if there are too few.
func headKey(text string, i int) uint64 {
	if len(text)-i < headLength {
		return 0
	}
	b := text[i : i+headLength]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40
}

// sift returns those of the word ends in the block at base that may end the head
// of a phrase.
func (l *lexicon) sift(text string, base int, starts, prevStarts, ends uint64) uint64 {
	if ends == 0 {
		return 0
	}
	if base > 0 && base+64 <= len(text) {
		return l.siftBlock((*[8 + 64]byte)([]byte(text[base-8:base+64])), starts, prevStarts, ends)
	}
	var block [8 + 64]byte
	copy(block[max(8-base, 0):], text[max(base-8, 0):])
	return l.siftBlock(&block, starts, prevStarts, ends)
}

// siftBlock is the hottest loop, and has no calls and no branches on words. The
// block starts with the eight bytes before it.
func (l *lexicon) siftBlock(block *[8 + 64]byte, starts, prevStarts, ends uint64) (hits uint64) {
	passes := func(last int, prevStarts uint64) uint64 {
		h := hash(lastLetters(binary.LittleEndian.Uint64(block[last+1:]), tailSize(starts, prevStarts, last)))
		return l.filter[h/64] >> (h % 64) & 1 << last
	}
	hits = passes(bits.TrailingZeros64(ends)&63, prevStarts) // only the first word can start in the block before
	for ends &= ends - 1; ends != 0; ends &= ends - 1 {
		hits |= passes(bits.TrailingZeros64(ends)&63, 0)
	}
	return hits
}

// match returns the longest phrase filed under key whose head ends at i.
func (l *lexicon) match(text string, i int, key uint64) (best mention) {
	before := eightBefore(text, i)
	for {
		for n := l.slots[slot(key)]; n != 0; n = l.phrases[n].next {
			p := &l.phrases[n]
			if p.key != key || p.lastSize > 0 && lastLetters(before, p.lastSize) != p.last {
				continue
			}
			if first := i - p.lastSize; p.lead != 0 && at(text, first-1)|0x20 != p.lead && at(text, first-2)|0x20 != p.lead {
				continue
			}
			if start, end := p.around(text, i); end-start > best.end-best.start {
				best = mention{p.label, start, end}
			}
		}
		long := lastLetters(before, 8)
		if key == long || !l.mayHave(long) {
			return best
		}
		key = long
	}
}

// around returns the range of p if its head ends at i, or else an empty range. The
// caller has compared the head's last letters.
func (p *phrase) around(text string, i int) (start, end int) {
	start, end = i-p.lastSize, i
	for j := len(p.head) - p.lastSize - 1; j >= 0; j-- {
		if b := at(text, start-1); toLower(b) == p.head[j] || p.head[j] == ' ' && is(b, joiner) {
			start--
		} else if p.head[j] != ' ' {
			return 0, 0
		}
	}
	for j := range len(p.tail) {
		if b := at(text, end); toLower(b) == p.tail[j] || p.tail[j] == ' ' && is(b, joiner) {
			end++
		} else if p.tail[j] != ' ' {
			return 0, 0
		}
	}
	if is(at(text, start), letter) && !p.glued && (!startsWord(text, start) || accented(at(text, start-2))) ||
		is(at(text, end-1), letter) && (!endsWord(text, end) || accented(at(text, end))) {
		return 0, 0
	}
	return start, end
}

// fieldLabel is labelOf with a memory, since a few names make up nearly all fields.
func (l *lexicon) fieldLabel(name string) label {
	const labelBits = 0x1FF
	h := maphash.String(l.seed, name)
	entry := &l.fields[h%uint64(len(l.fields))]
	if known := entry.Load(); known&^labelBits == h&^labelBits {
		return label{topic(known), known&0x100 != 0}
	}
	found := l.labelOf(name)
	entry.Store(h&^labelBits | uint64(swar.Count(found.weak))<<8 | uint64(found.topic))
	return found
}

// labelOf returns what a field name or column heading says about its value.
func (l *lexicon) labelOf(name string) (best label) {
	for i := max(len(name)-128, 0); i < len(name); {
		var key uint64
		head := i
		if is(name[i], letter) {
			small := skipAll(name, i, upper)
			if head = skipAll(name, small, lower); head > small {
				i = max(i, small-1)
			}
			key, i = tailKey(name, head, min(head-i, tailLength)), head
		} else if i++; name[head] >= firstLead {
			key = headKey(name, head)
		}
		if !l.mayHave(key) {
			continue
		}
		if m := l.match(name, head, key); m.topic.hasValue() && m.topic != aboutParameter {
			if found := qualify(name, m, true).label; found.outranks(best) {
				best = found
			}
		}
	}
	return best
}
