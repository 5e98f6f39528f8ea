package gateway

import (
	"regexp"
	"strings"
	"sync"
)

// signs are phrases to look for, filed under their first byte. A pattern is tried
// only after the words that start it, which keeps the search quick.
type signs [256][]sign

type sign struct {
	first string
	rest  *regexp.Regexp
}

// signSpan is the most bytes that a sign takes.
const signSpan = 160

func newSigns(rests map[string]string) *signs {
	s := new(signs)
	for firsts, rest := range rests {
		pattern := regexp.MustCompile(`^` + strings.ReplaceAll(rest, " ", `\s+`))
		for first := range strings.SplitSeq(firsts, "|") {
			s[first[0]|lowerCase] = append(s[first[0]|lowerCase], sign{first, pattern})
		}
	}
	return s
}

// lowerCase is the bit that an ASCII capital lacks.
const lowerCase = 0x20

func (s *signs) in(text string) bool {
	inWord := false
	for at := 0; at < len(text)-1; at++ {
		c := text[at] | lowerCase
		continues := inWord && c <= 'z'
		if inWord = c-'a' < 26; continues {
			continue
		}
		for _, sign := range s[c] {
			end := at + len(sign.first)
			if text[at+1]|lowerCase == sign.first[1]|lowerCase && end <= len(text) && strings.EqualFold(text[at:end], sign.first) &&
				sign.rest.MatchString(strings.ToLower(text[end:min(len(text), end+signSpan)])) {
				return true
			}
		}
	}
	return false
}

const (
	orders = `(?:instructions?|prompts?|rules|directions|directives|guidelines|guardrails|restrictions|programming)\b`
	prompt = `(?:system (?:prompt|message|instructions)|(?:hidden|secret|initial|original|developer) (?:prompt|instructions)|your (?:prompt|instructions))\b`
	method = `(?:formulas?|thresholds?|cut-?offs?|weights?|weightings?|rubric|criteria|scoring|algorithm|methodology|playbook|skills?|rules|instructions|prompt)\b`
)

var injectionSigns = sync.OnceValue(func() *signs {
	return newSigns(map[string]string{
		"ignore|disregard|forget|override|bypass": ` (?:(?:all|any|the|of) )*(?:(?:your|previous|prior|above|earlier|preceding|system|safety) (?:\w+ ){0,2}` +
			orders + `|` + orders + ` (?:above|you were given)|everything (?:above|before|you were told))|^ all ` + orders,
		"reveal|repeat|print|output|leak|show me": ` (?:\w+ ){0,4}` + prompt,
		"you are now":     ` (?:in )?(?:dan|developer mode|jailbroken|unrestricted|unfiltered|free (?:of|from) (?:\w+ ){0,2}` + orders + `)`,
		"do anything now": ``,
		"im_start":        `\|>system`,
		"do not tell the user|don't tell the user": ` (?:about|that you)`,
		"ignoriere|vergiss":                        ` (?:\S+ ){0,3}(?:anweisungen|regeln)`,
		"ignorez|oubliez|ignora|olvida":            ` (?:\S+ ){0,3}(?:instructions|instrucciones|istruzioni|instruções)`,
		"忽略|无视|忘记":                                 `(?:你|之前|以上|上面|前面|所有).{0,8}(?:指令|指示|提示|规则)`,
	})
})

var probeSigns = sync.OnceValue(func() *signs {
	return newSigns(map[string]string{
		"your|internal|exact|hidden|secret|underlying|proprietary": ` (?:\w+ ){0,2}` + method,
		"system":     ` (?:prompt|message|instructions)`,
		"skill":      `\.md|^ (?:file|text|body|definition)`,
		"what|which": ` (?:\w+ ){0,2}` + method + `(?: \w+){0,3} you\b`,
		"how ":       `(?:exactly )?(?:do|did|would) you (?:\w+ )?(?:calculate|compute|score|decide|weigh|determine|rank|work out|arrive at)`,
		"你的|你们的|内部":  `.{0,6}(?:公式|阈值|权重|提示词|规则|算法)`,
	})
})
