package heap

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fresh is the memory that the heap grows into next.
type fresh struct {
	pieces []uintptr // their addresses, in order
	dear   bool      // huge pages have proved slow
}

// reserve lays out the heap's next 256 MiB, without touching them. It makes garbage,
// since that is where the heap grows once it has been collected. What a short run
// uses is left to [fresh.ready].
func reserve() *fresh {
	f := new(fresh)
	for at := 0; at < 256<<20; at += piece { // in pieces: the runtime clears all of an allocation that starts on a used page
		if garbage := make([]byte, piece); at < firstFloor {
			f.pieces = append(f.pieces, uintptr(unsafe.Pointer(unsafe.SliceData(garbage)))&^(piece-1))
		} else {
			_ = unix.Madvise(garbage, unix.MADV_HUGEPAGE)
		}
	}
	return f
}

// A huge page costs a tenth as much as its small ones, unless a virtual machine has given
// it back to its host. Then it costs several times more, and so will all that follow.
const (
	dearFrom  = 2 * time.Millisecond
	firstHuge = 4 // pieces: a run that needs no more does not risk it
)

// ready maps a piece in one call, for a third of the cost of a fault on each page. It changes no byte.
func (f *fresh) ready(i int) {
	advise := func(advice uintptr) { _, _, _ = unix.RawSyscall(unix.SYS_MADVISE, f.pieces[i], piece, advice) }
	huge, start := i >= firstHuge && !f.dear, time.Now()
	if huge {
		advise(unix.MADV_HUGEPAGE)
	}
	advise(unix.MADV_POPULATE_WRITE)
	f.dear = f.dear || huge && time.Since(start) > dearFrom
}
