package tagger

import (
	"encoding/binary"
	"errors"
	"math"
)

// A Label is the class of a token.
type Label uint8

// The labels.
const (
	Neither Label = iota
	Name
	Address
	Labels = 3
)

// The size of the network.
const (
	rowBits = 16
	Rows    = 1 << rowBits // hashed features
	Width   = 32           // hidden units
	Heads   = 2            // output layers: one for Han characters, one for other tokens
)

// Step is the value of one unit of a stored feature weight.
const Step = 1.0 / 96

// magic starts a weights file. Its last byte is the version of the format, which
// covers the features too.
const magic = "traceveil-ppl\x00\x00\x01"

const headsSize = Heads * Labels * Width * 4

// A Model reads a weights file in place. The file holds, in little-endian order:
//
//	magic    16 bytes
//	heads    Heads × Labels × Width float32 output weights
//	filter   the gate's bit set of lower-case words
//	rows     Rows × Width feature weights, each a byte of 128 + weight/Step
//	lexicon  the rest of the file
type Model struct {
	Lexicon Lexicon
	Filter  Filter

	heads [Heads][Labels][Width]float32
	rows  string
}

// Open returns the model stored in weights.
func Open(weights string) (*Model, error) {
	const filterAt = len(magic) + headsSize
	const rowsAt = filterAt + filterSize
	const lexiconAt = rowsAt + Rows*Width
	if len(weights) < lexiconAt+4 || weights[:len(magic)] != magic {
		return nil, errors.New("people model: weights are cut short or of another version")
	}
	m := &Model{Filter: Filter(weights[filterAt:rowsAt]), rows: weights[rowsAt:lexiconAt], Lexicon: Lexicon(weights[lexiconAt:])}
	for i := range headsSize / 4 {
		m.heads[i/Width/Labels][i/Width%Labels][i%Width] = math.Float32frombits(load32(weights, len(magic)+4*i))
	}
	return m, nil
}

// Encode returns the weights file for a trained network.
func Encode(lexicon Lexicon, filter Filter, rows *[Rows][Width]float32, heads *[Heads][Labels][Width]float32) []byte {
	file := append(appendBinary([]byte(magic), heads), filter...)
	for i := range rows {
		for _, weight := range rows[i] {
			file = append(file, byte(128+max(-127, min(127, math.Round(float64(weight/Step))))))
		}
	}
	return append(file, lexicon...)
}

// Score returns the probability of each label, given a token's features.
func (m *Model) Score(f *Features) [Labels]float32 {
	// Bytes are summed four at a time in the 16-bit lanes of a word: e for the
	// even bytes of a row, o for the odd.
	const lanes = 0x00ff00ff00ff00ff
	var e0, e1, e2, e3, o0, o1, o2, o3 uint64
	for _, id := range f.IDs() {
		row := m.rows[int(id)*Width:][:Width]
		a, b, c, d := load64(row, 0), load64(row, 8), load64(row, 16), load64(row, 24)
		e0, e1, e2, e3 = e0+a&lanes, e1+b&lanes, e2+c&lanes, e3+d&lanes
		o0, o1, o2, o3 = o0+a>>8&lanes, o1+b>>8&lanes, o2+c>>8&lanes, o3+d>>8&lanes
	}
	sums := [...]uint64{e0, o0, e1, o1, e2, o2, e3, o3}
	head := &m.heads[f.Head]
	var neither, name, address float32
	for i := range Width {
		sum := int(uint16(sums[i>>3<<1|i&1] >> (i & 6 * 8)))
		unit := float32(max(0, sum-128*f.count))
		neither += unit * head[Neither][i]
		name += unit * head[Name][i]
		address += unit * head[Address][i]
	}
	return Softmax([Labels]float32{neither * Step, name * Step, address * Step})
}

// Softmax turns scores into probabilities.
func Softmax(scores [Labels]float32) [Labels]float32 {
	top := max(scores[Neither], scores[Name], scores[Address])
	var total float32
	for i, score := range scores {
		switch {
		case score == top:
			scores[i] = 1
		case score < top-9: // not worth the time of an exponential
			scores[i] = 0
		default:
			scores[i] = float32(math.Exp(float64(score - top)))
		}
		total += scores[i]
	}
	return [Labels]float32{scores[Neither] / total, scores[Name] / total, scores[Address] / total}
}

func appendBinary(dst []byte, numbers any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, numbers)
	if err != nil {
		panic(err) // only for a type of no fixed size
	}
	return dst
}

func load32(s string, at int) uint32 {
	s = s[at : at+4]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func load64(s string, at int) uint64 {
	s = s[at : at+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
