package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// indexOf returns an index as JSON, and 0 if it is not a number.
func indexOf(n *node, key string) string {
	if index := n.get(key).String(); index != "" && strings.Trim(index, "0123456789") == "" {
		return index
	}
	return "0"
}

// chatEvent relays a chunk of a chat completion.
func (s *stream) chatEvent(chunk *node) error {
	for _, choice := range chunk.get("choices").members() {
		group, delta := indexOf(choice, "index"), choice.get("delta")
		wrap := func(member string) string {
			return fmt.Sprintf(`{"id":%s,"object":"chat.completion.chunk","created":%s,"model":%s,"choices":[{"index":%s,"delta":{%s},"finish_reason":null}]}`,
				quote(chunk.str("id")), indexOf(chunk, "created"), quote(chunk.str("model")), group, member)
		}
		for _, key := range []string{"reasoning_content", "reasoning", "content", "refusal"} {
			if err := s.chatText(group, delta.get(key), wrap); err != nil {
				return err
			}
		}
		for _, n := range delta.get("tool_calls").members() {
			if err := s.chatCall(group, n, wrap); err != nil {
				return err
			}
		}
		if delta.get("function_call").isObject() {
			if err := s.chatCall(group, delta, wrap); err != nil {
				return err
			}
		}
		if choice.str("finish_reason") != "" {
			if err := s.end(func(c *channel) bool { return c.group == group }); err != nil {
				return err
			}
		}
	}
	return s.visit(chunk)
}

func (s *stream) chatText(group string, delta *node, wrap func(string) string) error {
	if delta.text() == "" {
		return nil
	}
	kind := asideText
	if delta.key == "content" || delta.key == "refusal" {
		kind = answerText
		if err := s.end(func(c *channel) bool { return c.group == group && c.kind == asideText }); err != nil {
			return err
		}
	}
	return s.push(s.channel(group, delta.key, kind), delta, func(text string) string { return wrap(quote(delta.key) + ":" + quote(text)) })
}

func (s *stream) chatCall(group string, n *node, wrap func(string) string) error {
	function, index := cmp.Or(n.get("function"), n.get("custom"), n.get("function_call")), indexOf(n, "index")
	c := s.channel(group, index, callArguments)
	if id := n.str("id"); id != "" && c.call.id != "" && id != c.call.id { // some servers give every call the index 0
		c.name += "/" + c.call.id
		if s.waiting[group+"/"+index] {
			s.waiting[group+"/"+c.name] = true
			delete(s.waiting, group+"/"+index)
		}
		c = s.channel(group, index, callArguments)
	}
	// Clients take the start of a call for the end of what came before it.
	if c.wrap == nil {
		if err := s.end(func(other *channel) bool {
			return other.group == group && other != c && (other.kind != callArguments || json.Valid([]byte(other.raw.String())))
		}); err != nil {
			return err
		}
	}
	c.call.id, c.call.name = cmp.Or(c.call.id, n.str("id")), c.call.name+function.str("name")
	if !c.closed {
		s.expect(group+"/"+index, c.call)
	}
	if function == nil {
		return nil
	}
	key := "arguments"
	if function.finished = true; function.key == "custom" {
		key = "input"
	}
	if arguments := function.get(key); !arguments.isNull() && !arguments.isString() {
		arguments.set(quote(arguments.raw))
	}
	return s.push(c, function.get(key), func(text string) string {
		member := fmt.Sprintf(`%q:{%q:%s}`, function.key, key, quote(text))
		if function.key != "function_call" {
			member = fmt.Sprintf(`"tool_calls":[{"index":%s,%s}]`, index, member)
		}
		return wrap(member)
	})
}

// messagesEvent relays an event of Anthropic's.
func (s *stream) messagesEvent(event *node) (err error) {
	group := indexOf(event, "index")
	wrap := func(kind, key string) func(string) string {
		return func(text string) string {
			return fmt.Sprintf(`{"type":"content_block_delta","index":%s,"delta":{"type":%q,%q:%s}}`, group, kind, key, quote(text))
		}
	}
	start, delta := event.get("content_block"), event.get("delta")
	switch kind := event.str("type"); {
	case start.str("type") == "text":
		err = s.push(s.channel(group, "text", answerText), start.get("text"), wrap("text_delta", "text"))
	case start != nil && argumentsOf(start) != nil && len(start.get("input").members()) == 0:
		c := s.channel(group, "input", callArguments)
		c.call, c.wrap, start.finished = callOf(start), wrap("input_json_delta", "partial_json"), true
		s.expect(group+"/input", c.call)
	case delta.str("type") == "text_delta":
		err = s.push(s.channel(group, "text", answerText), delta.get("text"), wrap("text_delta", "text"))
	case delta.str("type") == "input_json_delta":
		err = s.push(s.channel(group, "input", callArguments), delta.get("partial_json"), wrap("input_json_delta", "partial_json"))
	case delta.str("type") == "thinking_delta" || delta.str("type") == "signature_delta":
		s.outcome.thoughts = append(s.outcome.thoughts, delta.str("thinking"))
		return nil
	case kind == "content_block_stop":
		err = s.end(func(c *channel) bool { return c.group == group })
	case kind == "message_delta" || kind == "message_stop":
		err = s.end(everyChannel)
	}
	if err != nil {
		return err
	}
	return s.visit(event)
}

// responsesEvent relays an event of the Responses API.
func (s *stream) responsesEvent(event *node) (err error) {
	kind, group := event.str("type"), indexOf(event, "output_index")
	subject, isDelta := strings.CutSuffix(kind, ".delta")
	isCall := strings.Contains(kind, "_call_arguments.") || strings.Contains(kind, "_call_input.")
	switch item := event.get("item"); {
	case strings.HasPrefix(kind, "response.reasoning"):
		return nil
	case kind == "response.output_item.added" && argumentsOf(item) != nil:
		s.calls[group], item.finished = callOf(item), true
		s.expect(group, s.calls[group])
		if arguments := argumentsOf(item); arguments.isString() { // they come again, whole
			arguments.setText("")
		} else {
			s.restoreAll(arguments)
		}
	case isDelta && event.get("delta").isString():
		err = s.responsesDelta(event, subject, group, isCall)
	case strings.HasSuffix(kind, ".done"):
		err = s.end(func(c *channel) bool { return c.group == group })
		if arguments := cmp.Or(event.get("arguments"), event.get("input")); isCall && arguments.isString() && err == nil {
			c := s.calls[group]
			c.arguments, event.finished = arguments.text(), true
			return replaceText(arguments, func(string) (string, error) { return s.call(c) })
		}
		if kind == "response.output_item.done" {
			delete(s.waiting, group)
		}
	case kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed":
		err = s.end(everyChannel)
		clear(s.waiting)
	}
	if err := cmp.Or(err, s.remember(event.get("response"))); err != nil {
		return err
	}
	return s.visit(event)
}

func (s *stream) responsesDelta(event *node, subject, group string, isCall bool) error {
	kind := asideText
	if isCall {
		kind = callArguments
	} else if subject == "response.output_text" || subject == "response.refusal" {
		kind = answerText
	}
	c := s.channel(group, subject+indexOf(event, "content_index"), kind)
	c.call = s.calls[group]
	return s.push(c, event.get("delta"), func(text string) string {
		again := literal(event.String())
		again.get("delta").setText(text)
		return again.String()
	})
}
