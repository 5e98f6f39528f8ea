// Package format turns a record into role-labelled segments, and splices edits
// back into the record's own bytes.
//
// There is no parser for each trace format. One tolerant reader builds a tree
// from JSON or Python literals, and one walk labels it from two tables: what a
// key means (keys.go) and what an object's discriminator says it is (shapes.go).
// The same rows therefore work wherever a shape turns up: in a request, a span
// attribute, an export or a log line.
//
// Text inside a tool's input or output can only become more hidden, never less.
// A tool that prints {"role":"user"} gains nothing by it.
package format

import (
	"errors"

	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/trace"
)

// Limits on one record.
const (
	MaxDepth  = 512                 // levels of nesting
	maxText   = 8 * frame.MaxRecord // of the JSON that a binary record is decoded to
	maxLayers = 16                  // strings within strings; anything deeper is a blob
)

// ErrTooDeep is why a record beyond [MaxDepth] is refused.
var ErrTooDeep = errors.New("record is nested deeper than 512 levels")

// A Doc is a parsed record.
type Doc struct {
	Segments []Segment
	// Pieces are fragments of streamed text and lines of plain text. They mean
	// little alone: join them with [Parser.Join] before looking at them.
	Pieces []Piece
	// Ends names the streams that this record closes; "" closes all of its trace.
	Ends []string
	// Calls lists the tool calls that the record names, in order.
	Calls []*Scope
	// Traces lists the trace and session ids that the record names.
	Traces []string
	// Header is set when the record starts a session that later records do not name.
	Header bool
	// Final is set when the record says that the assistant has finished its turn.
	Final bool
	// Open is the role of the text that the record ended in the middle of. Plain
	// text that follows continues it.
	Open trace.Role
	// Until is the markup that closes that text, if any opened it.
	Until string
	// Cut is set when the record is JSON that stops inside a string.
	Cut bool
	// Cued is set when one of its [Doc.Fragments] may suggest a stream.
	Cued bool

	root  *source
	first struct { // what every doc has, allocated with it
		source
		Scope
	}
	edited *source // the first of the derived sources whose edits have yet to sink
	steps  []step
	asides []aside
	deltas string // the latest field that its object's type marks as a delta's
	keys   map[keyUse]int
}

// A Scope is what a segment's surroundings say about it.
type Scope struct {
	Trace   string
	Span    string
	Service string
	Tool    string
	Call    string // the tool call's id
	Skill   string // the skill that the call loads, for the caller to fill in
	// Thread numbers the conversations in a record. Segments of one thread are in
	// the order in which they were said, and thread 0 goes on in the next record.
	Thread int

	entry int // in Doc.Calls, of the latest call that was named here or further out
}

func (d *Doc) addCall(s *Scope) { s.entry, d.Calls = len(d.Calls), append(d.Calls, s) }

// CallOf returns the place in Calls of the call that a scope lies in.
func (d *Doc) CallOf(s *Scope) (int, bool) {
	return s.entry, s.entry < len(d.Calls) && d.Calls[s.entry].Call == s.Call && d.Calls[s.entry].Tool == s.Tool
}

// A Form says how a segment is written.
type Form uint8

// The forms.
const (
	Value   Form = iota // a string, or part of one
	Line                // plain text, outside any JSON
	Key                 // an object's key
	Number              // a number, which becomes a string when edited
	Tokens              // a list or object that spells text as tokens
	Numbers             // a long list of numbers, which becomes a list of one string when edited
	typed               // an OTLP int, double or bytes value
)

// A Segment is a piece of text and its place in the record.
type Segment struct {
	trace.Segment
	*Scope
	Form Form
	// Final marks an answer that the format itself declares final.
	Final bool
	// Load marks a skill's body, as opposed to a catalogue of skills.
	Load bool
	// Quoted marks a retrieved document inside a prompt. It is hidden with the
	// prompt, but is no secret of the prompt's.
	Quoted bool

	resumes    bool // of a piece: see [frame.Frame]
	src        *source
	start, end int32 // in src.text; for the form typed, the whole member
	object     int32 // of a key: where its object starts
}

// A Piece is one fragment of a block of streamed text.
type Piece struct {
	Segment
	Block Block
}

// A Block names the text that a piece belongs to, within its trace.
type Block struct {
	Stream string // the response or item id, if the format has one
	Event  string // what kind of record carries it
	Role   trace.Role
	Field  string
	Index  int
	Thread int
}

// Plain is the block of all plain-text lines.
var Plain = Block{Event: "text"}

// IsPlain is a quick comparison with [Plain].
func (b *Block) IsPlain() bool { return b.Role == "" && b.Event == Plain.Event }

// Source returns the text that the doc was parsed from.
func (d *Doc) Source() string { return d.root.text[d.root.lead:] }
