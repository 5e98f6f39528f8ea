package skill

import (
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// Load learns part of a skill that the trace loaded, and marks it as in use.
func (m *Memory) Load(x *Index, name, text string) {
	if !m.isNew(text, 'l') {
		return
	}
	m.dirty = false // a time of its own tells its features from those of other skills
	m.use(name)
	m.newEra()
	if len(text) > 4*maxLoaded || m.loaded.count > maxLoaded {
		m.Lose()
		return
	}
	x.signsOf(name, withoutHeader(text)).addTo(&m.loaded, m.now())
}

// Hear learns what the user said, which is theirs and so gives nothing away.
func (m *Memory) Hear(text string) {
	if text = text[:min(len(text), maxSaid)]; !m.isNew(text, 'h') {
		return
	}
	m.newEra()
	add := func(hash uint64, _ float32, _, _ int) { m.say(uint32(hash)) }
	eachChunk(text, func(tokens []word.Token, _ int) {
		for i := range tokens {
			if tokens[i].Kind != word.Filler {
				add(tokens[i].Hash, 0, i, i)
			}
		}
		eachPair(tokens, add)
		eachUnread(text, tokens, func(hash uint64) { m.say(uint32(hash)) })
	})
}

// eachUnread yields a hash for each word with digits that made no token, such as a version or a date.
func eachUnread(text string, tokens []word.Token, yield func(hash uint64)) {
	for i, covered := 0, 0; i <= len(tokens); i++ {
		start, end := len(text), len(text)
		if i < len(tokens) {
			start, end = int(tokens[i].Start), int(tokens[i].End)
		}
		if start > covered && swar.HasDigit(text[covered:start]) {
			for w := range strings.FieldsSeq(text[covered:start]) {
				if w = strings.TrimFunc(w, func(r rune) bool { return !unicode.IsDigit(r) && !unicode.IsLetter(r) }); swar.HasDigit(w) {
					yield(xxhash.Sum64String(w))
				}
			}
		}
		covered = max(covered, end)
	}
}

// Sizes of what is witnessed: all of a short value, and the two ends of a long text.
const (
	shortValue    = 48
	witnessedEnds = 384
)

// Witness learns the ids and figures that went into or came out of a tool while a
// skill was in use. An answer that repeats them is telling of this one case.
func (m *Memory) Witness(text string) {
	if !m.InUse() {
		return
	}
	if len(text) > 2*witnessedEnds {
		m.Witness(text[:witnessedEnds])
		text = text[len(text)-witnessedEnds:]
	}
	split := word.Split
	if len(text) > shortValue {
		if split = word.Facts; !swar.HasDigit(text) || !m.isNew(text, 'w') {
			return
		}
	}
	eachPart(text, func(part string, room *[]word.Token, _ int) {
		*room = split(*room, part)
		for i := range *room {
			if t := &(*room)[i]; t.Kind != word.Filler {
				if key := witnessKey(t.Hash); !m.said.has(key, m.clock) {
					m.say(key)
				}
			}
		}
	})
}

func witnessKey(hash uint64) uint32 { return uint32(hash >> 32) }

// witnessed reports whether a tool gave the token, or a percentage's figure without its sign.
func (v *View) witnessed(t *word.Token) bool {
	return v.said.has(witnessKey(t.Hash), v.clock) || t.Unit == word.Share && v.said.has(witnessKey(word.Key(t.Value*100)), v.clock)
}

func (v *View) heard(hash uint64) bool { return v.said.has(uint32(hash), v.clock) }

// Said reports whether all the words and numbers of a short text came from the user.
func (v *View) Said(text string) bool {
	if len(text) > 400 || v.opensUnheard(text) {
		return false
	}
	found, missing := false, false
	check := func(hash uint64) { found, missing = true, missing || !v.heard(hash) }
	eachChunk(text, func(tokens []word.Token, _ int) {
		for i := range tokens {
			if tokens[i].Kind != word.Filler {
				check(tokens[i].Hash)
			}
		}
		eachUnread(text, tokens, check)
	})
	return found && !missing
}

// opensUnheard reports whether a text starts with a word that the user did not say. Most do.
func (v *View) opensUnheard(text string) bool {
	first, _, ok := strings.Cut(text, " ")
	if !ok || len(first) > shortValue || word.MayCount(first) {
		return false
	}
	var room [4]word.Token
	tokens := word.Split(room[:0], first)
	return len(tokens) > 0 && (tokens[0].Kind == word.Plain || tokens[0].Kind == word.Name) && tokens[0].Start == 0 && !v.heard(tokens[0].Hash)
}
