package gateway

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// kindMedia is the kind of an image, a recording or a file, which cannot be read.
const kindMedia = "media"

// A request is a body sorted into what passes and what the engine must read.
//
// One walk serves all three protocols. It lets through only identifiers and short
// settings under keys that it knows, and signed reasoning. All else is a value.
type request struct {
	values []pipeline.Value
	parts  []part // of each value
	media  []part

	// chain hashes the values in order, so that a later request that resends them can be told.
	chain hash.Hash
	// prefixes holds the chain where an earlier request may have ended, and at the end.
	prefixes [][sha256.Size]byte
	tools    map[string]string // names, by call id
	err      error
}

// A part says where a value stands.
type part struct {
	node *node
	turn uint64 // the chain up to and with its message
	tool string // that it is the input or result of
	side string
}

// A place is what a value inherits from the objects around it.
type place struct {
	role trace.Role
	tool string
}

var (
	// structure lists the keys under which the protocols nest their own objects.
	structure = wordset.Of("content system instructions tools functions function custom tool_calls function_call tool_choice source summary " +
		"output citations annotations cache_control reasoning_details thinking_blocks extra_content google thinking reasoning text format " +
		"response_format json_schema stream_options output_config include conversation prompt")
	// identifiers lists the keys whose values name a part of the protocol, a tool or a model.
	identifiers = wordset.Of("type role id model status tool_call_id tool_use_id call_id item_id previous_response_id conversation ttl include " +
		"tool_choice media_type phase effort reasoning_effort service_tier prompt_cache_key")
	// seals lists the keys of opaque values that the provider must get back exactly.
	seals = wordset.Of("signature thought_signature encrypted_content encrypted_index")
	media = wordset.Of("image image_url input_image input_audio audio file input_file video video_url computer_screenshot container_upload")
	// roles gives the role of a message's role, and of a block's type.
	roles = map[string]trace.Role{
		"system": trace.System, "developer": trace.System, "user": trace.User, "assistant": trace.Answer, "tool": trace.ToolResult,
		"function": trace.ToolResult, "tool_result": trace.ToolResult, "document": trace.ToolResult, "search_result": trace.ToolResult,
		"thinking": trace.Reasoning, "redacted_thinking": trace.Reasoning, "reasoning": trace.Reasoning,
	}
)

func isIdentifier(text string) bool {
	return len(text) <= 200 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/") == ""
}

// isName is isIdentifier less what could be a card, phone or identity number.
func isName(text string) bool {
	return isIdentifier(text) && (len(text) < 7 || strings.Trim(text, "0123456789-./") != "")
}

// read sorts a body. Supplied, if not nil, is a message that the gateway added.
func (r *request) read(body, supplied *node) error {
	r.chain, r.tools = sha256.New(), map[string]string{}
	preamble := []string{"tools", "functions", "system", "instructions", "previous_response_id"}
	for _, key := range preamble {
		if n := body.get(key); n != nil {
			role := trace.System
			if n.key == "tools" || n.key == "functions" {
				role = trace.ToolDescription
			}
			r.member(n, n.key, place{role: role})
		}
	}
	_, _ = io.WriteString(r.chain, body.str("previous_response_id"))
	r.endTurn(0)
	history := cmp.Or(body.get("messages"), body.get("input"))
	r.readHistory(history, supplied)
	r.prefixes = append(r.prefixes, [sha256.Size]byte(r.chain.Sum(nil)))
	for _, n := range append(slices.Clip(body.kids), supplied) {
		if from := len(r.parts); n != nil && n != history && !slices.Contains(preamble, n.key) {
			r.chain.Reset()
			if n == supplied {
				r.object(n, place{role: trace.ToolResult})
			} else {
				r.member(n, n.key, place{role: trace.Other})
			}
			r.endTurn(from)
		}
	}
	return r.err
}

func (r *request) readHistory(history, supplied *node) {
	if history != nil && !history.isList() {
		from := len(r.parts)
		r.value(history, history.key, place{role: trace.User})
		r.endTurn(from)
		return
	}
	for _, message := range history.members() {
		if message == supplied {
			continue
		}
		if role := message.str("role"); role == "assistant" || role == "" {
			r.prefixes = append(r.prefixes, [sha256.Size]byte(r.chain.Sum(nil)))
		}
		from := len(r.parts)
		r.member(message, "content", place{role: trace.User})
		r.endTurn(from)
	}
}

func (r *request) endTurn(from int) {
	if from < len(r.parts) {
		turn := binary.BigEndian.Uint64(r.chain.Sum(nil))
		for i := from; i < len(r.parts); i++ {
			r.parts[i].turn = turn
		}
	}
}

// member sorts the value under key.
func (r *request) member(n *node, key string, at place) {
	switch {
	case !isIdentifier(key):
		r.err = invalid("a field has a name that is not a plain identifier")
	case n.isList() && structure[key]:
		for _, item := range n.kids {
			r.member(item, key, at)
		}
	case n.isObject() && structure[key] && (key != "output" && key != "content" || n.get("type") != nil || n.get("role") != nil && at.role == trace.User):
		r.object(n, at)
	case n.isString() && (identifiers[key] && isName(n.text()) || seals[key] && !strings.Contains(n.raw, " ") || n.raw == `""`):
	case !n.isString() && !n.isList() && !n.isObject() && (len(n.raw) < 7 || n.raw[1] == '.' || key == "seed"): // a setting
	default:
		r.value(n, key, at)
	}
}

func (r *request) value(n *node, key string, at place) {
	if key == "reasoning_content" || key == "reasoning" {
		at.role = trace.Reasoning
	}
	r.values = append(r.values, pipeline.Value{JSON: n.raw, Field: key, Role: at.role})
	r.parts = append(r.parts, part{node: n, tool: at.tool, side: sideOf(at.role)})
	if n.changed {
		r.values[len(r.values)-1].JSON = n.String()
	}
	_, _ = io.WriteString(r.chain, string(at.role))
	_, _ = io.WriteString(r.chain, r.values[len(r.values)-1].JSON)
}

func sideOf(role trace.Role) string {
	if role == trace.ToolResult {
		return toolResult
	}
	return input
}

func (r *request) object(n *node, at place) {
	kind := n.str("type")
	at = r.enter(n, kind, at)
	source := n.get("source").str("type")
	if at.role != trace.ToolDescription && media[kind] || kind == "document" && source != "" && source != "text" && source != "content" {
		r.media = append(r.media, part{tool: at.tool, side: sideOf(at.role)})
		return
	}
	signed := at.role == trace.Reasoning && (n.str("signature") != "" || n.str("encrypted_content") != "" || n.str("data") != "")
	namesTool := at.role == trace.ToolArguments || at.role == trace.ToolDescription || at.role == trace.Other || roles[n.str("role")] == trace.ToolResult
	for _, kid := range n.kids {
		switch {
		case signed && (kid.key == "thinking" || kid.key == "text" || kid.key == "summary" || kid.key == "content" || kid.key == "data"):
		case kid.key == "name" && namesTool && kid.isString() && isName(kid.text()):
		case kid.key == "images" && kid.isList():
			r.media = append(r.media, part{tool: at.tool, side: sideOf(at.role)})
		default:
			r.member(kid, kid.key, at)
		}
	}
}

// enter returns the place of an object's members. What is in a tool's result stays that.
func (r *request) enter(n *node, kind string, at place) place {
	call := cmp.Or(n.str("call_id"), n.str("tool_call_id"), n.str("tool_use_id"), n.str("id"))
	name := cmp.Or(n.get("function").str("name"), n.str("name"))
	switch role := cmp.Or(roles[n.str("role")], roles[strings.Split(kind, ".")[0]]); {
	case at.role == trace.ToolResult || at.role == trace.ToolDescription || at.role == trace.Other:
	case strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "_call") || n.get("function") != nil || n.key == "function_call":
		r.tools[call], at = name, place{trace.ToolArguments, name}
	case role == trace.ToolResult || strings.HasSuffix(kind, "_call_output") || strings.HasSuffix(kind, "_tool_result"):
		at = place{trace.ToolResult, r.tools[call]}
	case role != "":
		at.role = role
	}
	return at
}

// question returns the text of the last message that has words of the user's.
func (r *request) question() string {
	var texts []string
	var turn uint64
	for i, v := range slices.Backward(r.values) {
		if v.Role == trace.User && (len(texts) == 0 || r.parts[i].turn == turn) {
			texts, turn = append(texts, r.parts[i].text()), r.parts[i].turn
		}
	}
	slices.Reverse(texts)
	return strings.Join(texts, "\n")
}

// text returns all the strings of a part.
func (p part) text() string {
	var texts []string
	p.node.eachString(func(n *node) { texts = append(texts, n.text()) })
	return strings.Join(texts, "\n")
}

// hasResult reports whether a tool has answered since the user last spoke.
func (r *request) hasResult() bool {
	for _, v := range slices.Backward(r.values) {
		if v.Role == trace.User || v.Role == trace.ToolResult {
			return v.Role == trace.ToolResult
		}
	}
	return false
}
