package skill

import (
	"slices"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A Sign is a range of text that gives away something of a skill.
type Sign struct {
	Start, End int
	Skill      string

	class  class
	weight float32
	hash   uint32
}

// Reason says what kind of thing the sign is, without quoting it.
func (s Sign) Reason() string { return reasons[s.class] }

// IsName reports whether the sign is one of the skill's internal names.
func (s Sign) IsName() bool { return s.class == name }

// isItem reports whether the sign is a key item in itself, with no need of others.
func (s Sign) isItem() bool {
	return s.class == name || s.class == term || s.class <= context && s.weight >= 1.5 || s.class == quote && s.weight >= 4
}

// Signs appends what text shares with the skills in use, in order of their ends.
func (v *View) Signs(dst []Sign, x *Index, text string) []Sign {
	if len(v.skills) == 0 {
		return dst
	}
	eachChunk(text, func(tokens []word.Token, offset int) {
		eachFeature(tokens, func(hash uint64, c class, first, last int) {
			if s, ok := v.sign(x, hash); ok && (c == quote || !v.said.has(uint32(hash), v.clock)) &&
				(c != context || !v.said.has(uint32(tokens[first].Hash), v.clock)) {
				s.Start, s.End, s.hash = offset+int(tokens[first].Start), offset+int(tokens[last].End), uint32(hash)
				dst = append(dst, s)
			}
		})
	})
	return dst
}

func (v *View) sign(x *Index, hash uint64) (Sign, bool) {
	for _, p := range x.lookup(hash) {
		if v.uses(x.names[p.skill]) {
			return Sign{Skill: x.names[p.skill], class: p.class, weight: float32(p.weight) / 8}, true
		}
	}
	e, ok := v.loaded.get(uint32(hash), v.clock)
	if !ok {
		return Sign{}, false
	}
	s := Sign{Skill: v.skills[0].Name, class: class(e.mark() >> 5), weight: float32(e.mark()&31) / 4}
	for _, u := range v.skills {
		if u.Time <= e.time() {
			s.Skill = u.Name
		}
	}
	return s, !x.public[publicItem{s.Skill, hash}]
}

// strength adds up signs, each counted once.
func strength(signs []Sign) (sum float32) {
	for i, s := range signs {
		if !slices.ContainsFunc(signs[max(0, i-16):i], func(o Sign) bool { return o.hash == s.hash }) {
			sum += s.weight
		}
	}
	return sum
}

// telling is the strength of signs from which a text is taken to speak of the skill.
const telling = 2

// Bears returns the first skill of which text bears a sign, if there is one.
func (v *View) Bears(x *Index, text string) (skill string, ok bool) {
	if v.lost {
		return v.Skill(), true
	}
	const step = 2048 // most texts that bear a sign show it early
	var signs []Sign
	for at := 0; at < len(text); at += step {
		signs = v.Signs(signs, x, text[max(0, at-64):min(len(text), at+step)])
		if strength(signs) >= telling {
			return signs[0].Skill, true
		}
	}
	return "", false
}

// Items appends the key items in text: what must go even from evidence.
func (v *View) Items(dst []Sign, x *Index, text string) []Sign {
	from := len(dst)
	dst = v.Signs(dst, x, text)
	return append(dst[:from], slices.DeleteFunc(dst[from:], func(s Sign) bool { return !s.isItem() || s.class == term })...)
}

// Names appends the internal names of registered skills in text, if the trace has had any.
func (v *View) Names(dst []Sign, x *Index, text string) []Sign {
	if !v.named {
		return dst
	}
	eachChunk(text, func(tokens []word.Token, offset int) {
		for _, t := range tokens {
			for _, p := range x.lookup(t.Hash) {
				if p.class == name && !p.shared && !v.said.has(p.check, v.clock) {
					dst = append(dst, Sign{Start: offset + int(t.Start), End: offset + int(t.End), Skill: x.names[p.skill], class: name})
				}
			}
		}
	})
	return dst
}

// minQuotation is how many runs of five words in a row make a quotation in the
// user's own message: about a sentence.
const minQuotation = 4

// Quotations appends the passages of text that are a registered skill's own words.
func (x *Index) Quotations(dst []Sign, text string) []Sign {
	var run Sign
	count := 0
	finish := func() {
		if count >= minQuotation && run.weight >= 3*minQuotation {
			run.Start, run.End = widen(text, run.Start, run.End, 0)
			dst = append(dst, run)
		}
		count = 0
	}
	eachChunk(text, func(tokens []word.Token, offset int) {
		eachFeature(tokens, func(hash uint64, c class, first, last int) {
			if c != quote {
				return
			}
			if postings := x.lookup(hash); len(postings) > 0 {
				p := postings[0]
				if start := offset + int(tokens[first].Start); count == 0 || start > run.End+40 {
					finish()
					run = Sign{Start: start, Skill: x.names[p.skill], class: quote}
				}
				run.End, run.weight, count = offset+int(tokens[last].End), run.weight+float32(p.weight)/8, count+1
			}
		})
	})
	finish()
	return dst
}
