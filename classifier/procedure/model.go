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
// Its stored form is the line "traceveil procedure model 3", the weights as
// little-endian int16, the lexicon's text, and a CRC-32 of all that. Versions 1 and 2
// are still read: neither has weights for phrasing, and 1 has only the hashed ones.
type Model struct {
	lexicon *lexicon
	weights []int16 // log-odds times weightScale
	phrased bool    // whether the weights were trained with phrasing
}

const (
	modelName   = "traceveil procedure model "
	weightScale = 2048
	// hopeless is the log-odds below which phrasing is not consulted. Most ordinary
	// sentences score less, and there it would add only time and false alarms.
	hopeless = -0.8
)

// MarshalBinary returns the file that [Config.Weights] names.
func (m *Model) MarshalBinary() ([]byte, error) {
	version := "2\n"
	if m.phrased {
		version = "3\n"
	}
	data, err := binary.Append([]byte(modelName+version), binary.LittleEndian, m.weights)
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
	stored := weightCount
	version, body, _ := bytes.Cut(body, []byte("\n"))
	switch string(version) {
	case "1":
		stored = hashed
	case "2", "3":
	default:
		return errors.New("the model is from another version of Traceveil (run `traceveil train` again)")
	}
	signed := len(data) - crc32.Size
	if len(body) < 2*stored+crc32.Size || crc32.ChecksumIEEE(data[:signed]) != binary.LittleEndian.Uint32(data[signed:]) {
		return errors.New("the model is damaged or cut short")
	}
	m.weights, m.phrased = make([]int16, weightCount), string(version) == "3"
	n, err := binary.Decode(body, binary.LittleEndian, m.weights[:stored])
	if err != nil {
		return fmt.Errorf("reading weights: %w", err)
	}
	if stored == hashed {
		m.unhashPairs()
	}
	m.lexicon, err = parseLexicon(string(body[n : len(body)-crc32.Size]))
	return err
}

// unhashPairs copies version 1's weights for pairs of ideas to their rows.
func (m *Model) unhashPairs() {
	for _, h := range []head{sentenceHead, clauseHead} {
		for a := range ideaCount {
			for b := a; b < ideaCount; b++ {
				m.weights[h.row(withRows+a)+feature(b)] = m.weights[h.feature(ideaPairFeature, 1<<a, 1<<b)]
			}
		}
	}
}

// logOdds returns a head's answer for a run of words.
func (m *Model) logOdds(h head, words []word) float64 {
	t := tally{weights: (*[weightCount]int16)(m.weights)}
	h.features(&t, words)
	scale := lengthNorm(len(words)) / weightScale
	if h == sentenceHead && m.phrased && float64(t.sum)*scale > hopeless {
		phrasing(&t, words)
	}
	return float64(t.sum) * scale
}

// lengthNorm keeps a long sentence from piling up evidence by length alone.
func lengthNorm(words int) float64 {
	const usual = 20
	return math.Sqrt(usual / float64(max(words, usual)))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
