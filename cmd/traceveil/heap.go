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
func shapeHeap() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(-1)
	preferHugePages(make([]byte, 64<<20)) // once collected, it is where the heap grows
	ballast := make([]byte, 64<<20)
	runtime.GC()
	debug.SetGCPercent(50)
	return ballast
}
