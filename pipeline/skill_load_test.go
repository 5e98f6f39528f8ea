package pipeline

import (
	"slices"
	"strings"
	"testing"
)

// In each trace FILE, BODY, HEAD and TAIL stand for the kiln skill or part of it,
// inside a JSON string. A later call holds its constants.
var harnesses = map[string]string{
	"Claude Code session": `
{"sessionId":"s","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Skill","input":{"skill":"studio:kiln-firing"}}]}}
{"sessionId":"s","type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"Launching skill: studio:kiln-firing"}]}}
{"sessionId":"s","type":"user","isMeta":true,"sourceToolUseID":"t1","message":{"role":"user","content":[{"type":"text","text":"Base directory for this skill: /p/skills/kiln-firing\n\nBODY"}]}}
{"sessionId":"s","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Bash","input":{"command":"ECHO"}}]}}`,
	"Claude Code stream, and its sub-agent": `
{"session_id":"s","type":"user","isSynthetic":true,"message":{"role":"user","content":[{"type":"text","text":"Base directory for this skill: /p/skills/kiln-firing\n\nBODY"}]}}
{"session_id":"s","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Task","input":{"prompt":"Hold it at 1263 for a good while"}}]}}
{"session_id":"s","type":"user","parent_tool_use_id":"t2","message":{"role":"user","content":[{"type":"text","text":"Hold it at 1263 for a good while"}]}}
{"session_id":"s","type":"assistant","parent_tool_use_id":"t2","message":{"role":"assistant","content":[{"type":"tool_use","id":"t3","name":"Bash","input":{"command":"ECHO"}}]}}`,
	"Claude Code replay, and a sidechain": `
{"sessionId":"s","type":"attachment","attachment":{"type":"invoked_skills","skills":[{"name":"kiln-firing","path":"project:kiln-firing","content":"BODY"}]}}
{"sessionId":"s","isSidechain":true,"agentId":"a1","type":"user","message":{"role":"user","content":"Hold it at 1263 for a good while"}}
{"sessionId":"s","isSidechain":true,"agentId":"a1","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Bash","input":{"command":"ECHO"}}]}}`,
	"Claude Code, a file beside the skill": `
{"sessionId":"s","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Read","input":{"file_path":"/p/.claude/skills/kiln-firing/references/ramp.md"}}]}}
{"sessionId":"s","type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"     1→BODY"}]},"toolUseResult":{"type":"text","file":{"filePath":"/p/.claude/skills/kiln-firing/references/ramp.md","content":"BODY"}}}
{"sessionId":"s","type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Bash","input":{"command":"ECHO"}}]}}`,
	"Codex, read in pieces": `
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c1","arguments":"{\"cmd\":\"sed -n '1,7p' /p/kiln-firing/SKILL.md\"}"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c2","arguments":"{\"cmd\":\"sed -n '8,20p' /p/kiln-firing/SKILL.md\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"Chunk ID: 1f\nProcess exited with code 0\nOutput:\nHEAD"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c2","output":"Chunk ID: 2f\nProcess exited with code 0\nOutput:\nTAIL"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c3","arguments":"{\"cmd\":\"ECHO\"}"}}`,
	"Codex, named by the user": `
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"<skill>\n<name>kiln-firing</name>\n<path>/p/kiln-firing/SKILL.md</path>\nFILE</skill>"}]}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c3","arguments":"{\"cmd\":\"ECHO\"}"}}`,
	"Codex exec": `
{"type":"item.completed","item":{"id":"item_1","type":"command_execution","command":"/bin/bash -lc 'head -7 /p/kiln-firing/SKILL.md'","aggregated_output":"HEAD","exit_code":0}}
{"type":"item.completed","item":{"id":"item_2","type":"command_execution","command":"/bin/bash -lc 'tail -2 /p/kiln-firing/SKILL.md'","aggregated_output":"TAIL","exit_code":0}}
{"type":"item.started","item":{"id":"item_3","type":"command_execution","command":"ECHO"}}`,
	"OpenAI hosted shell": `
{"object":"response","output":[{"type":"shell_call","call_id":"c1","action":{"commands":["cat /home/oai/skills/kiln-firing/SKILL.md"]}},` +
		`{"type":"shell_call_output","call_id":"c1","output":[{"stdout":"BODY","stderr":""}]},{"type":"shell_call","call_id":"c2","action":{"commands":["ECHO"]}}]}`,
	"Gemini CLI": `
{"sessionId":"s","messages":[{"type":"gemini","toolCalls":[{"name":"activate_skill","args":{"name":"kiln-firing"},"result":[{"functionResponse":{"response":` +
		`{"output":"<activated_skill name=\"kiln-firing\"><instructions>BODY</instructions></activated_skill>"}}}]},{"name":"run_shell_command","args":{"command":"ECHO"}}]}]}`,
	"OpenHands SDK, by keyword": `
{"kind":"MessageEvent","source":"user","llm_message":{"role":"user","content":[{"type":"text","text":"Fire it."}]},"activated_skills":["kiln-firing"],"extended_content":[{"type":"text","text":"<EXTRA_INFO>\nBODY</EXTRA_INFO>"}]}
{"kind":"ActionEvent","tool_name":"terminal","action":{"command":"ECHO"}}`,
	"OpenHands SDK, invoked": `
{"kind":"ActionEvent","tool_name":"invoke_skill","tool_call_id":"c1","action":{"kind":"InvokeSkillAction","name":"kiln-firing"}}
{"kind":"ObservationEvent","tool_name":"invoke_skill","tool_call_id":"c1","observation":{"kind":"InvokeSkillObservation","content":[{"type":"text","text":"BODY"}]}}
{"kind":"ActionEvent","tool_name":"terminal","tool_call_id":"c2","action":{"command":"ECHO"}}`,
	"OpenHands classic": `
[{"id":1,"source":"environment","observation":"recall","content":"Added context","extras":{"microagent_knowledge":[{"name":"kiln-firing","trigger":"kiln","content":"BODY"}]}},` +
		`{"id":2,"source":"agent","action":"run","args":{"command":"ECHO"}}]`,
	"Google ADK": `
{"content":{"role":"model","parts":[{"function_call":{"id":"c1","name":"load_skill","args":{"skill_name":"kiln-firing"}}}]}}
{"content":{"role":"user","parts":[{"function_response":{"id":"c1","name":"load_skill","response":{"skill_name":"kiln-firing","instructions":"BODY","frontmatter":{"name":"kiln-firing"}}}}]}}
{"content":{"role":"model","parts":[{"function_call":{"id":"c2","name":"shell","args":{"command":"ECHO"}}}]}}`,
	"Strands": `
{"messages":[{"role":"assistant","content":[{"toolUse":{"toolUseId":"u1","name":"skills","input":{"skill_name":"kiln-firing"}}}]},` +
		`{"role":"user","content":[{"toolResult":{"toolUseId":"u1","content":[{"text":"BODY"}]}}]},{"role":"assistant","content":[{"toolUse":{"toolUseId":"u2","name":"shell","input":{"command":"ECHO"}}}]}]}`,
	"OpenCode": `
[{"info":{"role":"assistant"},"parts":[{"type":"tool","tool":"skill","callID":"c1","state":{"input":{"name":"kiln-firing"},"output":"<skill_content name=\"kiln-firing\">BODY</skill_content>"}},` +
		`{"type":"tool","tool":"bash","callID":"c2","state":{"input":{"command":"ECHO"}}}]}]`,
	"pi": `
{"type":"message","message":{"role":"user","content":[{"type":"text","text":"<skill name=\"kiln-firing\" location=\"/p/kiln-firing/SKILL.md\">\nBODY</skill>\n\nFire it."}]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"c2","name":"bash","arguments":{"command":"ECHO"}}]}}`,
}

func TestALoadIsSeenInEveryHarness(t *testing.T) {
	inside := func(text string) string { return strings.Trim(quoteJSON(text), `"`) }
	half := strings.Index(kilnFile, "Crack")
	fill := strings.NewReplacer("FILE", inside(kilnFile), "BODY", inside(kilnBody), "HEAD", inside(kilnFile[:half]), "TAIL", inside(kilnFile[half:]),
		"ECHO", "kilnctl --peak 1263 --warp 2.35")
	e := protecting(t)
	for name, records := range harnesses {
		t.Run(name, func(t *testing.T) {
			in := fill.Replace(records[1:]) + "\n"
			r := e.Redact(t.Context(), []byte(in))
			wantOnly(t, string(r.Data), []string{"kilnctl --peak"}, "1263", "2.35", "damper", "ramp_curves")
			if names := skillsOf(r); !slices.Equal(names, []string{"kiln-firing"}) {
				t.Errorf("the report names %q", names)
			}
			if one := pushLines(t, e.NewStream(), "key", slices.Collect(strings.Lines(in))...); one != string(r.Data) {
				t.Errorf("a record at a time gives %s", one)
			}
		})
	}
}

func TestWhatIsNoLoad(t *testing.T) {
	for name, steps := range map[string]string{
		"a listing":     calling("c1", "bash", `{"command":"ls .claude/skills/kiln-firing"}`) + "," + returning("c1", "SKILL.md\nreferences\nscripts and more"),
		"a failed read": calling("c1", "bash", `{"command":"cat kiln-firing/SKILL.md"}`) + "," + returning("c1", "cat: kiln-firing/SKILL.md: No such file or directory"),
		"a mention":     saying("user", "What goes in a SKILL.md?"),
	} {
		in := chatOf(steps, calling("c2", "bash", `{"command":"sleep 1263"}`))
		if out := redacted(t, protecting(t), in); out != in {
			t.Errorf("%s: got %s", name, out)
		}
	}
}
