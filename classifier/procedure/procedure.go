// Package procedure finds the clauses in which an agent discloses its operator's
// internal method: its models, data sources, thresholds and decision logic.
//
// It runs on everyone's ordinary traces, so it is built to say no cheaply. A gate
// skips text without a cue word. Each remaining sentence is scored by a linear
// model over words and the ideas they express, and a second model spares the
// clauses that only state the outcome.
package procedure

import (
	"cmp"
	_ "embed"
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

//go:generate go run ../../cmd/traceveil train -o data/model.bin

//go:embed data/model.bin
var embeddedModel []byte

// Kind is the kind of every finding.
const Kind = "procedure"

const (
	defaultThreshold = 0.5
	// temperature spreads the scores, so that those between the default threshold
	// and [trace.Sure] are the ones that the model often gets wrong.
	temperature = 3
	// momentum is added to the log-odds of a sentence that follows a sure finding,
	// since an explanation seldom stops after one.
	momentum = 1.0
	// howToDoubt is taken from the log-odds of an answer that says neither whose
	// method it is nor to whom it applies, since that is how a how-to reads.
	howToDoubt = 2.5
	// outcomeOdds is the log-odds below which a clause is spared.
	outcomeOdds = 0
	// shortest is the length in bytes below which text explains nothing.
	shortest = 20
	// fewestWords is the same bound for a sentence, in words and marks.
	fewestWords = 4
	// listMarks may stand between a sentence and the next.
	listMarks = " \t\r\n-*.)" + digits
)

// Config sets up a [Detector]. The zero value uses the embedded model.
type Config struct {
	// Weights is the path of a model written by `traceveil train`.
	Weights string `yaml:"weights"`
	// Threshold is the confidence, up to 1, that a finding needs. Lower values
	// remove more, and 1 removes nothing. Zero means 0.5.
	Threshold float64 `yaml:"threshold"`
}

// A Detector is a [trace.Detector] for findings of kind [Kind].
type Detector struct {
	model     *Model
	threshold float64
	version   string
}

// New returns a detector, or an error that names the setting at fault.
func New(cfg Config) (*Detector, error) {
	if !(cfg.Threshold >= 0 && cfg.Threshold <= 1) {
		return nil, fmt.Errorf("procedure threshold %v is not between 0 and 1", cfg.Threshold)
	}
	data := embeddedModel
	if cfg.Weights != "" {
		var err error
		if data, err = os.ReadFile(cfg.Weights); err != nil {
			return nil, fmt.Errorf("procedure weights: %w", err)
		}
	}
	d := &Detector{model: new(Model), threshold: cmp.Or(cfg.Threshold, defaultThreshold)}
	if err := d.model.UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("procedure weights %s: %w", cfg.Weights, err)
	}
	d.version = fmt.Sprintf("%x/%g", data[len(data)-crc32.Size:], d.threshold)
	return d, nil
}

// Version changes whenever the weights or the threshold do.
func (d *Detector) Version() string { return d.version }

// doubt returns the log-odds held against text in a role, and false for roles
// whose text is never the agent's disclosure.
func doubt(role trace.Role) (float64, bool) {
	switch role {
	case trace.User, trace.Metadata, trace.Blob:
		return 0, false
	case trace.ToolArguments:
		return 1.5, true
	case trace.ToolResult:
		return 2.5, true
	}
	return 0.3, true
}

// Detect implements [trace.Detector]. It takes linear time, and allocates only
// to grow dst.
func (d *Detector) Detect(dst []trace.Finding, s trace.Segment) []trace.Finding {
	if len(s.Text) < shortest {
		return dst
	}
	handicap, ok := doubt(s.Role)
	if !ok {
		return dst
	}
	lexicon, text := d.model.lexicon, s.Text
	gate := cues | hint
	switch s.Role {
	case trace.ToolResult:
		gate = secret
	case trace.ToolArguments:
		gate = cues
	}
	at := lexicon.nextCue(gate, text, 0)
	if at == len(text) {
		return dst
	}
	var buffer [maxWords]word
	for done, explaining := 0, false; ; {
		bonus := 0.0
		if explaining {
			at, bonus = len(text)-len(strings.TrimLeft(text[done:], listMarks)), momentum
		} else if done > 0 {
			at = lexicon.nextCue(gate, text, done)
		}
		if at == len(text) {
			return dst
		}
		start, end := sentenceAround(text, done, at)
		done, explaining = end, false
		if !isProse(text[start:end]) {
			continue
		}
		words := lexicon.words(buffer[:0], text, start, end)
		if len(words) == maxWords {
			done = words[maxWords-1].end
		}
		if confidence := d.model.confidence(words, s.Role, bonus-handicap); confidence > d.threshold {
			words = d.model.trimOutcome(words)
			dst = append(dst, trace.Finding{
				Start: words[0].start, End: contentEnd(words),
				Kind: Kind, Rule: "procedure-model", Tier: trace.TierMedium, Confidence: float32(confidence),
			})
			explaining = confidence >= trace.Sure
		}
	}
}

// confidence scores a sentence, given the log-odds that its context adds.
func (m *Model) confidence(words []word, role trace.Role, context float64) float64 {
	var all ideas
	subjects := 0
	for _, w := range words {
		all |= w.ideas
		if w.ideas&(business|dealing) != 0 {
			subjects++
		}
	}
	// A hint needs a second subject or a number to back it up.
	if len(words) < fewestWords || all&business == 0 || subjects == 1 && all&(cues|hint|number) == hint {
		return 0
	}
	if role == trace.Answer && all&owned == 0 && context <= 0 {
		context -= howToDoubt
	}
	return sigmoid((m.logOdds(sentenceHead, words) + context) / temperature)
}

// trimOutcome drops the clauses at either end of a disclosure that only state
// the outcome. If all of them seem to, it takes the safer view and drops none.
func (m *Model) trimOutcome(words []word) []word {
	first, last := len(words), 0
	for i := 0; i < len(words); {
		end := i + clauseEnd(words[i:])
		if m.logOdds(clauseHead, words[i:end]) >= outcomeOdds {
			first, last = min(first, i), end
		}
		i = end
	}
	if last == 0 {
		return words
	}
	return words[first:last]
}
