package skill

import (
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A Memory is what one trace has taught so far. It holds hashes and the names of
// skills, never text, and at most 6 MiB. The zero value is an empty memory.
type Memory struct {
	View
	evidence evidence
	latest   *View // snapshot
	printed  int   // fingerprints in the filter
	dirty    bool  // something was added at the present time
}

// A View is a memory as it was at one moment. It may be read by many goroutines,
// while the memory goes on learning.
type View struct {
	clock  uint32
	skills []use
	// lost means that a skill is in use whose features are not known, so anything may be a sign of it.
	lost bool
	// named means that the latest record has an internal name or a quotation of a registered skill.
	named bool
	// era is the same only for views in which every text has the same signs.
	era        uint64
	loaded     set
	said       recent // features of the user's words, and hashes of texts already learned
	prompts    recent
	thoughts   recent
	filter     filter // of prompts and thoughts
	thresholds set
}

// A use is a skill in use. Features that were added at its time are its own.
type use struct {
	Name string
	Time uint32
}

// Bounds on a memory.
const (
	maxSkills     = 64
	maxLoaded     = 160000 // features
	maxThresholds = 4096
	maxSaid       = 16 << 10 // bytes of one message
)

// Blank is the view of a memory that has learned nothing.
var Blank = new(View)

// Snapshot returns the memory as it is now. Later additions do not show in it.
func (m *Memory) Snapshot() *View {
	if m.clock == 0 && !m.named {
		return Blank
	}
	if m.dirty || m.latest == nil || m.latest.clock != m.clock || m.latest.named != m.named {
		m.latest = new(m.View)
	}
	m.dirty = false
	return m.latest
}

// IsEmpty reports whether the memory holds nothing that a later record could use.
func (m *Memory) IsEmpty() bool { return m.clock == 0 && len(m.evidence.tallies) == 0 }

// Changed reports whether anything was added since the last snapshot.
func (m *Memory) Changed() bool { return m.dirty }

// now returns the time to stamp an addition with.
func (m *Memory) now() uint32 {
	if !m.dirty {
		m.clock, m.dirty = min(m.clock+1, maxTime), true
	}
	return m.clock
}

// InUse reports whether any skill is in use.
func (v *View) InUse() bool { return len(v.skills) > 0 || v.lost }

// Skill returns the name of the latest skill to come into use.
func (v *View) Skill() string {
	if len(v.skills) == 0 {
		return "unknown"
	}
	return v.skills[len(v.skills)-1].Name
}

func (v *View) uses(name string) bool {
	return slices.ContainsFunc(v.skills, func(u use) bool { return u.Name == name })
}

func (m *Memory) use(name string) {
	switch {
	case m.uses(name):
	case len(m.skills) == maxSkills:
		m.Lose()
	default:
		m.skills = append(m.skills, use{strings.Clone(name), m.now()})
		m.newEra()
	}
}

var eras atomic.Uint64

func (m *Memory) newEra() { m.era = eras.Add(1) }

// Lose marks the trace as using a skill of which nothing is known.
func (m *Memory) Lose() {
	m.now()
	m.lost = true
}

// isNew reports whether text has not been learned from in this way before.
func (m *Memory) isNew(text string, way uint64) bool {
	hash := word.Mix(xxhash.Sum64String(text), way)
	if m.said.has(uint32(hash), m.clock) && m.said.has(uint32(hash>>32), m.clock) {
		return false
	}
	m.say(uint32(hash))
	m.say(uint32(hash >> 32))
	return true
}

func (m *Memory) say(key uint32) {
	if m.said.add(key, m.now(), 0) {
		m.newEra() // some of the user's words were forgotten
	}
}

func (v *View) sets() [8]*set {
	return [...]*set{&v.loaded, &v.thresholds, &v.said.young, &v.said.old, &v.prompts.young, &v.prompts.old, &v.thoughts.young, &v.thoughts.old}
}

// Size returns about how many bytes the memory takes.
func (m *Memory) Size() int {
	size := 300 + 8*len(m.filter) + 200*len(m.evidence.tallies)
	for _, s := range m.sets() {
		size += 8 * len(s.slots)
	}
	return size
}

// stored is a memory as it is saved. Its keys are made by the hashes of this
// package and of package word: a change to either needs a new version of the
// stream's saved state.
type stored struct {
	Clock  uint32
	Skills []use
	Lost   bool
	Sets   [][]byte
}

// MarshalJSON saves all but the evidence that has not yet proved anything.
func (m *Memory) MarshalJSON() ([]byte, error) {
	s := stored{Clock: m.clock, Skills: m.skills, Lost: m.lost}
	for _, set := range m.sets() {
		s.Sets = append(s.Sets, set.marshal())
	}
	return json.Marshal(s)
}

// UnmarshalJSON restores what MarshalJSON saved.
func (m *Memory) UnmarshalJSON(data []byte) error {
	var s stored
	err := json.Unmarshal(data, &s)
	*m = Memory{View: View{clock: s.Clock, skills: s.Skills, lost: s.Lost}}
	for i, set := range m.sets() {
		if err == nil && i < len(s.Sets) && len(s.Sets[i]) > 0 {
			err = set.unmarshal(s.Sets[i])
		}
	}
	m.refilter(0)
	m.newEra()
	return err
}
