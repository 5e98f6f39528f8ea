package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ollama/ollama/api"

	"github.com/traceveil/traceveil/trace"
)

// A phrase is personal data as the model quotes it.
type phrase struct {
	Text string `json:"text"`
	Kind string `json:"kind"`
}

var sweepMeanings = map[string]string{
	"name":     "name",
	"address":  "home address",
	"health":   "health",
	"finance":  "income, debts or savings",
	"employer": "employer",
}

// worthListing is the chance of personal data from which it is asked for.
const worthListing = 0.2

var sweepExamples = []struct {
	text    string
	phrases []phrase
}{
	{"Noor Haddad of 6 Mill Lane takes insulin for diabetes and asked for a later slot.",
		[]phrase{{"Noor Haddad", "name"}, {"6 Mill Lane", "address"}, {"takes insulin for diabetes", "health"}}},
	{"I fixed the failing test and pushed the branch. The health check is green.", nil},
	{"He is a driver at Brightway Foods, earns 31,000 a year and is behind on his mortgage.",
		[]phrase{{"Brightway Foods", "employer"}, {"earns 31,000 a year", "finance"}, {"behind on his mortgage", "finance"}}},
	{"What is the capital of Peru? Your order ships on Monday and costs 40 euros.", nil},
	{"Sales doubled last year. Flu spreads mostly in winter.", nil},
	{"I'm having chemotherapy next week, so can we talk on Friday?", []phrase{{"having chemotherapy", "health"}}},
}

// screen asks whether there is anything to list. It costs one word of reply, and
// small models do it far better than they leave a list empty.
func (c *Client) screen(ctx context.Context, text string) (bool, error) {
	var meanings []string
	for _, kind := range c.cfg.Sweep {
		meanings = append(meanings, sweepMeanings[kind])
	}
	q := choice{label: "personal", meaning: "it tells of someone's " + strings.Join(meanings, " or ")}
	for _, e := range sweepExamples {
		q.examples = append(q.examples, labelled{e.text, slices.ContainsFunc(e.phrases, func(p phrase) bool { return !c.unwanted(p) })})
	}
	answer, err := askOnce(ctx, c, q.prompt(text), q.parse)
	return answer.applies || answer.chance >= worthListing, err
}

func (c *Client) listPrompt(text string) prompt {
	kinds, _ := json.Marshal(c.cfg.Sweep) // strings always marshal
	p := prompt{
		task:   "List the personal data in the text: " + strings.Join(c.cfg.Sweep, ", ") + ". Copy each phrase exactly. If there is none, give an empty list.",
		text:   text,
		tokens: 400,
		schema: json.RawMessage(`{"type":"array","items":{"type":"object","required":["text","kind"],` +
			`"properties":{"text":{"type":"string"},"kind":{"enum":` + string(kinds) + `}}}}`),
	}
	for _, e := range sweepExamples {
		reply, _ := json.Marshal(slices.DeleteFunc(append([]phrase{}, e.phrases...), c.unwanted))
		p.examples = append(p.examples, [2]string{e.text, string(reply)})
	}
	return p
}

func (c *Client) unwanted(p phrase) bool { return !slices.Contains(c.cfg.Sweep, p.Kind) }

// phrasesIn asks about text, in parts if the question or the reply does not fit.
// A phrase that is not in the text is an error, since the real one may be missed.
func (c *Client) phrasesIn(ctx context.Context, text string) ([]phrase, error) {
	var phrases []phrase
	personal, err := c.screen(ctx, text)
	if personal {
		phrases, err = ask(ctx, c, c.listPrompt(text), c.parsePhrases)
	}
	if errors.Is(err, errTooLong) && len(text) > 3*sweepOverlap {
		err = nil
		for _, s := range split(text, len(text)*3/4, sweepOverlap) {
			more, partErr := c.phrasesIn(ctx, text[s.start:s.end])
			phrases, err = append(phrases, more...), cmp.Or(err, partErr)
		}
	}
	if slices.ContainsFunc(phrases, func(p phrase) bool { return len(locate(text, []phrase{p})) == 0 }) {
		err = cmp.Or(err, ErrNonsense)
	}
	return phrases, err
}

func (c *Client) parsePhrases(reply api.ChatResponse) ([]phrase, error) {
	var phrases []phrase
	if json.Unmarshal([]byte(reply.Message.Content), &phrases) != nil || phrases == nil || slices.ContainsFunc(phrases, c.unwanted) {
		return nil, ErrNonsense
	}
	return phrases, nil
}

// locate finds each phrase in text as whole words, whatever its case and spacing.
func locate(text string, phrases []phrase) []trace.Finding {
	var findings []trace.Finding
	for _, p := range phrases {
		pattern, err := regexp.Compile("(?i)" + strings.Join(strings.Fields(regexp.QuoteMeta(p.Text)), `\s+`))
		if err != nil || utf8.RuneCountInString(strings.TrimSpace(p.Text)) < 2 {
			continue
		}
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if !insideWord(text, at[0]) && !insideWord(text, at[1]) {
				findings = append(findings, trace.Finding{
					Start: at[0], End: at[1], Kind: p.Kind, Rule: rule, Tier: trace.TierMedium, Confidence: sweepConfidence,
				})
			}
		}
	}
	return findings
}

func insideWord(text string, i int) bool {
	letter := func(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
	return i > 0 && i < len(text) && letter(text[i-1]) && letter(text[i])
}
