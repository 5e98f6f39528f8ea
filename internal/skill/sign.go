package skill

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/arena"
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

// isItem reports whether the sign gives something away by itself, with no need of others.
func (s Sign) isItem() bool {
	return s.class == name || s.class <= identifier && s.weight >= 1.5 || s.class == quote && s.weight >= 4
}

// A finder looks up features among those of the skills in use.
type finder struct {
	*View
	index      *Index
	registered []uint32
}

func (v *View) finder(x *Index) finder {
	f := finder{View: v, index: x}
	for _, u := range v.skills {
		if skills := x.byName[u.Name]; f.registered == nil {
			f.registered = slices.Clip(skills)
		} else {
			f.registered = append(f.registered, skills...)
		}
	}
	return f
}

// find returns the sign that a feature is, without its range. What the user said is none.
func (f *finder) find(hash uint64) (s Sign, ok bool) {
	var e entry
	for _, i := range f.registered {
		if e, ok = f.index.skills[i].signs().get(uint32(hash), maxTime); ok {
			s.Skill = f.index.skills[i].Name
			break
		}
	}
	if !ok {
		if e, ok = f.loaded.get(uint32(hash), f.clock); !ok {
			return s, false
		}
		s.Skill = f.skillAt(e.time())
	}
	s.class, s.weight, s.hash = class(e.mark()>>5), float32(e.mark()&31)/4, uint32(hash)
	// In a skill that no owner has reviewed, a word in capitals is as likely an acronym.
	if s.class == name && s.weight <= coinedWeight && !f.index.Has(s.Skill) {
		s.class = identifier
	}
	return s, !f.heard(hash)
}

// skillAt returns the skill that was being loaded at a time.
func (v *View) skillAt(time uint32) string {
	for _, u := range slices.Backward(v.skills) {
		if u.Time <= time {
			return u.Name
		}
	}
	return v.Skill()
}

// append appends the signs among some tokens, whose text starts at the offset.
func (f *finder) append(dst []Sign, tokens []word.Token, offset int) []Sign {
	add := func(s Sign, first, last int) {
		s.Start, s.End = offset+int(tokens[first].Start), offset+int(tokens[last].End)
		dst = arena.Push(dst, s)
	}
	try := func(hash uint64, _ float32, first, last int) {
		if s, ok := f.find(hash); ok {
			add(s, first, last)
		}
	}
	for i := range tokens {
		t := &tokens[i]
		if t.Kind == word.Filler {
			continue
		}
		s, ok := f.find(t.Hash)
		if !ok {
			continue
		}
		if s.class == number && t.Spelled && !isTrivial(t) { // data seldom comes in words
			s.weight++
		}
		if add(s, i, i); s.class == number {
			for _, near := range neighbours(tokens, i) {
				try(contextHash(s.hash, near), 0, i, i)
			}
		}
	}
	if eachPair(tokens, try); len(f.registered) == 0 {
		return dst
	}
	eachQuote(tokens, func(hash uint64, _ float32, first, last int) {
		postings := f.index.quotes.lookup(hash)
		for i := 0; len(postings) > 0 && i < len(f.registered); i++ {
			if p := postingOf(postings, f.registered[i]); p != nil {
				add(Sign{Skill: f.index.skills[p.skill].Name, class: quote, weight: p.weight(), hash: p.check}, first, last)
				break
			}
		}
	})
	return dst
}

// Signs appends what text shares with the skills in use, in order of their ends.
func (v *View) Signs(dst []Sign, x *Index, text string) []Sign {
	if len(v.skills) == 0 {
		return dst
	}
	f, from := v.finder(x), len(dst)
	eachChunk(text, func(tokens []word.Token, offset int) { dst = f.append(dst, tokens, offset) })
	slices.SortFunc(dst[from:], func(a, b Sign) int { return a.End - b.End })
	return dst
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

// maxCleared is the length from which a text is taken to bear a sign. Few that long have none.
const maxCleared = 4 << 10

// Bears returns the first skill of which text bears a sign, if there is one.
func (v *View) Bears(x *Index, text string) (skill string, ok bool) {
	if v.lost || len(text) > maxCleared {
		return v.Skill(), true
	}
	slot, key := x.itemless.place(v, text, 'b')
	if slot.Load() == key {
		return "", false
	}
	var room [8]Sign
	signs, f := room[:0], v.finder(x)
	// Most texts that bear a sign show it early.
	for at, step := 0, 128; at < len(text); step *= 2 {
		end := lineEnd(text, at+step, step)
		eachChunk(text[at:end], func(tokens []word.Token, _ int) { signs = f.append(signs, tokens, at) })
		if strength(signs) >= telling {
			return signs[0].Skill, true
		}
		at, signs = end, signs[max(0, len(signs)-16):]
	}
	slot.Store(key)
	return "", false
}

// recital is the strength of wording from which a line is the skill's own.
const recital = 8

// Items appends the key items in a short text: what must go even from evidence.
// If the text is in the skill's own words, that is all of it.
func (v *View) Items(dst []Sign, x *Index, text string) []Sign {
	if len(v.skills) == 0 {
		return dst
	}
	slot, key := x.itemless.place(v, text, 'i')
	if slot.Load() == key {
		return dst
	}
	from := len(dst)
	if dst = v.items(dst, x, text); len(dst) == from {
		slot.Store(key)
	}
	return dst
}

// itemless holds hashes of texts that had no items, or bore no sign, in some era. Every record of a session repeats a few.
type itemless [1 << 10]atomic.Uint64

func (l *itemless) place(v *View, text string, question uint64) (slot *atomic.Uint64, key uint64) {
	key = word.Mix(maphash.Comparable(seed, text)+question, v.era)
	return &l[key%uint64(len(l))], key
}

// seed is for hashes that are never stored.
var seed = maphash.MakeSeed()

func (v *View) items(dst []Sign, x *Index, text string) []Sign {
	from := len(dst)
	dst = v.Signs(dst, x, text)
	wording := float32(0)
	for _, s := range dst[from:] {
		if s.class == pair {
			wording += s.weight
		}
	}
	if wording >= recital && strings.Count(text, " ") >= quoteLength {
		return append(dst[:from], Sign{End: len(text), Skill: dst[from].Skill, class: quote})
	}
	return append(dst[:from], slices.DeleteFunc(dst[from:], func(s Sign) bool { return !s.isItem() })...)
}
