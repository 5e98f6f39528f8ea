package gateway

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A node is a value in the envelope of a request or reply. Whatever is not changed
// keeps its bytes. The methods that read accept a nil node.
type node struct {
	key      string
	raw      string
	parent   *node
	kids     []*node
	changed  bool // raw no longer says what kids do
	finished bool // it is part of a reply, and needs nothing more
}

// maxNodes bounds the memory that one body's envelope takes.
const maxNodes = 1 << 20

var (
	errNotJSON      = errors.New("it is not valid JSON, or has a key twice")
	errTooManyNodes = errors.New("it has more than a million JSON values")
)

type treeReader struct {
	*jsontext.Decoder
	text  string
	slab  []node
	count int
}

// parse reads one JSON value. Its errors quote none of it.
func parse(data []byte) (*node, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	r := treeReader{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true)), text: string(data)}
	root, err := r.read()
	if err == nil {
		if _, end := r.ReadToken(); !errors.Is(end, io.EOF) {
			err = errNotJSON
		}
	}
	if err != nil && !errors.Is(err, errTooManyNodes) {
		err = errNotJSON
	}
	return root, err
}

func (r *treeReader) read() (*node, error) {
	if r.count++; r.count > maxNodes {
		return nil, errTooManyNodes
	}
	if len(r.slab) == 0 {
		r.slab = make([]node, min(r.count+15, 256))
	}
	n, kind := &r.slab[0], r.PeekKind()
	r.slab = r.slab[1:]
	var err error
	if kind != '{' && kind != '[' {
		n.raw, err = r.scalar()
		return n, err
	}
	_, err = r.ReadToken()
	start := r.InputOffset() - 1
	for err == nil && r.PeekKind() != '}' && r.PeekKind() != ']' {
		err = r.member(n, kind == '{')
	}
	if err == nil {
		_, err = r.ReadToken()
		n.raw = r.text[start:r.InputOffset()]
	}
	return n, err
}

func (r *treeReader) member(parent *node, hasKey bool) (err error) {
	key := ""
	if hasKey {
		if key, err = r.scalar(); err != nil {
			return err
		}
	}
	kid, err := r.read()
	if err == nil {
		kid.key, kid.parent, parent.kids = unquote(key), parent, append(parent.kids, kid)
	}
	return err
}

func (r *treeReader) scalar() (string, error) {
	value, err := r.ReadValue()
	end := int(r.InputOffset())
	return r.text[end-len(value) : end], err
}

// unquote returns the text of a JSON string, and "" for any other value.
func unquote(raw string) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // a lone surrogate becomes U+FFFD
	return string(text)
}

func quote(text string) string {
	raw, _ := jsontext.AppendQuote(nil, text) // so does invalid UTF-8
	return string(raw)
}

func (n *node) is(first byte) bool { return n != nil && n.raw[0] == first }
func (n *node) isObject() bool     { return n.is('{') }
func (n *node) isList() bool       { return n.is('[') }
func (n *node) isString() bool     { return n.is('"') }
func (n *node) isNull() bool       { return n == nil || n.is('n') }
func (n *node) isTrue() bool       { return n.is('t') }

func (n *node) get(key string) *node {
	for _, kid := range n.members() {
		if kid.key == key {
			return kid
		}
	}
	return nil
}

func (n *node) members() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return unquote(n.raw)
}

// str returns the text of a member.
func (n *node) str(key string) string { return n.get(key).text() }

// eachString calls do for every string in n.
func (n *node) eachString(do func(*node)) {
	if n.isString() {
		do(n)
	}
	for _, kid := range n.members() {
		kid.eachString(do)
	}
}

func (n *node) touch() {
	for ; n != nil && !n.changed; n = n.parent {
		n.changed = true
	}
}

// set replaces a value with raw JSON, which is not parsed.
func (n *node) set(raw string) {
	if raw != n.raw || n.changed {
		n.raw, n.kids, n.changed = raw, nil, false
		n.parent.touch()
	}
}

func (n *node) setText(text string) {
	if text != n.text() {
		n.set(quote(text))
	}
}

// add appends a member to an object or a list.
func (n *node) add(key string, kid *node) {
	kid.key, kid.parent, n.kids = key, n, append(n.kids, kid)
	n.touch()
}

func (n *node) removeIf(drop func(*node) bool) {
	if before := len(n.members()); before > 0 {
		if n.kids = slices.DeleteFunc(n.kids, drop); len(n.kids) < before {
			n.touch()
		}
	}
}

func (n *node) remove(key string) { n.removeIf(func(kid *node) bool { return kid.key == key }) }

// String returns the value as JSON, and "" for a nil node.
func (n *node) String() string {
	if n == nil {
		return ""
	}
	if !n.changed {
		return n.raw
	}
	var out strings.Builder
	out.Grow(len(n.raw) + len(n.raw)/16)
	n.write(&out)
	return out.String()
}

func (n *node) write(out *strings.Builder) {
	if !n.changed {
		out.WriteString(n.raw)
		return
	}
	out.WriteByte(n.raw[0])
	for i, kid := range n.kids {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.isObject() {
			out.WriteString(quote(kid.key))
			out.WriteByte(':')
		}
		kid.write(out)
	}
	out.WriteByte(n.raw[len(n.raw)-1])
}

// literal parses JSON that this package wrote.
func literal(raw string) *node {
	n, err := parse([]byte(raw))
	if err != nil {
		panic(err)
	}
	return n
}
