package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// shapeHeap fits the heap to a stream, unless the user has tuned the collector.
func shapeHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	runtime.GC()
	go pace()
}

// The collector waits until the heap has grown by half, by some slack, and to a floor.
// With the small live heap of a stream it would otherwise run every few records.
const (
	heapSlack        = 28 << 20
	heapFloor        = 72 << 20
	serviceHeapFloor = 160 << 20
)

// pace keeps the collector's percentage in step with the live heap. It polls, since a
// hook after each collection comes late on one busy core, and the heap overshoots.
func pace() {
	sample, set := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gomemlimit:bytes"}}, 0
	for tick := time.Tick(40 * time.Millisecond); ; <-tick {
		metrics.Read(sample)
		live := max(int(sample[0].Value.Uint64()), 4<<20) // the runtime counts a smaller heap as that
		floor := heapFloor
		if sample[1].Value.Uint64() == memoryLimit { // set by the service, which has more in hand
			floor = serviceHeapFloor
		}
		if percent := 100 * max(live/2, heapSlack, floor-live) / live; percent != set {
			set = percent
			debug.SetGCPercent(percent)
		}
	}
}
