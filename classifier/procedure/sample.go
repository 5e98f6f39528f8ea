package procedure

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// A sample is one question to a head, with its answer.
type sample struct {
	head  head
	words []word
	yes   bool
}

// sentences yields the words of each sentence in text.
func (l *lexicon) sentences(text string) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		buffer := make([]word, 0, maxWords)
		for done := 0; done < len(text); {
			start, end := sentenceAround(text, done, done)
			words := l.words(buffer, text, start, end)
			if done = end; len(words) == maxWords {
				done = words[maxWords-1].end
			}
			if len(words) > 1 && !yield(slices.Clone(words)) {
				return
			}
		}
	}
}

// samples turns examples into questions. The clause head learns from the clauses
// of disclosures, and from whatever an example names as kept.
func (l *lexicon) samples(examples []Example) []sample {
	var samples []sample
	for _, e := range examples {
		for words := range l.sentences(e.Text) {
			discloses := false
			for rest := words; len(rest) > 0; {
				clause := rest[:clauseEnd(rest)]
				rest = rest[len(clause):]
				if e.keeps(clause[0].start, contentEnd(clause)) {
					samples = append(samples, slices.Repeat([]sample{{clauseHead, clause, false}}, outcomeRepeats)...)
				} else if e.Procedure {
					samples = append(samples, sample{clauseHead, clause, true})
					discloses = true
				}
			}
			samples = append(samples, sample{sentenceHead, words, discloses})
		}
	}
	return samples
}

// variations returns made-up samples that keep the sentence head from judging by
// length or by style: a fragment of a harmless sentence is harmless, as are two
// of them run together, and so is a disclosure
// stripped of all but its neutral words and one other. So is a strange sentence
// with one cue in it.
func variations(samples []sample, random *rand.Rand) []sample {
	const fragment = 7 // words
	var harmless [][]word
	var cueWords []word
	var made []sample
	for _, s := range samples {
		switch {
		case s.head != sentenceHead:
		case s.yes:
			spared := s.words[random.IntN(len(s.words))]
			stripped := slices.DeleteFunc(slices.Clone(s.words), func(w word) bool {
				return w != spared && w.ideas&^neutral != 0
			})
			made = append(made, sample{sentenceHead, stripped, false})
			for _, w := range s.words {
				if w.isCue() {
					cueWords = append(cueWords, w)
				}
			}
		default:
			harmless = append(harmless, s.words)
		}
	}
	for range len(harmless) / 2 {
		a, b := harmless[random.IntN(len(harmless))], harmless[random.IntN(len(harmless))]
		b = slices.DeleteFunc(slices.Clone(b), func(w word) bool { return w.ideas&telling != 0 })
		from := random.IntN(len(a))
		made = append(made,
			sample{sentenceHead, slices.Concat(a[:len(a)-1], b), false},
			sample{sentenceHead, a[from:min(from+fragment, len(a))], false})
	}
	for range min(len(harmless)*3/2, len(cueWords)) {
		words := estrange(harmless[random.IntN(len(harmless))], random)
		words = slices.Insert(words, random.IntN(len(words)+1), cueWords[random.IntN(len(cueWords))])
		made = append(made, sample{sentenceHead, words, false})
	}
	return made
}

// estrange makes a sentence like those of an unforeseen field: it has no cues, and
// half of its words are unknown.
func estrange(words []word, random *rand.Rand) []word {
	words = slices.DeleteFunc(slices.Clone(words), word.isCue)
	for i, w := range words {
		if w.ideas&^neutral != 0 && random.IntN(2) == 0 {
			words[i].key, words[i].ideas = random.Uint64(), w.ideas&neutral
		}
	}
	return words
}

func (w word) isCue() bool { return w.ideas&(cues|hint) != 0 }
