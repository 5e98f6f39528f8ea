package pipeline

// A stream whose client hung up never says that it has ended. In a long file, each
// would fill the window with the records behind it.

// Lengths of input. A record counts for no more than heaviest, so that a few large ones end no stream.
const (
	abandonedAfter = 3 << 20
	abandonedCheck = abandonedAfter / 16
	heaviest       = 16 << 10
)

// cutAbandoned counts an item, and now and then cuts off the blocks that have long had no piece.
func (s *Stream) cutAbandoned(it *item) {
	it.place = s.passed
	if s.passed += min(len(it.raw), heaviest); s.patient && s.passed/abandonedCheck != it.place/abandonedCheck {
		s.closeBlocks(func(b *block) bool { return it.place-b.frames[len(b.frames)-1].place > abandonedAfter && s.cutOff(b) })
	}
}
