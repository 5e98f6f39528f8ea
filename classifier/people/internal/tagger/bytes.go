package tagger

import "encoding/binary"

func appendBinary(dst []byte, numbers any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, numbers)
	if err != nil {
		panic(err) // only for a type of no fixed size
	}
	return dst
}
