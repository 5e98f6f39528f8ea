package pipeline

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/traceveil/traceveil/internal/hidden"
	"github.com/traceveil/traceveil/trace"
)

var errUnexamined = errors.New("the gateway could not examine the request")

// Conceal takes out of the result for a gateway's record what the gateway hid from its
// upstream, and the policy has left. Texts maps each such text to its kind, and the
// empty text stands for the whole record. Level none conceals nothing.
//
// It comes after the policy, so that it can neither change a role nor cover the signs of a skill.
func (e *Engine) Conceal(ctx context.Context, r *Result, texts map[string]string) {
	if len(texts) == 0 || e.level == trace.LevelNone || r.Err != nil {
		return
	}
	data := &r.Data
	if r.Route == trace.Hold {
		data = &r.Held
	}
	if len(*data) == 0 {
		return
	}
	err := errUnexamined
	if _, all := texts[""]; !all {
		err = e.removeHidden(ctx, r, data, hidden.NewFinder(texts))
	}
	if err != nil {
		refused := item{result: Result{Traces: r.Traces, Err: err}}
		refused.finish()
		*r = refused.result
	}
}

// removeHidden redacts what the finder knows in data, which is r's, and adds the removals to r.
func (e *Engine) removeHidden(ctx context.Context, r *Result, data *[]byte, finder *hidden.Finder) error {
	drafts := newDrafts([]Value{{JSON: string(*data)}})
	own := 1 + bytes.IndexByte((*data)[1:], '{') // up to here stand the record's id and time
	return e.eachDraft(drafts, func(w *worker, d *Draft) {
		it := &d.item
		if it.doc, it.result.Err = w.parser.Value(trace.ToolResult, "", d.JSON); it.result.Err != nil {
			return
		}
		w.removals = w.removals[:0]
		for i := range it.doc.Segments {
			s := &it.doc.Segments[i]
			if _, end := s.Extent(); end <= own {
				continue
			}
			w.cuts = w.cuts[:0]
			for _, f := range finder.Find(s.Text) {
				w.cuts = append(w.cuts, cut{f, "hidden from the upstream"})
			}
			w.apply(ctx, &job{Segment: s, item: it, view: &it.traces[0]})
		}
		*data, r.Removals = it.doc.Splice(), slices.Clip(r.Removals)
		for _, removal := range w.removals { // its role and its place in the input are no longer known
			removal.Role, removal.Start, removal.End = "", 0, 0
			r.Removals = append(r.Removals, removal)
		}
	})
}
