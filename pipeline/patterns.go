package pipeline

import (
	"regexp"
	"strings"

	"github.com/traceveil/traceveil/internal/wildcard"
	"github.com/traceveil/traceveil/trace"
)

// patterns is a list of names in which * stands for any letters, digits, _ and -. A nil list matches nothing.
type patterns struct {
	whole, within *regexp.Regexp
	literals      []string // the longest fixed part of each name
}

func newPatterns(names []string) *patterns {
	if len(names) == 0 {
		return nil
	}
	const star = `[\w-]*`
	p := &patterns{whole: wildcard.Whole(names, star), within: regexp.MustCompile(`(?:\b|__)(` + wildcard.Either(names, star) + `)\b`)}
	for _, name := range names {
		longest := ""
		for part := range strings.SplitSeq(name, "*") {
			if len(part) > len(longest) {
				longest = part
			}
		}
		p.literals = append(p.literals, longest)
	}
	p.within.Longest()
	return p
}

func (p *patterns) matches(name string) bool { return p != nil && p.whole.MatchString(name) }

// kindTool is the kind of a private tool's name.
const kindTool = "tool"

// tools appends a finding for each place where text names one of the tools.
func (p *patterns) tools(dst []trace.Finding, text string) []trace.Finding {
	if p == nil {
		return dst
	}
	for _, literal := range p.literals {
		if !strings.Contains(text, literal) {
			continue
		}
		for _, match := range p.within.FindAllStringSubmatchIndex(text, -1) {
			if match[2] < match[3] {
				dst = append(dst, trace.Finding{
					Start: match[2], End: match[3], Kind: kindTool, Rule: "private-tool", Tier: trace.TierMedium, Confidence: 1, Action: trace.Hash,
				})
			}
		}
		break
	}
	return dst
}
