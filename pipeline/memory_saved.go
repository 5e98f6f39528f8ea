package pipeline

import (
	"container/list"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// saved is the stored form of a stream's memory, as JSON.
type saved struct {
	Version    int
	Traces     []*state // the least recently used first
	Forgotten  []uint64
	DoubtUntil time.Time
}

const savedVersion = 1

// Changed reports whether the memory differs from what was last saved.
func (s *Stream) Changed() bool { return s.memory.changed }

// MarshalBinary saves the stream's memory. It holds hashes of trace text, and must
// be kept secret. Pending records are not in it: push them again after a restart.
func (s *Stream) MarshalBinary() ([]byte, error) { return s.memory.marshal(s.memory.forgotten, 0) }

// MarshalChanges saves only the traces that were used since the last save.
func (s *Stream) MarshalChanges() ([]byte, error) {
	m := &s.memory
	return m.marshal(m.forgotten[max(0, len(m.forgotten)-m.justForgot):], m.saves)
}

func (m *memories) marshal(forgotten []uint64, since int) ([]byte, error) {
	all := saved{Version: savedVersion, Forgotten: forgotten, DoubtUntil: m.doubtUntil}
	for e := m.order.Front(); e != nil && e.Value.(*state).saves >= since; e = e.Next() {
		all.Traces = append(all.Traces, e.Value.(*state))
	}
	slices.Reverse(all.Traces)
	m.changed, m.saves, m.justForgot = false, m.saves+1, 0
	return json.Marshal(all)
}

// UnmarshalBinary restores a saved memory. If it cannot, every trace that the
// stream meets in the next hour counts as using a skill.
func (s *Stream) UnmarshalBinary(data []byte) error {
	s.memory.reset()
	return s.ApplyChanges(data)
}

func (m *memories) reset() {
	*m = memories{byName: map[string]*list.Element{}, wasInUse: map[uint64]bool{}, streams: m.streams}
}

// ApplyChanges restores what [Stream.MarshalChanges] saved, on top of what came
// before it. It fails as [Stream.UnmarshalBinary] does.
func (s *Stream) ApplyChanges(data []byte) error {
	var all saved
	if err := json.Unmarshal(data, &all); err != nil || all.Version != savedVersion ||
		slices.ContainsFunc(all.Traces, func(t *state) bool { return t == nil || t.Memory == nil }) {
		s.memory.reset()
		s.memory.doubtUntil, s.memory.changed = time.Now().Add(doubtFor), true
		return errors.New("the saved memory of traces is damaged, or is from a newer Traceveil")
	}
	s.memory.doubtUntil = all.DoubtUntil
	for _, name := range all.Forgotten {
		s.memory.forget(name)
	}
	for _, state := range all.Traces {
		s.memory.put(state)
	}
	s.memory.saves++
	return nil
}
