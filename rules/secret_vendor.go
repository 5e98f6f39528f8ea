package rules

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/lazy"
)

// A vendorPack holds those rules of the betterleaks pack that know a key by its
// own form. The pack's filters are left out, so that neither low entropy nor a
// word such as "example" lets a key through.
type vendorPack struct {
	rules []*vendorRule
	// prefixes lists what keys start with, filed under their first two bytes.
	prefixes [1 << 10][]vendorPrefix
	// thirds has, for each pair, a bit for each byte that can follow it.
	thirds [1 << 10]uint32
}

type vendorRule struct {
	rule
	pattern func() *regexp.Regexp // compiles on first use
}

type vendorPrefix struct {
	text string
	// exact is set if text is how the key starts, case and all. Otherwise it is
	// a keyword in lower case, from anywhere in the key.
	exact bool
	rule  *vendorRule
}

// loadVendorPack picks the few keys that it needs out of the pack's text, because a TOML
// parser takes as long as reading a megabyte of traces, and the pack's own loader far longer.
var loadVendorPack = sync.OnceValue(func() *vendorPack {
	pack := &vendorPack{}
	for entry := range strings.SplitSeq(config.DefaultConfig, packRuleHeading) {
		if r := readPackRule(entry); r.knowsByForm() {
			pack.add(r.ID, r.Regex, r.Keywords)
		}
	}
	return pack
})

const packRuleHeading = "[[rules]]\n"

// A packRule is an entry of the pack.
type packRule struct {
	ID, Regex, Path string
	Keywords        []string
	SkipReport      bool
}

func (r *packRule) knowsByForm() bool {
	return r.Regex != "" && r.Path == "" && !r.SkipReport && !strings.HasPrefix(r.ID, "generic-") && !ascii.HasAnyPart(r.Regex, contextPatterns...)
}

// readPackRule reads an entry in the layout that the pack's generator writes.
func readPackRule(entry string) (r packRule) {
	for entry != "" {
		var line string
		line, entry, _ = strings.Cut(entry, "\n")
		switch key, v, _ := strings.Cut(line, " = "); {
		case v == "'''": // a script
			_, entry, _ = strings.Cut(entry, v)
		case key == "id":
			r.ID = strings.Trim(v, `"`)
		case key == "regex":
			r.Regex = strings.TrimSuffix(strings.TrimPrefix(v, "'''"), "'''")
		case key == "path":
			r.Path = strings.Trim(v, "'")
		case key == "skipReport":
			r.SkipReport = v == "true"
		case key == "keywords":
			if v == "[" {
				v, entry, _ = strings.Cut(entry, "\n]")
			}
			for parts := strings.Split(v, `"`); len(parts) > 2; parts = parts[2:] {
				r.Keywords = append(r.Keywords, parts[1])
			}
		}
	}
	return r
}

// contextPatterns occur in the rules that know a key by a name or URL near it.
// The built-in rules do that work for every vendor at once.
var contextPatterns = []string{`[ \t\w.-]{0,`, `(?:.|[\n\r])`, `[\s\S`, `(?s:.`, `://`, `curl\b`, `\{[^{]`, `AccountKey`}

func (p *vendorPack) add(id, pattern string, keywords []string) {
	r := &vendorRule{*ruleVendor, lazy.Pattern(pattern)}
	r.id = id
	p.rules = append(p.rules, r)
	if prefix := literalPrefix(pattern); len(prefix) >= 2 && present(prefix)&letter != 0 {
		p.file(vendorPrefix{prefix, true, r})
		return
	}
	for _, keyword := range keywords {
		p.file(vendorPrefix{strings.TrimLeft(strings.ToLower(keyword), "_.$"), false, r})
	}
}

func (p *vendorPack) file(prefix vendorPrefix) {
	pair := pairIndex(prefix.text, 0)
	p.prefixes[pair] = append(p.prefixes[pair], prefix)
	if p.thirds[pair] |= 1 << (at(prefix.text, 2) & 31); len(prefix.text) < 3 {
		p.thirds[pair] = math.MaxUint32
	}
}

// candidates returns the prefixes that could start at i.
func (p *vendorPack) candidates(text string, i int) []vendorPrefix {
	if pair := pairIndex(text, i); p.thirds[pair]>>(at(text, i+2)&31)&1 != 0 {
		return p.prefixes[pair]
	}
	return nil
}

func pairIndex(text string, i int) int { return int(at(text, i)&31)<<5 | int(at(text, i+1)&31) }

// literalPrefix returns the plain text that every match of pattern starts with.
func literalPrefix(pattern string) string {
	pattern = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(pattern, "(?i)"), `\b`), "(")
	end := skipAll(pattern, 0, tokenByte)
	if oneOf(at(pattern, end), "?*{") || strings.Contains(pattern, "}|") {
		return ""
	}
	if strings.HasPrefix(pattern[end:], `\.`) {
		return pattern[:end] + "."
	}
	return pattern[:end]
}

func (p *vendorPack) has(id string) bool {
	return slices.ContainsFunc(p.rules, func(r *vendorRule) bool { return r.id == id })
}

func (p *vendorPrefix) startsAt(text string, i int) bool {
	if p.exact {
		return strings.HasPrefix(text[i:], p.text)
	}
	return hasFold(text, i, p.text)
}

// match returns the key that the rule finds in text, or an empty range.
func (r *vendorRule) match(text string) (start, end int) {
	m := r.pattern().FindStringSubmatchIndex(text)
	switch {
	case m == nil:
		return 0, 0
	case len(m) > 2 && m[3]-m[2] > (m[1]-m[0])/2: // the group leaves out what stands around the key
		return m[2], m[3]
	}
	return m[0], m[1]
}

// findVendorKey tries the pack's rules whose prefix starts a part of the token,
// or stands just before it.
func (s *scanner) findVendorKey(start, end int) bool {
	text, from := s.text, start
	if oneOf(at(text, start-1), ".:~/+$") {
		from = skipBack(text, start-1, start-24, tokenByte|dot)
	}
	for i := from; i < min(end-12, start+64); i = skip(text, i, end, alnum) + 1 {
		for _, p := range s.set.pack.candidates(text, i) {
			if !p.startsAt(text, i) {
				continue
			}
			left, right := i, skipBack(text, skip(text, i, i+2*longestValue, keyByte), end, dot)
			if !p.exact {
				left = min(from, skipBack(text, i, i-48, tokenByte|dot))
			}
			if s.overBudget() {
				return s.reportVendorKey(p.rule, i, right)
			}
			if a, b := p.rule.match(text[left:right]); a < b && left+b > start {
				return s.reportVendorKey(p.rule, left+a, left+b)
			}
			s.wasted += right - left
		}
	}
	return false
}

func (s *scanner) reportVendorKey(r *vendorRule, start, end int) bool {
	// The rest of the token goes too: keys grow longer than the pack expects.
	switch {
	case end-start >= longestValue:
		end = skipBack(s.text, skipAll(s.text, end, keyByte), end, dot)
	case r.id == "jwt":
		end = dottedEnd(s.text, end)
	default:
		end = skipAll(s.text, end, tokenByte)
	}
	s.done.token = max(s.done.token, end)
	if r.id == "aws-access-token" {
		s.awsID = end
	}
	if key := s.text[start:end]; !s.set.off[ruleVendor.id] && !isMask(key) && !isWords(key[min(4, len(key)):]) {
		s.report(&r.rule, start, end)
	}
	return true
}
