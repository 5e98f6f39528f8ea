package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A rule says what the value under a key is.
type rule struct {
	role  role
	is    trait
	shape *shape // what the objects under this key are, without saying so
}

// alwaysHolds reports whether the rule's role is for any value, even a word in a tool's data.
func (r rule) alwaysHolds() bool { return r.is&(everywhere|prose) == everywhere }

type trait uint32

const (
	content    trait = 1 << iota // takes the role of its object's shape
	direct                       // the role is for plain text only, not for structure under the key
	prose                        // the role is not for single words, which are settings
	everywhere                   // holds inside a tool's input or output too
	wrapper                      // the value belongs to the same shape as its object
	describes                    // what its members tell is true of its object
	annotates                    // its members may say that its object is a thought, and nothing else
	streamed                     // text under it comes in fragments
	fragment                     // it may, whatever it looks like: see fragmentKeys
	thread                       // starts a conversation of its own
	tokens                       // spells text as tokens
	vector                       // the role is only for a list of numbers, or a string that holds one
	final                        // an answer under it is final
	load                         // a skill under it was loaded, not just listed
	tells                        // its value says what the object is: see shapes
	hints                        // its value may say that the object is a thought or a prompt, and nothing else
	word                         // metadata: a name, a status or a time
	id                           // metadata: an identifier
	count                        // metadata: every number under it
	traceID
	sessionID // names the trace where no trace id does
	spanID
	callID
	toolName
	serviceName
	streamID
	secrets    // all that it holds is secret
	columns    // names the columns of the rows beside it
	pairKey    // names the value beside it
	typedValue // only says of what type its object's one value is
	label      // names the value beside it, unless something else does
	position   // tells the parallel blocks of a stream apart
)

type row struct {
	names string
	rule  rule
}

// keyRows gives keys their meaning in every format. Case, '_' and '-' do not
// matter. A dotted key is read part by part, and a row may name two parts.
var keyRows = []row{
	{"content contents text message parts body value kwargs data summary_text partial_json llm_message stream_chunk " +
		"payload blocks items text_content message_text delta_content content_delta", rule{is: content}},
	{"delta content_block_delta", rule{is: content | streamed | fragment}},
	{"chunk", rule{is: content | fragment}},
	{"token tok piece fragment partial new_token token_text text_chunk chunk_text delta_text partial_text", rule{is: fragment}},
	{"function fields state tool_call_delta", rule{is: wrapper}},
	{"attributes tags", rule{is: wrapper | describes}},
	{"resource info part author", rule{is: describes}},
	{"metadata meta", rule{is: annotates}},
	{strings.Join(stepKeys, " "), rule{is: hints}},
	{"style", rule{is: hints | annotates}},

	{"system", rule{role: roleSystem, is: prose | everywhere | label}},
	{"system_prompt system_prompts system_instruction system_instructions system_message system_template sys_prompt " +
		"developer_instructions base_instructions developer_prompt append_system_prompt", rule{role: roleSystem, is: everywhere}},
	{"instructions instruction_prompt preamble backstory prompt_template templates template dynamic_context global_instruction " +
		"agent.description host_skills available_commands skill_listing demonstrations pre_prompt prompt_prefix agent_goal agent_prompt " +
		"general_prompt open_ai_prompt system_role system_msg system_text system_content " +
		"agent_instructions additional_instructions sys preamble_override role_information bot_setting prompt_info", rule{role: roleSystem, is: prose}},
	{"thinking thought thoughts reasoning", rule{role: roleReasoning, is: everywhere}},
	{"reasoning_content reasoning_text reasoning_details thinking_blocks reasoning_content_blocks redacted_thinking " +
		"redacted_content encrypted_content thought_signature thinking_signature text_signature protected_data chain_of_thought " +
		"chat_completion_reasoning_content reasoning_opaque", rule{role: roleReasoning, is: everywhere}},
	{"signature", rule{role: roleReasoning, is: prose | everywhere}},
	{"internal_log internal_logs internal_notes internal_thoughts internal_reasoning internal_monologue inner_monologue " +
		"inner_thoughts scratchpad agent_scratchpad cot rationale reflection reflections reasoning_steps reasoning_trace " +
		"reasoning_summary thought_process thinking_process deliberation tool_plan intermediate_steps decision_logic " +
		"next_goal evaluation_previous_goal 思考 思考过程 推理 推理过程",
		rule{role: roleReasoning}},
	{"memory memories compressed_summary memory_scratchpad agents_md user_instructions long_term_memory repo_instructions custom_instructions " +
		"working_memory core_memory archival_memory memory_blocks memory_context model_set_context user_rules cursor_rules applied_rules " +
		"hook_context", rule{role: roleMemory, is: prose}},
	{"microagent_knowledge extended_content skill_content skill_body", rule{role: roleSkill, is: load | everywhere}},
	{"tools functions tool_definitions tool.definitions function_declarations function_tools output_tools tool_config " +
		"tool_spec tool.description tool_description tool.json_schema input_schema command_docs available_tools tool_schemas tool_specs " +
		"tool_descriptions ai_tools action_groups", rule{role: roleToolDescription}},

	{"tool_calls tool_call function_call function_calls tool_use invalid_tool_calls tool_invocation tool_invocations used_tools", rule{shape: call}},
	{"tool_call_chunks", rule{shape: call, is: streamed}},
	{"tool_result tool_results function_response", rule{shape: result}},
	{"arguments args raw_input tool_input tool_args tool_arguments tool_parameters tool_call_args action_input " +
		"executable_code action_group_invocation_input knowledge_base_lookup_input", rule{role: roleToolArguments}},
	{"tool_use_result tool_output tool_response raw_output result_display aggregated_output formatted_output stdout stderr " +
		"observation call.result tool_call.result structured_content code_execution_result retrieval.documents " +
		"retrieved_documents page_content source_documents search_results submission git_patch edited_files30 edited_files50 edited_files70 " +
		"tool_return action_group_invocation_output knowledge_base_lookup_output",
		rule{role: roleToolResult}},

	{"input prompt instruction", rule{role: roleUser, is: direct | thread}},
	{"question query user_input user_message user_query user_prompt user_request last_prompt task problem_statement " +
		"user_question user_text human_input chat_input input_text input_content 问题",
		rule{role: roleUser, is: direct}},
	{"output completion", rule{role: roleAnswer, is: direct | thread}},
	{"inputs outputs", rule{is: thread}},
	{"answer response reply assistant_message assistant_response long_answer output_text 回答", rule{role: roleAnswer, is: direct}},
	{"final_answer final_output final_response final_result final_thought last_agent_message 最终答案", rule{role: roleAnswer, is: final}},
	{"secrets passwords password api_keys secret_data", rule{is: secrets}},
	{"columns column_names header", rule{is: columns}},
	{"key keyname element selector", rule{is: pairKey}},
	{"label field", rule{is: label}},
	{"s n ss ns number_long number_int integer_value timestamp_value #text", rule{is: typedValue}},
	{"agent agents assistant", rule{shape: newShape(noRole, 0, row{"instruction goal description prompt", rule{role: roleSystem, is: prose}}).ranked(0)}},
	{"trajectory", rule{shape: turn}},
	{"prompt_template.variables", rule{role: roleOther}},
	{"choices generations", rule{shape: assistant}},
	{"model_invocation_input", rule{shape: newShape(noRole, 0, row{"text", rule{role: roleSystem, is: direct}}).ranked(3)}},
	{"orchestration_trace", rule{shape: newShape(noRole, 0, row{"observation", rule{shape: result}}).ranked(3)}},
	{"candidates", rule{shape: assistant, is: streamed}},
	{"trace", rule{shape: newShape(noRole, aThread, row{"id", rule{is: id | traceID}})}},

	{"inline_data b64_json", rule{role: roleBlob, is: everywhere}},
	{"embedding embeddings", rule{role: roleBlob, is: vector}},
	{"logprobs top_logprobs logprobs_result prompt_logprobs prompt_token_ids completion_token_ids token_ids input_ids", rule{role: roleBlob, is: tokens}},

	{"type", rule{is: tells | word | label}},
	{"subtype kind role source object method run_type session_update action event event_name event.name span.kind " +
		"span_type operation.name operation_id observation.type message_type phase channel from speaker sender part_kind block_type " +
		"event_type event_kind step_type content_type part_delta_kind finish_reason stop_reason done_reason", rule{is: tells | word}},
	{"name function_name", rule{is: tells | word | toolName}},
	{"tool tool_name tool.name entity.name", rule{is: word | toolName}},
	{"service.name service_name service", rule{is: word | serviceName}},
	{"status status_code code model model_name model_version provider gen_ai.system llm.system version level severity_text " +
		"timestamp time created created_at updated_at start_time end_time service_tier effort reasoning_effort format " +
		"media_type mime_type user_type permission_mode entrypoint inference_geo obfuscation stop_sequence exit_status",
		rule{is: word}},
	{"id item_id response_id message_id", rule{is: id | streamID}},
	{"uuid parent_uuid logical_parent_uuid leaf_uuid request_id parent_span_id parent_id parent_run_id run_id turn_id " +
		"prompt_id agent_id interaction_id reasoning_id parent_observation_id dotted_order source_tool_use_id parent_tool_use_id source_tool_assistant_uuid",
		rule{is: id | everywhere}},
	{"span_id", rule{is: id | spanID | everywhere}},
	{"trace_id", rule{is: id | traceID | everywhere}},
	{"session_id session.id thread_id conversation_id conversation.id", rule{is: id | sessionID | everywhere}},
	{"tool_use_id tool_call_id call_id tool_id source_call_id call.id", rule{is: id | callID | everywhere}},
	{"index output_index content_index summary_index content_block_index", rule{is: count | position}},
	{"usage usage_metadata token_usage token_count tokens cost cost_details usage_details model_stats model_usage flags " +
		"severity_number sequence_number duration exit_code temperature top_p seed low high", rule{is: count}},
	{"input_tokens output_tokens prompt_tokens completion_tokens total_tokens", rule{is: count | everywhere}},
}

// keyEndings give a meaning to keys that have no row, such as planner_system_prompt.
var keyEndings = index([]row{
	{"system_prompt system_prompts system_message system_instruction system_instructions", rule{role: roleSystem, is: prose | everywhere}},
	{"backstory sys_prompt sys_msg role_prompt persona_prompt phase_prompt prompt_template", rule{role: roleSystem, is: prose}},
	{"tool_description function_description", rule{role: roleToolDescription}},
	{"reasoning thinking thought thoughts monologue scratchpad", rule{role: roleReasoning, is: prose}},
	{"memories", rule{role: roleMemory, is: prose}},
	{"tools", rule{shape: spec}},
	{"type kind", rule{is: hints}},
})

// fillers may follow such an ending, as in thinking_text. So may a number.
var fillers = []string{"text", "content", "prompt", "template", "summary", "delta", "blocks", "messages", "steps", "log", "output", "preview", "excerpt", "snippet", "full"}

func ruleByEnding(key string) rule {
	key = strings.TrimRight(key, "0123456789")
	for i := range key {
		if r, ok := keyEndings[key[i:]]; ok {
			return r
		}
	}
	for _, filler := range fillers {
		if stem, ok := strings.CutSuffix(key, filler); ok {
			if r := ruleByEnding(stem); r.role != noRole {
				return r
			}
			break
		}
	}
	return rule{}
}

// What the key of a [Fragment] says that it holds.
const (
	holdsEntry = iota + 1
	holdsText
	holdsDelta
)

var fragmentKeys = func() map[string]int {
	holds := map[string]int{}
	for what, names := range map[int]string{
		holdsEntry: "msg message @message event log body",
		holdsText:  "content text data response answer reply output completion word",
	} {
		for name := range strings.FieldsSeq(names) {
			holds[name] = what
		}
	}
	for _, r := range keyRows {
		for name := range strings.FieldsSeq(r.names) {
			if r.rule.is&fragment != 0 {
				holds[name] = holdsDelta
			}
		}
	}
	return holds
}()

// levelKeys are parts of the keys that mark a record as a logger's.
var levelKeys = []string{"level", "Level", "lvl", "severity"}

// vagueKeys say what they hold only together with the key above them, as in passport.number.
var vagueKeys = map[string]bool{"number": true, "no": true, "num": true, "value": true, "amount": true, "date": true, "day": true, "month": true, "year": true}

// stepKeys name a step, which may be about a prompt or a thought, as load_system_prompt
// is, without its text being one. So they hint only by a title.
var stepKeys = []string{"step", "stage"}

// historyKey may hold the conversation itself, and turnField holds a user's whole turn in Cline's log.
const historyKey, turnField = "memory", "request"

// countWords end the keys of numbers that are metadata.
var countWords = []string{"tokens", "count", "nano", "timestamp", "time", "ms", "duration", "cost", "index"}

// toolRoles are tools whose input is not a tool's input.
var toolRoles = index([]row{
	{"finish final_answer attempt_completion task_complete submit_answer respond_to_user", rule{role: roleAnswer, is: final}},
	{"think thinking sequentialthinking sequential_thinking", rule{role: roleReasoning}},
})

var keyRules = index(keyRows)

func index(rows []row) map[string]rule {
	rules := map[string]rule{}
	for _, r := range rows {
		for name := range strings.FieldsSeq(r.names) {
			rules[normal(name)] = r.rule
		}
	}
	return rules
}

// ruleFor reads a key in its normal spelling. The parts of a dotted key act as
// keys nested in one another would.
func ruleFor(key string) rule {
	var all rule
	for more := true; more; {
		var part string
		from := key
		part, key, more = strings.Cut(key, ".")
		r, known := keyRules[part]
		if !known {
			r = ruleByEnding(part)
		}
		if next, rest, after := strings.Cut(key, "."); more {
			if pair, ok := keyRules[from[:len(part)+1+len(next)]]; ok {
				r, part, key, more = pair, next, rest, after
			}
		}
		if ascii.All(part, ascii.Digit) {
			continue
		}
		const ofRole = direct | prose | everywhere | final | load | tokens | vector
		if r.role == noRole || sealed(all.role) && all.is&prose == 0 {
			r.role, r.is = all.role, r.is|all.is&ofRole
		}
		r.is |= all.is & (count | thread)
		if r.shape == nil {
			r.shape = all.shape
		}
		all = r
	}
	return all
}

// isCount reports whether a key's last word is one of countWords, as in elapsed_ms
// and inputTokens but not in items or account.
func isCount(key string) bool {
	last := strings.LastIndexFunc(key, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.Contains(countWords, normal(strings.TrimLeft(key[max(last, 0):], ".")))
}

// shortestAccount is the length from which a number could be a card or an account.
const shortestAccount = 12

// isQuantity reports whether a number could be a count or a time.
func isQuantity(text string) bool {
	return text[0] == '1' && len(text) != 18 || ascii.Span(text, ascii.Digit) < shortestAccount
}

// idPrefixes start the identifiers that providers and frameworks make. They are listed by their first byte.
var idPrefixes = byFirstByte(
	"msg_", "toolu_", "srvtoolu_", "tooluse_", "call_", "req_", "resp_", "rs_", "fc_", "ws_", "chatcmpl-", "cmpl-",
	"trace_", "span_", "run-", "run_", "thread_", "item_", "ses_", "prt_", "tr-",
)

func byFirstByte(words ...string) (table [256][]string) {
	for _, w := range words {
		table[w[0]] = append(table[w[0]], w)
	}
	return table
}

// looksLikeID reports whether s could be nothing but an identifier. Any other
// value under an id's key is scanned like ordinary text.
func looksLikeID(s string) bool {
	if ascii.All(s, ascii.Hex) {
		return len(s) >= 16 && len(s) <= 64 && (len(s) >= 32 || ascii.SpanUntil(s, ascii.Letter) < len(s))
	}
	for _, prefix := range idPrefixes[s[0]] {
		if strings.HasPrefix(s, prefix) {
			return len(s) <= 128 && ascii.All(s, ascii.Base64)
		}
	}
	_, rest, _ := strings.Cut(s, "-") // a word and a UUID
	return len(s) <= 64 && len(rest) >= 36 && rest[8] == '-' && rest[13] == '-' && ascii.All(rest, ascii.Hex) && ascii.All(s[:len(s)-len(rest)-1], ascii.Letter)
}
