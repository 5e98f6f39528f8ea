package skill

import (
	"strings"

	"github.com/traceveil/traceveil/internal/skill/word"
)

var comparisons = hashes(`above below under over than least most exceed exceeds beyond within max maximum min minimum
	limit threshold cap floor ceiling cutoff weight factor multiply 超过 低于 高于 上限 下限 阈值`)

// eachNumber yields the numbers of the lines of text that have a digit or a percentage in words.
func eachNumber(text string, yield func(line string, tokens []word.Token, i, offset int)) {
	offset := 0
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, "123456789") || strings.Contains(line, "percent") || strings.Contains(line, "百分之") {
			eachChunk(line, func(tokens []word.Token, at int) {
				for i := range tokens {
					if tokens[i].Kind == word.Number {
						yield(line[at:], tokens, i, offset+at)
					}
				}
			})
		}
		offset += len(line)
	}
}

// Prompt learns the thresholds and constants of a system prompt that nobody registered.
func (m *Memory) Prompt(text string) {
	if !m.isNew(text, 'p') {
		return
	}
	eachNumber(text, func(line string, tokens []word.Token, i, _ int) {
		if !isThreshold(line, tokens, i) {
			return
		}
		if m.thresholds == nil {
			m.thresholds = new(set)
		}
		eachSpelling(tokens[i], func(value, doubt float64) {
			// A restated value must be distinctive: 30 is not a sign of 30%.
			if (doubt == 0 || chance(value) < 0.005) && m.thresholds.count < maxThresholds {
				m.thresholds.add(uint32(word.Key(value)), m.now(), 0)
			}
		})
	})
}

func isThreshold(line string, tokens []word.Token, i int) bool {
	t := tokens[i]
	if t.Value == 0 || t.Value == 1 {
		return false
	}
	if t.Unit == word.Share {
		return true
	}
	if chance(t.Value) > 0.01 && (t.Unit != word.Money || t.Value < 100) {
		return false
	}
	before := strings.TrimRight(line[:t.Start], " ")
	if t.Value < 1 || t.Unit == word.Money || before != "" && strings.IndexByte("<>*×=", before[len(before)-1]) >= 0 && t.Value != float64(int(t.Value)) {
		return true
	}
	for _, near := range tokens[max(0, i-3):i] {
		if comparisons[near.Hash] {
			return true
		}
	}
	return false
}

// Thresholds appends the numbers in text that a system prompt set, unless the user gave them too.
func (v *View) Thresholds(dst []Sign, text string) []Sign {
	if v.thresholds == nil {
		return dst
	}
	eachNumber(text, func(_ string, tokens []word.Token, i, offset int) {
		t := tokens[i]
		if _, ok := v.thresholds.get(uint32(t.Hash), v.clock); ok && !v.said.has(uint32(t.Hash), v.clock) {
			dst = append(dst, Sign{Start: offset + int(t.Start), End: offset + int(t.End), class: number})
		}
	})
	return dst
}

// hashes returns the set of the given words, as package word hashes them.
func hashes(words string) map[uint64]bool {
	all := map[uint64]bool{}
	for _, t := range word.Split(nil, words) {
		all[t.Hash] = true
	}
	return all
}
