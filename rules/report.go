package rules

import (
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/trace"
)

// reportToken reports a credential, and any more of it that was not read.
func (s *scanner) reportToken(r *rule, start, end int) {
	end = s.readToEnd(start, end)
	s.report(r, start, end)
	s.done.value = max(s.done.value, end)
}

// readToEnd returns the end of a value that was read only up to [longestValue].
func (s *scanner) readToEnd(start, end int) int {
	if end-start < longestValue {
		return end
	}
	if end < s.long.start || end > s.long.end {
		s.long.start, s.long.end = end, skipAll(s.text, end, base64Byte|dash|dot|percent)
	}
	return s.long.end
}

// report adds a finding, unless it has no rule, or is switched off, allowed or part of a marker.
func (s *scanner) report(r *rule, start, end int) {
	if r == nil || start >= end || s.set.off[r.id] || trace.InMarker(s.text, start, end) {
		return
	}
	for n := 1; n < utf8.UTFMax && start > 0 && !utf8.RuneStart(s.text[start]); n++ {
		start--
	}
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(at(s.text, end)); n++ {
		end++
	}
	if s.set.allowed(r.kind, r.id, s.text[start:end]) {
		return
	}
	finding := trace.Finding{
		Start: start, End: end, Kind: r.kind, Rule: r.id, Tier: r.tier, Confidence: r.confidence, Action: r.action,
	}
	// A value is often known both by its name and by its shape.
	for i := len(s.found) - 1; i >= max(s.first, len(s.found)-8); i-- {
		if f := &s.found[i]; f.Start == start && f.End == end && f.Kind == r.kind && f.Action == r.action && f.Tier == r.tier {
			if r.confidence >= f.Confidence {
				*f = finding
			}
			return
		}
	}
	s.found = arena.Push(s.found, finding)
}

func (s *scanner) reportSecret(l label, start, end int) {
	r := ruleNamedSecret
	switch l.topic {
	case aboutPIN:
		if r = rulePassword; isMeasure(s.text, end) {
			return
		}
	case aboutPassword, aboutPassphrase:
		r = rulePassword
	case aboutParameter:
		r = ruleURLSecret
	}
	s.reportToken(r, start, end)
}

func (s *scanner) reportArgument(v value) {
	if password := s.text[v.start:v.end]; !isPlaceholder(password) && password[0] != '-' {
		s.report(ruleCommand, v.start, s.readToEnd(v.start, v.end))
	}
}
