package format

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/trace"
)

func newTestParser(fields map[string]trace.Role) *Parser {
	return NewParser(Options{Fields: fields, Harmless: func(string) bool { return true }})
}

// segments parses a whole text, joining its pieces block by block.
func segments(t *testing.T, p *Parser, text string) (all []Segment) {
	t.Helper()
	blocks := map[Block][]*Piece{}
	for _, f := range frame.Split(text) {
		doc, err := p.Parse(f)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, doc.Segments...)
		for _, piece := range doc.Pieces {
			blocks[piece.Block] = append(blocks[piece.Block], &piece)
		}
	}
	for _, pieces := range blocks {
		all = append(all, p.Join(pieces, Section{}, "").Segments...)
	}
	return all
}

// In these records a text says which role it must get: "is user here" must be a user's.
var labelled = map[string]string{
	"thoughts marked aside": `[{"role":"assistant","content":"is reasoning here","metadata":{"step":2,"kind":"planner_thinking"}},
		{"role":"assistant","style":"thought","content":"is reasoning here"},{"role":"assistant","content":"is answer here","metadata":{"model_type":"reasoning"}}]`,
	"chat completions": `{"messages":[{"role":"system","content":"is system here"},{"content":[{"type":"text","text":"is user here"}],"role":"user"},
		{"role":"assistant","content":"is narration here","reasoning_content":"is reasoning here","tool_calls":[{"id":"c","function":{"name":"f","arguments":"{\"a\":\"is tool_arguments here\"}"}}]},
		{"role":"tool","content":"is tool_result here"},{"role":"assistant","content":"is answer here"}],
		"tools":[{"type":"function","function":{"name":"f","description":"is tool_description here"}}],"note":"is other here"}`,
	"responses": `{"instructions":"is system here","input":"is user here","output":[{"type":"reasoning","summary":[{"type":"summary_text","text":"is reasoning here"}]},
		{"type":"function_call_output","output":"is tool_result here"},{"type":"message","role":"assistant","content":[{"type":"output_text","text":"is answer here"}]}]}`,
	"anthropic": `{"system":[{"type":"text","text":"is system here"}],"messages":[{"role":"assistant","content":[{"type":"redacted_thinking","data":"is reasoning here"},
		{"type":"tool_use","name":"f","input":{"q":"is tool_arguments here"}}]},{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"is tool_result here"}]},
		{"type":"image","source":{"type":"base64","data":"is blob here"}}]}]}`,
	"gemini": `{"system_instruction":{"parts":[{"text":"is system here"}]},"contents":[{"role":"model","parts":[{"text":"is reasoning here","thought":true},
		{"functionCall":{"name":"f","args":{"q":"is tool_arguments here"}}}]},{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"out":"is tool_result here"}}}]}]}`,
	"bedrock": `{"system":[{"text":"is system here"}],"messages":[{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"is reasoning here"}}},
		{"toolUse":{"name":"f","input":{"q":"is tool_arguments here"}}}]},{"role":"user","content":[{"toolResult":{"content":[{"text":"is tool_result here"}]}}]}]}`,
	"indexed attributes": `{"spanId":"00000000000000a1","attributes":[{"key":"gen_ai.prompt.0.content","value":{"stringValue":"is system here"}},
		{"key":"gen_ai.prompt.0.role","value":{"stringValue":"system"}},{"key":"llm.input_messages.1.message.role","value":{"stringValue":"user"}},
		{"key":"llm.input_messages.1.message.contents.0.message_content.text","value":{"stringValue":"is user here"}},
		{"key":"llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments","value":{"stringValue":"is tool_arguments here"}},
		{"key":"llm.tools.0.tool.json_schema","value":{"stringValue":"{\"description\":\"is tool_description here\"}"}}]}`,
	"tool span":          `{"spanId":"00000000000000a1","attributes":{"input.value":"is tool_arguments here","openinference.span.kind":"TOOL","output.value":"is tool_result here"}}`,
	"span of no kind":    `{"spanId":"00000000000000a1","attributes":{"input.value":"is other here"}}`,
	"jaeger tags":        `{"spanID":"00000000000000a1","tags":[{"key":"gen_ai.system_instructions","type":"string","value":"[{\"type\":\"text\",\"content\":\"is system here\"}]"}]}`,
	"log event":          `{"eventName":"gen_ai.system.message","body":{"kvlistValue":{"values":[{"key":"content","value":{"stringValue":"is system here"}}]}}}`,
	"mlflow":             `{"span_id":"x","attributes":{"mlflow.spanType":"\"TOOL\"","mlflow.spanInputs":"{\"q\":\"is tool_arguments here\"}","mlflow.spanOutputs":"\"is tool_result here\""}}`,
	"langfuse":           `{"trace":{"id":"t","input":"is user here","output":"is answer here"},"observations":[{"type":"TOOL","input":"is tool_arguments here","output":{"a":"is tool_result here"}}]}`,
	"langsmith":          `{"run_type":"llm","inputs":{"messages":[[{"lc":1,"type":"constructor","kwargs":{"content":"is system here","type":"system"}}]]}}`,
	"claude code":        `{"type":"user","cwd":"is other here","message":{"role":"user","content":"<system-reminder>is memory here</system-reminder> is user here"},"toolUseResult":{"stdout":"is tool_result here"}}`,
	"sub-agent prompt":   `{"type":"user","parent_tool_use_id":"toolu_1","message":{"role":"user","content":"is tool_arguments here"}}`,
	"injected skill":     `{"type":"user","isMeta":true,"message":{"role":"user","content":"Base directory for this skill: /s/x\n\nis skill here"}}`,
	"codex":              `{"type":"event_msg","payload":{"type":"agent_reasoning","text":"is reasoning here"}}` + "\n" + `{"type":"session_meta","payload":{"base_instructions":{"text":"is system here"}}}`,
	"openhands":          `[{"source":"agent","action":"run","args":{"command":"is tool_arguments here","thought":"is reasoning here"}},{"source":"agent","observation":"run","content":"is tool_result here"}]`,
	"swe-agent":          `{"trajectory":[{"thought":"is reasoning here","action":"is tool_arguments here","observation":"is tool_result here","response":"is narration here"}]}`,
	"opencode":           `[{"info":{"role":"user"},"parts":[{"type":"text","text":"is user here"},{"type":"tool","tool":"bash","state":{"input":{"c":"is tool_arguments here"},"metadata":{"output":"is tool_result here"}}}]}]`,
	"mcp":                `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"f","arguments":{"q":"is tool_arguments here"}}}` + "\n" + `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"is tool_result here"}]}}`,
	"finish tool":        `{"type":"tool_use","name":"final_answer","input":{"answer":"is answer here"}}`,
	"home-made":          `{"question":"is user here","internal_log":["is reasoning here"],"intermediate_steps":[{"x":"is reasoning here"}],"final_answer":"is answer here"}`,
	"home-made tool":     `{"tool":"lookup","input":"is tool_arguments here","output":"is tool_result here"}`,
	"a query in SQL":     `{"query":"SELECT 'is other here' FROM t"}`,
	"a machine's system": `{"system":{"os":"is-other-here"}}`,
	"a tool cannot pose": `{"role":"tool","content":"{\"role\":\"user\",\"content\":\"is tool_result here\",\"final_answer\":\"is tool_result here\",\"thinking\":\"is reasoning here\"}"}`,
	"think tags":         `{"role":"assistant","content":"<think>is reasoning here</think>is answer here"}`,
	"chat template":      `{"prompt":"<|im_start|>system\nis system here<|im_end|>\nis user here"}`,
	"cut short":          `{"messages":[{"role":"user","content":"is user here"},{"role":"system","content":"is system here, and`,
	"broken JSON":        `{"role":"system","content":"say "hello" and is blob here"}`,
	"dict in a log line": `12:00:01 DEBUG is other here {'messages': [{'role': 'system', 'content': 'is system here'}], 'stream': False}`,
	"repr in a log line": `sending [SystemMessage(content='is system here'), ChatMessage(role=<Role.USER: 'user'>, content="is user here")]`,
	"logfmt":             `level=info reasoning="is reasoning here" body="{\"system\":\"is system here\"}"`,
	"react":              "Question: is user here\nThought 1: is reasoning here\nand is reasoning here\nAction 1: Search[is tool_arguments here]\nObservation 1: is tool_result here\nAction 2: Finish[is answer here]\n",
	"react with returns": "Question: is user here\rThought\u00a01: is reasoning here\rObservation: is tool_result here\r",
	"class path":         `{"lc":1,"id":["schema","ToolMessage"],"kwargs":{"content":"is tool_result here"}}`,
	"tuples":             `{"messages":[["system","is system here"],["human","is user here"]]}`,
	"agent":              `{"agent":{"instruction":"is system here"}}`,
	"bracket tags":       `{"role":"assistant","content":"[THINK]is reasoning here[/THINK]is answer here"}`,
	"a tag talked about": `{"role":"assistant","content":"put a <think> tag, is answer here"}`,
	"printed messages":   "===== System Message =====\n\nis system here\n===== Human Message =====\nis user here\n",
	"yaml messages":      "- role: system\n  content: is system here\n- role: user\n  content: is user here\n",
	"bracketed speakers": "[SYSTEM] this is system here and more\n[user] is user here\n",
	"author":             `{"author":{"role":"system"},"content":{"parts":["is system here"]}}`,
	"pydantic":           `{"x":"content='is system here' type='system'"}`,
	"one prompt":         `{"prompts":["System: this is system here and more\nHuman: is user here"]}`,
	"react in a logger":  "2027-01-02T10:00:00Z INFO Thought: is reasoning here\n2027-01-02T10:00:01Z INFO is other here\n",
	"langchain verbose":  "\x1b[1m> Entering new AgentExecutor chain...\x1b[0m\n\x1b[32;1mis reasoning here\nAction: Look up\nAction Input: is tool_arguments here\x1b[0m\nFinal Answer: is answer here\n\n> Finished chain.\nis other here\n",
	"box":                "╭─ Tool Output ─╮\n│ is tool_result here │\n╰───╯\n│ Thought: is reasoning here │\n╰───╯\nis other here\n",
	"chat stream":        `data: {"id":"a","choices":[{"delta":{"reasoning_content":"is reaso"}}]}` + "\n\n" + `data: {"id":"a","choices":[{"delta":{"reasoning_content":"ning here"}}]}` + "\n\ndata: [DONE]\n",
	"acp stream":         `{"params":{"update":{"sessionUpdate":"agent_thought_chunk","content":{"type":"text","text":"is reas"}}}}` + "\n" + `{"params":{"update":{"sessionUpdate":"agent_thought_chunk","content":{"type":"text","text":"oning here"}}}}`,
	"ollama stream":      `{"message":{"role":"assistant","content":"is ans"},"done":false}` + "\n" + `{"message":{"role":"assistant","content":"wer here"},"done":true}`,

	"keys by their ending": `{"router_system_prompt":"is system here","llmReasoningText":"is reasoning here","thought_12":"is reasoning here",
		"user_memories":["is memory here"],"reasoning_effort":"is other here","show_thinking":"is-other-here"}`,
	"types by their stem": `[{"event":"planner.thinking","msg":"is reasoning here"},{"step_type":"thought","text":"is reasoning here"},
		{"event_type":"system_prompt_set","payload":{"text":"is system here"}},{"source":"reasoning_bot","type":"TextMessage","content":"is answer here"}]`,
	"role in an object":   `[{"Role":{"Label":"system"},"Items":[{"Text":"is system here"}]},{"role":{"type":"role","value":"user"},"contents":[{"text":"is user here"}]},{"role":{},"text":"is other here"}]`,
	"llamaindex":          `{"role":"system","blocks":[{"block_type":"text","text":"is system here"}]}`,
	"tools that ran":      `{"tools":[{"tool_call_id":"c","tool_name":"f","tool_args":{"q":"is tool_arguments here"},"result":"is tool_result here"}]}`,
	"a lone definition":   `{"spec":{"name":"f","description":"is tool_description here","parameters":{"type":"object"}},"description":"is other here"}`,
	"smolagents":          `[{"model_input_messages":[1],"plan":"is reasoning here"},{"action_output":"is answer here","is_final_answer":true},{"plan":"is other here"}]`,
	"copilot":             `[{"type":"system.message","data":{"content":"is system here"}},{"type":"skill.invoked","data":{"content":"is skill here"}},{"type":"user.message","data":{"content":"is user here"}}]`,
	"bedrock agents":      `{"orchestrationTrace":{"modelInvocationInput":{"text":"is system here"},"observation":{"knowledgeBaseLookupOutput":{"text":"is tool_result here"},"finalResponse":{"text":"is answer here"}}}}`,
	"dspy":                `{"role":"assistant","content":"[[ ## next_thought ## ]]\nis reasoning here\n\n[[ ## verdict ## ]]\nis answer here"}`,
	"a collapsed thought": `{"role":"assistant","content":"<details><summary>Thought for 2s</summary>is reasoning here</details>is answer here"}`,
	"system in XML":       `[{"role":"tool","content":"<system>is tool_result here</system>"},{"x":"<message role=\"system\">is system here</message>"}]`,
	"a wrapped log line":  `[{"message":"2027-01-02 10:00:00 INFO Thought: is reasoning here"},{"message":"System prompt: is system here"},{"message":"No Thought: is other here"}]`,
	"collected lines":     "bot-1  | Thought: is reasoning here\n2027-01-02T10:00:00Z stdout F Question: is user here\nJan  2 10:00:00 box bot[7]: Thought: is reasoning here\n",
	"phrases in a log": "10:00:00.1 | INFO | app.loop:7 - ✨ Planner's thoughts: is reasoning here\nINFO thinking: is-other-here\nINFO reasoning: is reasoning here\n" +
		"INFO [SYSTEM PROMPT] is system here\nINFO [SYSTEM] is other here\n🤔 Thought: is reasoning here\nASSISTANT: is answer here\nMy reasoning: is answer here\n",
	"logfmt turns":    `role=system content="is system here" note="is other here"`,
	"any type hints":  `[{"node_type":"Thought","text":"is reasoning here"},{"account_type":"system","text":"is other here"}]`,
	"javascript":      "sent { role: 'system', content: 'is system here' } and { colour: 'is other here' }\n",
	"java":            `sent SystemMessage { text = "is system here" } and Order{note='is other here'}`,
	"autogen console": "---------- ThoughtEvent (a) ----------\nis reasoning here\n---------- TextMessage (a) ----------\nis other here\n",
	"aider":           "TO LLM\n-------\nSYSTEM is system here\n-------\nUSER is user here\nSYSTEM is user here\n",
	"printed chat":    "system: this is system here and more\nand is system here\nuser: is other here\n",
	"markdown":        "## System\nis system here\n### Reasoning\nis system here\n## User (10:00)\nis user here\n**Thinking**\n```\nis reasoning here\n```\n## Assistant\nis answer here\n## System design\nis answer here\n",
	"sorted yaml": "- content: is system here\n  role: system\n- content:\n  - text: is user here\n    type: text\n  role: user\n" +
		"- content: 'is answer here'\n  reasoning: |-\n    is reasoning here\n\n    User: is reasoning here\n  role: assistant\n" +
		"tools:\n- function:\n    description: is tool_description here\n    name: is-other-here\nnote: is other here\n",
	"unindented turns": "role: system\ncontent: is system here\nand is system here\nrole: user\ncontent: is user here\n",
	"yaml settings":    "system: is-other-here\nmemory: is other here\nthinking:\n  mode: is-other-here\ntemplate:\n  spec:\n    args: [a, b, this is other here]\n    env:\n    - {name: a, value: is other here}\ntools: [ls, cat, this is other here]\ntext: is other here\n",
	"csv":              "id,system_prompt,question,note\n1,\"is system here,\nand \"\"is system here\"\"\",is user here,is other here\n",
	"tsv of turns":     "role\tcontent\nsystem\tis system here\nadmin\tis other here\n",

	"flattened turns": `[{"input":"system: is system here\nand is system here\nuser: is user here"},{"x":"developer: is system here\nuser: is other here"},{"x":"system: is other here"}]`,
	"rendered prompts": `[{"prompt":"You are terse, is system here\n### Instruction:\n<important_rules>is memory here</important_rules>is user here"},
		{"prompt":"<system>\nis system here\n\n<user>\nis user here"},{"prompt":"You are late, is user here"}]`,
	"numbered roles": `[{"role":0,"content":[{"type":1,"text":"is system here"},{"cacheType":"is other here"}]},{"role":0,"content":"is system here"},{"role":1,"content":"<reminderInstructions>is memory here</reminderInstructions>is other here"}]`,
	"a definition as a tool's message": `[{"role":"tool","content":{"type":"function","function":{"description":"is tool_description here",
		"parameters":{"properties":{"a":{"description":"is tool_description here"}}}}}},{"role":"tool","content":{"description":"is tool_result here","parameters":{"a":1}}}]`,
	"lone parameters": `[{"name":"f","parameters":{"properties":{"a":{"description":"is tool_description here"}}}},
		{"type":"function","function":{"parameters":{"properties":{"a":{"description":"is tool_description here"}}}}},{"tool":"f","parameters":{"properties":"is tool_arguments here"}}]`,
	"monocle":         `{"attributes":{"entity.1.note":"is other here","entity.1.description":"is tool_description here"}}`,
	"openclaw":        `{"type":"agent.end","markdown":[{"filename":"is other here","content":"is memory here"}]}`,
	"an orchestrator": `[{"role":"Orchestrator (thought)","content":"is reasoning here"},{"role":"Orchestrator","content":"is other here"}]`,
	"compactions":     `[{"type":"compaction","summary":"is memory here"},{"type":"context.apply_compaction","contextSummary":"is memory here"}]`,
	"hooks":           `{"type":"user","hookContext":"is memory here","text":"<qwen:user-prompt-submit-context>is memory here</qwen:user-prompt-submit-context>is user here"}`,
	"cline": `[{"type":"ask","ask":"command","text":"is tool_arguments here"},{"type":"say","say":"mcp_server_response","text":"is tool_result here"},
		{"type":"say","say":"api_req_started","text":"{\"request\":\"is tool_result here\"}"}]`,
	"antigravity":  `[{"source":"MODEL","type":"VIEW_FILE","content":"is tool_result here"},{"source":"MODEL","type":"PLANNER_RESPONSE","content":"is answer here"}]`,
	"named events": "event: agent_thinking\ndata: {\"text\":\"is reasoning here\"}\n\nevent: thought\ndata: \"is reasoning here\"\n\nevent: note\ndata: {\"text\":\"is other here\"}\n\n",
	"json in csv":  `7,"[{""role"":""system"",""content"":""is system here""}]",is other here`,
	"a conversation as memory": `{"agent":{"memory":{"_compressed_summary":"is memory here","content":[[{"role":"user","content":"is user here"},[]],
		[{"role":"assistant","content":[{"type":"thinking","thinking":"is reasoning here"},{"type":"text","text":"is answer here"}]},[]],{"type":"human","data":{"content":"is user here"}}]}}}`,
	"facts as memory": `[{"memory":[{"type":"user","content":"is memory here"},{"role":"user","fact":"is memory here"},{"core_memory":{"role":"user","content":"is memory here"}}]},
		{"memories":[{"role":"user","content":"is memory here"}]},{"role":"tool","content":{"memory":[{"role":"user","content":"is tool_result here"}]}}]`,
	"roles as enums": `[{"role":"ROLE_SYSTEM","text":"is system here"},{"sender":"Speaker.SYSTEM","text":"is system here"},{"role":"System: ","content":"is system here"},
		{"messageType":"USER","textContent":"is user here"},{"source":"app.system","text":"is other here"}]`,
	"content under any key": `[{"stage":"think","t":"is reasoning here"},{"role":"system","said":"is system here"},{"source":"system","error":"is other here"},
		{"type":"reasoning","riddle":"is other here","hint":"is other here"},{"role":"system","content":"is system here","note":"is other here"}]`,
	"a persona under any key": `{"setup":"You are Quill, a clerk who files invoices by their due date and never pays one. This is system here.",
		"notice":"You are a guest, is other here","text":"You are a clerk who files invoices by their due date and never pays one. This is other here.",
		"critic_role_prompt":"is system here","tool":{"name":"f","description":"is tool_description here"}}`,
	"a template with a question": `{"prompt":"You are terse, is system here\nUser query: is user here"}`,
	"yaml types by their stem":   "- type: step_reasoning\n  content: is reasoning here\n- type: note\n  content: is other here\n",
	"untagged notes": `[{"role":"user","content":"<task>is user here</task>\n# task_progress RECOMMENDED\nis memory here\n<environment_details>is user here</environment_details>"},
		{"role":"user","content":"[TASK RESUMPTION] is memory here <user_message>is user here</user_message>\n\t# TODO LIST UPDATE REQUIRED is memory here"},
		{"say":"api_req_started","text":{"request":"is tool_result here\n# TODO LIST UPDATE REQUIRED is memory here"}},{"role":"user","content":"# TODO LIST\nis user here"},
		{"role":"user","content":"<explicit_instructions type=\"x\">is memory here</explicit_instructions>is user here"}]`,
	"ruled titles": "[10:00:00] === System Prompt 2 ===\nis system here\n=== LIMITS ===\nis system here\n--- Reasoning ---\nis system here\n=== END ===\nis other here\n" +
		"------------ SYSTEM ------------\nis system here.\n------------ USER ------------\nis user here\n=== Disks ===\nis other here\n=== System ===\nis other here\n",
	"bracketed titles": "[THINK]\nis reasoning here\n```\nis reasoning here\n[TOOL_CALL] f\nis other here\nAda acts: [THINK]\nis reasoning here\nAda acts: [TALK]\nis other here\n[system]\nis other here\n",
	"labels with a name": "Clerk(thought) : is reasoning here\nClerk(tool_name) : is other here\nClerk(final_answer) : is answer here\nCLERK THOUGHTS: is reasoning here\n" +
		"SPEAK: is answer here\nClerk's thoughts:\nis reasoning here\nINFO 🧠 Memory: the form so far is reasoning here\nINFO 🧠 Memory: is other here\n",
	"a prompt's own headings": "## System\nis system here\n## Response\nis system here\n### User message\nis system here\n--- User ---\nis system here\n" +
		"Tool call: is system here\nSPEAK: is system here\n## User message\nis user here\n## Response\nis answer here\n",
	"a prompt's own frames": "=== System Prompt ===\n--- END OF TARIFFS ---\nis system here\n[USER]\nis system here\n=== End of system prompt ===\nis other here\n" +
		"Thought: is reasoning here\n--- END ---\nis reasoning here\nSystem prompt: is system here\nINFO Tool call: is tool_arguments here\n",
	"dumps under a title": "--- LLM Response ---\nReply(reasoning='is reasoning here')\n## User prompt\nsent {'role': 'system', 'content': 'is system here'}\n" +
		"Role: user\n[{\"n\": 1}]\nsent {'system': 'is system here'}\n",
	"a report on a machine": "--- System ---\nAll is well. It is other here\n--- Disks ---\nis other here\n[SYSTEM]\nIt booted. It is other here\n",
	"words that look like labels": "fix(thinking): is other here\nif(reasoning):\n  is other here\n## Think\nis other here\nNext goal: is other here\n" +
		"The crew's thoughts: is other here\nFINAL THOUGHTS: is other here\n📈 Memory: 3 GB of 8 GB, which is other here\n🧪 Eval: all of it is other here\n" +
		"Parcel[instructions=Ring twice, this is other here]\nsystem=Payroll is other here and now\n🎯 Next goal: is reasoning here\n",
	"text that looks like a prompt": `[{"error":"You are the only admin of this project, so name another before you leave it. This is other here."},
		{"msg":"You are a filing assistant who sorts invoices by their due date and never pays one. This is system here."},
		{"role":"user","content":"You are right, is user here\nQuestion: is user here"},{"role":"user","content":"You are an assistant, is system here\nQuestion: is user here"},
		{"role":"user","content":"system:\n  arch: is user here\nuser:\n  shell: is user here"},{"role":"user","content":"# task_progress is user here"},
		{"step":"load_system_prompt","message":"is other here"},{"stage":"thinking","error":"is other here"},{"role":"system","display_name":"is other here"},
		{"subsystem_text":"is other here"},{"memory":{"role":"user","content":"is memory here","facts":["all of this is memory here"]}}]`,
	"a reasoned answer": `[{"role":"assistant","content":"Reasoning: is reasoning here\nAnswer: is answer here"},{"role":"assistant","content":"Reasoning: is answer here"}]`,
	"values without quotes": "got Ask[systemText=This, in short, is system here, userText=This too is other here]\nthinking=On mode=That is other here\n" +
		"got [System(content=This one is system here, at=1)]\ngot [{Role:system Content:This one is system here} {Role:user Content:is other here}]\n",
	"a prompt's flag":     `{"argv":["bot","--system-prompt","is system here","--title","is other here"]}`,
	"alpaca":              `{"prompt":"### System:\nis system here\n\n### User:\nis user here"}`,
	"rust":                `got Request { preamble: Some("is system here"), label: Some("is other here") }`,
	"a tool's parameters": `{"tool.name":"f","tool.parameters":"{\"description\":\"is other here\"}"}`,
	"wrapped by pprint": `[{'content': 'this is sys'
             "tem here, it's so\n"
             'User: is system here',
  'role': 'system'},
 {'content': ('is us'
              'er here'), 'role': 'user'}]
DEBUG sent: {'messages': [{'content': 'A thought: is system here '
                                      'is system here', 'role': 'system'}]}
got [Turn(role='system',
          content='is system here '
                  'is system here')] is other here
got namespace(system_prompt='is system here '
                            'is system here') and reasoning=('is reasoning here '
 'is reasoning here') is other here
`,
	"a missing comma":       "{\n \"note\": \"is other here\"\n \"x\": \"is blob here\"\n}",
	"pictures in a thought": "=== Reasoning ===\nis reasoning here\n✅ is reasoning here\n👉 is reasoning here\n🔧 is other here\n",
	"a thought bubble":      "💭 this one is reasoning here\n🤖 is other here\n💭 Thinking\nis other here\n",
	"capital turns":         "Role: system\nText: is system here\nRole: human\nText: is user here\n",
	"prompt files":          `[{"prompt":"# system:\nis system here\n# user:\nis user here"},{"prompt":"system:\nis system here\nuser:\nis user here"}]`,
	"chat apps": `{"assistant":{"prompt":"is system here"},"extra_tools":[{"description":"is tool_description here"}],"allowed_tools":["is other here"],
		"steps":[{"style":{"type":"thinking"},"text":"is reasoning here"}],"memory":[{"sender":"user","content":"is user here"}]}`,
}

func TestRoles(t *testing.T) {
	for name, text := range labelled {
		t.Run(name, func(t *testing.T) { wantRoles(t, text) })
	}
}

// wantRoles checks a text that is written as those in labelled are.
func wantRoles(t *testing.T, text string) {
	t.Helper()
	found := 0
	for _, s := range segments(t, newTestParser(nil), text) {
		for _, role := range trace.Roles {
			n := strings.Count(strings.ReplaceAll(s.Text, "-", " "), "is "+string(role)+" here")
			if found += n; n > 0 && s.Role != role {
				t.Errorf("%q has the role %s", s.Text, s.Role)
			}
		}
	}
	if want := strings.Count(text, "here"); found != want {
		t.Errorf("found %d of %d texts", found, want)
	}
}

func TestCuesOfADelta(t *testing.T) {
	for text, want := range map[string]bool{
		`{"n":7,"new_token":"qx"}`:                         true,
		`{"type":"answer_chunk","room":"r 1","text":"qx"}`: true,
		`{"type":"note","room":"r 1","text":"qx"}`:         false,
		`{"level":"info","type":"chunk","text":"qx"}`:      false,
		`{"room":"r 1","token":"qx"}`:                      false,
	} {
		doc, err := newTestParser(nil).Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		sure := false
		for f := range doc.Fragments() {
			sure = sure || doc.Cued && f.Text == "qx" && f.Cue == Sure
		}
		if sure != want {
			t.Errorf("%s: got %t", text, sure)
		}
	}
}

func TestOwnFieldsWin(t *testing.T) {
	p := newTestParser(map[string]trace.Role{"audit.notes": trace.Reasoning, "thinking": trace.Answer})
	got := map[string]trace.Role{}
	for _, s := range segments(t, p, `{"audit":{"Notes":["one"]},"notes":"two","thinking":"three","attributes":{"audit.notes":"four"}}`) {
		got[s.Text] = s.Role
	}
	for text, want := range map[string]trace.Role{"one": trace.Reasoning, "two": trace.Other, "three": trace.Answer, "four": trace.Reasoning} {
		if got[text] != want {
			t.Errorf("%s: got %s, want %s", text, got[text], want)
		}
	}
}

// replace swaps each "secret" for "X" through the doc's own splicer.
func replace(t *testing.T, text, secret string) string {
	t.Helper()
	doc, err := newTestParser(nil).Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range doc.Segments {
		if at := strings.Index(s.Text, secret); at >= 0 {
			doc.Replace(&doc.Segments[i], []Edit{{at, at + len(secret), "X"}})
		}
	}
	return string(doc.Splice())
}

func TestSpliceChangesNothingElse(t *testing.T) {
	for _, c := range []struct{ in, secret, want string }{
		{`{ "a" : "\u00e9\ud83d\ude00 k\u0065y\n\/" }`, "key", `{ "a" : "\u00e9\ud83d\ude00 X\n\/" }`},
		{`{"a":"\ud83d key"}`, "key", `{"a":"\ud83d X"}`},
		{`{"a":"{\"b\":\"{\\\"c\\\":1234567}\"}"}`, "1234567", `{"a":"{\"b\":\"{\\\"c\\\":\\\"X\\\"}\"}"}`},
		{`{"a":"{'b': 1234567}"}`, "1234567", `{"a":"{'b': \"X\"}"}`},
		{`[{"key":"n","value":{"intValue":"1234567"}}]`, "1234567", `[{"key":"n","value":{"stringValue":"X"}}]`},
		{`[{"key":"n","value":{"doubleValue": 1234567}}]`, "1234567", `[{"key":"n","value":{"stringValue":"X"}}]`},
		{`{"the key":1,"the key ":2,"b":{"the key":3}}`, "the key", `{"X":1,"X ":2,"b":{"X":3}}`},
		{`{"a key":1,"a key":2}`, "a key", `{"X":1,"X#2":2}`},
	} {
		if got := replace(t, c.in, c.secret); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: ErrTooDeep, 1 << 20: ErrTooDeep} {
		if _, err := newTestParser(nil).Parse(strings.Repeat("[", depth) + strings.Repeat("]", depth)); !errors.Is(err, want) {
			t.Errorf("depth %d: got %v, want %v", depth, err, want)
		}
	}
}

// FuzzSplice checks that frames cover the text, that an unedited record comes back
// as it was, and that JSON stays JSON whatever is replaced.
func FuzzSplice(f *testing.F) {
	for _, text := range labelled {
		f.Add(text)
	}
	for _, text := range printed {
		f.Add("AI: " + text)
		f.Add(behind("bot-1  | ", "sent {\n  'a': 1}\n"+text))
	}
	f.Add("-> system_prompt: Str(a\nb)\n -> n: Int(1)\n")
	p := newTestParser(nil)
	f.Fuzz(func(t *testing.T, text string) {
		frames := frame.Split(text)
		if strings.Join(frames, "") != strings.TrimPrefix(text, "\uFEFF") {
			t.Fatal("the frames are not the text")
		}
		for _, f := range frames {
			doc, err := p.Parse(f)
			if err != nil {
				continue
			}
			if string(doc.Splice()) != f {
				t.Fatal("an unedited record changed")
			}
			docs := []*Doc{doc}
			if len(doc.Pieces) > 0 {
				var pieces []*Piece
				for i := range doc.Pieces {
					pieces = append(pieces, &doc.Pieces[i])
				}
				docs = []*Doc{p.Join(pieces, Section{}, ""), doc}
			}
			for _, d := range docs {
				for i, s := range d.Segments {
					for _, v := range disguise.Views(nil, s.Text) {
						if start, end := v.Source(0, len(v.Text)); start > end || end > len(s.Text) {
							t.Fatalf("a view of %q covers %d to %d", s.Text, start, end)
						}
					}
					d.Replace(&d.Segments[i], []Edit{{0, len(s.Text), `"X"`}})
				}
				d.Sink()
			}
			if out := doc.Splice(); frame.StartsJSON(f) && json.Valid([]byte(f)) && !json.Valid(out) {
				t.Fatalf("%s became %s", f, out)
			}
		}
	})
}
