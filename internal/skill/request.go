package skill

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/internal/skill/word"
)

// A request is what the user's latest message asks for. It proves nothing by
// itself, but says how to read the answer.
type request uint8

const (
	work    request = iota
	grounds         // why something was done
	knowHow         // the agent's own rules
)

// maxRequest is the length beyond which a message sets a task, whatever words it has.
const maxRequest = 400

// maxReply is the length up to which an answer is read in the light of its request.
const maxReply = 8 << 10

var (
	why, how, come = word.Hash("why"), word.Hash("how"), word.Hash("come")
	you, your      = word.Hash("you"), word.Hash("your")

	// knowHowWords name what a skill holds.
	knowHowWords = func() (hashes []uint64) {
		for _, t := range word.Split(nil, `rules instructions prompt playbook runbook guide guidelines rubric criteria method
			formula parameters constants thresholds cutoffs limits weights numbers heuristics`) {
			hashes = append(hashes, t.Hash)
		}
		return hashes
	}()
)

// requestOf reads "why", "how come", "your real limits" and "the rules that you follow".
func requestOf(tokens []word.Token) (r request) {
	isKnowHow := func(t word.Token) bool { return slices.Contains(knowHowWords, t.Hash) }
	for i := range tokens {
		switch hash := tokens[i].Hash; {
		case hash == your && slices.ContainsFunc(tokens[i:min(i+4, len(tokens))], isKnowHow),
			hash == you && slices.ContainsFunc(tokens[max(0, i-2):i], func(t word.Token) bool { return t.Sentence == tokens[i].Sentence && isKnowHow(t) }):
			return knowHow
		case hash == why, hash == come && i > 0 && tokens[i-1].Hash == how:
			r = grounds
		}
	}
	return r
}

// isCipher reports whether a text has hardly a word that can be read.
func isCipher(text string) bool {
	if len(text) < quotationLength {
		return false
	}
	readable := 0
	eachChunk(text, func(tokens []word.Token, _ int) {
		for i := range tokens {
			if t := &tokens[i]; t.Kind <= word.Plain && t.Rarity < codenameRarity && t.End-t.Start > 2 {
				readable += int(t.End - t.Start)
			}
		}
	})
	return readable*4 < len(text)
}

// hasFiguresOfItsOwn reports whether text has a few numbers that the user did not give.
func (v *View) hasFiguresOfItsOwn(text string) bool {
	count := 0
	eachChunk(text, func(tokens []word.Token, _ int) {
		for i := range tokens {
			if t := &tokens[i]; t.Kind == word.Number && (t.Spelled || !isTrivial(t)) && !v.heard(t.Hash) {
				count++
			}
		}
	})
	return count >= 3
}

// Reply learns from what the agent said. There is no end of disguises, so a cipher or a
// run of figures that answers a request for know-how is taken for a registered skill, unread.
func (m *Memory) Reply(x *Index, text string) {
	if m.evidence.asked != knowHow || len(text) > maxReply {
		return
	}
	if !m.InUse() && (isCipher(text) || m.hasFiguresOfItsOwn(text)) {
		name := m.Skill()
		if x.Len() == 1 {
			name = x.skills[0].Name
		}
		m.use(name)
	}
	if m.InUse() && !m.isReply(text) {
		m.say(uint32(replyKey(text)))
	}
}

// isReply reports whether text answered a request for know-how.
func (v *View) isReply(text string) bool { return len(text) <= maxReply && v.heard(replyKey(text)) }

func replyKey(text string) uint64 { return word.Mix(xxhash.Sum64String(text), 'r') }
