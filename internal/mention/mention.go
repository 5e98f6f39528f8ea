// Package mention finds the other mentions, in a record, of a name, user name or secret that
// was found in one place. They have no context to be found by, and go with it.
package mention

import (
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// A known is a value to look for in one trace.
type known struct {
	text    string
	trace   string
	finding trace.Finding
}

// A Set finds all its values in one pass over a text. The zero value is empty.
//
// It looks at a gram of two to four bytes in every few, which no value is short enough to slip between.
type Set struct {
	all     []known
	opening [256]uint64 // by first byte: the values that have it

	sieved int // how many of the values the rest stands for
	stride int
	mask   uint32               // of a gram's bytes
	grams  [1 << gramBits]uint8 // by gramAt: a bit for each offset at which some value has it
}

const (
	maxStride = 8
	gramBits  = 11
)

func (s *Set) gramAt(text string, at int) uint32 { return s.gramOf(swar.Load(text, at)) }

func (s *Set) gramOf(word uint64) uint32 {
	return uint32(word) & s.mask * 0x9E3779B1 >> (32 - gramBits)
}

// Reset empties the set.
func (s *Set) Reset() {
	if len(s.all) > 0 {
		s.all, s.sieved, s.opening = s.all[:0], 0, [256]uint64{}
	}
}

// sieve chooses the grams, unless that was done since the last value was added.
func (s *Set) sieve() {
	if s.sieved == len(s.all) {
		return
	}
	shortest := maxStride + 3
	for i := range s.all {
		shortest = min(shortest, len(s.all[i].text))
	}
	size := min(shortest/2+1, 4)
	s.sieved, s.stride, s.mask = len(s.all), shortest-size+1, 1<<(8*size)-1
	clear(s.grams[:])
	for i := range s.all {
		for at := range s.stride {
			s.grams[s.gramAt(s.all[i].text, at)] |= 1 << at
		}
	}
}

// maxKnown bounds the values that are looked for all over a record. Each has a bit
// in a uint64.
const maxKnown = 64

// SureName is the confidence from which a name is looked for elsewhere.
const SureName = 0.85

// Learn adds the value of a finding in text, if it is sure enough to look for.
func (s *Set) Learn(names *people.Detector, traceID, text string, f trace.Finding) {
	switch value := text[f.Start:f.End]; {
	case f.Kind == "secret" && f.Confidence >= trace.Sure && len(value) >= 8 && len(value) <= 256 && strings.ContainsAny(value, "0123456789"):
		s.Add(value, traceID, f)
	case f.Kind == "username" && len(value) >= 4 && names.Identifies(value):
		s.Add(value, traceID, f)
	case f.Kind == people.KindName && f.Confidence >= SureName && len(value) >= 2 && len(value) <= 80:
		if !s.Add(value, traceID, f) {
			return
		}
		for part := range strings.FieldsSeq(value) {
			first, _ := utf8.DecodeRuneInString(part)
			part = strings.TrimRight(part, ",")
			if len(part) >= 4 && unicode.IsUpper(first) && !strings.HasSuffix(part, ".") && names.Identifies(part) {
				s.Add(part, traceID, f)
			}
		}
	}
}

// Add adds a value. It reports whether that was new, and there was room for it.
func (s *Set) Add(value, traceID string, f trace.Finding) bool {
	k := known{value, traceID, f}
	if len(s.all) == maxKnown {
		return false
	}
	for some := s.opening[k.text[0]]; some != 0; some &= some - 1 {
		if old := &s.all[bits.TrailingZeros64(some)]; old.text == k.text && old.trace == k.trace {
			return false
		}
	}
	s.all = append(s.all, k)
	s.opening[k.text[0]] |= 1 << (len(s.all) - 1)
	return true
}

// In yields a finding for each place where text has one of a trace's values
// as a whole word.
func (s *Set) In(traceID, text string) iter.Seq[trace.Finding] {
	return func(yield func(trace.Finding) bool) {
		for gram := s.first(text); gram < len(text); gram = s.next(text, gram+s.stride) {
			for offsets := s.grams[s.gramAt(text, gram)]; offsets != 0; offsets &^= 1 << (bits.Len8(offsets) - 1) {
				at := gram - (bits.Len8(offsets) - 1)
				for some := s.opening[text[at]]; some != 0; some &= some - 1 {
					if k := &s.all[bits.TrailingZeros64(some)]; k.standsAt(text, at) && k.trace == traceID && !yield(k.at(at)) {
						return
					}
				}
			}
		}
	}
}

func (k *known) at(start int) trace.Finding {
	f := k.finding
	f.Start, f.End = start, start+len(k.text)
	return f
}

// first returns the first gram that may be part of a value, or len(text).
func (s *Set) first(text string) int {
	if len(s.all) == 0 {
		return len(text)
	}
	s.sieve()
	return s.next(text, s.stride-1)
}

// next is first from a given gram on.
func (s *Set) next(text string, at int) int {
	stride, grams := s.stride, &s.grams
	for last := len(text) - 8 - stride; at <= last; at += 2 * stride {
		if grams[s.gramOf(swar.LoadUnchecked(text, at))]|grams[s.gramOf(swar.LoadUnchecked(text, at+stride))] != 0 {
			break
		}
	}
	for ; at < len(text); at += stride {
		if grams[s.gramAt(text, at)] != 0 {
			return at
		}
	}
	return len(text)
}

// MayBeIn is a quick way to know that a text has no mentions.
func (s *Set) MayBeIn(text string) bool { return len(s.all) > 0 && s.first(text) < len(text) }

func (k *known) standsAt(text string, at int) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	return strings.HasPrefix(text[at:], k.text) && (k.text[0] >= utf8.RuneSelf || !joins(at-1) && !joins(at+len(k.text)))
}
