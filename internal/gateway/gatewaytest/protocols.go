package gatewaytest

import (
	"encoding/json"
	"fmt"
	"maps"
)

func with(base, more object) object {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func (w *writer) chat() {
	head := object{"id": "chatcmpl-" + w.id, "object": "chat.completion.chunk", "created": 1, "model": "mock"}
	chunk := func(delta object, finish any) {
		w.event("", with(head, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
	}
	message, finish := object{"role": "assistant", "content": w.Text}, "stop"
	chunk(object{"role": "assistant", "content": ""}, nil)
	for _, piece := range w.cut(w.Thought) {
		message["reasoning_content"] = w.Thought
		chunk(object{"reasoning_content": piece}, nil)
	}
	for _, piece := range w.cut(w.Text) {
		chunk(object{"content": piece}, nil)
	}
	var calls []object
	for i, c := range w.Calls {
		call := object{"id": w.callID(i), "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}}
		calls, finish = append(calls, call), "tool_calls"
		message["tool_calls"] = calls
		chunk(object{"tool_calls": []object{with(call, object{"index": i, "function": object{"name": c.Name, "arguments": ""}})}}, nil)
		for _, piece := range w.cut(c.Arguments) {
			chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	if chunk(object{}, finish); w.streams {
		fmt.Fprint(w.w, "data: [DONE]\n\n")
	}
	w.whole(with(head, object{
		"object": "chat.completion", "choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{"prompt_tokens": 31, "completion_tokens": 9, "total_tokens": 40},
	}))
}

func (w *writer) messages() {
	usage := object{"input_tokens": 31, "output_tokens": 9}
	head := object{"id": "msg_" + w.id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage}
	w.event("message_start", object{"message": head})
	blocks, stop := []object{}, "end_turn"
	block := func(whole, empty object, kind, key, text string) {
		index := len(blocks)
		w.event("content_block_start", object{"index": index, "content_block": with(whole, empty)})
		for _, piece := range w.cut(text) {
			w.event("content_block_delta", object{"index": index, "delta": object{"type": kind, key: piece}})
		}
		if whole["signature"] != nil {
			w.event("content_block_delta", object{"index": index, "delta": object{"type": "signature_delta", "signature": Signature}})
		}
		w.event("content_block_stop", object{"index": index})
		blocks = append(blocks, whole)
	}
	if w.Thought != "" {
		block(object{"type": "thinking", "thinking": w.Thought, "signature": Signature}, object{"thinking": "", "signature": ""}, "thinking_delta", "thinking", w.Thought)
	}
	if w.Text != "" {
		block(object{"type": "text", "text": w.Text}, object{"text": ""}, "text_delta", "text", w.Text)
	}
	for i, c := range w.Calls {
		stop = "tool_use"
		whole := object{"type": "tool_use", "id": w.callID(i), "name": c.Name, "input": json.RawMessage(c.Arguments)}
		block(whole, object{"input": object{}}, "input_json_delta", "partial_json", c.Arguments)
	}
	w.event("message_delta", object{"delta": object{"stop_reason": stop, "stop_sequence": nil}, "usage": usage})
	w.event("message_stop", object{})
	w.whole(with(head, object{"content": blocks, "stop_reason": stop}))
}

func (w *writer) responses() {
	head := object{"id": "resp_" + w.id, "object": "response", "created_at": 1, "model": "mock", "status": "in_progress", "output": []object{}, "tools": []object{}}
	w.event("response.created", object{"response": head})
	items := []object{}
	item := func(whole, empty object, fill func(at object)) {
		w.event("response.output_item.added", object{"output_index": len(items), "item": with(whole, empty)})
		fill(object{"output_index": len(items), "item_id": whole["id"]})
		w.event("response.output_item.done", object{"output_index": len(items), "item": whole})
		items = append(items, whole)
	}
	text := func(subject string, at object, key, text string) {
		for _, piece := range w.cut(text) {
			w.event(subject+".delta", with(at, object{"delta": piece}))
		}
		w.event(subject+".done", with(at, object{key: text}))
	}
	if w.Thought != "" {
		whole := object{"type": "reasoning", "id": "rs_" + w.id, "summary": []object{{"type": "summary_text", "text": w.Thought}}, "encrypted_content": Signature}
		item(whole, object{"summary": []object{}}, func(at object) {
			at["summary_index"] = 0
			w.event("response.reasoning_summary_part.added", with(at, object{"part": object{"type": "summary_text", "text": ""}}))
			text("response.reasoning_summary_text", at, "text", w.Thought)
		})
	}
	if w.Text != "" {
		part := object{"type": "output_text", "text": w.Text, "annotations": []object{}}
		item(object{"type": "message", "id": "msg_" + w.id, "role": "assistant", "status": "completed", "content": []object{part}}, object{"content": []object{}}, func(at object) {
			at["content_index"] = 0
			w.event("response.content_part.added", with(at, object{"part": with(part, object{"text": ""})}))
			text("response.output_text", with(at, object{"logprobs": []object{}}), "text", w.Text)
			w.event("response.content_part.done", with(at, object{"part": part}))
		})
	}
	for i, c := range w.Calls {
		whole := object{"type": "function_call", "id": "fc_" + w.callID(i), "call_id": w.callID(i), "name": c.Name, "arguments": c.Arguments}
		item(whole, object{"arguments": ""}, func(at object) { text("response.function_call_arguments", at, "arguments", c.Arguments) })
	}
	response := with(head, object{"status": "completed", "output": items, "usage": object{"input_tokens": 31, "output_tokens": 9, "total_tokens": 40}})
	w.event("response.completed", object{"response": response})
	w.whole(response)
}
