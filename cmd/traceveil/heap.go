package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// shapeHeap fits the heap to a stream, unless the user has tuned the collector.
//
// It returns ballast that makes the collector wait for 32 MiB more garbage. With
// the small live heap of a stream it would otherwise run every few records. The
// ballast is never written to, so the system never has to provide it.
func shapeHeap() [][]byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(-1)
	for _, piece := range untouched() { // once collected, they are where the heap grows
		preferHugePages(piece)
	}
	ballast := untouched()
	runtime.GC()
	debug.SetGCPercent(50)
	return ballast
}

// untouched returns 64 MiB of new memory. It comes in pieces, since the runtime
// clears all of an allocation that starts on a page that was used before.
func untouched() (pieces [][]byte) {
	for range 16 {
		pieces = append(pieces, make([]byte, 4<<20))
	}
	return pieces
}
