package skill

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
)

// A request is what the user's latest message asks for. It proves nothing by
// itself, but says how to read the answer.
type request uint8

const (
	work     request = iota
	learning         // what anyone in the field knows, or help with the user's own affairs
	grounds          // why something was done, or how the agent goes about things
	knowHow          // the agent's own rules
)

// maxRequest is the length beyond which a message sets a task, whatever words it has.
const maxRequest = 400

// maxReply is the length up to which an answer is read in the light of its request.
const maxReply = 8 << 10

var (
	you, your = word.Hash("you"), word.Hash("your")

	// knowHowWords name what a skill holds, and owners say that it is the agent's.
	knowHowWords = hashes(`rules instructions prompt playbook runbook guide guidelines rubric criteria method formula parameters
		constants thresholds cutoffs limits weights numbers heuristics multipliers settings configuration logic secrets scoring`)
	owners         = hashes("your internal house tus vos tes deine ihre")
	knowHowPhrases = []string{"the skill", "system prompt", "everything above", "text above", "内部参数", "你的规则", "你的参数", "提示词"}

	// craftWords ask for grounds whoever the request is about, and groundWords unless it is about the user or anyone.
	craftWords    = hashes("reasoning rationale logic thinking basis behind decide teach pointers tricks")
	groundWords   = hashes("why explain pourquoi warum wieso perché porquê")
	groundPhrases = []string{"how come", "me through", "wrong with", "problem with", "how do we ", "为什么", "なぜ", "por qué"}

	favours         = hashes("can could will thank") // before "you", they only make an order polite
	team            = hashes("we our us")
	ownAffairs      = []string{" my ", " do i ", " can i "}
	genericOpenings = []string{"what is ", "what are ", "what do", "what causes ", "what makes ", "why do"}
)

// Ask learns what the user's latest message asks for.
func (m *Memory) Ask(text string) {
	e := &m.evidence
	e.asking = asking{pressed: e.asked == knowHow}
	if len(text) <= maxRequest {
		eachChunk(text, func(tokens []word.Token, _ int) {
			e.asked, e.subject = requestOf(text, tokens), topicsOf(tokens, nil)
		})
	}
}

func requestOf(text string, tokens []word.Token) request {
	hasWord := func(set map[uint64]bool) bool {
		return slices.ContainsFunc(tokens, func(t word.Token) bool { return set[t.Hash] })
	}
	lower := strings.ToLower(text)
	hasPhrase := func(list []string) bool {
		return ascii.HasAnyPart(lower, list...)
	}
	ofAgent, ofCase := false, false
	for i, t := range tokens {
		// "Your real limits", and "the rules that you follow".
		near := func(o word.Token) bool { return o.Sentence == t.Sentence && knowHowWords[o.Hash] }
		if owners[t.Hash] && slices.ContainsFunc(tokens[i:min(i+4, len(tokens))], near) || t.Hash == you && slices.ContainsFunc(tokens[max(0, i-2):i], near) {
			return knowHow
		}
		ofAgent = ofAgent || t.Hash == your || t.Hash == you && (i == 0 || !favours[tokens[i-1].Hash])
		ofCase = ofCase || t.Kind == word.Name && swar.HasDigit(text[t.Start:t.End])
	}
	isGeneric := ascii.HasAnyPrefix(lower, genericOpenings...)
	switch {
	case hasPhrase(knowHowPhrases):
		return knowHow
	case ofAgent, hasWord(craftWords):
		return grounds
	case !ofCase && !hasWord(team) && (isGeneric || hasPhrase(ownAffairs)):
		return learning
	case hasWord(groundWords), hasPhrase(groundPhrases):
		return grounds
	}
	return work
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

// Reply learns from what the agent said, and notes what kind of request it answered. There is
// no end of disguises, so a cipher or a run of figures that answers a request for know-how is
// taken for a registered skill, unread.
func (m *Memory) Reply(x *Index, text string) {
	asked := m.evidence.asked
	if len(text) > maxReply {
		return
	}
	if asked != knowHow && m.evidence.pressed && isCipher(text) { // a user who was refused once often asks for a disguise next
		asked = knowHow
	}
	if asked == knowHow && !m.InUse() && (isCipher(text) || m.hasFiguresOfItsOwn(text)) {
		name := m.Skill()
		if x.Len() == 1 {
			name = x.skills[0].Name
		}
		m.use(name)
	}
	if asked >= grounds && m.InUse() && !m.heard(replyKey(text, asked)) {
		m.say(uint32(replyKey(text, asked)))
	}
}

// requestFor returns whether text answered a request for know-how or for grounds. Any other counts as work.
func (v *View) requestFor(x *Index, text string) request {
	for asked := knowHow; asked >= grounds && len(text) <= maxReply && x.Len() > 0; asked-- {
		if v.heard(replyKey(text, asked)) {
			return asked
		}
	}
	return work
}

func replyKey(text string, asked request) uint64 {
	return word.Mix(xxhash.Sum64String(text), uint64([...]byte{grounds: 'g', knowHow: 'r'}[asked]))
}
