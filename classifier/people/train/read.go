package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// eachLine calls parse for each line of a file that is not blank.
func eachLine(path string, parse func(line string) error) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := parse(line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}

func readPools(path string) (map[string][]string, error) {
	pools := map[string][]string{}
	return pools, eachLine(path, func(line string) error {
		pool, quoted, _ := strings.Cut(line, "\t")
		value, err := strconv.Unquote(quoted)
		pools[pool] = append(pools[pool], value)
		return err
	})
}

func readProse(path string) (map[string][]string, error) {
	prose := map[string][]string{}
	return prose, eachLine(path, func(line string) error {
		var row struct{ Source, Text string }
		err := json.Unmarshal([]byte(line), &row)
		prose[row.Source] = append(prose[row.Source], row.Text)
		return err
	})
}

// honorific matches a title at the end of a text. Corpora disagree on whether
// one is part of a name; here it always is.
var honorific = regexp.MustCompile(`(?i)\b(mrs?|ms|miss|dra?|prof|sir)\b ?\.? ?$`)

// readLabelled reads a file of texts with labelled spans.
func readLabelled(path string) ([]document, error) {
	var docs []document
	err := eachLine(path, func(line string) error {
		var row struct {
			Text  string
			Spans []struct {
				Type, Label string
				Start, End  int
			}
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			return err
		}
		doc := document{text: row.Text}
		for _, s := range row.Spans {
			if s.Start < 0 || s.End < s.Start || s.End > len(row.Text) {
				return fmt.Errorf("span %d to %d lies outside its text", s.Start, s.End)
			}
			switch {
			case s.Type == "PERSON":
				title := honorific.FindString(row.Text[max(0, s.Start-8):s.Start])
				doc.spans = append(doc.spans, span{s.Start - len(title), s.End, tagger.Name})
			case s.Type == "ADDRESS":
				doc.spans = append(doc.spans, span{s.Start, s.End, tagger.Address})
			case s.Type == "EMAIL" || slices.Contains(unsureLabels, s.Label):
				doc.spans = append(doc.spans, span{s.Start, s.End, unsure})
			}
		}
		slices.SortFunc(doc.spans, func(a, b span) int { return a.start - b.start })
		docs = append(docs, doc)
		return nil
	})
	return docs, err
}

// unsureLabels are the corpora's labels for handles, and for the towns and
// buildings that may be part of an address.
var unsureLabels = []string{"PER", "person", "TERRITORIO", "PAIS", "FAC"}
