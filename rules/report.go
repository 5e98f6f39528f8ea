package rules

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/trace"
)

// report adds a finding, unless it is switched off, allowed or part of a marker.
func (s *scanner) report(r *rule, start, end int) {
	if start >= end || s.set.off[r.id] || inMarker(s.text, start, end) {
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
	s.found = append(s.found, finding)
}

// inMarker reports whether text[start:end] lies within one of our own markers.
func inMarker(text string, start, end int) bool {
	const longest = 128
	open := skipBack(text, start, max(start-longest, 0), markerByte) - 1
	if at(text, start) == '[' {
		open = start
	}
	return open >= 0 && open+markerLength(text[open:]) >= end
}

// markerLength returns the length of the marker that text starts with, or 0.
func markerLength(text string) int {
	if !strings.HasPrefix(text, "[REDACTED") && !strings.HasPrefix(text, "[WITHHELD") {
		return 0
	}
	end := len("[REDACTED")
	if at(text, end) == ':' {
		end = skip(text, end+1, end+64, kindByte)
	}
	if at(text, end) == ':' {
		end = skip(text, end+1, end+33, hexDigit)
	}
	if at(text, end) != ']' {
		return 0
	}
	return end + 1
}
