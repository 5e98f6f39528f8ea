package pipeline

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// decisions holds a worker's latest answers from the policy, by [question]. Most
// questions were asked a moment ago.
type decisions struct {
	onSegments [questions]answer
	onFindings [questions][4]answer // and by the kind's length
}

type answer struct {
	facts    *policies.Facts
	decision *policies.Decision
}

// A question numbers the facts about a segment that every policy goes by.
type question uint16

const (
	askInUse question = 32 << iota // below this, the role
	askSign
	askFreeText
	askTokens
	questions
)

// roleIndex numbers the roles from 0 to 31, by letters that tell them apart.
func roleIndex(r trace.Role) question {
	if len(r) < 2 {
		return 0
	}
	return question(len(r)+int(r[0])+int(r[1])*14) % 32
}

func questionOn(s *format.Segment, inUse, sign bool) question {
	q := roleIndex(s.Role)
	if s.Form == format.Tokens {
		q |= askTokens
	} else if isUnnamedProse(s) {
		q |= askFreeText
	}
	if inUse {
		q |= askInUse
	}
	if sign {
		q |= askSign
	}
	return q
}

func (q question) facts(s *format.Segment) policies.Facts {
	f := policies.Facts{
		Role: s.Role, Form: policies.Text, SkillInUse: q&askInUse != 0, SkillSign: q&askSign != 0,
		Tool: strings.Clone(s.Tool), Service: strings.Clone(s.Service),
	}
	if q&askTokens != 0 {
		f.Form = policies.Tokens
	} else if q&askFreeText != 0 {
		f.Form = policies.FreeText
	}
	return f
}

// holdsFor reports whether an answer to a segment's question was given about one like it.
func (w *worker) holdsFor(a *answer, s *format.Segment) bool {
	return a.facts != nil && a.facts.Role == s.Role && (!w.policy.Custom() || a.facts.Tool == s.Tool && a.facts.Service == s.Service)
}

// decideOn asks the policy about a whole segment.
func (w *worker) decideOn(s *format.Segment, inUse, sign bool) *policies.Decision {
	q := questionOn(s, inUse, sign)
	a := &w.decisions.onSegments[q]
	if !w.holdsFor(a, s) {
		w.ask(a, q.facts(s))
	}
	return a.decision
}

// decideOnFinding asks the policy about a finding in a segment.
func (w *worker) decideOnFinding(s *format.Segment, inUse bool, f *trace.Finding) *policies.Decision {
	q, unsure := questionOn(s, inUse, false), f.Confidence < trace.Sure
	a := &w.decisions.onFindings[q][(len(f.Kind)+len(f.Kind)/4)%4]
	if old := a.facts; !w.holdsFor(a, s) || old.Kind != f.Kind || old.Tier != f.Tier || old.Unsure != unsure || old.Action != f.Action ||
		w.policy.Custom() && old.Rule != f.Rule {
		facts := q.facts(s)
		facts.Kind, facts.Rule, facts.Tier, facts.Unsure, facts.Action = f.Kind, f.Rule, f.Tier, unsure, f.Action
		w.ask(a, facts)
	}
	return a.decision
}

func (w *worker) ask(a *answer, facts policies.Facts) {
	if a.facts == nil {
		a.facts = new(policies.Facts)
	}
	*a.facts, a.decision = facts, new(w.decide(facts))
}

func (w *worker) decide(f policies.Facts) policies.Decision {
	f.Level = w.level
	return w.policy.Decide(f)
}

// isUnnamedProse reports whether a segment is prose in JSON, under a key that no format names.
func isUnnamedProse(s *format.Segment) bool {
	return s.Role == trace.Other && s.Form != format.Line && isFreeText(s)
}

// maxUnnamed is the length beyond which prose is free text, whatever its field.
const maxUnnamed = 300

// isFreeText tells a sentence from a name, a path or an error's first line.
func isFreeText(s *format.Segment) bool {
	head := s.Text[:min(len(s.Text), 200)]
	if len(head) < len("a b c d") || head[len(head)/2] < utf8.RuneSelf && strings.IndexByte(head, ' ') < 0 {
		return false
	}
	if words := strings.Count(head, " "); words < 3 && (swar.IsASCII(head) || words+(len(head)-utf8.RuneCountInString(head))/4 < 3) {
		return false
	}
	isEvidence := s.Field == "name" || evidence.IsErrorField(s.Field) || s.Field == "message" && evidence.IsErrorLine(head)
	return !isEvidence || len(s.Text) > maxUnnamed
}
