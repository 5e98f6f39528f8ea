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

// SweepKinds lists what [Client.Sweep] can look for.
var SweepKinds = []string{"name", "address", "health", "finance", "employer"}

const (
	sweepBytes   = 1600 // in one call
	sweepOverlap = 160
	// sweepConfidence is sure, since the model is the second opinion.
	sweepConfidence = 0.7
)

// A phrase is personal data as the model quotes it.
type phrase struct {
	Text string `json:"text"`
	Kind string `json:"kind"`
}

var sweepMeanings = map[string]string{
	"name":     "a person's name",
	"address":  "a home address",
	"health":   "a person's illness, treatment or medicine",
	"finance":  "a person's income, debt or savings",
	"employer": "where a person works",
}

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
}

// sweepExam holds no personal data. A model that finds some would strip traces
// of their evidence.
const sweepExam = "Please list the files in the project and run the linter. The report is ready."

func (c *Client) sweepPrompt(text string) prompt {
	var wanted []string
	for _, kind := range c.cfg.Sweep {
		wanted = append(wanted, kind+" ("+sweepMeanings[kind]+")")
	}
	kinds, _ := json.Marshal(c.cfg.Sweep) // strings always marshal
	p := prompt{
		task: "List the personal data in the text: " + strings.Join(wanted, ", ") +
			". Copy each phrase exactly. If there is none, give an empty list.",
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

// Sweep looks for personal data in the prose of texts, and returns the findings
// of each. With an error they are incomplete. The texts share calls, so they
// should come from one record.
func (c *Client) Sweep(ctx context.Context, texts []string) ([][]trace.Finding, error) {
	findings := make([][]trace.Finding, len(texts))
	if c.cfg.Model == "" || len(c.cfg.Sweep) == 0 {
		return findings, nil
	}
	var pieces []string
	type place struct{ text, start int }
	var places []place
	for i, text := range texts {
		for _, s := range split(text, sweepBytes, sweepOverlap) {
			if piece := text[s.start:s.end]; len(sentences(piece, sweepBytes)) > 0 {
				pieces, places = append(pieces, piece), append(places, place{i, s.start})
			}
		}
	}
	if len(pieces) == 0 {
		return findings, nil
	}
	if found, err := askOnce(ctx, c, c.sweepPrompt(sweepExam), c.parsePhrases); err != nil {
		return findings, err
	} else if len(found) > 0 {
		c.warnOnce("the local model finds personal data where there is none, so it will not sweep; try a larger model, or set ollama.sweep to []")
		return findings, ErrNonsense
	}
	swept, err := c.sweepPieces(ctx, pieces)
	for i, at := range places {
		for _, f := range swept[pieces[i]] {
			f.Start, f.End = f.Start+at.start, f.End+at.start
			findings[at.text] = append(findings[at.text], f)
		}
	}
	return findings, err
}

// sweepPieces packs the pieces that are not in the cache into as few calls as fit.
func (c *Client) sweepPieces(ctx context.Context, pieces []string) (map[string][]trace.Finding, error) {
	swept := make(map[string][]trace.Finding)
	var batches [][]string
	size := sweepBytes
	for _, piece := range pieces {
		if _, seen := swept[piece]; seen {
			continue
		}
		known, ok := c.cache.Get(digest("sweep", piece))
		if swept[piece], _ = known.([]trace.Finding); ok {
			continue
		}
		if size += len(piece); size > sweepBytes {
			batches, size = append(batches, nil), len(piece)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], piece)
	}
	var failure error
	for _, batch := range batches {
		phrases, err := c.phrasesIn(ctx, strings.Join(batch, "\n\n"))
		for _, piece := range batch {
			if swept[piece] = locate(piece, phrases); err == nil {
				c.cache.Add(digest("sweep", piece), swept[piece])
			}
		}
		failure = cmp.Or(failure, err)
	}
	return swept, failure
}

// phrasesIn asks about text, in parts if the question or the reply does not fit.
// A phrase that is not in the text is an error, since the real one may be missed.
func (c *Client) phrasesIn(ctx context.Context, text string) ([]phrase, error) {
	phrases, err := ask(ctx, c, c.sweepPrompt(text), c.parsePhrases)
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
					Start: at[0], End: at[1], Kind: p.Kind, Rule: "local-model", Tier: trace.TierMedium, Confidence: sweepConfidence,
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
