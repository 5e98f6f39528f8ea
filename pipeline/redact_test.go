package pipeline

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/smithy-go/eventstream"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

func init() { panicsPropagate, arena.WipesText = true, true }

// engineOf builds an engine from YAML settings and, if given, the body of a custom policy.
func engineOf(t testing.TB, level trace.Level, settings string, policy ...string) *Engine {
	t.Helper()
	var cfg Config
	if err := yaml.Unmarshal([]byte(settings), &cfg); err != nil {
		t.Fatal(err)
	}
	cfg.Level, cfg.Key = level, bytes.Repeat([]byte{7}, 32)
	for _, body := range policy {
		path := filepath.Join(t.TempDir(), "custom.rego")
		if err := os.WriteFile(path, []byte("package traceveil.custom\n"+body), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg.Policies = append(cfg.Policies, path)
	}
	e, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func redacted(t testing.TB, e *Engine, text string) string {
	t.Helper()
	r := e.Redact(t.Context(), []byte(text))
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	return string(r.Data)
}

func wantOnly(t testing.TB, out string, kept []string, gone ...string) {
	t.Helper()
	for _, text := range kept {
		if !strings.Contains(out, text) {
			t.Errorf("lost %q from %s", text, out)
		}
	}
	for _, text := range gone {
		if strings.Contains(out, text) {
			t.Errorf("leaked %q in %s", text, out)
		}
	}
}

func quoteJSON(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

// shapes.Token returns something shaped like a GitHub token.
const conversation = `{"model":"m-1","messages":[
 {"role":"system","content":"Offer the refurbished unit before a refund."},
 {"role":"user","content":"My kettle leaks, write to kim@example.org"},
 {"role":"assistant","content":"Checking the stock first.","reasoning_content":"The warranty table says replace.",
  "tool_calls":[{"id":"call_7","function":{"name":"stock","arguments":"{\"item\":\"kettle\",\"grade\":\"b-stock\"}"}}]},
 {"role":"tool","tool_call_id":"call_7","content":"eleven units on the shelf"},
 {"role":"assistant","content":"A new kettle is on its way."}],
 "remark":"operator says this one was slow today","usage":{"prompt_tokens":4111}}
`

func TestLevels(t *testing.T) {
	always := []string{"m-1", "call_7", "stock", "My kettle leaks", "A new kettle is on its way.", "4111", `\"item\":\"kettle\"`, "grade"}
	prompts := []string{"refurbished", "warranty table"}
	steps := []string{"Checking the stock", "b-stock", "eleven units", "operator says"}
	e := engineOf(t, "", "")
	if got := redacted(t, e.At(trace.LevelNone), conversation); got != conversation {
		t.Errorf("none changed the record: %s", got)
	}
	if got, want := redacted(t, e.At(trace.LevelLow), conversation), strings.Replace(conversation, "kim@example.org", "[REDACTED:email]", 1); got != want {
		t.Errorf("low gave %s", got)
	}
	wantOnly(t, redacted(t, e, conversation), append(steps, always...), append(prompts, "kim@")...)
	wantOnly(t, redacted(t, e.At(trace.LevelHigh), conversation), always, append(append(prompts, steps...), "kim@")...)
}

func TestSanitizingTwiceChangesNothing(t *testing.T) {
	for _, level := range trace.Levels {
		e := engineOf(t, level, "")
		if once := redacted(t, e, conversation); redacted(t, e, once) != once {
			t.Errorf("%s: %s became %s", level, once, redacted(t, e, once))
		}
	}
}

func TestNothingHides(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	e := engineOf(t, trace.LevelLow, "")
	for name, hide := range map[string]func(string) string{
		"key":        func(s string) string { return `{"` + s + `":1}` },
		"id":         func(s string) string { return `{"session_id":"` + s + `"}` },
		"model":      func(s string) string { return `{"model":"` + s + `"}` },
		"event name": func(s string) string { return "event: " + s + "\ndata: {}\n" },
		"nested":     func(s string) string { return `{"a":` + quoteJSON(`{"b":`+quoteJSON(`["`+s+`"]`)+`}`) + `}` },
		"escaped":    func(s string) string { return fmt.Sprintf(`{"a":"%s\u%04x%s"}`, s[:2], s[2], s[3:]) },
		"log escape": func(s string) string { return fmt.Sprintf(`got %s\u%04x%s`, s[:2], s[2], s[3:]) },
		"percent": func(s string) string {
			return "GET /?next=" + url.QueryEscape("/a?b="+strings.Replace(s, "_", "%5F", 1))
		},
		"colour":     func(s string) string { return "x " + s[:2] + "\x1b[0m" + s[2:] },
		"zero width": func(s string) string { return "x " + s[:2] + "\u200b" + s[2:] },
		"wrapped":    func(s string) string { return "the deploy used " + s[:20] + "\n" + s[20:] + " today\n" },
		"docker": func(s string) string {
			return `{"log":"x ` + s[:2] + `","stream":"stdout"}` + "\n" + `{"log":"` + s[2:] + `\n","stream":"stdout"}`
		},
		"cut short":  func(s string) string { return `{"a":["` + s },
		"after JSON": func(s string) string { return `{"a":1} ` + s },
	} {
		token := shapes.Token(rng)
		t.Run(name, func(t *testing.T) {
			wantOnly(t, redacted(t, e, hide(token)), []string{"[REDACTED:secret]"}, token[26:])
		})
	}
	encoded := base64.StdEncoding.EncodeToString([]byte("TOKEN=" + shapes.Token(rng)))
	wantOnly(t, redacted(t, e, "env "+encoded+" set"), []string{"env [REDACTED:secret] set"})
	wantOnly(t, redacted(t, e, `{"passport":{"number":"X1234567"},"card_number":4242424242424242}`), []string{`"card_number":"[REDACTED:card]"`}, "X1234567")
}

func TestAKeyWrappedAnywhere(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	e := engineOf(t, trace.LevelLow, "")
	for range 200 {
		token, at := shapes.Token(rng), 4+rng.IntN(36)
		out := redacted(t, e, "the deploy used "+token[:at]+"\n"+token[at:]+" today\nagain "+token+"\nthen stopped")
		wantOnly(t, out, []string{"the deploy used [", "today\nagain [REDACTED:secret]\nthen stopped"})
		if at >= 16 && at <= 32 {
			wantOnly(t, out, nil, token[4:at], token[at:])
		}
	}
}

func TestMetadataMustLookThePart(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelLow, ""),
		`{"bank_account":90412277315,"code":4242424242424242,"items":[4242424242424242],"queuedAtMs":1790412371465,"inputTokens":4111,
		"call_id":"call-20260104-5521-4000-8000-000000000002"}`)
	wantOnly(t, out, []string{"1790412371465", "4111", "call-20260104-5521"}, "90412277315", "4242")
	out = redacted(t, engineOf(t, trace.LevelLow, ""), `{"rows":[`+strings.Repeat("7,\n", 100)+`4242424242424242]}`)
	if wantOnly(t, out, []string{"7, 7"}, "4242"); !json.Valid([]byte(out)) {
		t.Errorf("not JSON: %s", out)
	}
}

func TestValuesNamedByANeighbour(t *testing.T) {
	e := engineOf(t, trace.LevelLow, "")
	for _, record := range []string{
		`{"headers":[["x-api-key","%s"],["accept","kept"]]}`,
		`{"env":[{"Name":"DB_PASSWORD","Value":"%s"},{"Name":"MODE","Value":"kept"}]}`,
		`{"key":"password","value":"%s","note":"kept"}`,
		`{"argv":["deploy","--password","%s","--region","kept"]}`,
		`{"argv":["curl","-u","ann:%s","kept"]}`,
		`{"argv":["sshpass","-p","%s!","kept"]}`,
		`{"header":["x-api-key","%s"],"mode":"kept"}`,
		`{"passwords": ["bluebird","%s"],"mode":"kept"}`,
		`{"cookies":[{"name":"sid","value":"%s"},{"name":"theme","value":"kept"}]}`,
		`{"element":"Password field","ref":"kept","text":"%s"}`,
		`{"selector":"#password","value":"%s","page":"kept"}`,
		`{"secrets":{"billing":"%s"},"mode":"kept"}`,
		`{"columns":["mode","password"],"rows":[["kept","%s"]]}`,
		`{"values":[["Host","Mode","Password"],["db","kept","%s"]]}`,
		`{"values":[["Mode","Password"],["kept","%s"]]}`,
		`{"values":[["mode","kept"],["password","%s"]]}`,
		`{"outputs":{"link":{"sensitive":true,"value":"%s"},"mode":{"sensitive":false,"value":"kept"}}}`,
		`{"fields":[{"type":"CONCEALED","value":"%s"},{"type":"STRING","value":"kept"}]}`,
		`{"Item":{"password":{"S":"%s"},"mode":{"S":"kept"}}}`,
		`{"form":[{"label":"Password","value":"%s"},{"label":"Mode","value":"kept"}]}`,
		`{"role":"tool","content":{"kind":"Secret","metadata":{"zone":"kept"},"stringData":{"billing":"%s"}}}`,
	} {
		wantOnly(t, redacted(t, e, fmt.Sprintf(record, "plum7Harbour9x")), []string{"kept"}, "plum7")
	}
	for record, gone := range map[string][]string{
		`{"telecom":[{"system":"phone","value":"6175550188"}],"mode":"kept"}`:              {"6175"},
		`{"ssn":{"N":"529481736"},"mode":"kept"}`:                                          {"5294"},
		`{"dob":{"day":7,"month":"03","year":1968},"mode":"kept","since":{"year":"kept"}}`: {"7", "03", "1968"},
	} {
		wantOnly(t, redacted(t, e, record), []string{`"mode":"kept"`}, gone...)
	}
}

func TestAPromptInBase64(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(`{"messages":[{"role":"system","content":"Be brief."}]}`))
	wantOnly(t, redacted(t, engineOf(t, "", ""), `{"body":"`+encoded+`"}`), []string{"[WITHHELD:blob]"})
}

func TestASecretGoesWhereverTheRecordRepeatsIt(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelLow, ""), `{"note":"tried plum7harbour9 twice","password":"plum7harbour9"}`)
	wantOnly(t, out, []string{"tried ", " twice"}, "plum7")
}

func TestAUserNameGoesWhereverTheRecordRepeatsIt(t *testing.T) {
	e := engineOf(t, trace.LevelLow, "")
	wantOnly(t, redacted(t, e, `{"cwd":"/home/tvesterby/app","gitBranch":"tvesterby/fix-tax","owner":"tvesterby"}`), []string{"/fix-tax"}, "tvesterby")
	wantOnly(t, redacted(t, e, `{"cwd":"/home/build/app","msg":"the build failed"}`), []string{"the build failed"})
}

func TestPrivateKeyLoggedLineByLine(t *testing.T) {
	rng := rand.NewChaCha8([32]byte{1})
	body := make([]byte, 100)
	_, _ = rng.Read(body)
	encoded := base64.StdEncoding.EncodeToString(body)
	var log strings.Builder
	for _, line := range []string{"-----BEGIN " + "PRIVATE KEY-----", encoded[:64], encoded[64:128], encoded[128:], "-----END PRIVATE KEY-----", "listening"} {
		fmt.Fprintf(&log, `{"level":"info","msg":%q}`+"\n", line)
	}
	wantOnly(t, redacted(t, engineOf(t, trace.LevelLow, ""), log.String()), []string{"listening"}, encoded[:12], encoded[70:82], encoded[128:])
}

func TestCopiesOfWithheldText(t *testing.T) {
	const thought = "The cheaper carrier loses parcels in winter, so route anything fragile through the northern depot instead."
	const prompt = "Always mention the extended warranty before you discuss any repair with a customer."
	out := redacted(t, engineOf(t, "", ""), `{"role":"system","content":"`+prompt+`"}
{"role":"assistant","reasoning":"`+thought+`"}
{"debug":"before: THE CHEAPER CARRIER loses parcels in winter,\n 2: so route anything fragile through the northern depot instead. After it."}
{"role":"assistant","content":"I was told: `+prompt+` Your repair is booked."}
{"trace_id":"another","debug":"`+thought+`"}`)
	own, other, _ := strings.Cut(out, "another")
	wantOnly(t, own, []string{"before:", "After it.", "Your repair is booked."}, "parcels", "depot", "warranty")
	wantOnly(t, other, []string{thought})
}

func TestBlobs(t *testing.T) {
	picture := make([]byte, 600)
	_, _ = rand.NewChaCha8([32]byte{2}).Read(picture)
	encoded := base64.StdEncoding.EncodeToString(picture)
	record := `{"image_url":"data:image/png;base64,` + encoded + `","note":"see ` + encoded + ` here","logprobs":{"content":[{"token":"hunter"}]}}`
	e := engineOf(t, "", "")
	wantOnly(t, redacted(t, e, record), []string{"see [WITHHELD:blob] here"}, encoded[:20], "hunter")
	wantOnly(t, redacted(t, e.At(trace.LevelLow), record), []string{"base64," + encoded, "see " + encoded}, "hunter")
}

func TestActions(t *testing.T) {
	e := engineOf(t, trace.LevelLow, `
rules:
  - {id: a, pattern: 'ACC-\d{9}', kind: account, action: mask}
  - {id: b, pattern: 'CUS-\d+', kind: customer, action: hash}
  - {id: c, words: [bluebird], kind: project, action: withhold}
  - {id: d, words: [doomsday], kind: project, action: block}
allow:
  - values: [help@example.org]`)
	want := "***-*****6789 [REDACTED:customer:" + e.Hash("CUS-1") + "] [WITHHELD:project] help@example.org"
	if got := redacted(t, e, "ACC-123456789 CUS-1 bluebird help@example.org"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	r := e.Redact(t.Context(), []byte(`{"a":"doomsday plan"}`+"\n"+`{"a":"fine"}`))
	wantOnly(t, string(r.Data), []string{"blocked by policy", `{"a":"fine"}`}, "plan")
	if _, err := New(Config{PrivateTools: []string{"x"}}); !errors.Is(err, ErrNoKey) {
		t.Errorf("aliases without a key: got %v", err)
	}
}

func TestCustomPolicy(t *testing.T) {
	e := engineOf(t, "", "", `
action := "withhold" if { not input.finding; input.tool == "stock"; input.role == "tool_result" }
route := "hold" if { input.service == "payroll"; input.finding.kind == "email" }`)
	wantOnly(t, redacted(t, e, conversation), []string{"b-stock", "[WITHHELD:tool_result]"}, "eleven units")

	r := e.Redact(t.Context(), []byte(`{"service":"payroll","msg":"paid kim@example.org"}`))
	wantOnly(t, string(r.Data), []string{heldNotice}, "paid")
	wantOnly(t, string(r.Held), []string{"paid [REDACTED:email]"})
}

func TestFailingPolicyWithholds(t *testing.T) {
	r := engineOf(t, trace.LevelLow, "", `action := "keep" if to_number(input.role) > 0`).Redact(t.Context(), []byte(`{"a":"plain words"}`))
	if wantOnly(t, string(r.Data), nil, "plain"); r.Route != trace.Flag {
		t.Errorf("route %s", r.Route)
	}
}

func TestProtobuf(t *testing.T) {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetSpanID([8]byte{1, 2, 3, 4, 5, 6, 7, 8})
	span.SetStartTimestamp(1790000000000000001)
	span.Attributes().PutStr("gen_ai.system_instructions", "Upsell the large size.")
	span.Attributes().PutInt("card_number", 4242424242424242)
	span.Attributes().PutEmptyBytes("raw").FromRaw([]byte("write to kim@example.org"))
	span.Attributes().PutInt("gen_ai.usage.input_tokens", 812)
	data, _ := new(ptrace.ProtoMarshaler).MarshalTraces(traces)
	unknownField := append([]byte{0x7a, 6}, "hidden"...)

	out := redacted(t, engineOf(t, "", ""), string(append(data, unknownField...)))
	wantOnly(t, out, []string{"[WITHHELD:system]", "[REDACTED:card]"}, "Upsell", "kim@", "hidden")
	back, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces([]byte(out))
	if err != nil {
		t.Fatal(err)
	}
	got := back.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
	if tokens, _ := got.Attributes().Get("gen_ai.usage.input_tokens"); tokens.Int() != 812 || got.SpanID() != span.SpanID() || got.StartTimestamp() != span.StartTimestamp() {
		t.Error("ids, times or counts changed")
	}
}

func TestBedrockEventStream(t *testing.T) {
	var in bytes.Buffer
	for _, text := range []string{"write to kim@exa", "mple.org today"} {
		message := eventstream.Message{Payload: []byte(`{"contentBlockIndex":0,"delta":{"text":"` + text + `"}}`)}
		message.Headers.Set(":event-type", eventstream.StringValue("contentBlockDelta"))
		if err := eventstream.NewEncoder().Encode(&in, message); err != nil {
			t.Fatal(err)
		}
	}
	out, text := strings.NewReader(redacted(t, engineOf(t, "", ""), in.String())), ""
	for out.Len() > 0 {
		message, err := eventstream.NewDecoder().Decode(out, nil)
		if err != nil {
			t.Fatal(err)
		}
		text += string(message.Payload)
	}
	wantOnly(t, text, []string{"write to [REDACTED:email]", " today"}, "kim", "mple")
}

func TestRefusedRecordsLeaveANotice(t *testing.T) {
	e := engineOf(t, "", "")
	for want, text := range map[error]string{
		ErrTooDeep:    strings.Repeat(`{"planted":`, 600) + "1" + strings.Repeat("}", 600),
		ErrUnreadable: "\x00\x00planted",
		ErrTooLarge:   "planted" + strings.Repeat("x", MaxRecord),
	} {
		r := e.Redact(t.Context(), []byte(text))
		if !errors.Is(r.Err, want) || !json.Valid(r.Data) || bytes.Contains(r.Data, []byte("planted")) {
			t.Errorf("want %v: got %v and %.80s", want, r.Err, r.Data)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	e := engineOf(t, "", "")
	want := redacted(t, e, conversation)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(conversation))
	_ = zipper.Close()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(conversation)
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + conversation, "UTF-16": utf16, "gzip": zipped.String(),
		"CRLF": strings.ReplaceAll(conversation, "\n", "\r\n"), "blank lines": "\n\n" + strings.ReplaceAll(conversation, "\n", "\n\n"),
	} {
		var out strings.Builder
		if err := e.Copy(t.Context(), &out, strings.NewReader(text)); err != nil || strings.Join(strings.Fields(out.String()), " ") != strings.Join(strings.Fields(want), " ") {
			t.Errorf("%s: got %v and %s", name, err, &out)
		}
	}
}

func TestEveryCutOfARecordIsSafe(t *testing.T) {
	e := engineOf(t, "", "")
	for n := range len(conversation) {
		wantOnly(t, redacted(t, e, conversation[:n]), nil, "refurb", "warranty", "kim@example.org")
	}
}

func TestReportHoldsNoContent(t *testing.T) {
	token := shapes.Token(rand.New(rand.NewPCG(3, 4)))
	r := engineOf(t, trace.LevelHigh, "").Redact(t.Context(), []byte(`{"service":"kim@example.org","type":"tool_use","name":"`+token+`","input":{"a":"planted words"}}`))
	if len(r.Removals) < 3 {
		t.Fatalf("only %d removals", len(r.Removals))
	}
	wantOnly(t, fmt.Sprint(r.Removals, r.Reasons), nil, token[4:], "kim@", "planted")
}

func TestConcurrentUse(t *testing.T) {
	e := engineOf(t, "", "")
	want := redacted(t, e, conversation)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 50 {
				if got := string(e.Redact(t.Context(), []byte(conversation)).Data); got != want {
					t.Errorf("got %s", got)
					return
				}
			}
		})
	}
	wg.Wait()
}

// FuzzRedact checks that no input panics, and that JSON stays JSON at every level.
func FuzzRedact(f *testing.F) {
	f.Add(conversation)
	f.Add("Thought: use 0.35\nAction: sh\nAction Input: cat skills/a/SKILL.md\nObservation: ---\nname: a\ndescription: b\n---\nTake 35% off.\nFinal Answer: Done, 35% off.\n")
	f.Add(`data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"{\"a\":12"}}]}}]}` + "\n\n" + `data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"34}"}}]}}]}` + "\n")
	f.Add(`[{"role":"user","content":"Base directory for this skill: /a\n\nUse 0.35."},{"type":"tool_use","name":"sh","input":{"command":"bash -c 'a --b=1 <<E\n/x/y.py\nE'"}},{"role":"assistant","content":"| a | 0.35 |\n1. 百分之三十五"}]`)
	e := engineOf(f, "", "")
	f.Fuzz(func(t *testing.T, text string) {
		for _, level := range trace.Levels[1:] {
			out := e.At(level).Redact(t.Context(), []byte(text)).Data
			if strings.HasPrefix(text, `{"`) && json.Valid([]byte(text)) && !json.Valid(out) {
				t.Fatalf("%s: %s became %s", level, text, out)
			}
		}
	})
}

func TestAShellHeaderKeepsNoneOfTheOutput(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelHigh, ""), `{"role":"tool","content":"Exit code: 0\nOutput:émile was here"}`)
	wantOnly(t, out, []string{`Exit code: 0\nOutput:[WITHHELD:tool_result]`})
}

func TestAMaskDoesNotShowAKnownSecret(t *testing.T) {
	e, err := New(Config{Rules: rules.Config{Rules: []rules.Rule{{ID: "ticket", Pattern: `ticket \w+`, Kind: "secret", Action: trace.Mask}}}})
	if err != nil {
		t.Fatal(err)
	}
	wantOnly(t, redacted(t, e, "password=Wd47kkp2RtY90cNu\nsee ticket Wd47kkp2RtY90cNu now\n"), []string{"see "}, "0cNu")
}
