package heap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// fresh holds the addresses of the pieces that the heap grows into next, in order.
type fresh []uintptr

// reserve lays out the heap's next 256 MiB, without touching them. It makes garbage,
// since that is where the heap grows once it has been collected.
//
// What a short run uses is left to [fresh.ready]. Huge pages would be quicker only at best:
// a virtual machine gives free ones back to its host, and each then costs milliseconds.
func reserve() (pieces fresh) {
	for at := 0; at < 256<<20; at += piece { // in pieces: the runtime clears all of an allocation that starts on a used page
		if garbage := make([]byte, piece); at < firstFloor {
			pieces = append(pieces, uintptr(unsafe.Pointer(unsafe.SliceData(garbage))))
		} else {
			_ = unix.Madvise(garbage, unix.MADV_HUGEPAGE)
		}
	}
	return pieces
}

// ready maps a piece's pages in one call, for a third of the cost of a fault on each. It changes no byte.
func (f fresh) ready(i int) {
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, f[i], piece, unix.MADV_POPULATE_WRITE)
}
