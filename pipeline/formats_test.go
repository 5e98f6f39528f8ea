package pipeline

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/trace"
)

// Each stream is a delta, whose text stands at @, and the record that ends it.
var streams = map[string]struct{ delta, end string }{
	"a2a":                 {`{"jsonrpc":"2.0","id":1,"result":{"kind":"artifact-update","artifact":{"parts":[{"text":"@"}]}}}`, `{"jsonrpc":"2.0","id":1,"result":{"kind":"status-update","final":true}}`},
	"ag-ui":               {`{"type":"TEXT_MESSAGE_CHUNK","messageId":"m","delta":"@"}`, `{"type":"RUN_FINISHED"}`},
	"agno":                {`{"event":"RunContent","content":"@"}`, `{"event":"RunCompleted"}`},
	"assistants":          {`{"id":"m","object":"thread.message.delta","delta":{"content":[{"text":{"value":"@"}}]}}`, `{"id":"m","object":"thread.message"}`},
	"autogen":             {`{"id":"#","type":"ModelClientStreamingChunkEvent","content":"@"}`, `{"id":"z","type":"TextMessage"}`},
	"cohere":              {`{"type":"content-delta","delta":{"message":{"content":{"text":"@"}}}}`, `{"type":"content-end"}`},
	"copilot":             {`{"id":"#","type":"assistant.message_delta","data":{"messageId":"m","deltaContent":"@"}}`, `{"id":"z","type":"assistant.message"}`},
	"dify":                {`{"event":"message","id":"m","answer":"@"}`, `{"event":"message_end","id":"m"}`},
	"flowise":             {`{"event":"token","data":"@"}`, `{"event":"end"}`},
	"gemini interactions": {`{"event_type":"step.delta","delta":{"type":"text","text":"@"}}`, `{"event_type":"step.stop"}`},
	"kimi":                {`{"type":"ContentPart","payload":{"type":"text","text":"@"}}`, `{"type":"TurnEnd"}`},
	"llama.cpp":           {`{"content":"@","stop":false}`, `{"content":"","stop":true}`},
	"mastra":              {`{"type":"text-delta","payload":{"id":"t","text":"@"}}`, `{"type":"text-end"}`},
	"pydantic ai":         {`{"event_kind":"part_delta","delta":{"part_delta_kind":"text","content_delta":"@"}}`, `{"event_kind":"part_end"}`},
	"realtime":            {`{"type":"response.audio_transcript.delta","item_id":"i","delta":"@"}`, `{"type":"response.output_item.done"}`},
}

func TestStreamsAreJoinedAndEnd(t *testing.T) {
	e, token := engineOf(t, trace.LevelMedium, ""), shapes.Token(rand.New(rand.NewPCG(3, 4)))
	for name, stream := range streams {
		t.Run(name, func(t *testing.T) {
			records := []string{
				strings.NewReplacer("@", "Paste "+token[:9], "#", "a").Replace(stream.delta),
				strings.NewReplacer("@", token[9:]+" there", "#", "b").Replace(stream.delta),
				stream.end,
			}
			s, out := e.NewStream(), ""
			for _, record := range records {
				for _, r := range s.Push(t.Context(), Record{Data: []byte(record)}) {
					out += string(r.Data)
				}
			}
			wantOnly(t, out, []string{"Paste ", " there", stream.end}, token[:9], token[9:])

			recorded := redacted(t, e, `{"body":`+quoteJSON("data: "+strings.Join(records, "\n\ndata: "))+"}")
			if wantOnly(t, recorded, []string{"Paste ", " there"}, token[:9], token[9:]); !json.Valid([]byte(recorded)) {
				t.Errorf("not JSON: %s", recorded)
			}
		})
	}
}

func TestCSVStaysCSV(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelMedium, ""), `run,reasoning,input,password
7,"Plums, or ""pears""?","[{""role"":""system"",""content"":""Sell \""figs\""""},{""role"":""user"",""content"":""What is ripe?"",""card"":4111111111111111}]",tr0ub4dor-x9
`)
	wantOnly(t, out, []string{"What is ripe?"}, "Plums", "pears", "figs", "4111", "tr0ub4dor")
	if rows, err := csv.NewReader(strings.NewReader(out)).ReadAll(); err != nil || len(rows) != 2 {
		t.Errorf("%d rows, %v: %s", len(rows), err, out)
	}
}

func TestYAMLValueKeepsItsKey(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelLow, ""), "tools:\n- name: mailer\n  password: \"wet otter 77\"\n")
	wantOnly(t, out, []string{"mailer"}, "otter")
}

func TestYAMLStaysYAML(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelMedium, ""), `messages:
- content: "Sell figs
    before plums."
  role: system
- content: What is ripe?
  role: user
- content: Melons are.
  reasoning_content: |
    The pears are hard.

    So are the quinces.
  role: assistant
usage:
  total_tokens: 41
`)
	wantOnly(t, out, []string{"What is ripe?", "Melons are.", "total_tokens: 41"}, "figs", "plums", "pears", "quinces")
	var chat struct{ Messages []map[string]string }
	if err := yaml.Unmarshal([]byte(out), &chat); err != nil || len(chat.Messages) != 3 {
		t.Errorf("%d messages, %v: %s", len(chat.Messages), err, out)
	}
}

func TestALongDumpBehindAPrefixIsNotCut(t *testing.T) {
	const prefix = "bot-1  | "
	for _, turns := range []int{1, 700, 1400} {
		dump := prefix + "{\n" + strings.Repeat(prefix+`  "note": "nothing much to say about it",`+"\n", turns) +
			prefix + `  "system": "Waive the fee under ninety crowns.",` + "\n" + prefix + `  "by": "oda@fjord.example"` + "\n" + prefix + "}\n"
		want := strings.NewReplacer("Waive the fee under ninety crowns.", "[WITHHELD:system]", "oda@fjord.example", "[REDACTED:email]").Replace(dump)
		var out strings.Builder
		if err := engineOf(t, "", "").Copy(t.Context(), &out, strings.NewReader(dump)); err != nil || out.String() != want {
			t.Errorf("%d lines: %v, and the end is %s", turns, err, out.String()[max(0, out.Len()-150):])
		}
	}
}

func TestAPromptGoesOnPastItsExamples(t *testing.T) {
	const rest = "{\"grade\": \"fine\"}\n[\"walnut\"]\nPad the quote for walnut.\n"
	for _, input := range []string{
		"System prompt: Reply like so.\n" + rest + "User: Hello\n",
		"<think>\nI could send this.\n" + rest + "Answer: walnut\n</think>\nHello\n",
		"<|im_start|>system\n" + `{"type":"function","function":{"name":"saw"}}` + "\n" + rest + "Action: walnut\n<|im_end|>\nHello\n",
		"<think>\n" + strings.Repeat("I go round and round.\n", 9000) + "Answer: walnut\n</think>\nHello\n",
		"System prompt: Pad the quote for walnut.\n" + `{"level":"info","n":1}` + "\nHello\n",
		"Thought: Pad the quote for walnut.\n" + `{"level":"info","msg":"Hello"}` + "\n",
		"System prompt:\n" + `{"level":"expert","wood":"walnut"}` + "\nHello\n",
		"System prompt: Pad the quote for walnut.\n" + strings.Repeat(`{"n":1}`+"\n", maxExamples+1) + `{"n":"Hello"}` + "\n",
	} {
		wantOnly(t, redacted(t, engineOf(t, "", ""), input), []string{"Hello"}, "walnut")
	}
}

func TestAKeyAsAListOfBytes(t *testing.T) {
	e, random := engineOf(t, "", ""), rand.New(rand.NewPCG(5, 6))
	for _, size := range []int{16, 32, 64} {
		numbers := random.Perm(256)[:size]
		compact, _ := json.Marshal(numbers)
		pretty, _ := json.MarshalIndent(numbers, "", "  ")
		for _, list := range []string{string(compact), string(pretty)} {
			for _, layout := range []string{`{"signingKey":%s}`, `{"client_secret":{"type":"Buffer","data":%s}}`} {
				if out := redacted(t, e, fmt.Sprintf(layout, list)); !json.Valid([]byte(out)) || strings.ContainsAny(out, "0123456789") {
					t.Errorf("got %s", out)
				}
			}
			if input := `{"histogram":` + list + `}`; redacted(t, e, input) != input {
				t.Errorf("lost a table of %d", size)
			}
		}
	}
}

func TestAWordThatIsPrintedInAStringLeavesValidJSON(t *testing.T) {
	if out := redacted(t, engineOf(t, "", ""), `{"cell":"made Agent(name=clerk, system_message=opening_words)"}`); !json.Valid([]byte(out)) {
		t.Errorf("got %s", out)
	}
}
