package skill

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/mask"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// A skimmer picks the stretches of a text that can share something with a few skills.
//
// Unlike a sieve it takes no samples. It reads every number, and the head of every
// word: its first five letters. With many skills, most heads would be some skill's.
type skimmer struct {
	items map[uint32]bool // the heads with which names and terms start
	heads filter          // those, and the heads of number words
	runs  filter          // each three heads in a row of the skills' text
}

func newSkimmer(skills []Skill) *skimmer {
	k := &skimmer{items: map[uint32]bool{}}
	var heads, runs []uint32
	add := func(spellings ...string) {
		for _, part := range strings.FieldsFunc(strings.Join(spellings, " "), func(r rune) bool { return r == ' ' || r == '.' }) {
			if at := strings.IndexFunc(part, unicode.IsLetter); at >= 0 {
				k.items[headOf(part, at)], heads = true, append(heads, headOf(part, at))
			}
		}
	}
	for i := range skills {
		s := &skills[i]
		for _, item := range s.Names {
			add(reversed(item), strings.Map(rot13, item))
		}
		for _, item := range slices.Concat(s.Names, s.Terms) {
			add(item, joiners.Replace(item), inflected(item))
		}
		eachRun(s.Text, func(run uint32) { runs = append(runs, run) })
	}
	word.Numerals(func(name string) { heads = append(heads, headOf(name, 0)) })
	k.heads, k.runs = filterOf(heads), filterOf(runs)
	return k
}

var joiners = strings.NewReplacer("_", "", ".", "", "-", "")

// inflected returns a word with each of the endings that [word.Hash] ignores.
func inflected(w string) string {
	for _, ending := range [...]string{"s", "ing", "ed", "e", "y", "i"} {
		w = strings.TrimSuffix(w, ending)
	}
	return strings.ReplaceAll("# #s #ing #ed #e #y #ies #ied", "#", w)
}

// headOf hashes the head of the word at text[at], whatever its case.
func headOf(text string, at int) uint32 {
	const lower, five = 0x2020202020202020, 1<<40 - 1
	letters := swar.Load(text, at) | lower
	others := swar.Within(letters, 'a', 'z') ^ swar.Highs
	return uint32(letters & ((others&-others)>>7 - 1) & five * 0x9E3779B97F4A7C15 >> 32)
}

func isLower(c byte) bool { return c-'a' < 26 }

// Letters beyond ASCII are told from arrows, dashes and emoji by their first byte.
var byteClasses = mask.NewTable(isLower, ascii.IsUpper, ascii.IsDigit, func(c byte) bool { return c > 0xC2 && c != 0xE2 && c < 0xF0 })

// A block has a bit for each of 64 bytes at which a word or a part of one, a figure or a letter beyond ASCII starts.
type block struct{ words, figures, wide uint64 }

func eachBlock(text string, yield func(at int, b block)) {
	var spare [mask.Size]byte
	var afterLower, afterUpper, afterDigit uint64
	for at := 0; at < len(text); at += mask.Size {
		lower, upper, digit, wide, _, _, _, _ := byteClasses.Sort(mask.Head(text[at:], &spare))
		afterLower, afterUpper, afterDigit = afterLower|lower<<1, afterUpper|upper<<1, afterDigit|digit<<1
		beforeLower := lower>>1 | swar.Bit(isLower(ascii.At(text, at+mask.Size)))<<63
		yield(at, block{lower&^(afterLower|afterUpper) | upper&(^afterUpper|beforeLower), digit &^ afterDigit, wide})
		afterLower, afterUpper, afterDigit = lower>>63, upper>>63, digit>>63
	}
}

// A trail is the latest three heads.
type trail uint64

func (t trail) with(head uint32) trail { return t<<22 ^ trail(head) }
func (t trail) run() uint32            { return uint32(t * 0x9E3779B97F4A7C15 >> 32) }

// eachRun yields each three heads in a row.
func eachRun(text string, yield func(run uint32)) {
	var latest trail
	eachBlock(text, func(start int, b block) {
		for ; b.words != 0; b.words &= b.words - 1 {
			latest = latest.with(headOf(text, start+bits.TrailingZeros64(b.words)))
			yield(latest.run())
		}
	})
}

// mayQuote is a quick way to know that a text has no quotation of any skill.
func (x *Index) mayQuote(text string) (found bool) {
	if x.skimmer == nil {
		return !x.isSieved(text) || len(x.sieve.quoted(text)) > 0
	}
	eachRun(text, func(run uint32) { found = found || x.skimmer.runs.has(run) })
	return found || !swar.IsASCII(text)
}

// skim returns the stretches of text that need a close look, and appends all its numbers to a list.
func (x *Index) skim(text string, numbers []word.Token) ([]stretch, []word.Token) {
	var picked []stretch
	var latest trail
	k, read := x.skimmer, 0 // up to where numbers have been read
	pick := func(at, runs int) { picked = append(picked, stretch{at - aroundItem, at + aroundItem, runs}) }
	eachBlock(text, func(start int, b block) {
		if b.wide != 0 {
			picked = append(picked, stretch{start - aroundItem, start + mask.Size + aroundItem, quoteLength})
		}
		for words := b.words; words != 0; words &= words - 1 {
			at := start + bits.TrailingZeros64(words)
			head := headOf(text, at)
			if latest = latest.with(head); k.runs.has(latest.run()) {
				pick(at, quoteLength)
			}
			if !k.heads.has(head) {
				continue
			}
			if b.figures |= words & -words; k.items[head] {
				pick(at, 0)
			}
		}
		for ; b.figures != 0; b.figures &= b.figures - 1 {
			at := start + bits.TrailingZeros64(b.figures)
			if at < read {
				continue
			}
			numbers, read = word.NumberAt(numbers, text, at)
			if n := len(numbers) - 1; n >= 0 && int(numbers[n].End) > at && !isTrivial(&numbers[n]) && len(x.items.lookup(numbers[n].Hash)) > 0 {
				pick(at, 0)
			}
		}
	})
	return merged(text, picked), numbers
}
