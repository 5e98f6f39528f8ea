package pipeline

import (
	"context"
	"errors"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// rewrite returns what replaces the passage of a cut whose action is
// [trace.Rewrite]: a marked summary, or else the marker for withheld text, in which
// case it changes the cut's action to say so.
func (w *worker) rewrite(ctx context.Context, j *job, c *cut, passage string) string {
	summary, err := w.summarize(ctx, j, passage)
	if err == nil {
		return "[REWRITTEN:" + c.Kind + ": " + summary + "]"
	}
	if !errors.Is(err, ollama.ErrUnsafe) {
		j.item.result.reroute(trace.Flag, modelUnavailable)
	}
	c.Action = trace.Withhold
	return trace.Marker(c.Action, c.Kind)
}

func (w *worker) summarize(ctx context.Context, j *job, passage string) (string, error) {
	if !isWords(j.Segment) {
		return "", ollama.ErrUnsafe
	}
	if w.model == nil {
		return "", ollama.ErrUnavailable
	}
	// What the model never sees, it cannot repeat in a form that no detector knows.
	private, _ := w.detect(nil, trace.Segment{Text: passage, Role: trace.Narration, Field: j.Field}, false)
	summary, err := w.model.Rewrite(ctx, blank(passage, private))
	if err != nil {
		return "", err
	}
	if w.givesAway(j, summary) {
		return "", ollama.ErrUnsafe
	}
	alike, err := w.model.likeness.Find(ctx, []string{summary})
	if err == nil && len(alike[0]) > 0 {
		err = ollama.ErrUnsafe
	}
	return summary, err
}

// givesAway reports whether any detector, or the trace's memory, objects to a summary.
func (w *worker) givesAway(j *job, summary string) bool {
	findings, _ := w.detect(nil, trace.Segment{Text: summary, Role: trace.Narration}, true)
	_, bears := j.view.Bears(w.index, summary)
	return len(findings) > 0 || bears ||
		len(j.view.Items(nil, w.index, summary)) > 0 ||
		w.index.Len() > 0 && len(w.index.Quotations(nil, summary)) > 0 ||
		len(j.view.Copies(nil, summary, skill.Prompt|skill.Body|skill.Thought|skill.Work)) > 0
}
