// Train writes lexicon.bin and vectors.bin in the current folder. run.sh calls it.
//
//	train WORDS CODE_FOLDER...
//
// WORDS is what vectors.py prints, and stands for English. The folders stand for
// source code and its documentation.
package main

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// fillers carry no meaning in English or in the other languages that a skill is most often written in.
const fillers = `your you yours our its are have has been being will would should could can may must not any each every
	also then than that this these those there here what which when where while how why into onto over under about after before
	does did don doesn just only very more most such some both same other own use used using via per etc let now yet
	los las del una con por para que como más pero sus les des une dans pour avec sur pas est sont qui aux
	der die das und ein eine nicht mit von für ist den dem auf wird sich oder wenn uma não com dos che non della nel`

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: train WORDS CODE_FOLDER...")
	}
	words, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	chance, meanings := map[uint64]float64{}, map[uint32][]byte{}
	rank := 0.0
	for line := range strings.Lines(string(words)) {
		entry, bits, _ := strings.Cut(strings.TrimSpace(line), " ")
		hash := word.Hash(entry)
		rank++
		chance[hash] += 0.1 / (rank + 2) / (1 + rank/5000) // Zipf's law, steeper in the tail
		if key := uint32(hash >> 32); meanings[key] == nil && len(entry) > 2 {
			if meanings[key], err = hex.DecodeString(bits); err != nil {
				log.Fatal(err)
			}
		}
	}
	for _, folder := range os.Args[2:] {
		for hash, p := range codeWords(folder) {
			chance[hash] = max(chance[hash], p)
		}
	}
	for _, filler := range strings.Fields(fillers) {
		chance[word.Hash(filler)] = 1
	}
	if err := errors.Join(os.WriteFile("lexicon.bin", lexicon(chance), 0o644), os.WriteFile("vectors.bin", vectors(meanings), 0o644)); err != nil {
		log.Fatal(err)
	}
}

func lexicon(chance map[uint64]float64) []byte {
	rarity := map[uint64]uint8{}
	for hash, p := range chance {
		rarity[hash] = uint8(min(max(math.Ceil(math.Log2(1e-3/p)), 0), word.Unknown-1))
	}
	commonFirst := func(a, b uint64) int { return cmp.Or(cmp.Compare(chance[b], chance[a]), cmp.Compare(a, b)) }
	return word.Lexicon(slices.SortedFunc(maps.Keys(chance), commonFirst), rarity)
}

func vectors(meanings map[uint32][]byte) (table []byte) {
	for _, key := range slices.Sorted(maps.Keys(meanings)) {
		table = append(binary.BigEndian.AppendUint32(table, key), meanings[key]...)
	}
	return table
}

// codeWords estimates each word's chance from the share of files that hold it,
// so that one repetitive file counts once.
func codeWords(folder string) map[uint64]float64 {
	holders, files := map[uint64]float64{}, 0.0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "site-packages" {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".go", ".py", ".js", ".md"}, filepath.Ext(path)) {
			return err
		}
		text, err := os.ReadFile(path)
		seen := map[uint64]bool{}
		for _, token := range word.Split(nil, string(text)) {
			if token.Kind != word.Number && !seen[token.Hash] {
				seen[token.Hash] = true
				holders[token.Hash]++
			}
		}
		files++
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	const wordsPerFile = 500
	maps.DeleteFunc(holders, func(_ uint64, n float64) bool { return n < min(max(8, files/300), 25) })
	for hash, n := range holders {
		holders[hash] = min(n/files/wordsPerFile, 9e-4)
	}
	return holders
}
