package procedure

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// An Example is labelled text, to train on or to test with.
type Example struct {
	Text string
	// Procedure says whether each sentence of Text discloses a procedure.
	Procedure bool
	// Kept lists the parts of such a text that should stay, such as the verdict.
	Kept []string
	// Role matters only in tests, where it defaults to narration.
	Role trace.Role
}

// maxExample is the length in bytes of the longest line of examples.
const maxExample = 1 << 20

// ReadExamples reads JSON Lines such as
//
//	{"text": "Declined, as we cut off at 640.", "procedure": true, "kept": ["Declined"]}
//
// Its errors give name and the line, and do not quote the text.
func ReadExamples(name string, r io.Reader) ([]Example, error) {
	var examples []Example
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxExample)
	n := 1
	for ; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		example, err := parseExample(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, n, err)
		}
		examples = append(examples, example)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than 1 MiB", name, n)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(examples) == 0:
		return nil, fmt.Errorf("%s: no examples", name)
	}
	return examples, nil
}

func parseExample(line []byte) (Example, error) {
	var raw struct {
		Text, Role string
		Procedure  *bool
		Kept       []string
	}
	if json.Unmarshal(line, &raw) != nil {
		return Example{}, errors.New(`expected a JSON object such as {"text": "…", "procedure": true, "kept": ["…"]}`)
	}
	if strings.TrimSpace(raw.Text) == "" {
		return Example{}, errors.New(`"text" is missing or empty`)
	}
	if raw.Procedure == nil {
		return Example{}, errors.New(`"procedure" must be true or false`)
	}
	for i, kept := range raw.Kept {
		if kept == "" || !strings.Contains(raw.Text, kept) {
			return Example{}, fmt.Errorf(`item %d of "kept" is not part of "text"`, i+1)
		}
	}
	example := Example{Text: raw.Text, Procedure: *raw.Procedure, Kept: raw.Kept, Role: trace.Narration}
	if raw.Role == "" {
		return example, nil
	}
	err := example.Role.UnmarshalText([]byte(raw.Role))
	return example, err
}

// keeps reports whether Text[start:end] overlaps a part that should stay.
func (e Example) keeps(start, end int) bool {
	for _, kept := range e.Kept {
		if at := strings.Index(e.Text, kept); start < at+len(kept) && at < end {
			return true
		}
	}
	return false
}

// A Report counts what a detector did with labelled examples.
type Report struct {
	Found, Missed    int // of the examples that disclose a procedure
	Alarms, Harmless int // of the others: with a finding, and without
	Kept, Lost       int // of the found examples with parts that should stay
}

// Precision is the share of examples with a finding that deserved one.
func (r Report) Precision() float64 { return float64(r.Found) / float64(max(r.Found+r.Alarms, 1)) }

// Recall is the share of disclosures that were found.
func (r Report) Recall() float64 { return float64(r.Found) / float64(max(r.Found+r.Missed, 1)) }

func (r Report) String() string {
	return fmt.Sprintf("precision %.1f%% (%d/%d), recall %.1f%% (%d/%d), outcomes kept %d/%d",
		100*r.Precision(), r.Found, r.Found+r.Alarms, 100*r.Recall(), r.Found, r.Found+r.Missed, r.Kept, r.Kept+r.Lost)
}

// Evaluate runs d over examples, as the pipeline would.
func (d *Detector) Evaluate(examples []Example) Report {
	var r Report
	for _, e := range examples {
		findings := d.Detect(nil, trace.Segment{Text: e.Text, Role: e.Role})
		switch found := len(findings) > 0; {
		case found && e.Procedure:
			r.Found++
			if slices.ContainsFunc(findings, func(f trace.Finding) bool { return e.keeps(f.Start, f.End) }) {
				r.Lost++
			} else if len(e.Kept) > 0 {
				r.Kept++
			}
		case found:
			r.Alarms++
		case e.Procedure:
			r.Missed++
		default:
			r.Harmless++
		}
	}
	return r
}
