// Package warm brings memory into the processor's cache before it is needed.
//
// Look-ups in a table wait for memory one at a time, while reads that depend on
// nothing overlap. So reading all of a small table costs about as much as thirty
// look-ups that miss, and a batch of records makes thousands.
package warm

import (
	"sync/atomic"
	"unsafe"
)

// line is the size of a cache line, in bytes.
const line = 64

// Table reads a table from end to end.
func Table[T any](table []T) {
	start, size := unsafe.Pointer(unsafe.SliceData(table)), len(table)*int(unsafe.Sizeof(table[0]))
	for at := int(-uintptr(start) % 8); at+8 <= size; at += line { // an atomic load must be aligned
		Word((*uint64)(unsafe.Add(start, at)))
	}
}

// Text is [Table] for a string.
func Text(text string) { Table(unsafe.Slice(unsafe.StringData(text), len(text))) }

// Word reads one word. The compiler keeps an atomic load even if nothing uses its result.
func Word(word *uint64) { atomic.LoadUint64(word) }
