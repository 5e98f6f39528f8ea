package tagger

import (
	"encoding/binary"
	"math/bits"

	"github.com/traceveil/traceveil/internal/swar"
)

// golden spreads the bits of a key towards the top of the product.
const golden = 0x9e3779b97f4a7c15

// alphanumerics marks the ASCII letters and digits.
func alphanumerics(x uint64) uint64 {
	ascii := x &^ swar.Highs
	folded := ascii | 0x20*swar.Ones
	letters := (folded + swar.Ones*(0x80-'a')) ^ (folded + swar.Ones*(0x7f-'z'))
	digits := (ascii + swar.Ones*(0x80-'0')) ^ (ascii + swar.Ones*(0x7f-'9'))
	return (letters | digits) & (ascii ^ x ^ swar.Highs)
}

// leading counts the marked bytes before the first unmarked one.
func leading(marks uint64) int { return bits.TrailingZeros64(marks^swar.Highs) / 8 }

func appendBinary(dst []byte, numbers any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, numbers)
	if err != nil {
		panic(err) // only for a type of no fixed size
	}
	return dst
}
