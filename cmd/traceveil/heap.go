package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// shapeHeap fits the heap to a stream, unless the user has tuned the collector.
func shapeHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	runtime.GC()
	pace(struct{}{})
}

// The collector waits until the heap has grown by half, by some slack, and to a floor.
// With the small live heap of a stream it would otherwise run every few records.
const (
	heapSlack = 32 << 20
	heapFloor = 80 << 20
)

// pace sets when the next collection starts, and runs again after it.
func pace(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int(sample[0].Value.Uint64()), 4<<20) // the runtime counts a smaller heap as that
	debug.SetGCPercent(100 * max(live/2, heapSlack, heapFloor-live) / live)
	runtime.AddCleanup(new(*int), pace, struct{}{})
}
