package rules

import (
	"hash/maphash"

	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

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
		start, end := i, i
		if is(name[i], letter) {
			small := skipAll(name, i, upper)
			if end = skipAll(name, small, lower); end > small {
				start = max(i, small-1)
			}
			i = end
		} else if i++; !is(name[start], scriptLead) {
			continue
		}
		if !l.mayHave(keyOf(name, start, end)) {
			continue
		}
		if m := l.match(name, start, end, true); m.topic != noTopic && m.topic != aboutParameter {
			if found := qualify(name, m, true).label; found.outranks(best) {
				best = found
			}
		}
	}
	return best
}

// readField reports the text as a whole if its field names it as sensitive.
func (s *scanner) readField(l label) {
	if l.topic == aboutBirth && len(s.text) <= len("September") && dateParts.has(lastWord(s.field)) {
		s.report(ruleBirthDate, 0, len(s.text))
	} else if s.field == "key" && s.isHexKeyField() {
		s.report(ruleNamedSecret, 0, len(s.text))
	} else if (l.topic == aboutKey || l.topic == aboutSecret || l.topic == aboutPassword || l.topic == aboutKeyBytes) && at(s.text, 0) == '[' && s.reportKeyBytes(l, 0) {
		return
	} else if l.topic != noTopic {
		start := skipAll(s.text, 0, space)
		s.readValue(l, start, skipBack(s.text, len(s.text), start, space), literal)
	}
}

// isHexKeyField judges hex in a field that is only called "key". Agent frameworks such as CrewAI file their
// parts under an MD5 hash, so 32 digits stay in the text that no format names, where those stand.
func (s *scanner) isHexKeyField() bool {
	return isKeySize(len(s.text)) && isHexKey(s.text) && (len(s.text) > 32 || s.role != trace.Other)
}

// dateParts end the names of fields that hold a part of a date.
var dateParts = newWordSet(`day month year`)
