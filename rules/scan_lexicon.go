package rules

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/swar"
)

// A lexicon finds the phrases of the vocabulary. A phrase's key is the last letters of
// one of its ASCII words or, if it has none, its first bytes, so that one look-up in the
// filter dismisses almost every word of a text. It is filed under that key together with
// a byte next to it, so that a few more look-ups dismiss "user" unless "name" may follow.
type lexicon struct {
	keys    [filterWords]uint64   // a bit for the hash of each key
	places  [filterWords]uint64   // in the word of a key, a bit for the hash of each of its places
	slots   [1 << slotBits]uint16 // the first phrase of each chain
	phrases []phrase              // the entry at 0 is unused

	seed   maphash.Seed
	fields [1 << 10]atomic.Uint64 // the hash of a field's name, with its label in the low bits
}

// A phrase is matched in any case. A space in it stands for at most one joiner.
type phrase struct {
	place uint64
	text  string
	head  uint8 // where in text the word of the key ends
	glued bool  // may end a longer word, as in PGPASSWORD
	label label
	next  uint16
}

// A mention is a phrase found in a text. The zero value is no mention.
type mention struct {
	label
	start, end int
}

func (m mention) weakened() mention {
	m.weak = true
	return m
}

const (
	hashBits    = 16
	filterWords = 1 << hashBits / 64
	slotBits    = 12
	keyLength   = 6 // bytes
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
	p.text, p.glued = strings.CutPrefix(text, "*")
	start, end := anchor(p.text)
	start, p.head = max(start, end-margin), uint8(end)
	key, places := keyOf(p.text, start, end), placesOf(p.text, start, end)
	switch before, after := neighbour(p.text, start-1, -1), neighbour(p.text, end, 1); {
	case p.glued || start == end:
		l.file(p, key, places[0])
	case after != 0 && !is(after, joiner):
		l.file(p, key, places[1])
	case before != 0 && !is(before, joiner):
		l.file(p, key, places[2])
	default:
		l.file(p, key, places[3])
	}
	if p.glued && end == keyLength-1 { // the key of a longer word has one letter more
		for _, b := range uppers {
			longer := key | uint64(b)<<(64-8*keyLength)
			l.file(p, longer, longer)
		}
	}
}

func (l *lexicon) file(p phrase, key, place uint64) {
	l.keys[hash(key)/64] |= 1 << (hash(key) % 64)
	l.places[hash(key)/64] |= 1 << placeBit(place)
	p.place, p.next, l.slots[slot(place)] = place, l.slots[slot(place)], uint16(len(l.phrases))
	l.phrases = append(l.phrases, p)
}

// neighbour returns the byte at i or, if that is a joiner, the one a step further.
func neighbour(text string, i, step int) byte {
	return at(text, i+step*swar.Count(is(at(text, i), joiner)))
}

// placesOf returns where the phrases that hold the word text[start:end] can be filed: under its
// key alone, and under its key and length with the byte after it, the byte before it, or neither.
func placesOf(text string, start, end int) [4]uint64 {
	key := keyOf(text, start, end)
	word, before, after := key|uint64(end-start), neighbour(text, start-1, -1)|0x20, neighbour(text, end, 1)|0x20
	return [...]uint64{key, word | 0x10 | uint64(after)<<8, word | 0x20 | uint64(before)<<8, word}
}

// frequent words would bring a phrase up all the time. The later, the more so.
var frequent = ranks(`instrumentation material construct profile stats parameter verification identification application compensation authorization connection location position
	registration authentication confirmation question install info annual master root live active known stream record client invalid verify make
	green base private service role hook hooks answer total current block last failed his her one me my us back check log state
	remote assertion response config api manager number into com create kind error time has set use text content user name string new code your file
	at id no on is with in the`)

func ranks(words string) map[string]int {
	rank := map[string]int{}
	for word := range strings.FieldsSeq(words) {
		rank[word] = len(rank) + 1
	}
	return rank
}

// anchor returns the word to take a phrase's key from: the least frequent, and then the longest.
func anchor(text string) (start, end int) {
	best := math.MinInt
	for i := 0; i < len(text); i++ {
		j := skipAll(text, i, lower)
		if j > i {
			rank := frequent[text[i:j]] + 2*len(frequent)*swar.Count(j-i == 1)
			if score := j - i - longestWord*rank; score >= best {
				best, start, end = score, i, j
			}
		}
		i = j
	}
	return start, end
}

func hash(key uint64) uint64 { return key * 0x9E3779B97F4A7C15 >> (64 - hashBits) }
func slot(key uint64) uint64 { return hash(key) >> (hashBits - slotBits) }

// mayHave reports whether a phrase could have key.
func (l *lexicon) mayHave(key uint64) bool { return l.keys[hash(key)/64]&(1<<(hash(key)%64)) != 0 }

func placeBit(place uint64) uint64 { return hash(place) >> (hashBits - 6) }

// capitals clears the bit that tells a small letter from its capital.
const capitals uint64 = 0xDF * swar.Ones

// keyOf packs the last letters of the word text[start:end], as capitals. Without a
// word, it packs the bytes from there on.
func keyOf(text string, start, end int) uint64 {
	if start == end {
		return swar.Load(text, end) << (64 - 8*keyLength)
	}
	drop := max(end-start-keyLength, 0)
	return (swar.Load(text, start+drop) & capitals) << (uint(8*(start+drop-end)) & 63)
}

// tailBytes selects the bytes of a key from the eight that end a word, given which of
// the last five start a word.
var tailBytes = func() (table [1 << (keyLength - 1)]uint64) {
	for starts := range table {
		table[starts] = capitals << (64 - 8*(keyLength-bits.Len(uint(starts))))
	}
	return table
}()

// sift returns those of the word ends in a block that may end a key. It is the hottest
// loop, and has no calls and no branches on words.
func (l *lexicon) sift(in *block, starts, ends uint64) (hits uint64) {
	// Bits are counted from the first of the eight bytes that end a word.
	starts >>= 8 - (keyLength - 1)
	text := in[:] // checks for nil once
	for ends >>= 7; ends != 0; ends &= ends - 1 {
		i := bits.TrailingZeros64(ends)
		hits |= swar.Bit(l.mayHave(binary.LittleEndian.Uint64(text[i:])&tailBytes[starts>>i%uint64(len(tailBytes))])) << i
	}
	return hits << 7
}

// match returns the longest phrase whose key is that of text[start:end]. Of a long word, only
// as much counts as a block's margin shows. If naming, only phrases that name a value count.
// Of two that are as long, the later in the vocabulary wins.
func (l *lexicon) match(text string, start, end int, naming bool) (best mention) {
	start = max(start, end-margin)
	places := placesOf(text, start, end)
	known := l.places[hash(places[0])/64]
	filed := func(n int) uint64 { return known >> placeBit(places[n]) & 1 << n }
	for m := filed(0) | filed(1) | filed(2) | filed(3); m != 0; m &= m - 1 {
		place := places[bits.TrailingZeros64(m)&3]
		for n := l.slots[slot(place)]; n != 0; n = l.phrases[n].next {
			if p := &l.phrases[n]; p.place == place && (!naming || p.label.topic.hasValue()) {
				if from, to := p.around(text, end, min(end-start, keyLength)); to-from > best.end-best.start {
					best = mention{p.label, from, to}
				}
			}
		}
	}
	return best
}

// around returns the range of p if the size letters of its key end at i, or else an empty range.
func (p *phrase) around(text string, i, size int) (start, end int) {
	start, end = i-min(size, int(p.head)), i
	for j := int(p.head) - size - 1; j >= 0; j-- {
		if b := at(text, start-1); toLower(b) == p.text[j] || p.text[j] == ' ' && is(b, joiner) {
			start--
		} else if p.text[j] != ' ' {
			return 0, 0
		}
	}
	for j := int(p.head); j < len(p.text); j++ {
		if b := at(text, end); toLower(b) == p.text[j] || p.text[j] == ' ' && is(b, joiner) {
			end++
		} else if p.text[j] != ' ' {
			return 0, 0
		}
	}
	if is(at(text, start), letter) && !p.glued && (!startsWord(text, start) || accented(at(text, start-2))) ||
		is(at(text, end-1), letter) && (!endsWord(text, end) || accented(at(text, end))) {
		return 0, 0
	}
	return start, end
}
