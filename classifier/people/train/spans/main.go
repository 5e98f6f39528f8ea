//go:build unix

// Command spans runs the detector alone, for compare.py. It reads a JSON list of
// {"Text", "Field"} objects, and writes their findings with the CPU time of one pass.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/trace"
)

func main() {
	var segments []trace.Segment
	if err := json.NewDecoder(os.Stdin).Decode(&segments); err != nil {
		log.Fatal(err)
	}
	detector := people.New(people.Config{})
	findings := make([][]trace.Finding, len(segments))
	runtime.GC() // so that the cost of decoding is not counted
	const passes = 10
	start := cpuTime()
	for range passes {
		for i, segment := range segments {
			findings[i] = detector.Detect(findings[i][:0], segment)
		}
	}
	spent := (cpuTime() - start) / passes
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"findings": findings, "seconds": spent.Seconds()}); err != nil {
		log.Fatal(err)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
