package pipeline

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/trace"
)

// outline plans the removal of all but a segment's audit evidence, and scrubs and
// guards what it keeps.
func (w *worker) outline(j *job) {
	gap := trace.Finding{Kind: string(j.Role), Tier: trace.TierMedium, Confidence: 1, Action: trace.Outline}
	if j.view.InUse() {
		gap.Kind, gap.Rule, gap.Tier = string(trace.Skill), j.view.Skill(), trace.TierHigh
		if j.sign != "" {
			gap.Rule = j.sign
		}
	}
	remove := func(start, end int) {
		text := j.Text[start:end]
		gap.Start = start + len(text) - len(strings.TrimLeft(text, ascii.Spaces))
		gap.End = max(gap.Start, start+len(strings.TrimRight(text, ascii.Spaces)))
		if !ascii.Only(text, &syntax) && !trace.InMarker(j.Text, gap.Start, gap.End) {
			w.cuts = append(w.cuts, cut{gap, j.Reason})
		}
	}
	at := 0
	w.spans = evidence.Find(w.spans[:0], j.Segment, j.view.View)
	for _, kept := range w.spans {
		remove(at, kept.Start)
		w.checkKept(j, kept)
		at = kept.End
	}
	remove(at, len(j.Text))
}

// syntax says nothing by itself, and so is not worth a marker.
var syntax = ascii.Set(ascii.Spaces + ";|&()<>=\"'`\\")

// checkKept scrubs and guards one piece of evidence.
func (w *worker) checkKept(j *job, kept evidence.Span) {
	// A detector needs the words before a value to know it for a secret.
	around := trace.Segment{Role: j.Role, Field: j.Field}
	start := max(0, kept.Start-80)
	for start < kept.Start && j.Text[start]&0xC0 == 0x80 {
		start++
	}
	around.Text = j.Text[start:kept.End]
	from := len(w.findings)
	w.findings, _ = w.detect(w.findings, around, false)
	for i := from; i < len(w.findings); i++ {
		f := &w.findings[i]
		f.Start, f.End = max(f.Start+start, kept.Start), f.End+start
	}
	w.findings = append(w.findings[:from], slices.DeleteFunc(w.findings[from:], func(f trace.Finding) bool { return f.Start >= f.End })...)

	text := kept.In(j.Text)
	w.cutItems(j, text, func(start, end int) (int, int) { return kept.Start + start, kept.Start + end })
	if !j.view.InUse() {
		return
	}
	w.views = disguise.Views(w.views[:0], text)
	for i := range w.views {
		w.cutItems(j, w.views[i].Text, func(start, end int) (int, int) {
			start, end = w.views[i].Source(start, end)
			return kept.Start + start, kept.Start + end
		})
	}
}

// cutItems plans the removal of what a piece of evidence gives away. The function places its ranges in the segment.
func (w *worker) cutItems(j *job, text string, place func(start, end int) (int, int)) {
	w.signs = j.view.Giveaways(j.view.Items(w.signs[:0], w.index, text), w.index, text)
	for _, s := range w.signs {
		if s.IsName() || !evidence.IsPath(wordAround(text, s.Start)) && !evidence.IsMeasure(j.Segment, text, s.Start) {
			start, end := place(s.Start, s.End)
			w.cutFinding(j, trace.Finding{Start: start, End: end, Kind: string(trace.Skill), Rule: s.Skill, Tier: trace.TierHigh, Confidence: 1}, s.Reason())
		}
	}
}

func wordAround(text string, at int) string {
	start, end := strings.LastIndexAny(text[:at], ascii.Spaces)+1, len(text)
	if n := strings.IndexAny(text[at:], ascii.Spaces); n >= 0 {
		end = at + n
	}
	return strings.Trim(text[start:end], "`\"'.,:")
}
