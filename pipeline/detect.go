package pipeline

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// A findingCache remembers what the detectors found in recent texts, since traces
// repeat themselves. It holds hashes under a random seed, and no text.
type findingCache struct {
	clean [1 << 16]atomic.Uint64 // texts with neither findings nor disguises, which most are
	other [1 << 13]atomic.Pointer[cached]
}

type cached struct {
	hash     uint64
	findings []trace.Finding
	hasViews bool
}

var cacheSeed = maphash.MakeSeed()

// maxCached is the most findings that are kept for one text.
const maxCached = 256

// maxValue is the length of the longest text that a model may take for a value of its field.
const maxValue = 200

// detect appends what the rules and the embedded models find in s, under any
// disguise. It reports whether s has disguised parts.
func (w *worker) detect(dst []trace.Finding, s trace.Segment, guard bool) ([]trace.Finding, bool) {
	if len(s.Text) > maxValue && s.Field != "" && format.IsProse(s.Text[:maxValue]) && !w.rules.Heeds(s.Field) {
		s.Field = "" // formats often hold one text under two keys
	}
	hash := word.Mix(maphash.String(cacheSeed, s.Text), maphash.String(cacheSeed, s.Field)) ^ uint64(roleIndex(s.Role))<<1
	if guard {
		hash ^= 1
	}
	clean, other := &w.cache.clean[hash%uint64(len(w.cache.clean))], &w.cache.other[hash%uint64(len(w.cache.other))]
	if clean.Load() == hash {
		return dst, false
	}
	if c := other.Load(); c != nil && c.hash == hash {
		return append(dst, c.findings...), c.hasViews
	}
	from := len(dst)
	dst, hasViews := w.scan(dst, s, guard)
	if found := len(dst) - from; found == 0 && !hasViews {
		clean.Store(hash)
	} else if found <= maxCached {
		other.Store(&cached{hash, slices.Clone(dst[from:]), hasViews})
	}
	return dst, hasViews
}

func (w *worker) scan(dst []trace.Finding, s trace.Segment, guard bool) ([]trace.Finding, bool) {
	if format.IsOpaque(s.Text) {
		if s.Role != trace.Reasoning && s.Role != trace.Blob {
			dst = append(w.rules.Detect(dst, s), blobFinding(0, len(s.Text)))
		}
		return dst, false
	}
	return w.scanLayer(dst, s, guard, 0)
}

// maxDisguises is how many disguises are looked through, one inside another.
const maxDisguises = 3

func (w *worker) scanLayer(dst []trace.Finding, s trace.Segment, guard bool, depth int) ([]trace.Finding, bool) {
	first, from := len(dst), len(dst)
	dst = w.people.Detect(w.rules.Detect(w.private.tools(dst, s.Text), s), s)
	if guard {
		dst = w.procedure.Detect(dst, s)
	}
	dst = append(dst[:from], w.dropExempt(dst[from:], s.Text)...)
	if depth == maxDisguises {
		return dst, false
	}
	views := format.Views(nil, s.Text)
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
	return dst, len(views) > 0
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
		len(format.Views(nil, text)) == 0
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
