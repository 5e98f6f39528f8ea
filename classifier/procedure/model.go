package procedure

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// A Model is a lexicon and the weights trained with it.
//
// Its stored form is the line "traceveil procedure model 1", the weights as
// little-endian int16, the lexicon's text, and a CRC-32 of all that.
type Model struct {
	lexicon *lexicon
	weights []int16 // log-odds times weightScale
}

const (
	modelName    = "traceveil procedure model "
	modelVersion = "1\n"
	weightScale  = 2048
)

// MarshalBinary returns the file that [Config.Weights] names.
func (m *Model) MarshalBinary() ([]byte, error) {
	data, err := binary.Append([]byte(modelName+modelVersion), binary.LittleEndian, m.weights)
	if err != nil {
		return nil, err
	}
	data = append(data, m.lexicon.source...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	body, ok := bytes.CutPrefix(data, []byte(modelName))
	if !ok {
		return errors.New("not a procedure model (make one with `traceveil train`)")
	}
	if body, ok = bytes.CutPrefix(body, []byte(modelVersion)); !ok {
		return errors.New("the model is from another version of Traceveil (run `traceveil train` again)")
	}
	signed := len(data) - crc32.Size
	if len(body) < 2<<weightBits+crc32.Size || crc32.ChecksumIEEE(data[:signed]) != binary.LittleEndian.Uint32(data[signed:]) {
		return errors.New("the model is damaged or cut short")
	}
	m.weights = make([]int16, 1<<weightBits)
	n, err := binary.Decode(body, binary.LittleEndian, m.weights)
	if err != nil {
		return fmt.Errorf("reading weights: %w", err)
	}
	m.lexicon, err = parseLexicon(string(body[n : len(body)-crc32.Size]))
	return err
}

// logOdds returns a head's answer for a run of words.
func (m *Model) logOdds(h head, words []word) float64 {
	sum := 0
	h.features(words, func(f feature) { sum += int(m.weights[f]) })
	return float64(sum) / weightScale * lengthNorm(len(words))
}

// lengthNorm keeps a long sentence from piling up evidence by length alone.
func lengthNorm(words int) float64 {
	const usual = 20
	return math.Sqrt(usual / float64(max(words, usual)))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
