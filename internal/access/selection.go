package access

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

// A selection tells what belongs to one trace, conversation or record from what
// merely shared a batch with it. It is not for concurrent use.
type selection struct {
	id     string
	ids    map[string]bool // id, and whatever else stands for it or is part of it
	hash   func(string) string
	parser *format.Parser

	// What the first search finds out.
	unhashed bool     // id is the hash of another
	isTrace  bool     // it names an OTLP trace
	members  []string // the OTLP traces in which some span names it
	widened  bool
}

func newSelection(id string, hash func(string) string) *selection {
	return &selection{id: id, ids: wordset.From(spellings(id)), hash: hash, parser: newParser()}
}

func spellings(id string) []string {
	if isOTLPID(id) {
		return []string{id, strings.ToLower(id), strings.ToUpper(id)}
	}
	return []string{id}
}

// isOTLPID reports whether id could be an OTLP trace id, whose hex digits have no case.
func isOTLPID(id string) bool {
	return len(id) == 32 && strings.Trim(id, "0123456789abcdefABCDEF") == ""
}

// newParser returns a parser that passes over nothing.
func newParser() *format.Parser {
	return format.NewParser(format.Options{Steps: true, IDs: true, Harmless: func(string) bool { return false }})
}

func (s *selection) touches(r vault.Record) bool {
	return r.ID == s.id || slices.ContainsFunc(r.Traces, func(name string) bool { return s.ids[name] })
}

// note learns from a record of the first search. An id may be the hash of a sensitive
// one, and only some spans of a trace name their conversation.
func (s *selection) note(r vault.Record) {
	if s.widened {
		return
	}
	for _, name := range r.Traces {
		if !s.ids[name] && s.hash(name) == s.id {
			s.ids[name], s.unhashed = true, true
		}
	}
	if s.isTrace || r.ID == s.id {
		return
	}
	if f := otlp.Sniff(r.Data); f.OTLP() {
		parts := otlp.SplitByTrace(r.Data, f)
		// Once the id is known to be a trace's, another trace that has it only refers to it.
		if s.isTrace = slices.ContainsFunc(parts, func(p otlp.Part) bool { return s.ids[p.Trace] }); s.isTrace {
			s.members = nil
			return
		}
		for _, part := range slices.DeleteFunc(parts, func(p otlp.Part) bool { return p.Trace == "" || !s.belongs(p) }) {
			s.members = append(s.members, part.Trace)
		}
	}
}

// widen ends a search, and reports whether what it noted calls for a second one.
func (s *selection) widen() bool {
	more := !s.widened && (s.unhashed || len(s.members) > 0)
	for _, id := range s.members {
		s.ids[id], s.ids[strings.ToUpper(id)] = true, true
	}
	s.widened = true
	return more
}

// belongs reports whether a part of an OTLP payload has a selected id, other than in a link.
func (s *selection) belongs(part otlp.Part) bool {
	text, _ := decode(part.Data)
	doc, err := s.parser.Parse(text)
	return err == nil && slices.ContainsFunc(doc.Traces, func(name string) bool { return s.ids[name] }) &&
		slices.ContainsFunc(doc.Segments, func(g format.Segment) bool {
			return s.ids[g.Trace] || s.isID(g) && g.Field != "traceId" && g.Field != "trace_id"
		})
}

func (s *selection) isID(g format.Segment) bool {
	return s.ids[g.Text] && (g.Role == trace.Metadata || g.Role == trace.Other)
}

// share returns the selected part of a record, and rest all but that. Each is the
// record's own bytes if nothing had to go, and empty if the two cannot be told apart.
func (s *selection) share(r vault.Record) []byte { return s.cut(r, true) }
func (s *selection) rest(r vault.Record) []byte  { return s.cut(r, false) }

func (s *selection) cut(r vault.Record, selected bool) []byte {
	whole := func(isSelected bool) []byte {
		if isSelected == selected {
			return r.Data
		}
		return nil
	}
	f := otlp.Sniff(r.Data)
	switch {
	case r.ID == s.id || !s.touches(r):
		return whole(r.ID == s.id)
	case r.Part > 0:
		return whole(true)
	case !f.OTLP():
		return s.cutText(r.Data, selected)
	}
	parts := otlp.SplitByTrace(r.Data, f)
	if !slices.ContainsFunc(parts, func(p otlp.Part) bool { return p.Trace == "" && s.belongs(p) }) {
		if !slices.ContainsFunc(parts, func(p otlp.Part) bool { return s.ids[p.Trace] }) {
			return whole(s.ids[string(r.Key)])
		}
		if !slices.ContainsFunc(parts, func(p otlp.Part) bool { return !s.ids[p.Trace] }) {
			return whole(true)
		}
		data, _ := otlp.Filter(r.Data, f, func(name string) bool { return s.ids[name] == selected })
		return data
	}
	// Items without a trace id, as logs often are, can only be told apart by what they say.
	data, _ := otlp.Filter(r.Data, f, func(name string) bool { return name == "" || s.ids[name] == selected })
	return s.cutText(data, selected)
}

// decode returns a record as text and, if it was binary, the way back.
func decode(data []byte) (string, frame.Encoder) {
	if frame.IsBinary(string(data[:min(len(data), 512)])) {
		text, encode, _ := frame.DecodeBinary(data) // what cannot be read names no trace
		return string(text), encode
	}
	return string(data), nil
}

// cutText cuts lines out of a record, and elements out of its lists.
func (s *selection) cutText(data []byte, selected bool) []byte {
	text, encode := decode(data)
	frames := frame.Split(text)
	docs, own := make([]*format.Doc, len(frames)), map[string]bool{}
	for i, f := range frames {
		docs[i], _ = s.parser.Parse(f)
		for _, g := range segments(docs[i]) {
			if s.ids[g.Trace] || s.isID(g) {
				own[g.Trace] = true
			}
		}
	}
	var kept []byte
	isOwn := len(own) == 0 // then its key or a session header put it in this trace
	for i, doc := range docs {
		sides := s.sides(doc, own)
		switch has := func(n side) bool { return slices.Contains(sides, n) }; {
		case len(own) == 0:
		case has(ours):
			isOwn = true
			if part, divided := s.divide(doc, sides, own, selected); divided {
				kept = append(kept, part...)
				continue
			}
		case has(theirs):
			isOwn = false
		}
		if isOwn == selected {
			kept = append(kept, frames[i]...)
		}
	}
	switch {
	case string(kept) == text && (text != "" || selected):
		return data
	case encode != nil && len(kept) > 0:
		kept, _ = encode(kept)
	}
	return kept
}
