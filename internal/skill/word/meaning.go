package word

import (
	_ "embed"
	"math"
	"math/bits"
	"sort"
)

// vectors holds the meanings of English words. Each entry is the top 32 bits of a
// word's hash and then its [Meaning], all big-endian, and they are in order of hash.
// ./train writes it.
//
//go:embed vectors.bin
var vectors string

// A Meaning places a word among those that are used as it is. Each bit says on
// which side of one plane the word's vector lies.
type Meaning [6]uint64

const entrySize = 4 + 8*len(Meaning{})

func bigEndian(s string) (n uint64) {
	for i := range len(s) {
		n = n<<8 | uint64(s[i])
	}
	return n
}

// MeaningOf returns the meaning of the word with the given hash. A word that is
// not known is like itself and nothing else.
func MeaningOf(hash uint64) (m Meaning) {
	count := len(vectors) / entrySize
	key := func(i int) uint64 { return bigEndian(vectors[i*entrySize:][:4]) }
	at := sort.Search(count, func(i int) bool { return key(i) >= hash>>32 })
	for i := range m {
		if at < count && key(at) == hash>>32 {
			m[i] = bigEndian(vectors[at*entrySize+4+8*i:][:8])
		} else {
			m[i] = Mix(Mix(hash, uint64(i)), 7)
		}
	}
	return m
}

// Distance counts the bits in which two meanings differ. Chance gives 192, give or take 10.
func (m *Meaning) Distance(o *Meaning) int {
	return bits.OnesCount64(m[0]^o[0]) + bits.OnesCount64(m[1]^o[1]) + bits.OnesCount64(m[2]^o[2]) +
		bits.OnesCount64(m[3]^o[3]) + bits.OnesCount64(m[4]^o[4]) + bits.OnesCount64(m[5]^o[5])
}

// A Blend is a sum of meanings. It says what a text is about, whichever words the text chose.
type Blend [64 * len(Meaning{})]float32

// Add adds a meaning with a weight.
func (b *Blend) Add(m Meaning, weight float32) {
	steps := [2]float32{-weight, weight}
	for i, signs := range m {
		part := (*[64]float32)(b[64*i:])
		for j := range part {
			part[j], signs = part[j]+steps[signs&1], signs>>1
		}
	}
}

// Cosine returns how alike two blends are, up to 1. Chance gives 0, give or take 0.05.
func (b *Blend) Cosine(o *Blend) float32 {
	var both, one, other float32
	for i := range b {
		both, one, other = both+b[i]*o[i], one+b[i]*b[i], other+o[i]*o[i]
	}
	return both / max(1, float32(math.Sqrt(float64(one)*float64(other))))
}
