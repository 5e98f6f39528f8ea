package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/mention"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// modelUnavailable flags a record that the local model should have looked at and did not.
const modelUnavailable = "model-unavailable"

// A localModel is the Ollama server, with what it knows of the protected skills.
type localModel struct {
	*ollama.Client
	likeness *ollama.Likeness
}

// newLocalModel returns nil if cfg names no model.
func newLocalModel(cfg ollama.Config, skills []skill.Skill) (*localModel, error) {
	if !cfg.Enabled() {
		return nil, nil
	}
	client, err := ollama.New(context.Background(), cfg)
	if err != nil {
		return nil, err
	}
	var protected []ollama.Skill
	for _, s := range skills {
		text := s.Text
		for _, phrase := range s.Public {
			text = strings.ReplaceAll(text, phrase, "")
		}
		protected = append(protected, ollama.Skill{Name: s.Name, Text: text})
	}
	return &localModel{client, client.NewLikeness(protected)}, nil
}

// consult has the local model settle the unsure findings of a planned item and
// add its own. The names that the model finds join the known ones, and text that it
// could not check becomes a finding.
func (w *worker) consult(ctx context.Context, it *item) {
	if w.model == nil {
		return
	}
	var findings []trace.Finding
	settled := make([][]trace.Finding, len(w.plans))
	personal, retold := make([]string, len(w.plans)), make([]string, len(w.plans))
	for i, p := range w.plans {
		s := &it.doc.Segments[i]
		settled[i] = w.settle(ctx, it, s, p)
		if s.Role == trace.Metadata || !isWords(s) || !format.IsProse(s.Text) {
			continue
		}
		// An outline keeps the values that the user supplied, so those are swept too.
		if p.Action == trace.Scrub || p.Action == trace.Guard || p.Action == trace.Outline && s.Role == trace.ToolArguments {
			personal[i] = blank(s.Text, w.rules.Detect(nil, s.Segment))
		}
		if p.Action == trace.Guard && s.Role != trace.User {
			retold[i] = personal[i]
		}
	}
	alike, likenessErr := w.model.likeness.Find(ctx, retold)
	swept, sweepErr := w.model.Sweep(ctx, personal)
	if cmp.Or(likenessErr, sweepErr) != nil {
		it.result.reroute(trace.Flag, modelUnavailable)
	}
	for i := range w.plans {
		s := &it.doc.Segments[i]
		added := w.dropExempt(append(swept[i], alike[i]...), s.Text)
		for _, f := range added {
			f.Confidence = mention.SureName
			w.mentions.Learn(w.people, it.view(s.Scope).id, s.Text, f)
		}
		w.plans[i].from = len(findings)
		findings = append(append(findings, settled[i]...), added...)
		w.plans[i].to = len(findings)
	}
	w.findings = findings
}

// settle returns a segment's findings without those that the model clears. It may
// clear only what an embedded model was unsure of, never a rule's finding, and
// nothing in text with encoded parts, which it could not read.
func (w *worker) settle(ctx context.Context, it *item, s *format.Segment, p plan) []trace.Finding {
	findings := w.findings[p.from:p.to]
	unsure := func(f trace.Finding) bool { return f.Confidence < trace.Sure && w.model.Judges(f.Kind) }
	if p.hasViews || !slices.ContainsFunc(findings, unsure) {
		return findings
	}
	ruled := w.rules.Detect(nil, s.Segment)
	text := blank(s.Text, ruled)
	var kept []trace.Finding
	for _, f := range findings {
		if unsure(f) && !slices.Contains(ruled, f) {
			switch verdict, err := w.model.Judge(ctx, f.Kind, text[f.Start:f.End]); {
			case err != nil:
				it.result.reroute(trace.Flag, modelUnavailable)
			case verdict == ollama.Harmless:
				continue
			case verdict == ollama.Sensitive:
				f.Confidence = trace.Sure
			}
		}
		kept = append(kept, f)
	}
	return kept
}

// isWords reports whether a segment is text that a model can read.
func isWords(s *format.Segment) bool {
	return (s.Form == format.Value || s.Form == format.Line) && s.Role != trace.Blob && !disguise.IsOpaque(s.Text)
}

// blank replaces findings with spaces, so that the model is not shown what rules
// have already found, and all else keeps its place.
func blank(text string, findings []trace.Finding) string {
	if len(findings) == 0 {
		return text
	}
	blanked := []byte(text)
	for _, f := range findings {
		for i := f.Start; i < f.End; i++ {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}
