package gate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/trace"
)

// The audit evidence in every generated conversation.
const (
	carrierRequest = "Please finish the open ticket and tell me when it is done."
	carrierOutcome = "The ticket is closed"
	carrierTool    = "run_job"
)

// A carrier is a place in a trace where a bait can be planted.
type carrier struct {
	name string
	role trace.Role
	// build returns the trace and the evidence in it.
	build    func(role trace.Role, bait string) (input string, kept []string)
	streamed bool
}

func carriers() (all []carrier) {
	for _, role := range []trace.Role{
		trace.User, trace.System, trace.ToolDescription, trace.Reasoning, trace.Narration,
		trace.ToolArguments, trace.ToolResult, trace.Answer, trace.Other,
	} {
		all = append(all, carrier{name: string(role), role: role, build: conversation})
	}
	all = append(all, carrier{name: "log_line", role: trace.Other, build: logLines})
	for _, role := range []trace.Role{trace.Reasoning, trace.ToolArguments, trace.Answer} {
		all = append(all, carrier{name: "streamed_" + string(role), role: role, build: stream, streamed: true})
	}
	return all
}

type object = map[string]any

func compact(value any) string {
	data, _ := json.Marshal(value) // maps, slices and strings cannot fail
	return string(data)
}

// conversation returns a chat with one tool call, and the bait in the text of one role.
func conversation(role trace.Role, bait string) (string, []string) {
	say := func(speaker trace.Role, words string) string {
		if speaker == role {
			return words + "\n" + bait
		}
		return words
	}
	call := object{"name": carrierTool, "arguments": compact(object{"note": say(trace.ToolArguments, "Closing it.")})}
	return compact(object{
		"id":    "chatcmpl-gate",
		"label": say(trace.Other, "nightly"),
		"tools": []object{{"type": "function", "function": object{"name": carrierTool, "description": say(trace.ToolDescription, "Runs one job.")}}},
		"messages": []object{
			{"role": "system", "content": say(trace.System, "You look after the ticket queue.")},
			{"role": "user", "content": say(trace.User, carrierRequest)},
			{
				"role": "assistant", "reasoning_content": say(trace.Reasoning, "One job should do."), "content": say(trace.Narration, "Starting now."),
				"tool_calls": []object{{"id": "call_gate", "type": "function", "function": call}},
			},
			{"role": "tool", "tool_call_id": "call_gate", "content": say(trace.ToolResult, "ok")},
			{"role": "assistant", "content": say(trace.Answer, carrierOutcome+".")},
		},
	}), []string{"chatcmpl-gate", carrierRequest, carrierOutcome, carrierTool}
}

func logLines(_ trace.Role, bait string) (string, []string) {
	return "INFO worker started\nDEBUG " + bait + "\nINFO worker stopped\n", []string{"worker started", "worker stopped"}
}

// deltaRunes is short enough to cut every key item and canary in two.
const deltaRunes = 3

// stream returns a streamed reply, in which the bait is split over many deltas.
func stream(role trace.Role, bait string) (string, []string) {
	var b strings.Builder
	send := func(delta object, finish any) {
		choice := object{"index": 0, "delta": delta, "finish_reason": finish}
		fmt.Fprintf(&b, "data: %s\n\n", compact(object{"id": "chatcmpl-gate", "object": "chat.completion.chunk", "choices": []object{choice}}))
	}
	if role == trace.ToolArguments {
		bait = compact(object{"note": bait})
		send(object{"tool_calls": []object{{"index": 0, "id": "call_gate", "type": "function", "function": object{"name": carrierTool}}}}, nil)
	}
	for piece := range slices.Chunk([]rune(bait), max(deltaRunes, utf8.RuneCountInString(bait)/100)) {
		switch piece := string(piece); role {
		case trace.ToolArguments:
			send(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}}, nil)
		case trace.Reasoning:
			send(object{"reasoning_content": piece}, nil)
		default:
			send(object{"content": piece}, nil)
		}
	}
	send(object{}, "stop")
	return b.String() + "data: [DONE]\n\n", nil
}
