package pipeline

import (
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
type knownSet struct {
	all []known
	// opening marks, for a first and for a second byte, the values that have it there.
	opening *[2][256]uint64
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
	if s.opening == nil {
		s.opening = new([2][256]uint64)
	}
	for _, some := s.next(k.text[:2], 0); some != 0; some &= some - 1 {
		if old := &s.all[bits.TrailingZeros64(some)]; old.text == k.text && old.trace == k.trace {
			return false
		}
	}
	s.opening[0][k.text[0]] |= 1 << len(s.all)
	s.opening[1][k.text[1]] |= 1 << len(s.all)
	s.all = append(s.all, k)
	return true
}

// mentions appends a finding for each place where text has one of a trace's values
// as a whole word.
func (s *knownSet) mentions(dst []trace.Finding, traceID, text string) []trace.Finding {
	if len(s.all) == 0 {
		return dst
	}
	for at, some := s.next(text, 0); some != 0; at, some = s.next(text, at+1) {
		for ; some != 0; some &= some - 1 {
			if k := &s.all[bits.TrailingZeros64(some)]; k.standsAt(text, at) && k.trace == traceID {
				f := k.finding
				f.Start, f.End = at, at+len(k.text)
				dst = append(dst, f)
			}
		}
	}
	return dst
}

// next returns the first position from at on where some values may start, and marks them.
func (s *knownSet) next(text string, at int) (int, uint64) {
	first, second := &s.opening[0], &s.opening[1]
	for ; at < len(text)-1; at++ {
		if some := first[text[at]] & second[text[at+1]]; some != 0 {
			return at, some
		}
	}
	return at, 0
}

func (k *known) standsAt(text string, at int) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	return (k.text[0] >= utf8.RuneSelf || !joins(at-1) && !joins(at+len(k.text))) && strings.HasPrefix(text[at:], k.text)
}
