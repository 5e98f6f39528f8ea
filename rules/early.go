package rules

import (
	"regexp"

	"github.com/traceveil/traceveil/trace"
)

type lexicon struct{}
type vendorPack struct{}

func loadLexicon() *lexicon                { return nil }
func loadVendorPack() (*vendorPack, error) { return nil, nil }
func (*vendorPack) has(string) bool        { return false }

type scanner struct {
	set         *Set
	text, field string
	role        trace.Role
	found       []trace.Finding
	first       int
}

var early = map[*rule]*regexp.Regexp{
	ruleEmail:       regexp.MustCompile(`[\w.+-]+@[a-z][\w.-]*\.[a-z]{2,}`),
	rulePrefixedKey: regexp.MustCompile(`\b(?:gh[pousr]_|sk-|AKIA|glpat-|npm_|xox[bp]-)[\w-]{16,}`),
}

func (s *scanner) readField() {}
func (s *scanner) findURLs()  {}
func (s *scanner) scan() {
	for r, re := range early {
		for _, m := range re.FindAllStringIndex(s.text, -1) {
			s.report(r, m[0], m[1])
		}
	}
}

func (s *scanner) report(r *rule, start, end int) {
	if start < end && !s.set.off[r.id] && !s.set.allowed(r.kind, r.id, s.text[start:end]) {
		s.found = append(s.found, trace.Finding{Start: start, End: end, Kind: r.kind, Rule: r.id, Tier: r.tier, Confidence: r.confidence, Action: r.action})
	}
}
