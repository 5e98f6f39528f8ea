package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// shapeHeap fits the heap to a stream, unless the user has tuned the collector.
//
// The collector waits until the heap has grown by 40%, which with the small live heap
// of a stream would be every few records. Ballast makes it wait longer: the one that is
// returned always, and another until the heap first reaches its working size of about
// 80 MiB. Neither is ever written to, so the system never has to provide them.
func shapeHeap() (ballast [][]byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	ballast, once := untouched(16<<20), untouched(176<<20)
	runtime.GC()
	runtime.KeepAlive(once)
	debug.SetGCPercent(40)
	return ballast
}

// untouched returns new memory in pieces, since the runtime clears all of an allocation that starts on a used page.
func untouched(size int) (pieces [][]byte) {
	const piece = 4 << 20
	for range size / piece {
		pieces = append(pieces, make([]byte, piece))
	}
	return pieces
}
