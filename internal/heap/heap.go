// Package heap fits a program's heap to a stream, unless the user has tuned the
// collector. It acts when it is imported, so that the heap is in shape before the
// larger libraries start to fill it.
package heap

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	memory := reserve()
	runtime.GC()
	go pace()
	go supply(memory)
}

// piece is how much fresh memory is readied at a time: a huge page.
const piece = 2 << 20

// supply readies fresh memory just ahead of a heap that is growing. It ends once the heap has stood still for a while.
func supply(memory *fresh) {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	for next, before, still := 0, 0, 0; next < len(memory.pieces) && still < 20; time.Sleep(5 * time.Millisecond) {
		metrics.Read(samples)
		used := int(samples[0].Value.Uint64() + samples[1].Value.Uint64())
		still++
		for ; next < len(memory.pieces) && next*piece < used+min(max(used-before, piece), 4*piece); next++ {
			memory.ready(next)
			still = 0
		}
		before = used
	}
}

// The collector waits until the heap has grown by some slack, and to a floor. With the
// small live heap of a stream it would otherwise run every few records.
const (
	heapSlack   = 28 << 20
	heapFloor   = 66 << 20
	heapCeiling = 84 << 20
	// firstFloor spares a short run any collection. A fresh heap has no gaps, so it can be larger.
	firstFloor = 92 << 20
)

// slack is how much the heap may grow. It narrows to keep a stream's heap under its ceiling,
// but not to less than an eighth. Large records have half.
func slack(live int) int {
	if live > firstFloor {
		return live / 2
	}
	return max(min(heapSlack, heapCeiling-live), live/8)
}

// pace keeps the collector's percentage in step with the live heap. It polls, since a
// hook after each collection comes late on one busy core, and the heap overshoots.
func pace() {
	samples, set := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/automatic:gc-cycles"}, {Name: "/gc/gomemlimit:bytes"}}, 0
	for tick := time.Tick(40 * time.Millisecond); ; <-tick {
		metrics.Read(samples)
		live, floor := max(int(samples[0].Value.Uint64()), 4<<20), heapFloor // the runtime counts a smaller heap as 4 MiB
		if samples[1].Value.Uint64() == 0 {
			floor = firstFloor
		}
		if limit := samples[2].Value.Uint64(); limit < math.MaxInt32 { // a server that sets itself one has that much to use
			floor = max(floor, int(limit/8*5))
		}
		if percent := 100 * max(slack(live), floor-live) / live; percent != set {
			set = percent
			debug.SetGCPercent(percent)
		}
	}
}
