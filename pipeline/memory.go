package pipeline

import (
	"container/list"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// A state is what a stream remembers of one trace. Its exported fields are saved.
type state struct {
	Name    string
	Memory  *skill.Memory
	Calls   []*call        `json:",omitempty"` // the latest, oldest first
	Folders []string       `json:",omitempty"` // names of the skills whose folders are known
	Open    trace.Role     `json:",omitempty"` // of the section of plain text that is open
	Until   string         `json:",omitempty"` // the markup that closes it
	Cut     bool           `json:",omitempty"` // Open is that of a string that was cut short
	OpenKey *string        `json:",omitempty"` // the field in which a private key is open
	Broken  []format.Block `json:",omitempty"` // blocks that were cut off
	// Session is the trace of this key's records, since a header started one.
	Session  string `json:",omitempty"`
	Sessions int    `json:",omitempty"`

	examples int  // JSON records in a row that were taken for part of the open section
	size     int  // as last counted
	borrowed bool // it is not yet among the memories
	saves    int  // memories.saves when it was last used
}

// Bounds on a stream's memory. When a trace that uses a skill is forgotten, that
// fact is kept for longer, and the trace is treated strictly if it comes back.
const (
	maxMemory    = 16 << 20
	maxForgotten = 1 << 16
	// doubtFor is how long unknown traces count as using a skill after the memory was lost.
	doubtFor = time.Hour
)

// memories holds the states of a stream's traces.
type memories struct {
	byName     map[string]*list.Element
	order      list.List // the most recently used first
	spare      *state    // borrowed before, and still empty
	size       int
	forgotten  []uint64 // hashes of names, oldest first
	justForgot int      // how many of them since the last save
	wasInUse   map[uint64]bool
	doubtUntil time.Time
	keyed      string // the name of the latest key's trace
	changed    bool
	streams    int // that share the bounds
	saves      int // how often it was saved
}

// Share makes the stream one of n that divide the bounds on memory and on waiting
// records among them, down to about a megabyte of each.
func (s *Stream) Share(n int) { s.memory.streams = n }

func (m *memories) share() int { return min(max(m.streams, 1), 16) }

func (m *memories) peek(name string) *state {
	e := m.order.Front()
	if e == nil || e.Value.(*state).Name != name {
		if e = m.byName[name]; e == nil {
			return nil
		}
		m.order.MoveToFront(e)
	}
	s := e.Value.(*state)
	s.saves = m.saves
	return s
}

func (m *memories) get(name string) *state {
	s := m.borrow(name)
	if s.borrowed {
		m.keep(s)
	}
	return s
}

// borrow is get for a state that may well stay empty, as most do in a log with a
// trace id for each request. It must be given to update.
func (m *memories) borrow(name string) *state {
	s := m.peek(name)
	if s != nil {
		return s
	}
	if s, m.spare = m.spare, nil; s == nil {
		s = &state{Memory: new(skill.Memory), borrowed: true}
	}
	s.Name = name
	if len(m.wasInUse) > 0 && m.wasInUse[xxhash.Sum64String(name)] || !m.doubtUntil.IsZero() && time.Now().Before(m.doubtUntil) {
		s.Memory.Lose()
	}
	return s
}

func (m *memories) keep(s *state) {
	s.Name, s.borrowed = strings.Clone(s.Name), false
	m.put(s)
}

func (m *memories) put(s *state) {
	if m.byName == nil {
		m.byName, m.wasInUse = map[string]*list.Element{}, map[uint64]bool{}
	}
	if old := m.byName[s.Name]; old != nil {
		m.size -= m.order.Remove(old).(*state).size
	}
	m.byName[s.Name], s.saves = m.order.PushFront(s), m.saves
	m.recount(s)
}

func (m *memories) recount(s *state) {
	size := 300 + s.Memory.Size() + 150*len(s.Calls)
	m.size, s.size = m.size+size-s.size, size
}

// update counts a state that may have changed, and keeps a borrowed one if it holds anything.
func (m *memories) update(s *state) {
	switch {
	case !s.borrowed:
		m.recount(s)
	case s.Memory.IsEmpty() && len(s.Calls)+len(s.Folders) == 0 && s.OpenKey == nil:
		*s.Memory, m.spare = skill.Memory{}, s
	default:
		m.keep(s)
	}
}

// trim forgets the traces that have been quiet for longest.
func (m *memories) trim() {
	for m.size > maxMemory/m.share() && m.order.Len() > 1 {
		s := m.order.Back().Value.(*state)
		m.drop(s, s.Memory.InUse())
	}
}

// drop removes a state. If strict, its trace counts as using a skill should it come back.
func (m *memories) drop(s *state, strict bool) {
	m.order.Remove(m.byName[s.Name])
	delete(m.byName, s.Name)
	if m.size -= s.size; strict {
		m.forget(xxhash.Sum64String(s.Name))
		m.justForgot++
	}
}

// Forget drops all that the stream remembers of the traces, sessions and keys whose
// ids are chosen, but for a hash by which it treats them strictly if they go on.
// Only the next [Stream.MarshalBinary] is free of them: earlier saves stay as they are.
func (s *Stream) Forget(chosen func(id string) bool) {
	isChosen := func(name string) bool { // a trace that names no id is "\0KEY", or "\0KEY\0SESSION"
		id, _, _ := strings.Cut(strings.TrimPrefix(name, "\x00"), "\x00")
		return chosen(id)
	}
	maps.DeleteFunc(s.leads, func(name, _ string) bool { return isChosen(name) })
	for name, element := range s.memory.byName {
		if state := element.Value.(*state); isChosen(name) || state.Session != "" && chosen(state.Session) {
			s.memory.drop(state, true)
			s.memory.changed = true
		}
	}
}

func (m *memories) forget(name uint64) {
	if m.wasInUse[name] {
		return
	}
	if len(m.forgotten) == maxForgotten {
		delete(m.wasInUse, m.forgotten[0])
		m.forgotten = m.forgotten[1:]
	}
	m.forgotten, m.wasInUse[name] = append(m.forgotten, name), true
}

// home returns the trace that a record belongs to: the one it names, else its
// key's. Text outside the spans of a batch with several traces belongs to none of them.
func (m *memories) home(key string, doc *format.Doc) string {
	if m.keyed == "" || m.keyed[1:] != key {
		m.keyed = "\x00" + key
	}
	name := m.keyed
	if doc.Header {
		s := m.get(name)
		s.Sessions, m.changed = s.Sessions+1, true
		if s.Session = name + "\x00" + strconv.Itoa(s.Sessions); len(doc.Traces) > 0 {
			s.Session = strings.Clone(doc.Traces[0])
		}
	}
	if len(doc.Traces) > 0 && (len(doc.Traces) == 1 || !slices.ContainsFunc(doc.Segments, func(s format.Segment) bool { return s.Trace != "" && s.Trace != doc.Traces[0] })) {
		return doc.Traces[0]
	}
	if s := m.peek(name); s != nil && s.Session != "" {
		return s.Session
	}
	return name
}

func (m *memories) setOpen(s *state, open format.Section) {
	if open.Role == trace.Other {
		open.Role = ""
	}
	m.changed = m.changed || s.Open != open.Role || s.Until != open.Until
	s.Open, s.Until, s.Cut, s.examples = open.Role, open.Until, false, 0
}

func (m *memories) isBroken(name string, key format.Block) bool {
	s := m.peek(name)
	return s != nil && slices.Contains(s.Broken, key)
}

func (m *memories) breakBlock(name string, key format.Block) {
	if s := m.get(name); !slices.Contains(s.Broken, key) {
		key.Stream, key.Event, key.Field = strings.Clone(key.Stream), strings.Clone(key.Event), strings.Clone(key.Field)
		s.Broken, m.changed = append(s.Broken[max(0, len(s.Broken)-maxOpenBlocks):], key), true
	}
}

// mend forgets the broken blocks of streams that have ended.
func (m *memories) mend(name string, ends []string) {
	if s := m.peek(name); s != nil && len(s.Broken) > 0 {
		s.Broken = slices.DeleteFunc(s.Broken, func(b format.Block) bool { return slices.Contains(ends, "") || slices.Contains(ends, b.Stream) })
		m.changed = true
	}
}
