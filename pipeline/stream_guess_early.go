package pipeline

import (
	"slices"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

// A stream may start with a key or an address, and show its first cue only after that.
// So a new guess looks back, over the small records at the end of the queue.

// Limits on looking back.
const (
	reach         = 32 << 10 // of input, as Stream.admitted counts it
	maxDeltaFrame = 1 << 10
	maxUnclaimed  = 256
	maxEarly      = 128 // doubts
)

// unclaimed is the latest values that no guess has taken.
type unclaimed struct {
	values []value
	read   int // Stream.admitted after the latest item that they are from
	floor  int // and after the latest that is out of reach, since the stream stopped waiting
}

// A value's item and text may be used only while the item is in reach.
type value struct {
	format.Fragment
	item     *item
	trace    string
	admitted int
}

func (u *unclaimed) add(it *item, f *format.Fragment) {
	if f.Cue == format.Entry || f.Cue == format.Done {
		return
	}
	if len(u.values) == 2*maxUnclaimed {
		u.values = slices.Delete(u.values, 0, maxUnclaimed)
	}
	u.values = append(u.values, value{*f, it, it.traceOf(f.Scope), it.admitted})
}

// pass notes that an item was read. Nothing before the end of a turn goes on after it.
func (u *unclaimed) pass(it *item) {
	if u.read = it.admitted; len(u.values) > 0 && endsTurn(it.doc) {
		u.values = slices.DeleteFunc(u.values, func(v value) bool { return v.trace == it.home || v.item == it })
	}
}

func endsTurn(doc *format.Doc) bool {
	return len(doc.Ends) > 0 || hasRole(doc, trace.User, trace.ToolResult)
}

// inReach returns where the items that can be looked back on start in the queue, of those admitted after since.
func (s *Stream) inReach(since int) int {
	since = max(since, s.unclaimed.floor, s.admitted-reach)
	first := len(s.queue)
	for i, it := range slices.Backward(s.queue) {
		if it.block != nil {
			continue
		}
		if it.admitted <= since || len(it.raw) > maxDeltaFrame {
			break
		}
		first = i
	}
	return first
}

// firstHeld returns where the items start in the queue that a patient stream keeps for looking back.
func (s *Stream) firstHeld() int {
	if !s.patient {
		return len(s.queue)
	}
	for i := s.inReach(0); i < len(s.queue); i++ {
		if it := s.queue[i]; it.block == nil && it.result.Err == nil && !endsTurn(it.doc) {
			for f := range it.doc.Fragments() {
				if f.Cue != format.Entry {
					return i
				}
			}
		}
	}
	return len(s.queue)
}

// catchUp reads the values of the items in reach that nothing gave cause to read.
func (s *Stream) catchUp() {
	for _, it := range s.queue[s.inReach(s.unclaimed.read):] {
		if it.block != nil || it.result.Err != nil {
			continue
		}
		if !endsTurn(it.doc) {
			for f := range it.doc.Fragments() {
				s.unclaimed.add(it, &f)
			}
		}
		s.unclaimed.pass(it)
	}
}

// lookBack starts a new guess's block with the values that came before its first cue.
func (s *Stream) lookBack(it *item, key guessKey, g *guess) {
	from, oldest := s.inReach(0), it.admitted
	if from < len(s.queue) {
		oldest = s.queue[from].admitted
	}
	var early []*value
	for i, doubts := len(s.unclaimed.values)-1, 0; i >= 0 && doubts < maxEarly; i-- {
		v := &s.unclaimed.values[i]
		if v.admitted < oldest {
			break
		}
		if v.Block == key.Block && v.trace == key.trace {
			early, doubts = append(early, v), doubts+weights[v.Cue].doubts
		}
	}
	if len(early) == 0 {
		return
	}
	b := s.open(key.trace, key.Block)
	g.block, b.guess = b, g
	for _, v := range slices.Backward(early) {
		b.add(v.item, new(v.Piece))
	}
	if at := slices.Index(s.queue[from:], b.frames[0]); at >= 0 {
		s.queue = slices.Insert(s.queue[:len(s.queue)-1], from+at, b.item)
	}
}
