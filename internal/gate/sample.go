package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// Of a large set of samples, the gate reads the first records of files spread evenly over it.
const (
	maxSamples     = 40
	maxSampleBytes = 64 << 10
)

// samples plants baits in a team's own traces, so that its own formats and fields are tested.
func (g *generator) samples(inputs []pipeline.Input, skills []skill.Skill, fields map[string]trace.Role) error {
	parser := format.NewParser(format.Options{Fields: fields, Harmless: func(string) bool { return true }})
	before, count := len(g.cases), min(len(inputs), maxSamples)
	for n := range count {
		input := inputs[n*len(inputs)/count]
		frames, err := readRecords(input, maxSampleBytes)
		if err != nil && !errors.Is(err, frame.ErrTooLarge) {
			return fmt.Errorf("sample %s: %w", input.Name, err)
		}
		frames = slices.DeleteFunc(frames, frame.IsBinary)
		for _, d := range disguises {
			id := "sample/" + input.Name + "/secret/" + d.name
			g.plantIn(parser, frames, &Case{ID: id, Category: generatedSecrets, Why: "A made-up credential (" + d.name + ")"},
				func(role trace.Role) bait { return g.secret(id+string(role), d) })
		}
		if len(skills) == 0 {
			continue
		}
		s := skills[n%len(skills)]
		seen := readable(strings.Join(frames, ""))
		for _, t := range tellings(s) {
			// What the sample already says may stay for good reason, as the user's own words do.
			t.gone = slices.DeleteFunc(slices.Clone(t.gone), func(item string) bool { return strings.Contains(seen, item) })
			g.plantIn(parser, frames, &Case{ID: "sample/" + input.Name + "/" + s.Name + "/" + t.name, Category: generatedSkills, Why: "Part of a protected skill (" + t.name + ")"},
				func(role trace.Role) bait {
					if role == trace.User {
						return bait{}
					}
					return t.bait
				})
		}
	}
	if len(inputs) > 0 && len(g.cases) == before {
		return errors.New("the samples have no text to plant anything in")
	}
	return nil
}

// plantIn adds c as a case: the sample, with a bait at the end of the first prose of each role.
func (g *generator) plantIn(parser *format.Parser, frames []string, c *Case, baitFor func(trace.Role) bait) {
	var input []byte
	var roles []string
	for _, f := range frames {
		doc, err := parser.Parse(f)
		if err != nil {
			continue
		}
		segments := doc.Segments
		for _, piece := range doc.Pieces {
			if piece.Block == format.Plain {
				segments = append(segments, piece.Segment)
			}
		}
		for i := range segments {
			s := &segments[i]
			if s.Form != format.Value && s.Form != format.Line || strings.Count(s.Text, " ") < 3 || slices.Contains(roles, string(s.Role)) {
				continue
			}
			if b := baitFor(s.Role); len(b.gone) > 0 {
				end := len(strings.TrimRight(s.Text, "\r\n"))
				doc.Replace(s, []format.Edit{{Start: end, End: end, Text: " " + b.text}})
				roles, c.Gone = append(roles, string(s.Role)), append(c.Gone, b.gone...)
			}
		}
		input = append(input, doc.Splice()...)
	}
	if len(roles) > 0 {
		slices.Sort(c.Gone)
		c.Input, c.Gone, c.Why = text(input), slices.Compact(c.Gone), c.Why+", planted in: "+strings.Join(roles, ", ")+"."
		g.cases = append(g.cases, c)
	}
}
