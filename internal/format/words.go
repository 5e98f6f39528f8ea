package format

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// The hot loops read text eight bytes at a time, as little-endian words. A test
// of a word marks a byte by setting its high bit.
const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// load64Unchecked returns the eight bytes of s from at, which must be there.
func load64Unchecked(s string, at int) uint64 {
	b := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// store64Unchecked writes the eight bytes of b from at, which must be there.
func store64Unchecked(b []byte, at int, word uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))[:], word)
}

func load32(s string) uint64 {
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

// marksOf marks the bytes of word that equal those of ascii. Only the first mark is sure.
func marksOf(word, ascii uint64) uint64 { return ((word ^ ascii) - ones) &^ word & highs }

// firstMark returns the place of the first marked byte.
func firstMark(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// throughLastMark returns how many bytes there are up to and with the last marked one.
func throughLastMark(marks uint64) int { return bits.Len64(marks) >> 3 }

// throughMark clears the bytes of word after the first marked one.
func throughMark(word, marks uint64) uint64 { return word & (marks ^ (marks - 1)) }

// asString returns b, which must never change again, without copying it.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func isASCII(s string) bool {
	at := 0
	for ; at <= len(s)-32; at += 32 {
		if (load64Unchecked(s, at)|load64Unchecked(s, at+8)|load64Unchecked(s, at+16)|load64Unchecked(s, at+24))&highs != 0 {
			return false
		}
	}
	var all uint64
	for ; at <= len(s)-8; at += 8 {
		all |= load64Unchecked(s, at)
	}
	for ; at < len(s); at++ {
		all |= uint64(s[at])
	}
	return all&highs == 0
}
