// Command train builds the weights of the people model from the files that
// run.sh gathers. The same inputs and seed give the same weights.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

type options struct {
	data, work, out, without string
	seed                     uint64
}

func main() {
	var o options
	flag.StringVar(&o.data, "data", "", "the data `folder`, which holds pii/")
	flag.StringVar(&o.work, "work", "", "the `folder` that gather wrote to")
	flag.StringVar(&o.out, "o", "weights.bin", "the weights `file` to write")
	flag.StringVar(&o.without, "without", "", "labelled `corpora` to hold out, separated by commas")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of all random choices")
	flag.Parse()
	if o.data == "" || o.work == "" {
		flag.Usage()
		os.Exit(2)
	}
	if err := train(o); err != nil {
		log.Fatal(err)
	}
}

func train(o options) error {
	rng := rand.New(rand.NewPCG(o.seed, 0))
	rules, err := readRules()
	if err != nil {
		return err
	}
	words, err := readVocabulary(filepath.Join(o.work, "traits.tsv"), rules)
	if err != nil {
		return err
	}
	pools, err := readPools(filepath.Join(o.work, "pools.tsv"))
	if err != nil {
		return err
	}
	docs, err := corpus(o, newGrammar(rules, pools, words.entries, rng), newScreen(words.entries, rules["namesake"]))
	if err != nil {
		return err
	}
	words.learn(docs)
	words.hush(slices.Concat(choices(rules["scientist"]), choices(rules["namesake"])))
	lexicon := tagger.NewLexicon(words.entries, words.order)
	model := &tagger.Model{Lexicon: lexicon, Filter: tagger.NewFilter(lexicon, words.spellings)}
	var data []example
	for _, doc := range docs {
		data = examples(data, model, doc, rng)
	}
	log.Printf("%d words in the lexicon, %d texts, %d examples", len(words.order), len(docs), len(data))
	n := fit(data, rng)
	return os.WriteFile(o.out, tagger.Encode(model.Lexicon, model.Filter, &n.rows, &n.heads), 0o644)
}

// generatedTexts is how many texts the grammar writes.
const generatedTexts = 800_000

// The labelled corpora, with how often each is used as it is and with other
// names. kiji_e2e is for evaluation, and must never be listed.
var corpora = []struct {
	name          string
	plain, rename int
}{
	{"btc", 2, 3}, {"wnut17_train_dev", 2, 3}, {"litbank", 1, 2},
	{"meddocan_train_dev", 1, 0}, {"zh_synth", 0, 1}, {"crosswoz", 1, 0},
}

// The sources of text without labels, with how often each is used.
var prose = []struct {
	name   string
	copies int
}{
	{"trace", 2}, {"readme", 2}, {"python", 1}, {"code", 1}, {"manual", 1}, {"interface", 1}, {"example", 1},
	{"encyclopedia", 2},
}

func corpus(o options, g *grammar, s screen) ([]document, error) {
	texts, err := readProse(filepath.Join(o.work, "prose.jsonl"))
	if err != nil {
		return nil, err
	}
	var docs, filler []document
	for _, source := range prose {
		if len(texts[source.name]) == 0 {
			return nil, fmt.Errorf("prose.jsonl has no text from the source %q", source.name)
		}
		for _, text := range texts[source.name] {
			doc := s.label(text)
			docs = append(docs, slices.Repeat([]document{doc}, source.copies)...)
			if slices.ContainsFunc(doc.spans, func(s span) bool { return s.label == tagger.Name }) {
				docs = append(docs, g.renamed(doc))
			}
			if source.name == "example" || source.name == "trace" && len(text) < 200 {
				filler = append(filler, doc)
			}
		}
	}
	sentences := slices.Concat(docs, filler, filler)
	for _, c := range corpora {
		if slices.Contains(strings.Split(o.without, ","), c.name) {
			continue
		}
		labelled, err := readLabelled(filepath.Join(o.data, "pii", c.name+".jsonl"))
		if err != nil {
			return nil, err
		}
		docs = append(docs, slices.Repeat(labelled, c.plain)...)
		for _, doc := range slices.Repeat(labelled, c.rename) {
			docs = append(docs, g.renamed(doc))
		}
		sentences = append(sentences, labelled...)
	}
	for _, sentence := range slices.Repeat(sentences, 3) {
		if doc, ok := g.populated(sentence); ok {
			docs = append(docs, doc)
		}
	}
	for range generatedTexts {
		docs = append(docs, g.generated(filler))
		if g.rng.IntN(3) > 0 {
			continue
		}
		if doc, ok := g.scattered(pick(g.rng, filler)); ok {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}
