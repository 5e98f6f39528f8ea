package format

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/trace"
)

// A home-made stream has no type that says so, but its deltas give it away. A model's
// tokens carry the spaces between words or, in a script without spaces, start with
// punctuation. A whole value does neither.

// The events of the blocks of [Doc.Fragments]: strings in JSON, and the data of server-sent events.
const (
	guessed     = "guessed"
	guessedData = "guessed data"
)

// Lengths, in bytes.
const (
	maxFragment = 256 // of a string that is taken for a delta
	maxClause   = 64  // of about twenty ideographs
	maxPhrase   = 20  // of a long word, or a few short ones
	maxToken    = 6   // of a token in the middle of a key, or two ideographs
	maxHead     = 512 // of the part of a record in which a logger puts the level
)

// A Cue is what one value says about whether its field is a stream.
type Cue uint8

// The cues, from the weakest.
const (
	Entry  Cue = iota // the message of a log entry
	Whole             // nothing speaks for it
	Token             // nor against it
	Likely            // a careless whole value may look the same
	Sure
	Done // it is no delta, but says that there are no more
)

// A Fragment is a short text that may be a delta of a stream that no format names.
type Fragment struct {
	Piece
	Cue Cue
}

// An aside is a fragment that is no segment: white space, or the data of an event.
type aside struct {
	Fragment
	before int // the next segment
}

// unspaced is the least first byte, in UTF-8, of the scripts that have no spaces between words.
const unspaced = 0xE0

// IsCut reports whether text starts or ends between two words, as a delta does.
func IsCut(text string) bool {
	n := len(text)
	return n > 0 && (text[0] == ' ' && (n == 1 || text[1] != ' ') || text[n-1] == ' ' && n > 1 && text[n-2] != ' ' || closesClause(text))
}

func closesClause(text string) bool {
	if text[0] < unspaced {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("，。、；：！？）」』》", first)
}

// isUnfinished reports whether text starts in a script without spaces, and does not end a sentence.
func isUnfinished(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	thaiToKhmer, kanaToHan := first >= 0x0E00 && first < 0x1800, first >= 0x3040 && first < 0xA000
	return (thaiToKhmer || kanaToHan) && !strings.ContainsRune("。！？", last)
}

// A setting is what a value's record says about it.
type setting struct {
	logged bool   // the record has a level
	alone  bool   // it has no other text
	deltas string // see Doc.deltas
}

func (in setting) cue(text, field string) Cue {
	key, short := fragmentKeys[field], len(text) <= maxPhrase
	spoken := !in.logged && (key >= holdsText || len(field) == 1)
	switch {
	case text == "":
		return Token
	case closesClause(text), spoken && short && (text[0] == ' ' && IsCut(text) || key == holdsDelta && in.alone || field == in.deltas):
		return Sure
	case IsCut(text) && (short || text[0] == ' '), spoken && len(text) <= maxClause && isUnfinished(text), strings.HasSuffix(text, "，"):
		return Likely
	case in.logged && key == holdsEntry:
		return Entry
	case len(text) <= maxToken && !in.logged && key != holdsEntry:
		return Token
	}
	return Whole
}

func mayBeStreamed(role trace.Role) bool {
	return role == trace.Other || role == trace.Answer || role == trace.Narration || role == trace.Reasoning
}

// noteFragment notes a string, src.text[start:end], whose ends or key are those of a delta.
func (p *Parser) noteFragment(start, end int, outer *context, r rule) {
	text := outer.src.text[start:end]
	if len(text) > maxFragment || len(text) > maxPhrase && text[0] > ' ' && text[0] < unspaced {
		return
	}
	c := *outer
	if r.is&direct != 0 {
		c.role = r.role
	}
	if !mayBeStreamed(roleNames[c.role]) {
		return
	}
	if r.is&fragment != 0 && fragmentKeys[c.field] == holdsText {
		p.doc.deltas = c.field
	}
	cue := setting{alone: true, deltas: p.doc.deltas}.cue(text, c.field)
	if p.doc.Cued = p.doc.Cued || cue >= Likely; strings.TrimSpace(text) == "" && !p.followsBlank(c.field) {
		p.addAside(start, end, Block{Event: guessed, Field: c.field}, min(cue, Likely), &c)
	}
}

// followsBlank reports whether the latest two values were white space under this field. A third would part no more words.
func (p *Parser) followsBlank(field string) bool {
	last := p.doc.asides[max(0, len(p.doc.asides)-2):]
	return len(last) == 2 && !slices.ContainsFunc(last, func(a aside) bool {
		return a.before != len(p.doc.Segments) || a.Block.Event != guessed || a.Field != field
	})
}

func (p *Parser) addAside(start, end int, block Block, cue Cue, c *context) {
	a := aside{Fragment{Piece{Block: block}, cue}, len(p.doc.Segments)}
	c.describe(&a.Segment, start, end)
	a.Block.Role, a.Block.Thread = a.Role, a.Thread
	p.doc.asides = arena.Push(p.doc.asides, a)
}

// Fragments yields the doc's fragments in order. Their text is in its segments and
// pieces too, but for the white space at their ends.
func (d *Doc) Fragments() iter.Seq[Fragment] {
	return func(yield func(Fragment) bool) {
		asides, in, read := d.asides, setting{}, false
		for i := 0; i < len(d.Segments) || len(asides) > 0; {
			var f Fragment
			if len(asides) > 0 && asides[0].before == i {
				f, asides = asides[0].Fragment, asides[1:]
			} else if f.Segment, i = d.Segments[i], i+1; f.Form != Value || len(f.Text) > maxFragment || !mayBeStreamed(f.Role) || !f.widen() {
				continue
			} else {
				if !read {
					in, read = d.setting(), true
				}
				f.Block, f.Cue = Block{Event: guessed, Role: f.Role, Field: f.Field, Thread: f.Thread}, in.cue(f.Text, f.Field)
			}
			if !yield(f) {
				return
			}
		}
	}
}

// IsEntry reports whether a record is a logger's.
func (d *Doc) IsEntry() bool {
	return ascii.HasAnyPart(d.root.text[:min(len(d.root.text), maxHead)], levelKeys...)
}

// IsEvent reports whether a record starts as one does that tells of something that happened.
func (d *Doc) IsEvent() bool {
	return ascii.HasAnyPart(d.root.text[:min(len(d.root.text), maxWord)], `"time"`, `"timestamp"`, `"@timestamp"`, `"ts"`, `"event"`)
}

func (d *Doc) setting() setting {
	texts := 0
	for i := 0; i < len(d.Segments) && texts < 2; i++ {
		if s := &d.Segments[i]; s.Form != Number {
			texts++
		}
	}
	return setting{
		logged: d.IsEntry(),
		alone:  texts == 1,
		deltas: d.deltas,
	}
}

// widen takes in the white space around a segment, and reports whether it is then a whole string.
func (s *Segment) widen() bool {
	text, start, end := s.src.text, int(s.start), int(s.end)
	for start > 0 && ascii.IsSpace(text[start-1]) {
		start--
	}
	end, _ = ascii.Trim(text, end, len(text))
	s.Text, s.start, s.end = text[start:end], int32(start), int32(end)
	return len(s.Text) == len(text) || start > 0 && end < len(text) && text[start-1] == text[end] && (text[end] == '"' || text[end] == '\'')
}
