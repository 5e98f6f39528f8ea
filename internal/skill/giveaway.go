package skill

import (
	"slices"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// isSecretName reports whether the posting is a name that means nothing else.
func (p *posting) isSecretName() bool { return p.class == name && p.weight() >= coinedWeight }

// Giveaways appends the internal names and the quotations of registered skills
// in a text of the latest record. They go whether or not their skill is in use.
func (v *View) Giveaways(dst []Sign, x *Index, text string) []Sign {
	if !v.named || x.isSieved(text) && len(x.sieve.pick(x.sieve.quoted(text), text, 0)) == 0 {
		return dst
	}
	dst = x.Quotations(dst, text)
	eachChunk(text, func(tokens []word.Token, offset int) {
		add := func(hash uint64, _ float32, first, last int) {
			if postings := x.items.lookup(hash); len(postings) > 0 && postings[0].isSecretName() && !v.heard(hash) {
				start, end := offset+int(tokens[first].Start), offset+int(tokens[last].End)
				dst = append(dst, Sign{Start: start, End: end, Skill: x.skills[postings[0].skill].Name, class: name})
			}
		}
		for i := range tokens {
			add(tokens[i].Hash, 0, i, i)
		}
		if x.phrases {
			eachPair(tokens, add)
		}
	})
	return dst
}

// A quotation has several runs of five words, and is either a line long or made of rare words.
const (
	minRuns         = 3
	quotationLength = 56 // bytes
	quotationWeight = 12
)

// Recitals appends the passages of a user's message that are a registered skill's
// own words. A request may share a sentence with the skill that serves it, so
// that takes about two.
func (x *Index) Recitals(dst []Sign, text string) []Sign {
	if x.Len() == 0 || len(text) < quotationLength {
		return dst
	}
	from := len(dst)
	dst = x.Quotations(dst, text)
	return append(dst[:from], slices.DeleteFunc(dst[from:], func(s Sign) bool { return s.weight < 3*quotationWeight })...)
}

// Quotations appends the passages of text that are a registered skill's own words.
func (x *Index) Quotations(dst []Sign, text string) []Sign {
	if len(text) < quotationLength/2 || !x.mayQuote(text) {
		return dst
	}
	var run Sign
	count := 0
	finish := func() {
		if count >= minRuns && (float32(run.End-run.Start) >= quotationLength+3*x.doubt || count > minRuns && run.weight >= quotationWeight+x.doubt) {
			run.Start, run.End = widen(text, run.Start, run.End, 0)
			dst = append(dst, run)
		}
		count = 0
	}
	eachChunk(text, func(tokens []word.Token, offset int) {
		eachQuote(tokens, func(hash uint64, _ float32, first, last int) {
			if postings := x.quotes.lookup(hash); len(postings) > 0 {
				p := postings[0]
				if start := offset + int(tokens[first].Start); count == 0 || start > run.End+24 {
					finish()
					run = Sign{Start: start, Skill: x.skills[p.skill].Name, class: quote}
				}
				run.End, run.weight, count = offset+int(tokens[last].End), run.weight+p.weight(), count+1
			}
		})
	})
	finish()
	return dst
}
