package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// The attributes that Traceveil adds.
const (
	PolicyAttribute   = "traceveil.policy"    // on each resource: the policy version
	LevelAttribute    = "traceveil.level"     // on each resource
	RecordAttribute   = "traceveil.record_id" // on each scope
	RedactedAttribute = "traceveil.redacted"  // on a changed item: the kinds removed
	URLAttribute      = "traceveil.url"       // on a changed item: its page in the console
	PromptAttribute   = "traceveil.prompt"    // on an item that lost a system prompt: its fingerprint
	NoticeAttribute   = "traceveil.notice"    // on an item of a record that was not published
)

// userKeys are the attributes by which backends group people and their sessions.
var userKeys = []string{
	"user.id", "user.email", "user.name", "enduser.id", "langfuse.user.id", "gen_ai.user.id", "gen_ai.request.user",
	"traceloop.association.properties.user_id", "ai.telemetry.metadata.userId",
	"session.id", "langfuse.session.id", "gen_ai.conversation.id",
}

// A Change is one removal, placed by its offsets in the raw payload.
type Change struct {
	Start, End int
	Kind       string
	Prompt     bool // it removed a system prompt
}

// Marks is what [Mark] writes into a sanitized payload.
type Marks struct {
	Policy, Level, Record string
	Console               string // the console's base URL; may be empty
	Changes               []Change
	Fingerprint           func(string) string // a short keyed hash
}

type attribute struct{ key, value string }

// Mark returns clean, which was made from raw, with its provenance added. A user
// id that was redacted gains a fingerprint, so that users do not merge downstream.
// It reports false if clean is not a payload of this format, as a notice is not.
func Mark(raw, clean []byte, format delivery.Format, marks Marks) ([]byte, bool) {
	p, err := open(clean, format)
	if err != nil || len(p.root.children) == 0 {
		return nil, false
	}
	var rawItems []node
	if len(marks.Changes) > 0 {
		if before, err := open(raw, format); err == nil {
			rawItems = before.allItems()
		}
	}
	changes := slices.SortedFunc(slices.Values(marks.Changes), func(a, b Change) int { return cmp.Compare(a.Start, b.Start) })
	return p.rebuild(marks, func(i int, item []byte) []byte {
		if i >= len(rawItems) {
			return item
		}
		before := rawItems[i].data
		start := cap(raw) - cap(before) // before is a slice of raw
		within := func(offset int) int {
			i, _ := slices.BinarySearchFunc(changes, offset, func(c Change, at int) int { return cmp.Compare(c.Start, at) })
			return i
		}
		own := changes[within(start):within(start+len(before))]
		if len(own) == 0 {
			return item
		}
		added := slices.Concat(p.users(before, item, marks), marks.describe(raw, own), marks.link(p.traceID(item, p.signal)))
		return p.setAttributes(item, p.itemAttributes, added)
	}), true
}

func (m Marks) describe(raw []byte, changes []Change) []attribute {
	var kinds, prompts []string
	for _, change := range changes {
		kinds = append(kinds, change.Kind)
		if change.Prompt && change.Start <= change.End && change.End <= len(raw) {
			prompts = append(prompts, string(raw[change.Start:change.End]))
		}
	}
	slices.Sort(kinds)
	attributes := []attribute{{RedactedAttribute, strings.Join(slices.Compact(kinds), ",")}}
	if len(prompts) > 0 {
		slices.Sort(prompts) // one span may carry its prompt under two conventions
		attributes = append(attributes, attribute{PromptAttribute, m.Fingerprint(strings.Join(slices.Compact(prompts), "\x00"))})
	}
	return attributes
}

func (m Marks) link(trace string) []attribute {
	switch {
	case m.Console == "":
		return nil
	case trace == "":
		return []attribute{{URLAttribute, m.Console + "/records/" + m.Record}}
	}
	return []attribute{{URLAttribute, m.Console + "/traces/" + trace}}
}

// users returns new values for the user attributes that differ between two
// versions of an item.
func (p payload) users(before, after []byte, marks Marks) []attribute {
	now := p.userValues(after)
	if len(now) == 0 {
		return nil
	}
	was := p.userValues(before)
	var changed []attribute
	for _, key := range userKeys {
		if value, ok := now[key]; ok && value != was[key] {
			changed = append(changed, attribute{key, value + "#" + marks.Fingerprint(was[key])})
		}
	}
	return changed
}

func (p payload) userValues(item []byte) map[string]string {
	n, _ := p.parse(item, p.itemAttributes)
	values := map[string]string{}
	for _, child := range n.children {
		if key := p.key(child.data); slices.Contains(userKeys, key) {
			values[key] = p.value(child.data)
		}
	}
	return values
}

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
		added := append(marks.link(p.traceID(item, p.signal)), attribute{RedactedAttribute, "record"}, attribute{NoticeAttribute, notice})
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
			scope = p.label(scope, p.items, scopeField, scopeAttributes, attribute{RecordAttribute, marks.Record})
			scopes = append(scopes, p.join(scope, p.items, items))
		}
		resource = p.label(resource, p.scopes, resourceField, resourceAttributes,
			attribute{PolicyAttribute, marks.Policy}, attribute{LevelAttribute, marks.Level})
		resources = append(resources, p.join(resource, p.scopes, scopes))
	}
	return p.join(p.root, p.resources, resources)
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
