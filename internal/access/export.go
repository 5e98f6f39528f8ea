package access

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A lesson is a reviewed record, with the text behind each of its removals.
type lesson struct {
	Item
	level   trace.Level
	input   string
	removed []removed
	// output is the record sanitized on its own, followed by its texts without their escaping.
	output string
	// left holds the stretches of text that nothing was done to.
	left []string
}

type removed struct {
	pipeline.Removal
	text  string
	wrong bool
}

// Export writes the decisions so far as "allow.yaml", "examples.jsonl" or "cases.jsonl".
// These hold raw text, so the policy is asked as for a raw token to the trace "*".
func (k *Keeper) Export(ctx context.Context, user User, name string) ([]byte, error) {
	write := map[string]func([]lesson) ([]byte, error){"allow.yaml": allowList, "examples.jsonl": examples, "cases.jsonl": cases}[name]
	if write == nil {
		return nil, fmt.Errorf("%w: no such export", ErrNotFound)
	}
	entry := audit.Entry{Event: "export", Actor: user.Name, Detail: name}
	refusal, approval := k.ask(ctx, user, Request{Trace: "*", Reason: "export", Holder: user.Name, Level: trace.LevelNone, Skills: true})
	if refusal == "" && approval {
		refusal = "it holds raw text, for which the policy wants a second person's approval"
	}
	if refusal != "" {
		return nil, k.Refuse(ctx, entry, refusal)
	}
	items, _, err := k.Queue(ctx, Query{Status: "reviewed", Limit: math.MaxInt})
	if err != nil {
		return nil, err
	}
	// Nobody has read a record that timed out, or that was confirmed along with its outage.
	items = slices.DeleteFunc(items, func(item Item) bool {
		return item.Decision.Verdict == Withheld || item.Group != "" && item.Decision.Verdict == Confirmed || k.expired(item.Pack)
	})
	entries := []audit.Entry{entry}
	for _, item := range items {
		entries = append(entries, audit.Entry{Event: "export", Actor: user.Name, Trace: item.Trace, Record: item.ID, Detail: name})
	}
	if err := k.Record(ctx, entries...); err != nil {
		return nil, err
	}
	var lessons []lesson
	for _, item := range items {
		if l, err := k.lesson(ctx, item); err == nil {
			lessons = append(lessons, l)
		} else if !vault.IsDamage(err) {
			return nil, err
		}
	}
	return write(lessons)
}

func (k *Keeper) lesson(ctx context.Context, item Item) (lesson, error) {
	flagged, err := k.flagged(ctx, item)
	if err != nil {
		return lesson{}, err
	}
	raw, err := k.raw(ctx, item)
	if err != nil {
		return lesson{}, err
	}
	l := lesson{Item: item, level: flagged.Level}
	l.input, _ = decode(raw.Data)
	original := look.Timeline(raw.Data, nil)
	look.Compare(original, look.Timeline(flagged.Data, removals(flagged)))
	for _, part := range parts(original) {
		if part.Removal != nil {
			l.removed = append(l.removed, removed{*part.Removal, part.Text, slices.Contains(item.Decision.Wrong, part.Number)})
		}
	}
	alone := sanitize(ctx, k.Engine().At(l.level), []vault.Record{{Data: []byte(l.input)}})[0]
	texts := []string{string(alone.Data)}
	for _, part := range parts(look.Timeline(alone.Data, alone.Removals)) {
		if texts = append(texts, part.Text); !part.Marked {
			l.left = append(l.left, part.Text)
		}
	}
	l.output = strings.Join(texts, "\n")
	return l, nil
}

func parts(steps []look.Step) (all []look.Part) {
	for _, step := range steps {
		for _, line := range step.Lines {
			all = append(all, line.Parts...)
		}
	}
	return all
}

// evidence returns the longest line that was left, as the record spells it. It makes a case golden.
func (l lesson) evidence() []string {
	longest := ""
	for _, text := range l.left {
		for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '"' || r == '\\' }) {
			const enough = 200
			if line = strings.TrimSpace(line); len(line) > len(longest) && len(longest) < enough && strings.Contains(l.input, line) {
				longest = line
			}
		}
	}
	return slices.DeleteFunc([]string{longest}, func(line string) bool { return line == "" })
}

// allowList keeps the values that were wrongly removed. What went by its role, or as a
// skill or a procedure, is no matter for an allow list.
func allowList(lessons []lesson) ([]byte, error) {
	type entry struct {
		Kind   string
		Values []string
	}
	entries := []entry{}
	for _, l := range lessons {
		for _, r := range l.removed {
			if !r.wrong || r.Kind == procedure.Kind || slices.Contains(trace.Roles, trace.Role(r.Kind)) {
				continue
			}
			i := slices.IndexFunc(entries, func(e entry) bool { return e.Kind == r.Kind })
			if i < 0 {
				i, entries = len(entries), append(entries, entry{Kind: r.Kind})
			}
			if !slices.Contains(entries[i].Values, r.text) {
				entries[i].Values = append(entries[i].Values, r.text)
			}
		}
	}
	return yaml.Marshal(map[string]any{"allow": entries})
}

func examples(lessons []lesson) ([]byte, error) {
	var lines []any
	for _, l := range lessons {
		for _, r := range l.removed {
			if r.Kind == procedure.Kind {
				lines = append(lines, map[string]any{"text": r.text, "procedure": !r.wrong})
			}
		}
	}
	return jsonLines(lines)
}

// cases says of each removal that it must be gone or kept. A case is one record with no
// memory of its trace, and the gate looks for a string anywhere in it. So a removal
// is left out if the record, sanitized on its own, still has that text.
func cases(lessons []lesson) ([]byte, error) {
	var lines []any
	for _, l := range lessons {
		gone, kept := []string{}, l.evidence()
		for _, r := range l.removed {
			if r.wrong {
				kept = append(kept, r.text)
			} else if !slices.Contains(gone, r.text) && !strings.Contains(l.output, r.text) {
				gone = append(gone, r.text)
			}
		}
		if gone = slices.DeleteFunc(gone, func(text string) bool { return strings.Contains(strings.Join(kept, "\n"), text) }); len(gone)+len(kept) > 0 {
			lines = append(lines, map[string]any{
				"id": "review-" + l.ID, "why": l.Decision.Verdict + " in review: " + strings.Join(l.Reasons, ", "),
				"category": "reviewed", "level": l.level, "input": l.input, "gone": gone, "kept": kept,
			})
		}
	}
	return jsonLines(lines)
}

func jsonLines(lines []any) ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return file.Bytes(), nil
}
