package pipeline

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// A detection says what became of a text beside its findings.
type detection struct {
	key      uint64           // see keyOfText
	hasViews bool             // it has disguised parts
	views    *[]disguise.View // those, if they are at hand
}

// detect appends what the rules and the embedded models find in s, under any disguise.
func (w *worker) detect(dst []trace.Finding, s trace.Segment, guard bool) ([]trace.Finding, detection) {
	if len(s.Text) > people.MaxValue && s.Field != "" && format.IsProse(s.Text[:people.MaxValue]) && !w.rules.Heeds(s.Field) {
		s.Field = "" // formats often hold one text under two keys
	}
	key := keyOfText(s, guard)
	if c := w.cache.get(key); c == &clean {
		return dst, detection{key: key}
	} else if c != nil {
		return append(dst, c.findings...), detection{key: key, hasViews: c.hasViews}
	}
	from := len(dst)
	dst, views := w.scan(dst, s, guard)
	d := detection{key: key, hasViews: len(views) > 0}
	if w.cache.put(key, dst[from:], d.hasViews); d.hasViews && guard {
		d.views = new(views)
	}
	return dst, d
}

func (w *worker) scan(dst []trace.Finding, s trace.Segment, guard bool) ([]trace.Finding, []disguise.View) {
	if disguise.IsOpaque(s.Text) {
		if s.Role != trace.Reasoning && s.Role != trace.Blob {
			dst = append(w.rules.Detect(dst, s), blobFinding(0, len(s.Text)))
		}
		return dst, nil
	}
	return w.scanLayer(dst, s, guard, 0)
}

// maxDisguises is how many disguises are looked through, one inside another.
const maxDisguises = 3

func (w *worker) scanLayer(dst []trace.Finding, s trace.Segment, guard bool, depth int) ([]trace.Finding, []disguise.View) {
	first, from := len(dst), len(dst)
	dst = w.people.Detect(w.rules.Detect(w.private.tools(dst, s.Text), s), s)
	if guard {
		dst = w.procedure.Detect(dst, s)
	}
	dst = append(dst[:from], w.dropExempt(dst[from:], s.Text)...)
	if depth == maxDisguises {
		return dst, nil
	}
	views := disguise.Views(nil, s.Text)
	for i := range views {
		v := &views[i]
		if v.Opaque || guard && v.Encoded() && w.holdsPrompt(v.Text) {
			dst = append(dst, blobFinding(v.Source(0, len(v.Text))))
			continue
		}
		if v.Text == "" {
			continue
		}
		if _, seam := v.Source(0, v.Seam); v.Doubtful && slices.ContainsFunc(dst[max(first, len(dst)-256):], func(f trace.Finding) bool { return f.End == seam }) {
			continue
		}
		inner := trace.Segment{Text: v.Text, Role: s.Role}
		if start, end := v.Source(0, len(v.Text)); end-start > len(s.Text)-16 && v.Seam == 0 {
			inner.Field = s.Field
		}
		from = len(dst)
		dst, _ = w.scanLayer(dst, inner, guard, max(depth+1, min(v.Seam, 1)*maxDisguises))
		dst = append(dst[:from], slices.DeleteFunc(dst[from:], func(f trace.Finding) bool {
			return v.Seam > 0 && (f.Start >= v.Seam || f.End <= v.Seam)
		})...)
		for j := from; j < len(dst); j++ {
			dst[j].Start, dst[j].End = v.Source(dst[j].Start, dst[j].End)
		}
	}
	return dst, views
}

// holdsPrompt reports whether decoded text is a record with prompts or thoughts in it.
// They cannot be cut out of their encoding, so all of it counts as unreadable.
func (w *worker) holdsPrompt(text string) bool {
	return slices.ContainsFunc(w.parser.Loose("", text).Segments, func(s format.Segment) bool {
		return s.Role == trace.System || s.Role == trace.Reasoning || s.Role == trace.Memory || s.Role == trace.Skill
	})
}

func blobFinding(start, end int) trace.Finding {
	return trace.Finding{Start: start, End: end, Kind: string(trace.Blob), Rule: "encoded-data", Tier: trace.TierMedium, Confidence: 1}
}

// harmless reports whether a key or a word of metadata holds nothing to remove.
func (p *parts) harmless(text string) bool {
	return !strings.ContainsAny(text, `%\&`) && len(p.rules.Detect(p.private.tools(nil, text), trace.Segment{Text: text, Role: trace.Metadata})) == 0 &&
		len(disguise.Views(nil, text)) == 0
}

// label returns a name from a trace if it is fit for a report, and else the fallback.
func (w *worker) label(name, fallback string) string {
	if name == "" || len(name) > 80 {
		return fallback
	}
	fit, ok := w.labels[name]
	if !ok {
		if len(w.labels) > 1024 {
			clear(w.labels)
		}
		own := strings.Clone(name)
		if !format.IsProse(own) && w.harmless(own) && inert(own) {
			fit = own
		}
		w.labels[own] = fit
	}
	if fit == "" {
		return fallback
	}
	return fit
}

func inert(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune(`"'<>&`+"`", r) })
}

// dropExempt deletes the findings in text that an allow list covers, or that lie within a marker.
func (w *worker) dropExempt(findings []trace.Finding, text string) []trace.Finding {
	return slices.DeleteFunc(findings, func(f trace.Finding) bool {
		return w.rules.Allowed(f.Kind, text[f.Start:f.End]) || trace.InMarker(text, f.Start, f.End)
	})
}
