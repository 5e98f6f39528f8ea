package skill

import (
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

var comparisons = hashes(`above below under over than least most exceed exceeds beyond within max maximum min minimum
	limit threshold cap floor ceiling cutoff weight factor multiply 超过 低于 高于 上限 下限 阈值`)

// eachNumber yields the numbers in text, with the few words before each. Most
// text has none, so only the stretches around digits and percentages are split.
func eachNumber(text string, yield func(part string, tokens []word.Token, i, offset int)) {
	const before, after = 32, 24
	inWords := strings.Contains(text, "percent") || strings.Contains(text, "分之")
	for at := 0; at < len(text); {
		start, end := 0, len(text)
		if !inWords {
			first := nextNumber(text, at)
			if first < 0 {
				return
			}
			start, end = max(at, first-before), first
			for next := first; next >= 0 && next < end+after; next = nextNumber(text[:min(len(text), end+after)], end) {
				for end = next + 1; end < len(text) && text[end] > ' '; {
					end++
				}
			}
			end = min(len(text), end+after)
		}
		eachChunk(text[start:end], func(tokens []word.Token, offset int) {
			for i := range tokens {
				if tokens[i].Kind == word.Number {
					yield(text[start+offset:], tokens, i, start+offset)
				}
			}
		})
		at = end
	}
}

// nextNumber returns the place of the next number that is not part of a word, or -1.
func nextNumber(text string, at int) int {
	for at = swar.IndexDigit(text, at); at >= 0; at = swar.IndexDigit(text, at+1) {
		if at > 0 && (ascii.IsDigit(text[at-1]) || text[at-1] != 'x' && text[at-1] < 0x80 && isLetter(text[at-1])) {
			continue
		}
		// One digit alone is too common to tell anything, unless it is a share.
		next, after := ascii.At(text, at+1), ascii.At(text, at+2)
		if ascii.IsDigit(next) || next == '%' || next >= 0x80 || next == 'k' || ascii.IsDigit(after) && (next == '.' || next == ',') || after == '%' {
			return at
		}
	}
	return -1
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
		if m.thresholds.count >= maxThresholds {
			return
		}
		m.thresholds.add(uint32(tokens[i].Hash), m.now(), 0)
		eachRestatement(tokens[i], func(value float64, _ word.Unit, _ float64) {
			if chance(value) < 0.005 { // 30 is not a sign of 30%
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
	if v.thresholds.count == 0 {
		return dst
	}
	eachNumber(text, func(_ string, tokens []word.Token, i, offset int) {
		t := tokens[i]
		if _, ok := v.thresholds.get(uint32(t.Hash), v.clock); ok && !v.said.has(uint32(t.Hash), v.clock) {
			dst = arena.Push(dst, Sign{Start: offset + int(t.Start), End: offset + int(t.End), class: number})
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
