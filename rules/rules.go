package rules

import (
	"slices"

	"github.com/traceveil/traceveil/trace"
)

// A Set is a compiled configuration. It is a [trace.Detector], and is safe for
// concurrent use.
type Set struct {
	off    map[string]bool // ids of the built-in and vendor rules that are switched off
	urls   bool
	custom []customRule
	allow  []allowList
	words  *lexicon
	pack   *vendorPack
}

// New compiles cfg. The zero Config gives the built-in rules. Errors about parts
// that were read from YAML start with "line N:".
func New(cfg Config) (*Set, error) {
	set := &Set{off: map[string]bool{}, words: loadLexicon(), pack: loadVendorPack()}
	for _, id := range slices.Concat(cfg.Enable, cfg.Disable) {
		if err := id.check(); err != nil {
			return nil, err
		}
		set.off[string(id)] = slices.Contains(cfg.Disable, id)
	}
	set.urls = slices.Contains(cfg.Enable, ID(ruleURL.id))
	for _, rule := range cfg.Rules {
		if err := set.addRule(rule); err != nil {
			return nil, atLine(rule.line, err)
		}
	}
	for _, allow := range cfg.Allow {
		if err := set.addAllowList(allow); err != nil {
			return nil, atLine(allow.line, err)
		}
	}
	return set, nil
}

// Detect appends the findings in seg to dst. Each covers the sensitive value
// alone, not the name or quotes around it. The built-in rules do not allocate
// unless they find something.
func (set *Set) Detect(dst []trace.Finding, seg trace.Segment) []trace.Finding {
	var named label
	if seg.Field != "" {
		named = set.words.fieldLabel(seg.Field)
	}
	plain := named.topic == noTopic && isPlainName(seg.Text)
	if plain && len(set.custom) == 0 {
		return dst
	}
	s := scanner{set: set, text: seg.Text, field: seg.Field, role: seg.Role, found: dst, first: len(dst)}
	if !plain {
		s.readField(named)
		s.findLonePassword()
		s.scan()
	}
	if s.homeUser != "" {
		s.findHomeUserAgain()
	}
	if set.urls {
		s.findURLs()
	}
	for i := range set.custom {
		set.custom[i].find(&s)
	}
	return s.found
}

// Heeds reports whether the name of a field can change what is found in running text under it.
func (set *Set) Heeds(field string) bool { return set.words.fieldLabel(field).topic != noTopic }
