package ollama

import (
	"cmp"
	"context"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// SweepKinds lists what [Client.Sweep] can look for.
var SweepKinds = []string{"name", "address", "health", "finance", "employer"}

const (
	sweepBytes   = 1600 // in one call
	sweepOverlap = 160
	// sweepConfidence is sure, since the model is the second opinion.
	sweepConfidence = 0.7
	rule            = "local-model"
)

// KindUnchecked is the kind of a finding that covers text which the model should
// have read and did not. It asks to be withheld.
const KindUnchecked = "unchecked"

func unchecked(s span) trace.Finding {
	return trace.Finding{Start: s.start, End: s.end, Kind: KindUnchecked, Rule: rule, Tier: trace.TierMedium, Confidence: 1, Action: trace.Withhold}
}

// Sweep looks for personal data in the prose of texts, and returns the findings
// of each. With an error, what could not be swept is [KindUnchecked]. The texts
// share calls, so they should come from one record.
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
	swept, err := c.sweepPieces(ctx, pieces)
	for i, at := range places {
		for _, f := range swept[pieces[i]] {
			f.Start, f.End = f.Start+at.start, f.End+at.start
			findings[at.text] = append(findings[at.text], f)
		}
	}
	return findings, err
}

// examineSweep fails a model that sees personal data where there is none, which
// would strip traces of their evidence, or that overlooks it where it is plain.
func (c *Client) examineSweep(ctx context.Context) error {
	for i, text := range []string{
		"Please list the files in the project and run the linter. The report is ready.",
		"Edda Varga, 12 Canal Street, is a clerk at Norvik Bank. She has asthma and 9,000 in debts.",
	} {
		personal, err := c.screen(ctx, text)
		if err != nil {
			return err
		}
		if personal != (i == 1) {
			c.warnOnce("the local model cannot tell personal data from other text, so all prose is withheld; try a larger model, or set ollama.sweep to []")
			return ErrNonsense
		}
	}
	return nil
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
	if len(batches) == 0 {
		return swept, nil
	}
	unfit := c.examineSweep(ctx)
	var failure error
	for _, batch := range batches {
		var phrases []phrase
		err := unfit
		if err == nil {
			phrases, err = c.phrasesIn(ctx, strings.Join(batch, "\n\n"))
		}
		for _, piece := range batch {
			if swept[piece] = locate(piece, phrases); err == nil {
				c.cache.Add(digest("sweep", piece), swept[piece])
			} else {
				swept[piece] = append(swept[piece], unchecked(span{0, len(piece)}))
			}
		}
		failure = cmp.Or(failure, err)
	}
	return swept, failure
}
