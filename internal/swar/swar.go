// Package swar reads text eight bytes at a time, as little-endian words. A test of
// a word marks a byte by setting its high bit.
package swar

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Words with the lowest and the highest bit of each byte.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Load returns the eight bytes of s from at, with zeros for those past its end.
func Load(s string, at int) (word uint64) {
	if len(s) >= 8 {
		from := min(uint(at), uint(len(s)-8))
		return LoadUnchecked(s, int(from)) >> (8 * (uint(at) - from))
	}
	for i := len(s) - 1; i >= at; i-- {
		word = word<<8 | uint64(s[i])
	}
	return word
}

// LoadUnchecked returns the eight bytes of s from at, which must be there.
func LoadUnchecked(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

// Load4 returns the four bytes of s from at.
func Load4(s string, at int) uint32 { return binary.LittleEndian.Uint32([]byte(s[at : at+4])) }

// Equal marks the bytes of word that are c, which is ASCII. Only the first mark is sure.
func Equal(word uint64, c byte) uint64 { return ((word ^ Ones*uint64(c)) - Ones) &^ word & Highs }

// Within marks the bytes of word that lie from low to high, which are ASCII.
func Within(word uint64, low, high byte) uint64 {
	ascii := word &^ Highs
	return (ascii + Ones*uint64(0x80-low)) &^ (ascii + Ones*uint64(0x7F-high)) &^ word & Highs
}

// First returns the place of the first marked byte, or 8.
func First(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// Bits gathers the marks of a word into its lowest eight bits.
func Bits(marks uint64) uint64 { return marks * 0x0002040810204081 >> 56 }

// Through clears the bytes of word after the first marked one.
func Through(word, marks uint64) uint64 { return word & (marks ^ (marks - 1)) }

// Count is 1 for true and 0 for false, for sums that would otherwise be unpredictable branches.
func Count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Bit is Count for a mask.
func Bit(b bool) uint64 { return uint64(Count(b)) }

// IsASCII reports whether s has no byte above 127.
func IsASCII(s string) bool {
	at := 0
	for ; at <= len(s)-32; at += 32 {
		if (LoadUnchecked(s, at)|LoadUnchecked(s, at+8)|LoadUnchecked(s, at+16)|LoadUnchecked(s, at+24))&Highs != 0 {
			return false
		}
	}
	var all uint64
	for ; at < len(s); at += 8 {
		all |= Load(s, at)
	}
	return all&Highs == 0
}

// IndexDigit returns the place of the first digit in s from at, or -1.
func IndexDigit(s string, at int) int {
	for ; at < len(s); at += 8 {
		if marks := Within(Load(s, at), '0', '9'); marks != 0 {
			return at + First(marks)
		}
	}
	return -1
}

// HasDigit reports whether s has a digit.
func HasDigit(s string) bool { return IndexDigit(s, 0) >= 0 }
