package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
	"github.com/traceveil/traceveil/internal/swar"
)

type kind uint8

const (
	kindObject kind = iota
	kindList
	kindString
	kindNumber
	kindWord  // true, None, an enum's repr, an unquoted key
	kindClass // the key under which Name(...) stores its name
)

// A node is one value. A container's children follow it in the same slice, and
// an object's alternate between key and value.
type node struct {
	extent
	unescaped int32  // of a string with escapes: where in reader.unescaped its text is, from 1
	key       uint16 // of a key: its number in the keyIndex, or 0
	kind      kind
}

type extent struct {
	start, end int32 // of a string: inside its quotes
	next       int32 // the first node after this one's children
}

// A reader builds nodes from JSON, or from what Python prints for dicts, lists
// and objects. When the text ends or goes wrong it stops, and what it has read
// so far stays a well-formed tree. Its methods take the offset to read at, and
// return the offset after what they read.
type reader struct {
	input string
	outcome
	nodes     []node
	unescaped []string
	literals  map[int32][]literal // of wrapped strings, by node.unescaped
	slab      escape.Slab
	index     keyIndex
}

// An outcome says how the reading of a value ended.
type outcome struct {
	stopped bool
	inText  bool // it stopped inside a string
	tooDeep bool
}

// leaf adds a node, for which [reader.makeRoom] has made room.
func (r *reader) leaf(k kind, start, end int, key uint16) {
	count := len(r.nodes) + 1
	r.nodes = r.nodes[:count]
	n := &r.nodes[count-1]
	n.start, n.end, n.next, n.unescaped, n.key, n.kind = int32(start), int32(end), int32(count), 0, key, k
}

// makeRoom makes room for a key, and for a value as far as its first element.
func (r *reader) makeRoom() {
	if cap(r.nodes)-len(r.nodes) < 4 {
		r.grow()
	}
}

// large is the number of nodes from which counting what is to come costs less than growing by steps.
const large = 1 << 16

// grow at least doubles the room for nodes, where append would add a quarter.
func (r *reader) grow() {
	size := 2*len(r.nodes) + 4
	if len(r.nodes) >= large {
		size = max(size, strings.Count(r.input, ",")+strings.Count(r.input, ":")+strings.Count(r.input, "{")+strings.Count(r.input, "[")+8)
	}
	r.nodes = append(make([]node, 0, size), r.nodes...)
}

// value adds exactly one node, with its children.
func (r *reader) value(at, depth int) int {
	switch c, at := ascii.Peek(r.input, at); c {
	case '"', '\'':
		return r.quoted(at+1, escape.QuotingOf(c))
	case '{':
		return r.container(kindObject, '}', at, at, depth)
	case '[':
		return r.container(kindList, ']', at, at, depth)
	case '(':
		return r.parenthesized(at, depth)
	case '<':
		return r.angled(at)
	case '`':
		return r.fenced(at, "`")
	case ':': // a symbol of Ruby's or Elixir's
		return r.bare(at+1, depth)
	default:
		return r.bare(at, depth)
	}
}

// container reads from the opening bracket. Text from start to that bracket is a class name.
func (r *reader) container(k kind, closer byte, start, at, depth int) int {
	self := len(r.nodes)
	r.leaf(k, start, at, 0)
	if depth >= MaxDepth {
		r.stopped, r.tooDeep = true, true
		return at
	}
	if start < at {
		r.leaf(kindClass, start, start, 0)
		r.leaf(kindWord, start, at, 0)
	}
	at = r.elements(k, closer, at+1, depth+1)
	n := &r.nodes[self]
	n.end, n.next = int32(at), int32(len(r.nodes))
	return at
}

// elements reads what a container holds, and its closing bracket.
func (r *reader) elements(k kind, closer byte, at, depth int) int {
	for s := r.input; ; at++ {
		r.makeRoom()
		var c byte
		if c, at = ascii.Peek(s, at); c == closer {
			return at + 1
		}
		if k == kindObject {
			if closer == '}' && c == '"' && at < len(s)-spelled-1 {
				at = r.plainKey(s, at)
			} else {
				at = r.anyKey(at, closer)
			}
			c, at = ascii.Peek(s, at)
		}
		switch {
		case c == '"':
			at = r.quoted(at+1, &escape.Double)
		case ascii.Is(c, ascii.Bare):
			at = r.bare(at, depth)
		default:
			at = r.value(at, depth)
		}
		if r.stopped {
			return at
		}
		if c, at = ascii.Peek(s, at); c == closer {
			return at + 1
		} else if c != ',' {
			if c, at = r.goOn(at); c == closer {
				return at + 1
			} else if c != ',' {
				r.stopped = true
				return at
			}
		}
	}
}

// plainKey is anyKey made quick for "name": which is how nearly all are written.
// The input s must go on for more than a slot can spell.
func (r *reader) plainKey(s string, at int) int {
	head, tail := spelling(swar.LoadUnchecked(s, at+1), swar.LoadUnchecked(s, at+9))
	slot := r.index.slot(head, tail)
	if end := at + 1 + int(slot.length); slot.head == head && slot.tail == tail && slot.number != 0 &&
		(slot.length < spelled && s[end+1] == ':' || strings.HasPrefix(s[min(end, len(s)):], `":`) && s[at+1:end] == r.index.known[slot.number].text) {
		r.leaf(kindString, at+1, end, slot.number)
		return end + 2
	}
	return r.rareKey(at, head, tail)
}

// rareKey is plainKey for a key that is new, or that starts like another long one.
func (r *reader) rareKey(at int, head, tail uint64) int {
	end := escape.PlainEnd(r.input[:min(len(r.input), at+maxKey)], at+1, '"')
	if !strings.HasPrefix(r.input[end:], `":`) {
		return r.anyKey(at, '}')
	}
	r.leaf(kindString, at+1, end, r.index.number(r.input[at+1:end], head, tail))
	return end + 2
}

// anyKey adds a member's key, which is empty for a positional argument.
func (r *reader) anyKey(start int, closer byte) int {
	count := len(r.nodes)
	c, at := ascii.Peek(r.input, start)
	if closer == '}' && (c == '"' || c == '\'') {
		at = r.quoted(at+1, escape.QuotingOf(c))
	} else {
		name := at + swar.Count(c == ':')
		at = name + ascii.Span(r.input[name:], ascii.Bare)
		r.leaf(kindWord, name, at, 0)
	}
	switch c, at = ascii.Peek(r.input, at); {
	case c == '=' && strings.HasPrefix(r.input[at:], "=>"): // Ruby, PHP and Elixir
		return at + 2
	case c == ':' || c == '=':
		return at + 1
	case at == len(r.input):
		return at
	}
	r.nodes = r.nodes[:count]
	r.leaf(kindWord, start, start, 0)
	return start
}

func (r *reader) bare(start, depth int) int {
	s, end := r.input, start
	for uint(end) < uint(len(s)) && ascii.Is(s[end], ascii.Bare) {
		end++
	}
	k := kindWord
	switch {
	case end == start:
		r.stopped = true
	case ascii.Is(s[start], ascii.Digit) || s[start] == '-':
		k = kindNumber
	case end == len(s):
	case s[end] == '(':
		return r.container(kindObject, ')', start, end, depth)
	case (s[end] == '\'' || s[end] == '"') && s[start:end] == "b":
		return r.quoted(end+1, escape.QuotingOf(s[end]))
	}
	r.leaf(k, start, end, 0)
	return end
}

// angled reads a repr such as <Role.SYSTEM: 'system'>.
func (r *reader) angled(at int) int {
	length := strings.IndexByte(r.input[at:min(at+200, len(r.input))], '>') + 1
	r.leaf(kindWord, at, at+length, 0)
	r.stopped = r.stopped || length == 0
	return at + length
}

// fenced reads a string that stands between two fences, as it is spelled.
func (r *reader) fenced(at int, fence string) int {
	text, _, closed := strings.Cut(r.input[at+len(fence):], fence)
	end := at + len(fence) + len(text)
	if r.leaf(kindString, at+len(fence), end, 0); !closed {
		r.stopped, r.inText = true, true
		return end
	}
	return end + len(fence)
}

// quoted reads a string from after its opening quote.
func (r *reader) quoted(start int, q *escape.Quoting) int {
	// Most strings are short and plain, and for those a call to IndexByte costs more than the search.
	s, at := r.input, start
	for last := min(at+40, len(s)-8); at <= last; at += 8 {
		if marks := q.Stops(swar.LoadUnchecked(s, at)); marks != 0 {
			if at += swar.First(marks); s[at] == q.Quote {
				r.leaf(kindString, start, at, 0)
				return at + 1
			}
			break
		}
	}
	return r.anyString(start, escape.PlainEnd(s, at, q.Quote), q.Quote)
}

// anyString is quoted for a string whose first quote or backslash is at stop, if it has one.
func (r *reader) anyString(start, stop int, quote byte) int {
	rest := r.input[start:]
	text, length := rest[:stop-start], stop-start
	escaped := stop < len(r.input) && r.input[stop] != quote
	if escaped {
		text, length = r.slab.Unescape(rest, quote)
	}
	after := start + length + 1
	if length == len(rest) {
		length = len(strings.TrimRight(rest, "\r\n"))
		text = text[:len(text)-(len(rest)-length)]
		after, r.stopped, r.inText = len(r.input), true, true
	}
	r.leaf(kindString, start, start+length, 0)
	if escaped {
		r.unescaped = append(r.unescaped, text)
		r.nodes[len(r.nodes)-1].unescaped = int32(len(r.unescaped))
	}
	return after
}
