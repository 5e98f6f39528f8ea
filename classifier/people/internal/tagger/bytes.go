package tagger

import (
	"encoding/binary"
	"math/bits"
)

// These helpers treat a uint64 as eight bytes of text, the first byte lowest.
// A set of its bytes is marked in their high bits.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// golden spreads the bits of a key towards the top of the product.
const golden = 0x9e3779b97f4a7c15

// within marks the bytes of x that lie between the ASCII characters lo and hi.
func within(x, lo, hi uint64) uint64 {
	ascii := x &^ highs
	return ((ascii + ones*(0x80-lo)) ^ (ascii + ones*(0x7f-hi))) & (ascii ^ x ^ highs)
}

// alphanumerics marks the ASCII letters and digits.
func alphanumerics(x uint64) uint64 {
	ascii := x &^ highs
	folded := ascii | 0x20*ones
	letters := (folded + ones*(0x80-'a')) ^ (folded + ones*(0x7f-'z'))
	digits := (ascii + ones*(0x80-'0')) ^ (ascii + ones*(0x7f-'9'))
	return (letters | digits) & (ascii ^ x ^ highs)
}

// leading counts the marked bytes before the first unmarked one.
func leading(marks uint64) int { return bits.TrailingZeros64(marks^highs) / 8 }

// loadPadded reads eight bytes at a position, with zeros past the end.
func loadPadded(text string, at int) uint64 {
	if at+8 <= len(text) {
		return load64(text, at)
	}
	return loadTail(text, at)
}

func loadTail(text string, at int) uint64 {
	switch n := len(text); {
	case n >= 8:
		return load64(text, n-8) >> (8 * uint(at+8-n))
	case n >= 4:
		return (uint64(load32(text, 0)) | uint64(load32(text, n-4))<<(8*uint(n-4))) >> (8 * uint(at))
	}
	var x uint64
	for i := len(text) - 1; i >= at; i-- {
		x = x<<8 | uint64(text[i])
	}
	return x
}

// The compiler turns these into one load, without copying the string.
func load32(s string, at int) uint32 { return binary.LittleEndian.Uint32([]byte(s[at : at+4])) }
func load64(s string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(s[at : at+8])) }

func appendBinary(dst []byte, numbers any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, numbers)
	if err != nil {
		panic(err) // only for a type of no fixed size
	}
	return dst
}
