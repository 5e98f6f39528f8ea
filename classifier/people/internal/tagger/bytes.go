package tagger

import (
	"encoding/binary"

	"github.com/traceveil/traceveil/internal/swar"
)

// golden spreads the bits of a key towards the top of the product.
const golden = 0x9e3779b97f4a7c15

// alphanumerics marks the ASCII letters and digits.
func alphanumerics(x uint64) uint64 {
	return swar.Within(x|0x20*swar.Ones, 'a', 'z') | swar.Within(x, '0', '9')
}

// leading counts the marked bytes before the first unmarked one.
func leading(marks uint64) int { return swar.First(marks ^ swar.Highs) }

func appendBinary(dst []byte, numbers any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, numbers)
	if err != nil {
		panic(err) // only for a type of no fixed size
	}
	return dst
}
