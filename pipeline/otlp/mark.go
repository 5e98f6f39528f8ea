package otlp

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/trace"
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

const maxKind = 24

// userKeys are the attributes by which backends group people and their sessions.
var userKeys = []string{
	"user.id", "user.email", "user.name", "enduser.id", "langfuse.user.id", "gen_ai.user.id", "gen_ai.request.user",
	"traceloop.association.properties.user_id", "ai.telemetry.metadata.userId",
	"session.id", "langfuse.session.id", "gen_ai.conversation.id",
}

// Marks is what [Payload.Mark] writes into a sanitized payload.
type Marks struct {
	Policy, Level, Record string // the record's id needs no escape in JSON
	Console               string // the console's base URL; may be empty
	// Prompts holds the fingerprints of withheld system prompts, by span id.
	Prompts     map[string][]string
	Fingerprint func(string) string // a keyed hash
	Labels      Labels
}

type attribute struct{ key, value string }

// Mark returns clean, which was made from this payload, with its provenance added. A user
// id that was redacted gains a fingerprint, so that users do not merge downstream.
// It reports false if clean is not a payload of the same format, as a notice is not.
func (p Payload) Mark(clean []byte, marks Marks) ([]byte, bool) {
	if bytes.Equal(p.data, clean) {
		return p.rebuild(marks, nil), true
	}
	after, err := open(clean, p.Format)
	if err != nil || len(after.root.children) == 0 {
		return nil, false
	}
	original, prompts := p.originals(len(after.allItems())), p.prompts(marks)
	return after.rebuild(marks, func(i int, item []byte) []byte {
		before := original(i, item)
		if bytes.Equal(before, item) {
			return item
		}
		return p.setAttributes(item, p.itemAttributes, func(now []node) []attribute {
			return slices.Concat(p.users(before, now, marks), p.describe(item, prompts), marks.link(p.id(item, p.traceID)))
		})
	}), true
}

// originals returns a function that finds the raw counterpart of one of n sanitized items.
func (p Payload) originals(n int) func(i int, item []byte) []byte {
	if !p.Format.JSON { // the engine has encoded them anew, with their fields in pdata's order
		recoded, _ := recode(p.data, p.Format, false)
		p, _ = open(recoded, p.Format)
	}
	items := p.allItems()
	if len(items) == n {
		return func(i int, _ []byte) []byte { return items[i].data }
	}
	bySpan := map[string][]byte{} // a policy has dropped items
	for _, item := range items {
		bySpan[p.id(item.data, p.spanID)] = item.data
	}
	delete(bySpan, "")
	return func(_ int, item []byte) []byte { return bySpan[p.id(item, p.spanID)] }
}

// prompts returns one fingerprint for each span id. A span with several prompts gets
// one for them all. Log records share span ids, so there they cannot be told apart.
func (p Payload) prompts(marks Marks) map[string]string {
	prompts := map[string]string{}
	for span, all := range marks.Prompts {
		if all = slices.Compact(slices.Sorted(slices.Values(all))); len(all) == 1 {
			prompts[span] = all[0]
		} else if p.Format.Signal == delivery.Traces {
			prompts[span] = marks.Fingerprint(strings.Join(all, ""))
		}
	}
	return prompts
}

// describe says what a changed item has lost.
func (p Payload) describe(item []byte, prompts map[string]string) []attribute {
	kinds := markedKinds(item)
	attributes := []attribute{{RedactedAttribute, cmp.Or(strings.Join(kinds, ","), "other")}}
	if prompt := prompts[p.id(item, p.spanID)]; prompt != "" && slices.Contains(kinds, string(trace.System)) {
		return append(attributes, attribute{PromptAttribute, prompt})
	}
	return attributes
}

// markedKinds lists the kinds that the markers in an item name.
func markedKinds(item []byte) []string {
	kinds := map[string]bool{}
	for _, opening := range []string{"[REDACTED:", "[WITHHELD:", "[REWRITTEN:"} {
		_, rest, found := bytes.Cut(item, []byte(opening))
		for ; found; _, rest, found = bytes.Cut(rest, []byte(opening)) {
			kind := rest[:len(rest)-len(bytes.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz_-"))]
			if len(kind) > 0 && len(kind) <= maxKind {
				kinds[string(kind)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(kinds))
}

func (m Marks) link(traceID string) []attribute {
	switch {
	case m.Console == "":
		return nil
	case traceID == "":
		return []attribute{{URLAttribute, m.Console + "/records/" + m.Record}}
	}
	return []attribute{{URLAttribute, m.Console + "/traces/" + traceID}}
}

// users returns new values for the user attributes that differ between an item and the
// attributes that it has after sanitizing.
func (p Payload) users(before []byte, after []node, marks Marks) []attribute {
	now := p.userValues(after)
	if len(now) == 0 {
		return nil
	}
	n, _ := p.parse(before, p.itemAttributes)
	was := p.userValues(n.children)
	var changed []attribute
	for _, key := range userKeys {
		if value, ok := now[key]; ok && value != was[key] {
			changed = append(changed, attribute{key, value + "#" + marks.Fingerprint(was[key])})
		}
	}
	return changed
}

func (p Payload) userValues(attributes []node) map[string]string {
	values := map[string]string{}
	for _, child := range attributes {
		if key := p.key(child.data); slices.Contains(userKeys, key) {
			values[key] = p.value(child.data)
		}
	}
	return values
}
