package rules

import "strings"

// patientFields has a bit for each field of an HL7 version 2 segment that identifies a person.
var patientFields = map[string]uint64{
	"PID": 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<7 | 1<<9 | 1<<11 | 1<<13 | 1<<14 | 1<<18 | 1<<19 | 1<<20 | 1<<21 | 1<<23 | 1<<29,
	"NK1": 1<<2 | 1<<4 | 1<<5 | 1<<6 | 1<<16,
	"GT1": 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<7 | 1<<8 | 1<<12,
	"IN1": 1<<16 | 1<<18 | 1<<19 | 1<<36 | 1<<49,
	"PV1": 1 << 19,
}

// findPatient reads an HL7 message from its PID segment on. Its fields are known only by their place.
func (s *scanner) findPatient(m mention) {
	text := s.text
	if m.start < s.done.patient || text[m.start:m.end] != "PID|" || at(text, skip(text, m.end, m.end+4, digit)) != '|' {
		return
	}
	for i := m.start; at(text, i+3) == '|'; {
		segment := text[i:]
		if n := strings.IndexAny(segment, "\r\n"); n >= 0 {
			segment = segment[:n]
		}
		if s.done.patient = i + len(segment); i == m.start && !strings.Contains(segment, "^") {
			return
		}
		fields := patientFields[window(segment, 0, 3)]
		for field := range strings.SplitSeq(segment, "|") {
			if fields&1 != 0 && present(field)&(alnum|wide) != 0 {
				s.report(rulePatient, i, i+len(field))
			}
			i, fields = i+len(field)+1, fields>>1
		}
		i = nextLineText(text, s.done.patient)
	}
}
