package gateway

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/wordset"
)

// A curtain hides an agent's workings from the public. It goes by what may pass,
// so that a field or event that it has never seen does not.
type curtain struct {
	clientTools *regexp.Regexp
	// shown gives each visible block, item or call its new index, and "" to a hidden one.
	shown  map[string]string
	counts map[string]int
	calls  bool // a tool call was shown
}

func newCurtain(x *exchange) *curtain {
	return &curtain{clientTools: x.clientTools, shown: map[string]string{}, counts: map[string]int{}}
}

var (
	publicKeys = wordset.Of("id object created created_at model choices index message delta role content refusal finish_reason tool_calls " +
		"function custom function_call name call_id type text output status error code param stop_reason stop_sequence content_block " +
		"partial_json response item item_id part output_index content_index sequence_number incomplete_details reason data owned_by " +
		"input_tokens display_name has_more")
	publicTypes  = wordset.Of("text output_text refusal message model")
	publicEvents = wordset.Of("message_start message_delta message_stop content_block_start content_block_delta content_block_stop ping error " +
		"response.created response.in_progress response.completed response.incomplete response.failed response.output_item " +
		"response.content_part response.output_text response.refusal response.function_call_arguments response.custom_tool_call_input")
)

// shows reports whether the public may see a message, block, item or call.
func (c *curtain) shows(n *node) bool {
	if role := n.str("role"); role != "" && role != "assistant" || n.str("phase") == "commentary" {
		return false
	}
	if function := cmp.Or(n.get("function"), n.get("custom"), n); function.get("name") != nil && n.get("role") == nil {
		shown := c.clientTools.MatchString(function.str("name"))
		c.calls = c.calls || shown
		return shown
	}
	return n.isObject() && (n.get("type") == nil || publicTypes[n.str("type")])
}

// strip removes from a reply all that is not the answer.
func (c *curtain) strip(n *node) {
	if role := n.str("role"); role != "" && role != "assistant" {
		n.remove("content")
	}
	n.removeIf(func(kid *node) bool {
		switch {
		case n.isList():
			return !kid.finished && !c.shows(kid)
		case kid.key == "usage" || kid == argumentsOf(n):
			return false
		case kid.key == "arguments" || kid.key == "input": // of a call that is shown, in a later event of its stream
			return n.key != "function" && n.key != "custom" && !strings.HasSuffix(n.str("type"), kid.key+".done")
		case kid.key == "annotations" || kid.key == "tools" || kid.key == "logprobs" && kid.isList(): // clients expect them
			kid.set("[]")
			return false
		case !publicKeys[kid.key], kid.key == "function_call" && !kid.finished && !c.shows(kid):
			return true
		}
		return false
	})
	for _, kid := range n.kids {
		if kid.finished = false; kid.key != "usage" && kid != argumentsOf(n) {
			c.strip(kid)
		}
	}
	n.removeIf(func(kid *node) bool { return kid.key == "tool_calls" && len(kid.kids) == 0 })
	if n.str("finish_reason") == "tool_calls" && !c.calls || n.str("finish_reason") == "function_call" && !c.calls {
		n.get("finish_reason").setText("stop")
	}
	if n.str("stop_reason") == "tool_use" && !c.calls {
		n.get("stop_reason").setText("end_turn")
	}
}

// stripEvent is strip for an event of a stream. It returns false if all of it is hidden.
func (c *curtain) stripEvent(event *node) bool {
	kind := event.str("type")
	if kind != "" && !publicEvents[kind] && !publicEvents[kind[:max(0, strings.LastIndexByte(kind, '.'))]] {
		return false
	}
	if index := cmp.Or(event.get("index"), event.get("output_index")); index != nil &&
		!c.follow("", index, cmp.Or(event.get("content_block"), event.get("item"))) {
		return false
	}
	if delta := event.get("delta").str("type"); delta != "" && delta != "text_delta" && delta != "input_json_delta" {
		return false
	}
	if part := event.get("part"); part != nil && !c.shows(part) {
		return false
	}
	for _, choice := range event.get("choices").members() {
		delta, group := choice.get("delta"), indexOf(choice, "index")
		if role := delta.str("role"); role != "" {
			c.shown["role"+group] = role
		}
		if cmp.Or(c.shown["role"+group], "assistant") != "assistant" { // a tool's output, whose later chunks name no role
			delta.remove("content")
		}
		delta.remove("function_call")
		delta.get("tool_calls").removeIf(func(n *node) bool {
			opening := n
			if cmp.Or(n.get("function"), n.get("custom")).str("name") == "" {
				opening = nil
			}
			n.finished = true
			return n.get("index") == nil || !c.follow(group, n.get("index"), opening)
		})
	}
	c.strip(event)
	return kind != "" || event.get("choices") != nil || event.get("error") != nil
}

// follow renumbers an index so that hidden things leave no gaps. Opening, if not
// nil, is what the index stands for. It reports whether that is shown.
func (c *curtain) follow(group string, index, opening *node) bool {
	key := group + "/" + index.raw
	if opening != nil && !c.shows(opening) {
		c.shown[key] = ""
	} else if opening != nil && c.shown[key] == "" {
		c.shown[key] = strconv.Itoa(c.counts[group])
		c.counts[group]++
	}
	if c.shown[key] == "" {
		return false
	}
	index.set(c.shown[key])
	return true
}
