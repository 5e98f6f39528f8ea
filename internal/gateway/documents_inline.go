package gateway

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/traceveil/traceveil/internal/lazy"
)

// screen checks every document with an ACL inside n: objects, JSON in strings, and tags.
func (x *exchange) screen(n *node) {
	switch acl, kind := field(n, "acl"), n.str("type"); {
	case n.isString():
		x.screenText(n)
	case n.key == "tool_calls" || kind == "tool_use" || kind == "function_call" || roles[kind] == "reasoning": // the model's own words
	case acl != nil && (!acl.isString() || bodyOf(n) != nil): // a storage API's "acl":"private" is no document
		if !x.permits(readDocument(n)) {
			x.withhold(n)
			return
		}
		n.remove("acl")
		n.remove("outdated")
		n.remove("expires")
		n.get("metadata").remove("acl")
		if isBlock(n) && n.get("role") == nil { // a provider refuses fields that it does not know
			n.remove("id")
			n.remove("metadata")
		}
		fallthrough
	default:
		for _, kid := range n.kids {
			x.screen(kid)
		}
	}
}

// isBlock reports whether n is a message or a content block of the request itself.
func isBlock(n *node) bool {
	root := n
	for root.parent != nil {
		root = root.parent
	}
	return (root.get("messages") != nil || root.get("input") != nil) && (n.get("role") != nil || n.get("type") != nil)
}

// withhold replaces a denied document with a marker of the same shape.
func (x *exchange) withhold(n *node) {
	kind := n.str("type")
	switch content := cmp.Or(n.get("content"), n.get("output")); {
	case !isBlock(n):
		n.set(quote(withheldDocument))
	case content != nil && (n.get("role") != nil || kind == "tool_result" || kind == "function_call_output"):
		content.set(quote(withheldDocument))
		n.removeIf(func(kid *node) bool { return kid != content && (!identifiers[kid.key] || kid.key == "id") })
	default:
		kind = "text"
		if x.protocol == responses {
			kind = "input_text"
		}
		n.set("{}")
		n.add("type", literal(quote(kind)))
		n.add("text", literal(quote(withheldDocument)))
	}
}

var (
	documentTag = lazy.Pattern(`(?s)<document(\s[^>]*?)??(\s+acl\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*))([^>]*)>.*?(?:</document>|$)`)
	attribute   = lazy.Pattern(`(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')`)
	strandedACL = lazy.Pattern(`["']acl\\?["']\s*:\s*\[`)
)

func (x *exchange) screenText(n *node) {
	if !strings.Contains(n.raw, "acl") && !strings.Contains(n.raw, `\u006`) {
		return
	}
	if inner, err := parse([]byte(n.text())); err == nil {
		x.screen(inner)
		if inner.String() != strings.TrimSpace(n.text()) {
			n.setText(inner.String())
		}
		return
	}
	text := documentTag().ReplaceAllStringFunc(n.text(), func(tag string) string {
		at := documentTag().FindStringSubmatchIndex(tag)
		attributes := map[string]string{}
		for _, m := range attribute().FindAllStringSubmatch(tag[:at[7]], -1) {
			attributes[m[1]] = html.UnescapeString(m[2] + m[3])
		}
		outdated := attributes["outdated"] == "true" || attributes["expires"] != "" && isPast(attributes["expires"])
		if !x.permits(document{attributes["id"], splitList(attributes["acl"]), true, outdated}) {
			return withheldDocument
		}
		return tag[:at[4]] + tag[at[5]:]
	})
	// An ACL in text that is not JSON, such as a Python repr, covers nobody knows what.
	if x.caller.known && strandedACL().MatchString(text) {
		x.outcome.Documents = append(x.outcome.Documents, Ruling{ID: fmt.Sprint("#", len(x.outcome.Documents)+1), Reason: "unreadable"})
		text = withheldDocument
	}
	n.setText(text)
}
