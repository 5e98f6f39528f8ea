package skill

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/wordset"
)

// signs are features, with all that gives a skill away once it is in use. Each
// mark is a class above five bits of weight, in quarters.
type signs struct {
	keys  []uint32
	marks []uint8
}

// add adds the signs of a skill. The tokens are those of its text.
func (l *signs) add(s *Skill, tokens []word.Token, foreign bool) {
	add := func(f feature) {
		l.keys, l.marks = append(l.keys, uint32(f.hash)), append(l.marks, uint8(f.class)<<5|uint8(min(f.weight*4, 31)))
	}
	l.keys, l.marks = slices.Grow(l.keys, len(tokens)), slices.Grow(l.marks, len(tokens))
	public, ceiling := s.public(), float32(3)
	if foreign { // all its words look rare
		ceiling = 1.4
	}
	s.eachItem(tokens, public, add)
	eachPair(tokens, func(hash uint64, rarity float32, _, _ int) {
		if weight := rarity/6 - 0.3; weight >= 0.5 && !public[hash] {
			add(feature{hash: hash, weight: min(weight, ceiling), class: pair})
		}
	})
}

func (l *signs) addTo(s *set, time uint32) {
	s.expect(l.keys, math.MaxInt)
	for i, key := range l.keys {
		s.add(key, time, l.marks[i])
	}
}

func (s *Skill) signs() *set {
	var list signs
	tokens, all := word.Split(nil, s.Text), new(set)
	list.add(s, tokens, isForeign(tokens))
	list.addTo(all, 1)
	return all
}

// loads holds the signs of the skills that were loaded lately, since trace after trace loads the same few.
type loads [64]atomic.Pointer[load]

type load struct {
	key uint64
	signs
}

// maxKeptLoad bounds the signs of one of the loads.
const maxKeptLoad = 1 << 14

// signsOf returns the signs of a loaded skill. If it is registered, its owner's edits hold for this copy too.
func (x *Index) signsOf(name, text string) *signs {
	l := &load{key: maphash.Comparable(seed, [2]string{name, text})}
	slot := &x.loads[l.key%uint64(len(x.loads))]
	if kept := slot.Load(); kept != nil && kept.key == l.key {
		return &kept.signs
	}
	eachChunk(text, func(tokens []word.Token, offset int) {
		s, foreign := Skill{Name: name, Text: text[offset:lineEnd(text, offset+chunk, chunkReach)]}, isForeign(tokens)
		s.findItems(tokens, foreign)
		for _, i := range x.byName[name] {
			s.KeepEdits(*x.skills[i].Skill)
		}
		l.add(&s, tokens, foreign)
	})
	if len(l.keys) <= maxKeptLoad {
		slot.Store(l)
	}
	return &l.signs
}

var (
	loaders    = wordset.Of("skill skills load_skill activate_skill invoke_skill use_skill read_skill get_skill skill_view load_skill_resource read_skill_file")
	nameFields = wordset.Of("skill skill_name skillName name command")
)

// IsLoader reports whether a tool is one that loads skills.
func IsLoader(tool string) bool {
	return (strings.Contains(tool, "kill") || strings.Contains(tool, "KILL")) && loaders[strings.ToLower(tool)]
}

// IsNameField reports whether an argument of such a tool names the skill.
func IsNameField(field string) bool { return nameFields[field] }
