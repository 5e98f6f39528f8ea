package otlp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// Skeleton stands in for a record that cannot be published: every item
// keeps its ids and times and nothing else, and carries the notice. So a backend
// shows a gap in the right trace.
func (p Payload) Skeleton(notice string, marks Marks) []byte {
	children := p.allItems()
	// Resources and scopes hold text too, so everything goes under empty ones.
	for _, f := range slices.Backward(p.path[:]) {
		p.root, _ = p.parse(p.empty(), f)
		p.root.children = children
		children = []node{p.root}
	}
	return p.rebuild(marks, func(_ int, item []byte) []byte {
		added := append(marks.link(p.id(item, p.traceID)), attribute{RedactedAttribute, "record"}, attribute{NoticeAttribute, notice})
		return p.setAttributes(p.bare(item, p.Format.Signal, trace.Marker(trace.Withhold, "record")), p.itemAttributes, fixed(added))
	})
}

// rebuild encodes the payload with each resource and scope marked, and each item edited
// unless edit is nil.
func (p Payload) rebuild(marks Marks, edit func(i int, item []byte) []byte) []byte {
	resources, count := slices.Clone(p.root.children), 0
	for r, resource := range resources {
		scopes := slices.Clone(resource.children)
		for s, scope := range scopes {
			items := scope.children
			if edit != nil {
				items = make([]node, len(items))
				for i, item := range scope.children {
					items[i].data = edit(count, item.data)
					count++
				}
			}
			scopes[s] = p.labelScope(scope, marks).with(items...)
		}
		resources[r] = p.labelResource(resource, marks).with(scopes...)
	}
	return p.close(p.root.with(resources...), p.path[:]...)
}

func (p Payload) labelResource(resource node, marks Marks) node {
	return marks.Labels.get(p, p.path[1], resource, func() labelled {
		return labelled{node: p.label(resource, p.path[1], resourceField, resourceAttributes,
			attribute{PolicyAttribute, marks.Policy}, attribute{LevelAttribute, marks.Level})}
	}).node
}

// labelScope labels equal scopes once, with a blank that each record's id then fills.
func (p Payload) labelScope(scope node, marks Marks) node {
	labelled := marks.Labels.get(p, p.path[2], scope, func() (l labelled) {
		blank := strings.Repeat("~", len(marks.Record))
		l.node = p.label(scope, p.path[2], scopeField, scopeAttributes, attribute{RecordAttribute, blank})
		written := p.attribute(RecordAttribute, blank)
		if at := bytes.Index(slices.Concat(l.head, l.tail), written); at >= 0 {
			l.blank = at + bytes.LastIndex(written, []byte(blank))
		}
		return l
	})
	if labelled.blank == 0 {
		return labelled.node
	}
	filled := slices.Concat(labelled.head, labelled.tail)
	copy(filled[labelled.blank:], marks.Record)
	return node{head: filled[:len(labelled.head)], tail: filled[len(labelled.head):]}
}

// Labels saves work among payloads with the same policy, level and length of record
// id, since those from one sender repeat their resource and scopes. A nil one saves none.
type Labels map[shell]labelled

type labelled struct {
	node
	blank int // where in head and tail, joined, the record's id goes; 0 for nowhere
}

// A shell is a resource or scope without its children.
type shell struct {
	cut, head, tail string
	json            bool
}

func (l Labels) get(p Payload, cut field, n node, label func() labelled) labelled {
	json := p.Format.JSON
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
func (p Payload) label(n node, cut, holder, list field, attributes ...attribute) node {
	shell, err := p.parse(p.close(n.with(), cut), holder)
	if err != nil || len(shell.children) > 1 {
		return n
	}
	inner := p.empty()
	if len(shell.children) == 1 {
		inner = shell.children[0].data
	}
	labelled, err := p.parse(p.close(shell.with(node{data: p.setAttributes(inner, list, fixed(attributes))}), holder), cut)
	if err != nil {
		return n
	}
	return labelled
}

func fixed(attributes []attribute) func([]node) []attribute {
	return func([]node) []attribute { return attributes }
}

// setAttributes adds attributes to a message, in place of any with the same keys.
func (p Payload) setAttributes(message []byte, list field, choose func(present []node) []attribute) []byte {
	n, err := p.parse(message, list)
	if err != nil {
		return message
	}
	attributes := choose(n.children)
	n.children = slices.DeleteFunc(n.children, func(child node) bool {
		key := p.key(child.data)
		return slices.ContainsFunc(attributes, func(a attribute) bool { return a.key == key })
	})
	for _, a := range attributes {
		n.children = append(n.children, node{data: p.attribute(a.key, a.value)})
	}
	return p.close(n, list)
}
