package format

import (
	"math/bits"
	"strings"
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
	kind       kind
	escaped    bool
	start, end int32 // of a string: inside its quotes
	next       int32 // the first node after this one's children
}

// A reader builds nodes from JSON, or from what Python prints for dicts, lists
// and objects. When the text ends or goes wrong it stops, and what it has read
// so far stays a well-formed tree.
type reader struct {
	text    string
	pos     int
	nodes   []node
	stopped bool
	inText  bool // it stopped inside a string
	tooDeep bool
}

func (r *reader) peek() byte {
	for r.pos < len(r.text) {
		if c := r.text[r.pos]; c > ' ' || !isSpace(c) {
			return c
		}
		r.pos++
	}
	return 0
}

func (r *reader) leaf(k kind, start, end int, escaped bool) {
	r.nodes = append(r.nodes, node{k, escaped, int32(start), int32(end), int32(len(r.nodes) + 1)})
}

// value adds exactly one node, with its children.
func (r *reader) value(depth int) {
	switch c := r.peek(); {
	case c == '"' || c == '\'':
		r.quoted(c)
	case c == '{':
		r.container(kindObject, '}', r.pos, depth)
	case c == '[':
		r.container(kindList, ']', r.pos, depth)
	case c == '(':
		r.container(kindList, ')', r.pos, depth)
	case c == '<':
		r.angled()
	default:
		r.bare(depth)
	}
}

// container reads from the opening bracket at r.pos. Text from start to that
// bracket is a class name.
func (r *reader) container(k kind, closer byte, start, depth int) {
	self := len(r.nodes)
	r.leaf(k, start, r.pos, false)
	if depth >= MaxDepth {
		r.stopped, r.tooDeep = true, true
		return
	}
	if start < r.pos {
		r.leaf(kindClass, start, start, false)
		r.leaf(kindWord, start, r.pos, false)
	}
	r.pos++
	for !r.stopped {
		c := r.peek()
		if c == closer {
			r.pos++
			break
		}
		if k == kindObject && !r.plainKey(closer) {
			r.key(c, closer)
		}
		r.value(depth + 1)
		if r.stopped {
			break
		}
		if c = r.peek(); c == ',' {
			r.pos++
		} else if c != closer {
			r.stopped = true
		}
	}
	r.nodes[self].end, r.nodes[self].next = int32(r.pos), int32(len(r.nodes))
}

// plainKey adds a key written as "name": and reports whether there was one. Nearly all are.
func (r *reader) plainKey(closer byte) bool {
	text, start := r.text, r.pos+1
	if closer != '}' || start >= len(text) || text[start-1] != '"' {
		return false
	}
	end, escaped := closingQuote(text, start, '"')
	if end+1 >= len(text) || text[end+1] != ':' {
		return false
	}
	r.leaf(kindString, start, end, escaped)
	r.pos = end + 2
	return true
}

// key adds a member's key, which is empty for a positional argument.
func (r *reader) key(first, closer byte) {
	start, count := r.pos, len(r.nodes)
	if closer == '}' && (first == '"' || first == '\'') {
		r.quoted(first)
	} else {
		r.skipWord()
		r.leaf(kindWord, start, r.pos, false)
	}
	switch c := r.peek(); {
	case c == ':' || c == '=':
		r.pos++
	case r.pos < len(r.text):
		r.pos, r.nodes = start, r.nodes[:count]
		r.leaf(kindWord, start, start, false)
	}
}

func (r *reader) skipWord() {
	for r.pos < len(r.text) && class[r.text[r.pos]]&bareChar != 0 {
		r.pos++
	}
}

func (r *reader) bare(depth int) {
	start := r.pos
	r.skipWord()
	rest := r.text[r.pos:]
	switch {
	case r.pos == start:
		r.leaf(kindWord, start, start, false)
		r.stopped = true
	case class[r.text[start]]&digit != 0 || r.text[start] == '-':
		r.leaf(kindNumber, start, r.pos, false)
	case strings.HasPrefix(rest, "("):
		r.container(kindObject, ')', start, depth)
	case r.pos == start+1 && r.text[start] == 'b' && (strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`)):
		r.quoted(rest[0])
	default:
		r.leaf(kindWord, start, r.pos, false)
	}
}

// angled reads a repr such as <Role.SYSTEM: 'system'>.
func (r *reader) angled() {
	length := strings.IndexByte(r.text[r.pos:min(r.pos+200, len(r.text))], '>') + 1
	r.leaf(kindWord, r.pos, r.pos+length, false)
	r.pos += length
	r.stopped = r.stopped || length == 0
}

func (r *reader) quoted(quote byte) {
	start := r.pos + 1
	end, escaped := closingQuote(r.text, start, quote)
	r.pos = end + 1
	if end == len(r.text) {
		end = start + len(strings.TrimRight(r.text[start:], "\r\n"))
		r.pos, r.stopped, r.inText = len(r.text), true, true
	}
	r.leaf(kindString, start, end, escaped)
}

// closingQuote returns where the string that starts at from ends, or len(s),
// and whether it holds a backslash.
func closingQuote(s string, from int, quote byte) (end int, escaped bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i, quotes := from, ones*uint64(quote)
	// Most strings are short, and for those a call to IndexByte costs more than the search.
	for limit := min(from+40, len(s)-8); i <= limit; i += 8 {
		word := load64(s, i)
		q, b := word^quotes, word^(ones*'\\')
		if found := ((q-ones)&^q | (b-ones)&^b) & highs; found != 0 {
			if i += bits.TrailingZeros64(found) / 8; s[i] == quote {
				return i, false
			}
			break
		}
	}
	return distantQuote(s, from, i, quote)
}

// distantQuote is closingQuote for a string that has neither quote nor backslash before i.
func distantQuote(s string, from, i int, quote byte) (end int, escaped bool) {
	for searched := i; ; i++ {
		n := strings.IndexByte(s[i:], quote)
		if n < 0 {
			return len(s), strings.IndexByte(s[searched:], '\\') >= 0
		}
		i += n
		slashes := 0
		for i-slashes > from && s[i-slashes-1] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i, strings.IndexByte(s[searched:i], '\\') >= 0
		}
	}
}
