package format

import "strings"

// A shape is a kind of object, such as a message, a tool call or a span.
type shape struct {
	role      role            // of its content keys
	fields    map[string]rule // keys that mean something of their own here
	is        aspect
	onlyMarks bool
	rank      int // among an object's discriminators the highest wins, and then the last
}

// A keyedShape is what a word says of its object under one key.
type keyedShape struct {
	key   string
	shape *shape
}

type aspect uint16

const (
	aCall     aspect = 1 << iota // its name is a tool's, and its id a call's
	aFragment                    // its content is a piece of a stream
	anEnd                        // it closes a stream
	aFinal                       // its answer is final
	aStep                        // its assistant text comes with a tool call
	aSubAgent                    // its user is another agent
	aThread                      // it is a span, in no order with its neighbours
	aHeader                      // it starts a session
	aSecret                      // its data or value is secret
	aBuffer                      // its data is the value of the key above it
	aLogLine                     // its content is a line of plain text
	anEvent                      // its id is its own, not its stream's
)

// shapeKeys holds the keys in any shape's fields.
var shapeKeys = map[string]bool{}

func as(role role) rule { return rule{role: role} }

func newShape(role role, is aspect, fields ...row) *shape {
	s := &shape{role: role, is: is, fields: index(fields), rank: 1}
	for name := range s.fields {
		shapeKeys[name] = true
	}
	return s
}

func (s *shape) ranked(rank int) *shape {
	s.rank = rank
	return s
}

// holding makes a shape that gives a role to some keys, and says nothing of the rest.
func holding(keys string, role role) *shape { return newShape(noRole, 0, row{keys, as(role)}) }

// mark makes a shape that adds its aspects and leaves the rest to others.
func mark(is aspect) *shape { return &shape{is: is, onlyMarks: true} }

const (
	inputKeys = "input inputs input.value mlflow.spanInputs traceloop.entity.input langfuse.observation.input parameters params " +
		"command commands cmd action query code title changes locations parsed_cmd command_actions invocation"
	loggedKeys = "content text value data preview"
	outputKeys = "output outputs output.value mlflow.spanOutputs traceloop.entity.output langfuse.observation.output " +
		"result results response return_value details extras statuses agent_statuses"
)

var (
	toolFields = []row{{inputKeys + " prompt", as(roleToolArguments)}, {outputKeys, as(roleToolResult)}}
	described  = row{"description", as(roleToolDescription)}
	callFields = append([]row{described, {"metadata", as(roleToolResult)}}, toolFields...)

	assistant = newShape(roleAnswer, 0)
	call      = newShape(roleToolArguments, aCall, callFields...)
	// chain is a span or run whose input and output could be anything.
	chain = newShape(noRole, aThread, row{inputKeys + " " + outputKeys, rule{is: thread}}).ranked(0)
	// turn is one thought and action in a SWE-agent trajectory.
	turn   = newShape(noRole, aStep, row{"action", as(roleToolArguments)}, row{"response", as(roleNarration)})
	result = newShape(roleToolResult, aCall, callFields...)

	// definition is an object with parameters, and schema is those parameters.
	definition = newShape(noRole, 0, row{"description", anywhere}, row{"parameters", rule{is: everywhere, shape: schema}}).ranked(-1)
	schema     = newShape(noRole, 0, row{"properties", anywhere})
	spec       = newShape(noRole, 0, described, row{"arguments", rule{role: roleToolArguments, shape: schema}}).ranked(-1) // of what is only called a tool
	anywhere   = rule{role: roleToolDescription, is: everywhere}

	prompt  = newShape(roleSystem, 0, row{"args description", as(roleSystem)}).ranked(2)
	thought = newShape(roleReasoning, 0, thoughtFields).ranked(3)

	// systemTurn is a prompt beyond doubt, where the source or type "system" may be that of any notice.
	systemTurn = newShape(roleSystem, 0, row{"args description", as(roleSystem)}).ranked(2)

	// likelyDelta is an event whose type only suggests a stream: a "chunk" may be a document's.
	likelyDelta = newShape(noRole, 0, row{"content text data", rule{is: content | fragment}}).ranked(-2)

	// The shapes of log entries whose message says what stands beside it.
	logsPrompt  = newShape(noRole, 0, row{loggedKeys + " prompt", rule{role: roleSystem, is: prose}}).ranked(-1)
	logsThought = newShape(noRole, 0, row{loggedKeys, rule{role: roleReasoning, is: prose}}).ranked(-1)

	thoughtFields = row{"summary summaries summary_text raw_content args think msg detail details description encrypted_value", as(roleReasoning)}
)

// streamOf makes the shape of an event whose name is too common to say more than
// that the given keys, if it has them, hold a piece of the answer.
func streamOf(keys string) *shape {
	return newShape(noRole, 0, row{keys, rule{role: roleAnswer, is: streamed}}).ranked(-2)
}

// shapeByStem returns the shape of a type that has no row, such as agent.thinking, or nil.
func shapeByStem(name string) *shape {
	switch has := func(stem string) bool { return strings.Contains(name, stem) }; {
	case name == "think" || has("reasoning") || has("thinking") || has("thought"):
		return thought
	case has("system") && (has("prompt") || has("message") || has("instruction")):
		return prompt
	case strings.HasSuffix(name, "delta") || strings.HasSuffix(name, "chunk") || strings.HasSuffix(name, "token") || name == "stream":
		return likelyDelta
	}
	return nil
}

// namesType reports whether a discriminator holds a type, where others may hold the name of an agent.
func namesType(key string) bool {
	return strings.HasSuffix(key, "type") || strings.HasSuffix(key, "kind") || strings.HasPrefix(key, "event") || keyRules[key].is&hints != 0
}

// shapeRows maps the value of a discriminator (a key with the trait tells) to a
// shape. A name of the form key=value holds for that key alone, and key=* for any
// value of it but null, false and an empty list.
var shapeRows = []struct {
	names string
	shape *shape
}{
	// Messages, in model APIs, LangChain, Codex, OpenHands and OpenTelemetry events.
	{"system developer SystemMessage system_prompt system-prompt gen_ai.system.message action=system author=system role_at_backend=system obj=system", prompt},
	{"role=system speaker=system prompt_type=system", systemTurn},
	{"role=0", newShape(noRole, 0, row{"content", rule{role: roleSystem, is: direct, shape: holding("text", roleSystem)}})}, // the first of an enum, as in VS Code
	{"user human HumanMessage user_message user-prompt gen_ai.user.message user_message_chunk queue-operation session/prompt " +
		"user.message user_input author=user say=task say=user_feedback",
		newShape(roleUser, 0, row{"args params prompt", rule{is: content}})},
	{"assistant model ai gpt bot gemini source=agent role=agent chatbot AIMessage agent_message assistant_message output_text ChatGeneration " +
		"gen_ai.assistant.message gen_ai.choice response.output_text.done response.refusal.done author=assistant apiMessage type=model_output",
		newShape(roleAnswer, 0, row{"args refusal", rule{is: content}}, row{"action", as(roleToolArguments)})},
	{"type=result action=finish FinishAction FinishObservation type=final_answer say=completion_result",
		newShape(roleAnswer, aFinal, row{"result args", rule{is: content}}).ranked(2)},
	{"action=FinalAnswer", newShape(roleAnswer, aFinal, row{"action_input", rule{is: content}})},
	{"thinking reasoning redacted_thinking summary_text reasoning_text agent_reasoning agent_reasoning_raw_content thought=true is_thought=true type=think type=thought ThoughtEvent say=reasoning thinking_end " +
		"role=Orchestrator(thought) channel=analysis action=think ThinkAction reasoning.text reasoning.summary reasoning.encrypted " +
		"response.reasoning_summary_text.done response.reasoning_text.done", thought},
	{"assistant.message TextMessage ToolCallSummaryMessage", newShape(roleAnswer, anEnd|anEvent).ranked(0)},
	{"RunCompleted TeamRunCompleted", newShape(roleAnswer, anEnd|aFinal)},
	{"MemoryQueryEvent user_editable_context", newShape(roleMemory, 0, row{"user_profile", as(roleMemory)}).ranked(2)},
	{"foundation_model=*", newShape(noRole, 0, row{"instruction", as(roleSystem)}).ranked(0)},
	{"model_input_messages=* is_final_answer=true", newShape(noRole, 0, row{"plan", as(roleReasoning)}, row{"code_action", as(roleToolArguments)},
		row{"observations", as(roleToolResult)}, row{"action_output", rule{role: roleAnswer, is: direct}}).ranked(0)},

	// Coding agents.
	{"isMeta=* isSynthetic=*", newShape(roleSystem, 0).ranked(2)},
	{"isCompactSummary=* nested_memory", newShape(roleMemory, 0).ranked(2)},
	{"type=compaction context.apply_compaction", newShape(roleMemory, 0, row{"summary context_summary", as(roleMemory)}).ranked(2)},
	{"agent.end", newShape(noRole, 0, row{"markdown", rule{shape: holding("content", roleMemory)}})},
	{"say=api_req_started", newShape(noRole, 0, row{"text", rule{shape: holding(turnField, roleToolResult)}})},
	{"skill_listing", newShape(roleSystem, 0)},
	{"invoked_skills InvokeSkillObservation", newShape(noRole, 0, row{"skills content", rule{role: roleSkill, is: load}})},
	{"skill.invoked", newShape(noRole, 0, row{"data", rule{shape: newShape(noRole, 0, row{"content description", rule{role: roleSkill, is: load}}).ranked(3)}})},
	{"tool.execution_start tool.execution_complete", newShape(noRole, 0, row{"data", rule{shape: call}})},
	{"subtype=init subtype=compact_boundary subtype=local_command subtype=api_error subtype=informational",
		newShape(roleOther, 0).ranked(3)},
	{"subtype=task_started agent_progress", newShape(noRole, aSubAgent, row{"prompt description", as(roleToolArguments)}).ranked(3)},
	{"parent_tool_use_id=* isSidechain=*", mark(aSubAgent)},
	{"bash_progress edited_text_file type=file", newShape(roleToolResult, 0, row{"output full_output snippet", as(roleToolResult)})},
	{"session_meta thread.started type=session type=init session_start", mark(aHeader)},
	{"subtype=task_progress subtype=task_notification", newShape(roleNarration, 0, row{"description summary", rule{is: content}}).ranked(3)},
	{"message.part.updated message.part.delta", newShape(noRole, 0, row{"properties", rule{shape: newShape(roleAnswer, 0).ranked(0)}})},
	{"ActionEvent", newShape(noRole, aCall, row{"action summary", as(roleToolArguments)})},

	// Tool calls and results.
	{"tool_use server_tool_use mcp_tool_use tool_call tool-call function_call custom_tool_call shell_call local_shell_call " +
		"web_search_call file_search_call code_interpreter_call computer_call mcp_call mcp_tool_call tool_search_call " +
		"command_execution exec_command_begin exec_command_end patch_apply_begin patch_apply_end file_change " +
		"mcp_tool_call_begin mcp_tool_call_end web_search web_search_end ResponseFunctionToolCall AgentAction " +
		"collab_agent_spawn_begin collab_agent_spawn_end collab_agent_interaction_begin collab_agent_interaction_end collab_waiting_end " +
		"ToolCallRequestEvent tool_request say=tool ask=tool say=command ask=command say=use_mcp_server ask=use_mcp_server " +
		"action=run action=run_ipython action=edit action=read action=write action=browse action=browse_interactive " +
		"action=call_tool_mcp action=delegate", call.ranked(2)},
	{"tools/call", newShape(noRole, aCall, row{"params", rule{is: wrapper}})},
	{"role=tool role=function role=ipython from=tool ToolMessage FunctionMessage tool_result tool-return tool_response " +
		"tool_call_response function_call_output custom_tool_call_output shell_call_output local_shell_call_output " +
		"mcp_tool_result web_search_tool_result web_fetch_tool_result code_execution_tool_result tool_call_update " +
		"gen_ai.tool.message ToolCallExecutionEvent tool_call_result message_type=observation observation=* " +
		"from=observation say=command_output ask=command_output say=mcp_server_response FunctionResultContent " +
		"type=view_file type=run_command type=list_directory type=grep_search type=code_action type=search_web", result.ranked(2)},
	{"jsonrpc=*", newShape(noRole, 0, row{"result", rule{shape: newShape(roleToolResult, 0, row{"messages", as(roleSystem)})}}).ranked(-1)},

	// Spans and runs. One of a tool has a tool's input and output.
	{"tool execute_tool LlmTool ai.toolCall retriever type=function", newShape(roleToolResult, aCall, append(toolFields, described,
		row{"state", rule{shape: result}}, row{"parameters", rule{role: roleToolArguments, shape: schema}})...).ranked(2)},
	{"entity.1.description=*", holding("entity.1.description", roleToolDescription).ranked(0)},
	{"parameters=* args_schema=* params_json_schema=* parameters_json_schema=*", definition},
	{"tool=* tool_name=*", newShape(noRole, aCall, append(toolFields, row{"tool", rule{is: word | toolName, shape: spec}})...).ranked(0)},
	{"chain type=span task workflow parser run_type=prompt span_id=* dotted_order=* parent_observation_id=*", chain},
	{"generation llm type=agent invoke_agent openinference.span.kind=agent", newShape(noRole, aThread)},

	{"kind=Secret sensitive=true secret=true is_secret=true masked=true type=concealed type=SecureString", mark(aSecret)},

	// Media.
	{"type=base64 type=blob input_audio redacted_image", newShape(roleBlob, 0).ranked(3)},

	// Streams.
	{"text_delta response.output_text.delta response.refusal.delta agent_message_delta agent_message_content_delta " +
		"agent_message_chunk item/agentMessage/delta AIMessageChunk text-delta text_message_content text_message_chunk " +
		"content-delta event_type=text-generation thread.message.delta response.text.delta response.audio_transcript.delta " +
		"response.output_audio_transcript.delta RunContent TeamRunContent RunResponseContent ContentPart part_delta_kind=text",
		newShape(roleAnswer, aFragment, row{"params", rule{is: wrapper}}, row{"text_delta", rule{is: content}})},
	{"thinking_delta signature_delta response.reasoning_summary_text.delta response.reasoning_text.delta agent_thought_chunk " +
		"agent_reasoning_delta reasoning_content_delta agent_reasoning_raw_content_delta reasoning_raw_content_delta " +
		"thinking_text_message_content reasoning_message_content reasoning-delta item/reasoning/summaryTextDelta item/reasoning/textDelta " +
		"reasoning_message_chunk",
		newShape(roleReasoning, aFragment, row{"params", rule{is: wrapper}}).ranked(3)},
	{"assistant.message_delta ModelClientStreamingChunkEvent", newShape(roleAnswer, aFragment|anEvent)},
	{"assistant.reasoning_delta", newShape(roleReasoning, aFragment|anEvent).ranked(3)},
	{"event=message", streamOf("answer")},
	{"mode=chat mode=advanced-chat mode=completion", newShape(noRole, 0).ranked(-1)}, // that event when it comes whole
	{"event=agent_message", newShape(roleAnswer, 0, row{"answer", rule{role: roleAnswer, is: streamed}})},
	{"event=token type=token", streamOf("content text data")},
	{"stop=false", streamOf("content")},
	{"kind=artifact-update", newShape(noRole, 0, row{"artifact", rule{shape: assistant, is: streamed}})},
	{"input_json_delta response.function_call_arguments.delta response.custom_tool_call_input.delta tool-input-delta " +
		"response.mcp_call_arguments.delta response.shell_call_command.delta response.code_interpreter_call_code.delta toolcall_delta tool_call_args",
		newShape(roleToolArguments, aFragment, row{"input_text_delta", rule{is: content}})},
	{"response.custom_tool_call_input.done response.shell_call_command.done response.code_interpreter_call_code.done",
		newShape(noRole, anEnd, toolFields...)},
	{"response.shell_call_output_content.delta item/commandExecution/outputDelta exec_command_output_delta",
		newShape(roleToolResult, aFragment, row{"params", rule{is: wrapper}})},
	{"response.shell_call_output_content.done", newShape(noRole, anEnd, toolFields...)},
	{"content_block_index=* step.delta", newShape(roleAnswer, 0).ranked(-1)},
	{"done=false delta=true chat.completion.chunk text_completion", mark(aFragment)},
	{"special=false", newShape(roleAnswer, aFragment)}, // a token of TGI's
	{"generated_text=*", mark(anEnd)},
	{"done=*", mark(aFragment | anEnd)},
	{"type=buffer", mark(aBuffer)},
	{"stream=stdout stream=stderr", newShape(noRole, aLogLine, row{"log", rule{is: content}})},
	{"content_block_stop message_stop response.output_item.done response.completed response.incomplete response.failed " +
		"item/completed turn/completed task_complete text-end message_end text_message_end tool_call_end step-finish session.idle finish_reason=* stop_reason=* " +
		"content-end stream-end step.stop part_end run_finished TurnEnd StepBegin object=thread.message event=end event=done type=end type=done " +
		"stop=true last_chunk=true final=true", mark(anEnd)},
	{"finish_reason=stop stop_reason=end_turn", mark(anEnd | aFinal)},
	{"finish_reason=tool_calls finish_reason=tool_call stop_reason=tool_use", mark(anEnd | aStep)},
	{"phase=final_answer", mark(aFinal)},
	{"phase=commentary tool_calls=*", mark(aStep)},
}

// shapeRows, indexed.
var (
	shapes      = map[string]*shape{}       // by value, or by key=*
	keyedShapes = map[string][]keyedShape{} // by value
	flagKeys    = map[string]bool{}         // keys that have rows of their own
	keyedKeys   = map[string]bool{}         // those whose rows name a value
)

func init() {
	for _, r := range shapeRows {
		for name := range strings.FieldsSeq(r.names) {
			key, value, keyed := strings.Cut(normal(name), "=")
			flagKeys[key] = flagKeys[key] || keyed
			keyedKeys[key] = keyedKeys[key] || keyed && value != "*"
			if !keyed || value == "*" {
				shapes[normal(name)] = r.shape
			} else {
				keyedShapes[value] = append(keyedShapes[value], keyedShape{key, r.shape})
			}
		}
	}
}
