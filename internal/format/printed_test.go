package format

import (
	"fmt"
	"strings"
	"testing"
)

// Each of these is something that a program may print at any point of a plain log.
var printed = map[string]string{
	"a dict":            `sent: [{'role': 'system', 'content': 'is system here'}]`,
	"a body":            `got {"choices":[{"message":{"reasoning_content":"is reasoning here"}}]}`,
	"a repr":            `SystemMessage(content='is system here', name=None)`,
	"a field":           `system_prompt="is system here" model=small`,
	"an assignment":     "SYSTEM_PROMPT = '''it's\nis system here'''",
	"a tag":             "reply: <think>is reasoning here</think>",
	"a prompt's tag":    "<system>all of this is system here</system>",
	"a template":        "<|header_start|>system<|header_end|>\nis system here<|eot|>",
	"yaml":              "system_prompt: |\n  this is system here",
	"a tuple":           `history: [('system', 'this text, which is long enough to be no setting, is system here')]`,
	"a row":             `VALUES ('c9', 'system', 'this text, which is long enough to be no setting, is system here')`,
	"go":                `chat.Turn{Role:"system", Content:"is system here"}`,
	"rust":              `Turn { id: 4, role: System, content: "is system here" }`,
	"symbols":           `got {:role=>:system, :content=>"is system here"}`,
	"a template string": "got { role: 'system', content: `it's \"so\": is system here` }",
}

func TestPromptsThatArePrintedAfterASection(t *testing.T) {
	for _, section := range []string{"", "Human: is user here\n", "AI: is answer here\n", "Observation: is tool_result here\n", "Action Input: is tool_arguments here\n"} {
		for name, text := range printed {
			t.Run(name, func(t *testing.T) { wantRoles(t, section+text+"\n") })
		}
	}
}

func TestSpeechWithNoPromptStaysWhole(t *testing.T) {
	const answer = `Send {"page": "two"} or Query(page='two') and {a: 1} or ('x', 'y').`
	if got := segments(t, newTestParser(nil), "AI: "+answer+"\n"); len(got) != 1 || got[0].Text != answer {
		t.Errorf("got %d segments", len(got))
	}
}

func TestQuotedMarkupInAToolsOutputIsCode(t *testing.T) {
	wantRoles(t, "Observation: split('<think>') is tool_result here, '</think>' and \"<|im_start|>system\" is tool_result here\n"+
		"<system>GitHub</system> is tool_result here\nsignature: and all of this is tool_result here\n")
}

// behind puts a prefix, in which # stands for a rising number, before each line.
func behind(prefix, text string) (log string) {
	for i, line := range strings.Split(text, "\n") {
		log += strings.ReplaceAll(prefix, "#", fmt.Sprintf("%2d", 8+i)) + line + "\n"
	}
	return log
}

func TestValuesBehindAPrefix(t *testing.T) {
	for _, prefix := range []string{"worker-2  | ", "2026-03-04T05:06:07.8Z stderr F ", "Mar  4 05:06:07 node7 bot[31]: ", "05:06:07 DEBUG wire - ", "    #\t", "+"} {
		for name, text := range map[string]string{
			"json":       "is other here: {\n  \"system\": \"is system here\",\n  \"messages\": [\n    {\n      \"role\": \"user\",\n      \"content\": \"is user here\"\n    }\n  ]\n}\nis other here",
			"pprint":     "[{'content': 'is system here '\n             'is system here',\n  'role': 'system'}]",
			"yaml":       "messages:\n- role: system\n  content: is system here\n- role: user\n  content: is user here",
			"attributes": "Attributes:\n     -> gen_ai.system_instructions: Str(is system here\nis system here)\n     -> note: Str(is other here)",
		} {
			if name != "attributes" || !strings.Contains(prefix, "DEBUG") { // there an unindented line is a new entry
				t.Run(prefix+name, func(t *testing.T) { wantRoles(t, behind(prefix, text)) })
			}
		}
	}
}

func TestAttributesOfTheDebugExporter(t *testing.T) {
	wantRoles(t, `Span #0
    Name           : is other here
Attributes:
     -> gen_ai.prompt.0.role: Str(system)
     -> gen_ai.prompt.0.content: Str(Rules (is system here)
1) is system here (always)
User: is system here)
     -> input.value: Str(is user here, with [SystemMessage(content='is system here')])
     -> gen_ai.usage.input_tokens: Int(31)
     -> gen_ai.prompt.1.role: Str(user)
     -> gen_ai.prompt.1.content: Str(is user here)
is other here
Attributes:
     -> gen_ai.output.messages: Str([{"role":"assistant","parts":[{"type":"reasoning","content":"is reasoning here"}]}])
     -> gen_ai.system_instructions: Str(cut short, is system here`)
}

func TestTemplatesOfEveryModel(t *testing.T) {
	for _, template := range templates {
		if template.close != "</details>" {
			wantRoles(t, fmt.Sprintf(`{"text":%q}`, template.open+"is "+string(roleNames[template.role])+" here"+template.close+" is other here"))
		}
	}
}

func TestPhrasesInAnyLoggersEntry(t *testing.T) {
	for _, prefix := range []string{
		"debug: ", "DEBUG:bot.plan:", "[05:06:07 DBG] ", "2026/03/04 05:06:07 ", "2026-03-04T05:06:07Z\tDEBUG\tbot/plan.go:9\t",
		"2026-03-04 05:06:07,008 - bot - INFO - ", "[2026-03-04 05:06:07,008: INFO/MainProcess] ", "I0304 05:06:07.000008 3 plan.go:9] ",
	} {
		wantRoles(t, prefix+"Using system prompt: this is system here\nis system here\n"+prefix+"is other here\n"+
			prefix+"System instructions for the planner (2 KB): all of this is system here\n"+prefix+"model reasoning: is reasoning here\n"+prefix+"is other here\n")
	}
	wantRoles(t, `{"level":"info","msg":"Model reasoning: is reasoning here"}
{"note":"Using system prompt: is system here","error":"bad reasoning: is other here"}
level=info msg="agent thinking: is reasoning here" to="is other here"
Set the system prompt: is other here
Chain of thought: is reasoning here
`)
}

func TestPromptsAndThoughtsQuoteLabels(t *testing.T) {
	for name, text := range map[string]string{
		"a tag":                     "<think>\nis reasoning here\nAnswer: is reasoning here\nERROR: is reasoning here\n</think>\nAnswer: is answer here\n",
		"a template":                "<|im_start|>system\nQuestion: is system here\nAction: is system here\n<|im_end|>\nis other here\n",
		"a title":                   "## System\nis system here\nUser: is system here\nAI: is system here\n## User\nis user here\n",
		"a banner":                  "====== System Message ======\nUser: is system here\n====== Human Message ======\nis user here\n",
		"a format":                  "System prompt: Keep to this format:\n\nQuestion: is system here\nFinal Answer: is system here\n\nis system here\nQuestion: is user here\n",
		"a warning":                 "System prompt: is system here\nCRITICAL: is system here, as is what is below.\n------------\nis system here\n------------\ninfo: is system here\n05:06:07 ERROR is other here\n",
		"a box":                     "------------\nSystem prompt: is system here\n------------\nis other here\n",
		"a rule":                    "System prompt: is system here\n------------\nis other here\n",
		"an error":                  "Thought: is reasoning here\n[ERROR] is other here\nThought: is reasoning here\nWARNING:  is other here\n",
		"no example":                "System: all of this is system here, and the question:\nHuman: is user here\n",
		"a tag that nothing closes": "User: is user here <think>\nThought: is reasoning here\nObservation: is tool_result here\n<system-reminder>\nThought: is reasoning here\n",
		"two mentions":              "Observation: it uses <think> tags\nAction: save\nAction Input: is tool_arguments here\nObservation: and </think> is tool_result here\n",
		"a model's tokens":          "bos = '<｜begin▁of▁sentence｜>'\nis other here <｜begin▁of▁sentence｜>is other here\nINFO <|im_start|>system\nis system here\nINFO is other here\n",
		"words like levels":         "bot-1  | System prompt: is system here\nbot-1  | info about it is system here\nbot-1  | Status.ERROR is system here\n2024/01/02 is system here\n",
		"labels like names":         "INFO Thought: - is reasoning here\nINFO Step 2 (again) thought: is reasoning here\nINFO Bot \"a\" step = 3 system prompt: is system here\n",
		"times alone":               "2026-03-04 05:06:07,008 - Thought: is reasoning here\n2026-03-04 05:06:07,009 - is other here\n",
		"in an attribute":           "-> note: Str(is other here\nReasoning: is reasoning here)\n-> cut: Str(is other here\n\nSystem prompt: is system here\n",
		"a mention":                 "Question: what is the <think> tag, is user here\nAnswer: is answer here\n",
		"cut short":                 "<think>\nis reasoning here\nAnswer: is answer here\n<think>\nis reasoning here\n</think>\n",
		"one title":                 "=== System Prompt ===\nis system here\nUser: is user here\nAI: is answer here\n",
		"fluent bit":                `{"stream":"stdout","log":"System prompt: is system here"}` + "\n" + `{"stream":"stdout","log":"User: is user here"}`,
	} {
		t.Run(name, func(t *testing.T) { wantRoles(t, text) })
	}
}

func TestAMessageThatNamesItsNeighbour(t *testing.T) {
	wantRoles(t, `{"level":"debug","msg":"System prompt built","prompt":"is system here","owner":"is other here"}
{"content":"is reasoning here","event":"planner thinking","reasoning_preview":"is reasoning here"}
{"msg":"prompt received","prompt":"is user here"}
{"role":"user","message":"I am thinking","text":"is user here"}
{"speaker":"system","line":"is system here"}
level=debug msg="using system prompt" text="is system here" owner="is other here"
level=debug msg="saved" text="is other here"
`)
}

func TestHowConsolesSetOffAPromptOrAThought(t *testing.T) {
	const rule = "====================\n"
	for name, text := range map[string]string{
		"ollama":       "Thinking...\nis reasoning here\nAnswer: is reasoning here\n...done thinking.\n\nis other here\n",
		"a spinner":    "Thinking...\nis other here\n✻ Thinking…\nis other here\n",
		"llama.cpp":    "[Start thinking]\nis reasoning here\n[End thinking]\nis other here\n",
		"claude code":  "✻ Thinking…\n\n  is reasoning here\n\n  is reasoning here\n⏺ is other here\n",
		"codex":        "thinking\n**Planning**\nis reasoning here\nexec\nis other here\nthinking\nis other here\n",
		"drawn rules":  "────── System Prompt ──────\nis system here\n────── User ──────\nis user here\n► THINKING\nis reasoning here\n► Result\nis other here\n",
		"underlines":   rule + "SYSTEM PROMPT\n" + rule + "is system here\n" + rule + "USER PROMPT:\n" + rule + "is user here\n",
		"git":          "Observation: is tool_result here\n[user]\nis tool_result here\n",
		"settings":     "[reasoning]\neffort = is other here\n[Thinking...]\nis other here\n[System]: Ada joined and is other here\n",
		"more words":   "--- BEGIN SYSTEM PROMPT ---\nis system here\n--- END SYSTEM PROMPT ---\nis other here\n=== Model reasoning ===\nis reasoning here\n=== Output ===\nis other here\n",
		"a chapter":    "Reasoning\n---------\nis other here\n",
		"other styles": "System prompt: is system here\n[user]: is system here\n1. user: is system here\n--- Response\nis system here\n[2026-03-04 05:06:07] is system here\nE0501 is system here\n",
		"a report":     "System\n------\nis other here\n[system]\nis other here\n",
		"brackets":     "[system]\nYou see, this is system here\n\n[user]\nis user here\n",
		"numbers":      "[0] system: You see, this is system here\nMessage 1 (user): is user here\n",
		"two entries":  "INFO ===== System Prompt =====\nINFO is system here\nINFO is other here\nINFO Reasoning:\nINFO is other here\n",
	} {
		t.Run(name, func(t *testing.T) { wantRoles(t, text) })
	}
}
