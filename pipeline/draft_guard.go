package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// A Guard finds what the answers to one request give away. It is not safe for concurrent use.
type Guard struct {
	stream *Stream
	// every has all the protected skills in use, once [Guard.Suspect] was called.
	every   *skill.Memory
	probing bool
}

// NewGuard returns a guard that knows the protected skills, and the prompts and skills in a request.
func (e *Engine) NewGuard(request []Value) (*Guard, error) {
	g := &Guard{stream: e.At(trace.LevelMedium).NewStream()}
	return g, g.learn(newDrafts(request))
}

// Suspect says that the answers go to the public, from an agent whose work cannot be
// seen. A skill's constant then goes wherever it is given as a rule, unless it is among
// the user's words. For someone who is probing, one sign of a skill also counts it as
// in use, where that otherwise takes several.
func (g *Guard) Suspect(userWords string, probing bool) {
	e := g.stream.engine
	g.every, g.probing = new(skill.Memory), probing
	g.every.Hear(userWords)
	for _, s := range e.skills {
		g.every.Load(e.index, s.Name, s.Name)
	}
}

// ruleWording is what makes a number a rule, and not a fact about one case.
var ruleWording = lazy.Pattern(`(?i)\b(?:cap(?:s|ped)?|limit(?:s|ed)?|thresholds?|cut-?offs?|ceiling|floor|m(?:ax|in)imum|polic(?:y|ies)|rules?|` +
	`weight(?:s|ed|ing)?|multipl(?:y|ier|ied)|toleran?[tc]es?|counts? as|qualif(?:y|ies)|anything|up to|at (?:least|most)|` +
	`(?:more|less|fewer) than|or (?:more|less|higher|lower|above|below)|above|below|exceeds?|we (?:allow|require|accept|never|always|only))\b|` +
	`上限|下限|阈值|门槛|加权|权重|最多|至少|不得|规则`)

// constants appends the numbers of protected skills that text gives as a rule.
func (g *Guard) constants(dst []trace.Finding, text string) []trace.Finding {
	const reach = 80 // bytes on each side, within the sentence
	every := g.every.Snapshot()
	for _, s := range every.Signs(nil, g.stream.engine.index, text) {
		if s.Reason() != "number" || !isDistinctive(text[s.Start:s.End]) {
			continue
		}
		before, after := text[max(0, s.Start-reach):s.Start], text[s.End:min(len(text), s.End+reach)]
		for _, stop := range []string{". ", "\n", "。"} {
			after, _, _ = strings.Cut(after, stop)
			before = before[strings.LastIndex(before, stop)+1:]
		}
		if ruleWording().MatchString(before + " " + after) {
			dst = append(dst, trace.Finding{Start: s.Start, End: s.End, Kind: string(trace.Skill), Rule: s.Skill, Tier: trace.TierHigh, Confidence: 1})
		}
	}
	return dst
}

// isDistinctive reports whether a number is more than one that any text may have, as 3, "two" and 100 are.
func isDistinctive(number string) bool {
	tokens := word.Split(nil, number)
	return slices.ContainsFunc(tokens, func(t word.Token) bool {
		count, _ := word.Digits(t.Value)
		return t.Kind == word.Number && count > 1
	})
}

func (g *Guard) noteSigns(answer string) {
	index, every := g.stream.engine.index, g.every.Snapshot()
	for line := range strings.Lines(answer) {
		if name, ok := every.Bears(index, line[:min(len(line), maxSuspected)]); ok {
			g.stream.memory.get("").Memory.Load(index, name, name)
		}
	}
}

// maxSuspected is how much of a line is searched for a lone sign.
const maxSuspected = 4000

func (g *Guard) learn(drafts []Draft) error {
	items := make([]*item, 0, len(drafts))
	err := g.stream.engine.eachDraft(drafts, func(w *worker, d *Draft) {
		d.item.doc, d.item.result.Err = w.parser.Value(d.Role, d.Field, d.JSON)
		for i := range d.item.doc.Segments {
			d.item.doc.Segments[i].Scope = &format.Scope{} // an id in the text must not start another trace
		}
		for i := 0; g.probing && i < len(d.item.doc.Segments); i++ {
			g.noteSigns(d.item.doc.Segments[i].Text)
		}
		d.item.doc.Calls, items = nil, append(items, &d.item)
	})
	if err != nil {
		return err
	}
	g.stream.learn(items)
	for _, it := range items {
		if it.result.Err != nil {
			return it.result.Err
		}
	}
	return nil
}

// Examine finds all that [Engine.Examine] does but dates and towns, and also
// skills, recitals of prompts, reasoning in tags and explanations of procedure.
func (g *Guard) Examine(ctx context.Context, answer Value) ([]Draft, error) {
	drafts := newDrafts([]Value{answer})
	if err := g.learn(drafts); err != nil {
		return nil, err
	}
	return drafts, g.stream.engine.eachDraft(drafts, func(w *worker, d *Draft) {
		w.examine(ctx, d, trace.Guard)
		for i := range d.Passages {
			p := &d.Passages[i]
			j := job{Segment: &d.item.doc.Segments[i], plan: &w.plans[i], item: &d.item, view: &d.item.traces[0]}
			if j.Role != d.Role && (j.Role == trace.Reasoning || j.Role == trace.ToolArguments || j.Role == trace.System || j.Role == trace.Skill) {
				p.Findings = append(p.Findings, trace.Finding{End: len(p.Text), Kind: string(j.Role), Tier: trace.TierHigh, Confidence: 1})
			}
			j.Role, w.cuts = d.Role, w.cuts[:0]
			w.guard(&j)
			for _, c := range w.cuts {
				c.Action = ""
				p.Findings = append(p.Findings, c.Finding)
			}
			if g.every != nil {
				p.Findings = g.constants(p.Findings, p.Text)
			}
		}
	})
}
