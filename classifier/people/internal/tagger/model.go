package tagger

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/traceveil/traceveil/internal/swar"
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
	rowBits = 15
	Rows    = 1 << rowBits // hashed features
	Width   = 32           // hidden units
	Heads   = 2            // output layers: one for Han characters, one for other tokens
)

// Step is the value of one unit of a stored feature weight.
const Step = 1.0 / 96

// magic starts a weights file. It ends with the size of the network and the version
// of the format, which covers the features too.
const magic = "traceveil-ppl" + string(rune(rowBits)) + string(rune(Width)) + "\x03"

const (
	headsSize = Heads * Labels * Width * 4
	padding   = Width - len(magic) // keeps each row within one cache line
)

// A Model reads a weights file in place. The file holds, in little-endian order:
//
//	magic    16 bytes
//	heads    Heads × Labels × Width float32 output weights
//	padding  16 zero bytes
//	filter   the gate's [Filter]
//	rows     Rows × Width feature weights, each a byte of 128 + weight/Step
//	lexicon  the rest of the file
type Model struct {
	Lexicon Lexicon
	Filter  Filter

	rows string
	// heads weighs a name against neither in the low half of a word, and an address
	// in the high half, so that one multiplication serves both. It is in the order of sum.
	heads [Heads][Width / 4][4]int64
	scale float32 // of a sum of such products
}

// Open returns the model stored in weights.
func Open(weights string) (*Model, error) {
	const filterAt = len(magic) + headsSize + padding
	const rowsAt = filterAt + filterSize
	const lexiconAt = rowsAt + Rows*Width
	if len(weights) < lexiconAt+4 || weights[:len(magic)] != magic {
		return nil, errors.New("people model: weights are cut short or of another version")
	}
	m := &Model{Filter: Filter(weights[filterAt:rowsAt]), rows: weights[rowsAt:lexiconAt], Lexicon: Lexicon(weights[lexiconAt:])}
	weight := func(head int, label Label, unit int) float32 {
		return math.Float32frombits(swar.Load4(weights, len(magic)+4*((head*Labels+int(label))*Width+unit)))
	}
	against := func(head int, label Label, unit int) float64 {
		return float64(weight(head, label, unit) - weight(head, Neither, unit))
	}
	// The scale is as fine as it can be with no overflow from a half.
	most := 1.0
	for i := range Heads * Labels {
		var total float64
		for unit := range Width {
			total += math.Abs(against(i/Labels, Label(i%Labels), unit))
		}
		most = max(most, total)
	}
	scale := math.MaxInt32 / (128 * mostFeatures * most)
	for head := range Heads {
		for unit := range Width {
			name, address := math.Round(scale*against(head, Name, unit)), math.Round(scale*against(head, Address, unit))
			m.heads[head][unit/8*2+unit%2][unit%8/2] = int64(name) + int64(address)<<32
		}
	}
	m.scale = float32(Step / scale)
	return m, nil
}

// Encode returns the weights file for a trained network.
func Encode(lexicon Lexicon, filter Filter, rows *[Rows][Width]float32, heads *[Heads][Labels][Width]float32) []byte {
	file := append(appendBinary([]byte(magic), heads), make([]byte, padding)...)
	file = append(file, filter...)
	for i := range rows {
		for _, weight := range rows[i] {
			file = append(file, byte(128+max(-127, min(127, math.Round(float64(weight/Step))))))
		}
	}
	return append(file, lexicon...)
}

// Score returns the probability of each label, given a token's features.
func (m *Model) Score(f *Features) [Labels]float32 {
	var sums [Width / 4]uint64
	m.sum(&sums, f.IDs())
	// Each lane gives up its offset of 128 a row, and is cleared if that takes
	// it below zero.
	const signs = 0x8000800080008000
	offset := signs - 128*uint64(f.count)*(signs>>15)
	var both int64
	for i, sum := range &sums {
		sum += offset
		positive := sum & signs
		sum &= positive - positive>>15
		head := &m.heads[f.Head][i]
		both += int64(uint16(sum))*head[0] + int64(uint32(sum)>>16)*head[1] + int64(uint16(sum>>32))*head[2] + int64(sum>>48)*head[3]
	}
	name := int64(int32(both))
	return Softmax([Labels]float32{Name: float32(name) * m.scale, Address: float32((both-name)>>32) * m.scale})
}

// sum adds up rows in 16-bit lanes: for each eight bytes of a row, a word for the
// even bytes and a word for the odd.
func (m *Model) sum(sums *[Width / 4]uint64, ids []uint16) {
	rows := []byte(m.rows)
	fetch((*[Rows * Width]byte)(rows), ids)
	sums[0], sums[1], sums[2], sums[3] = sumHalves((*halves)(rows), ids, 0x00ff00ff00ff00ff)
	sums[4], sums[5], sums[6], sums[7] = sumHalves((*halves)(rows[Width/2:]), ids, 0x00ff00ff00ff00ff)
}

// fetch reads a byte of each row. Most have left the cache, and a loop this short waits for all of them at once.
//
//go:noinline
func fetch(rows *[Rows * Width]byte, ids []uint16) (some byte) {
	for _, id := range ids {
		some |= rows[uint(id)%Rows*Width]
	}
	return some
}

// halves runs from a half of the first row to the same half of the last.
type halves [Rows*Width - Width/2]byte

// sumHalves adds up one half of each row, which is what fits in the registers.
//
//go:noinline
func sumHalves(rows *halves, ids []uint16, lanes uint64) (even0, odd0, even1, odd1 uint64) {
	// Whole words are added too. Taking the odd bytes out of those leaves the even.
	for _, id := range ids {
		half := (*[Width / 2]byte)(rows[uint(id)%Rows*Width:])
		even0 += binary.LittleEndian.Uint64(half[:])
		odd0 += binary.LittleEndian.Uint64(half[1:]) & lanes
		even1 += binary.LittleEndian.Uint64(half[8:])
		odd1 += binary.LittleEndian.Uint64(half[8:]) >> 8 & lanes
	}
	return even0 - odd0<<8, odd0, even1 - odd1<<8, odd1
}

// Softmax turns scores into probabilities.
func Softmax(scores [Labels]float32) [Labels]float32 {
	var total float32
	top := scores[Neither]
	for _, score := range scores[Name:] {
		if score > top { // max is slower, for the sake of NaN
			top = score
		}
	}
	for i, score := range scores {
		scores[i] = exp(score - top)
		total += scores[i]
	}
	return [Labels]float32{scores[Neither] / total, scores[Name] / total, scores[Address] / total}
}

// exp is e to a power of at most zero, to four digits. It is zero below -9.
func exp(x float32) float32 {
	if x < -9 {
		return 0
	}
	whole := int32(x*math.Log2E - 0.5)
	r := x - float32(whole)*math.Ln2
	return (1 + r*(1+r*(1./2+r*(1./6+r*(1./24))))) * math.Float32frombits(uint32(127+whole)<<23)
}
