package people

import (
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/trace"
)

// adjoining scales the threshold for a word that touches a finding: half a name
// left behind is still a leak.
const adjoining = 0.4

// A span is a run of tokens with one label.
type span struct {
	label      tagger.Label
	start, end int
	confidence float32 // of its surest token
	tokens     int
}

// tag walks the text and joins the labelled tokens into findings.
func (d *Detector) tag(dst []trace.Finding, text string, first tagger.Call) []trace.Finding {
	var (
		w    tagger.Walker
		open span
	)
	w.Start(d.model, text, first)
	for w.Next() {
		t := w.Token()
		p := d.model.Score(w.Features())
		label := tagger.Name
		if p[tagger.Address] > p[tagger.Name] {
			label = tagger.Address
		}
		// Doubt about the kind is no doubt that the word must go.
		confidence := 1 - p[tagger.Neither]
		if confidence < adjoining*min(1, d.thresholds[label]) {
			label = tagger.Neither
		}
		if label != open.label || !joins(label, text[open.end:t.Start]) {
			dst = d.emit(dst, open)
			open = span{label: label, start: t.Start}
		}
		open.end, open.confidence = t.End, max(open.confidence, confidence)
		open.tokens++
		if open.confidence >= min(d.thresholds[label], DefaultThreshold) {
			w.Mark(label)
		}
	}
	return d.emit(dst, open)
}

// emit appends s if it is sure enough. One token alone is never an address.
func (d *Detector) emit(dst []trace.Finding, s span) []trace.Finding {
	if s.label == tagger.Neither || s.confidence < d.thresholds[s.label] || s.label == tagger.Address && s.tokens == 1 {
		return dst
	}
	return append(dst, finding(s.label, s.start, s.end, s.confidence, ruleModel))
}

// joins reports whether a gap may lie inside one finding. Quotes, brackets, cell
// borders and line ends never do, so the text keeps its structure.
func joins(label tagger.Label, gap string) bool {
	switch label {
	case tagger.Name:
		return len(gap) <= 3 && strings.Trim(gap, " .-'’·\u00a0") == ""
	case tagger.Address:
		return gap != "," && len(gap) <= 6 && strings.Trim(gap, " .,-–'’/#º°ª\u00a0") == ""
	}
	return false
}
