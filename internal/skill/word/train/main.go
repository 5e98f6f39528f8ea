// Train writes the lexicon of word rarities.
//
//	go run ./internal/skill/word/train VOCAB CODE_FOLDER... > lexicon.bin
//
// VOCAB is a WordPiece vocabulary, most frequent word first, and stands for
// English. The folders stand for source code and its documentation.
package main

import (
	"cmp"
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
		log.Fatal("usage: train VOCAB CODE_FOLDER...")
	}
	chance := map[uint64]float64{}
	vocab, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	rank := 0.0
	for _, entry := range strings.Fields(string(vocab)) {
		if len(entry) > 1 && strings.Trim(entry, "abcdefghijklmnopqrstuvwxyz") == "" {
			rank++
			chance[word.Hash(entry)] += 0.1 / (rank + 2) / (1 + rank/5000) // Zipf's law, steeper in the tail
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
	rarity := map[uint64]uint8{}
	for hash, p := range chance {
		rarity[hash] = uint8(min(max(math.Ceil(math.Log2(1e-3/p)), 0), word.Unknown-1))
	}
	hashes := slices.SortedFunc(maps.Keys(chance), func(a, b uint64) int { return cmp.Or(cmp.Compare(chance[b], chance[a]), cmp.Compare(a, b)) })
	if _, err := os.Stdout.Write(word.Lexicon(hashes, rarity)); err != nil {
		log.Fatal(err)
	}
}

// codeWords estimates each word's chance from the share of files that hold it,
// so that one repetitive file counts once.
func codeWords(folder string) map[uint64]float64 {
	holders, files := map[uint64]float64{}, 0.0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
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
