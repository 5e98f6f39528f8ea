package otlp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// Skeleton stands in for a record that cannot be published: every item of raw
// keeps its ids and times and nothing else, and carries the notice. So a backend
// shows a gap in the right trace.
func Skeleton(raw []byte, format delivery.Format, notice string, marks Marks) ([]byte, error) {
	p, err := open(raw, format)
	if err != nil {
		return nil, err
	}
	items := p.allItems()
	// Resources and scopes hold text too, so everything goes under empty ones.
	for _, f := range []field{p.items, p.scopes, p.resources} {
		p.root, _ = p.parse(p.empty(), f)
		p.root.children = items
		items = []node{p.root}
	}
	return p.rebuild(marks, func(_ int, item []byte) []byte {
		added := append(marks.link(p.id(item, p.traceID)), attribute{RedactedAttribute, "record"}, attribute{NoticeAttribute, notice})
		return p.setAttributes(p.bare(item, p.signal, "[WITHHELD:record]"), p.itemAttributes, added)
	}), nil
}

// rebuild encodes the payload with each item edited, and each resource and scope marked.
func (p payload) rebuild(marks Marks, edit func(i int, item []byte) []byte) []byte {
	var resources [][]byte
	count := 0
	for _, resource := range p.root.children {
		var scopes [][]byte
		for _, scope := range resource.children {
			items := make([][]byte, len(scope.children))
			for i, item := range scope.children {
				items[i] = edit(count, item.data)
				count++
			}
			scopes = append(scopes, p.join(p.labelScope(scope, marks), p.items, items))
		}
		resource = marks.Labels.get(p, p.scopes, resource, func() node {
			return p.label(resource, p.scopes, resourceField, resourceAttributes,
				attribute{PolicyAttribute, marks.Policy}, attribute{LevelAttribute, marks.Level})
		})
		resources = append(resources, p.join(resource, p.scopes, scopes))
	}
	return p.join(p.root, p.resources, resources)
}

// labelScope labels equal scopes once, with a blank that each record's id then fills.
func (p payload) labelScope(scope node, marks Marks) node {
	blank := strings.Repeat("~", len(marks.Record))
	labelled := marks.Labels.get(p, p.items, scope, func() node {
		return p.label(scope, p.items, scopeField, scopeAttributes, attribute{RecordAttribute, blank})
	})
	filled, written := p.attribute(RecordAttribute, marks.Record), p.attribute(RecordAttribute, blank)
	return node{head: bytes.Replace(labelled.head, written, filled, 1), tail: bytes.Replace(labelled.tail, written, filled, 1)}
}

// Labels saves work among payloads with the same policy, level and length of record
// id, since those from one sender repeat their resource and scopes. A nil one saves none.
type Labels map[shell]node

// A shell is a resource or scope without its children.
type shell struct {
	cut, head, tail string
	json            bool
}

func (l Labels) get(p payload, cut field, n node, label func() node) node {
	_, json := p.codec.(jsonCodec)
	labelled, ok := l[shell{cut.name, string(n.head), string(n.tail), json}]
	if !ok {
		if labelled = label(); l != nil {
			l[shell{cut.name, string(n.head), string(n.tail), json}] = labelled
		}
	}
	return labelled
}

// label sets attributes on the resource or scope inside n, which is cut open at
// cut. It works on n without its children, which are the bulk of the payload.
func (p payload) label(n node, cut, holder, list field, attributes ...attribute) node {
	shell, err := p.parse(p.join(n, cut, nil), holder)
	if err != nil || len(shell.children) > 1 {
		return n
	}
	inner := p.empty()
	if len(shell.children) == 1 {
		inner = shell.children[0].data
	}
	labelled, err := p.parse(p.join(shell, holder, [][]byte{p.setAttributes(inner, list, attributes)}), cut)
	if err != nil {
		return n
	}
	return labelled
}

// setAttributes adds attributes to a message, in place of any with the same keys.
func (p payload) setAttributes(message []byte, list field, attributes []attribute) []byte {
	n, err := p.parse(message, list)
	if err != nil {
		return message
	}
	children := make([][]byte, 0, len(n.children)+len(attributes))
	for _, child := range n.children {
		key := p.key(child.data)
		if !slices.ContainsFunc(attributes, func(a attribute) bool { return a.key == key }) {
			children = append(children, child.data)
		}
	}
	for _, a := range attributes {
		children = append(children, p.attribute(a.key, a.value))
	}
	return p.join(n, list, children)
}
