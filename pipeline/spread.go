package pipeline

import (
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/trace"
)

// A known is a name, user name or secret that was found in one place in a record. Its other
// mentions have no context to be found by, and go with it.
type known struct {
	text    string
	trace   string
	finding trace.Finding
}

// A knownSet finds all its values in one pass over a text. The zero value is empty.
//
// It looks at one pair of bytes in every few, which no value is short enough to slip between.
type knownSet struct {
	all     []known
	stride  int
	pairs   [1 << pairBits]bool // by pairAt: those near the start of some value
	opening [256]uint64         // by first byte: the values that have it
}

const (
	maxStride = 8
	pairBits  = 12
)

func pairAt(text string, at int) uint32 {
	return (uint32(text[at]) | uint32(text[at+1])<<8) * 0x9E3779B1 >> (32 - pairBits)
}

func (s *knownSet) reset() {
	if len(s.all) > 0 {
		*s = knownSet{all: s.all[:0]}
	}
}

// maxKnown bounds the values that are looked for all over a record. Each has a bit
// in a uint64.
const maxKnown = 64

// sureName is the confidence from which a name is looked for elsewhere.
const sureName = 0.85

// learn adds the value of a finding in text, if it is sure enough to look for.
func (s *knownSet) learn(names *people.Detector, traceID, text string, f trace.Finding) {
	switch value := text[f.Start:f.End]; {
	case f.Kind == "secret" && f.Confidence >= trace.Sure && len(value) >= 8 && len(value) <= 256 && strings.ContainsAny(value, "0123456789"):
		s.add(known{value, traceID, f})
	case f.Kind == "username" && len(value) >= 4 && names.Identifies(value):
		s.add(known{value, traceID, f})
	case f.Kind == people.KindName && f.Confidence >= sureName && len(value) >= 2 && len(value) <= 80:
		if !s.add(known{value, traceID, f}) {
			return
		}
		for part := range strings.FieldsSeq(value) {
			first, _ := utf8.DecodeRuneInString(part)
			part = strings.TrimRight(part, ",")
			if len(part) >= 4 && unicode.IsUpper(first) && !strings.HasSuffix(part, ".") && names.Identifies(part) {
				s.add(known{part, traceID, f})
			}
		}
	}
}

// add reports whether k was new, and there was room for it.
func (s *knownSet) add(k known) bool {
	if len(s.all) == maxKnown {
		return false
	}
	for some := s.opening[k.text[0]]; some != 0; some &= some - 1 {
		if old := &s.all[bits.TrailingZeros64(some)]; old.text == k.text && old.trace == k.trace {
			return false
		}
	}
	if len(s.all) == 0 {
		s.stride = maxStride
	}
	s.all, s.stride = append(s.all, k), min(s.stride, len(k.text)-1)
	for at := range s.stride {
		s.pairs[pairAt(k.text, at)] = true
	}
	s.opening[k.text[0]] |= 1 << (len(s.all) - 1)
	return true
}

// mentions yields a finding for each place where text has one of a trace's values
// as a whole word.
func (s *knownSet) mentions(traceID, text string) iter.Seq[trace.Finding] {
	return func(yield func(trace.Finding) bool) {
		for pair := s.next(text, s.stride-1); pair < len(text); pair = s.next(text, pair+s.stride) {
			for at := pair - s.stride + 1; at <= pair; at++ {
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

// next returns the first pair from at on that may be part of a value, or len(text). Inlined, it would lose its registers.
//
//go:noinline
func (s *knownSet) next(text string, at int) int {
	for stride := uint(s.stride); stride > 0 && uint(at) < uint(len(text)) && uint(at+1) < uint(len(text)); at += int(stride) {
		if s.pairs[pairAt(text, at)] {
			return at
		}
	}
	return len(text)
}

// mayBeIn is a quick way to know that a text has no mentions.
func (s *knownSet) mayBeIn(text string) bool {
	return len(s.all) > 0 && s.next(text, s.stride-1) < len(text)
}

func (k *known) standsAt(text string, at int) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	return strings.HasPrefix(text[at:], k.text) && (k.text[0] >= utf8.RuneSelf || !joins(at-1) && !joins(at+len(k.text)))
}
