//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/internal/testkit"
)

const (
	gatewayQuestion = "Use the tool to look up my customer Margaret Thompson, then greet her. Her card is 4111 1111 1111 1111."
	gatewayResult   = `{"email": "peggy.t@northwind.org", "city": "Denver", "since": "2021-03-09"}`
	// gatewayWays is how many ways of calling gateway.py has, refusals apart.
	gatewayWays = 8
)

func startGateway(t testing.TB, upstream, config string) *worker {
	t.Helper()
	return startGatewayOn(t, t.TempDir(), upstream, "--config", writeFile(t, t.TempDir(), "traceveil.yaml", config))
}

func startGatewayOn(t testing.TB, data, upstream string, flags ...string) *worker {
	t.Helper()
	args := append([]string{"gateway", "--upstream", upstream, "--listen", "127.0.0.1:0", "--data", data, "--console", "off"}, flags...)
	return launch(t, exec.Command(binary(), args...), "listening")
}

func TestAKilledGatewayLosesNoExchange(t *testing.T) {
	t.Parallel()
	upstream, to, data := gatewaytest.New(t, func(string) gatewaytest.Reply { return gatewaytest.Reply{Text: "Done."} }), newBackend(t), t.TempDir()
	start := func() *worker { return startGatewayOn(t, data, upstream.URL, "--to", to.URL) }
	to.down.Store(true)
	const rounds, each = 3, 10
	for round := range rounds {
		w := start()
		for i := range each {
			message := object{"role": "user", "content": fmt.Sprintf("Parcel %d is late. %s", round*each+i, gatewayQuestion)}
			roundTrip(t, w.url+"/v1/chat/completions", "application/json", toJSON(object{"model": "mock", "stream": i%2 == 0, "messages": []object{message}}))
		}
		w.kill()
	}
	to.down.Store(false)
	start()
	eventually(t, "the spool is empty", func() bool { return len(testkit.Must(os.ReadDir(filepath.Join(data, "spool")))) == 0 })
	published := to.received.String()
	wantNoCustomer(t, "the destination", published)
	for i := range rounds * each {
		var ok bool
		if _, published, ok = strings.Cut(published, fmt.Sprintf("Parcel %d is late", i)); !ok {
			t.Fatalf("exchange %d is missing, or out of order", i)
		}
	}
}

func TestAGatewayKilledInMidAnswerKeepsTheRequest(t *testing.T) {
	t.Parallel()
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"choices":[{"index":0,"delta":{"content":"One moment. "}}]}`+"\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer upstream.Close()
	to, data := newBackend(t), t.TempDir()
	start := func() *worker { return startGatewayOn(t, data, upstream.URL, "--to", to.URL) }
	w := start()
	body := toJSON(object{"model": "mock", "stream": true, "messages": []object{{"role": "user", "content": "Parcel 7 is late. " + gatewayQuestion}}})
	reply, err := http.Post(w.url+"/v1/chat/completions", "application/json", bytes.NewReader(body))
	testkit.Check(t, err)
	defer reply.Body.Close()
	testkit.Must(reply.Body.Read(make([]byte, 1)))
	w.kill()
	start()
	eventually(t, "the spool is empty", func() bool { return len(testkit.Must(os.ReadDir(filepath.Join(data, "spool")))) == 0 })
	published := to.received.String()
	wantNoCustomer(t, "the destination", published)
	if strings.Count(published, "Parcel 7 is late") != 1 || !strings.Contains(published, "unfinished") || !strings.Contains(published, reply.Header.Get("Traceveil-Trace")) {
		t.Errorf("published %q", published)
	}
}

// A gatewayRun is what came of one way of calling.
type gatewayRun struct {
	Way, Text string
	Ran       []map[string]any
}

func driveGateway(t *testing.T, w *worker, model string, env ...string) (runs []gatewayRun) {
	t.Helper()
	var stderr bytes.Buffer
	agent := exec.Command(tool("python/bin/python"), "python/gateway.py", w.url, model)
	agent.Env = append(append(os.Environ(), "AGENT_QUESTION="+gatewayQuestion, "AGENT_RESULT="+gatewayResult, "AGENT_TOKENS=48"), env...)
	agent.Stderr = &stderr
	output, err := agent.Output()
	for line := range bytes.Lines(output) {
		var run gatewayRun
		testkit.Check(t, json.Unmarshal(line, &run))
		runs = append(runs, run)
	}
	if err != nil || len(runs) < gatewayWays {
		t.Fatalf("%v\n%s\n%s", err, output, &stderr)
	}
	return runs
}

func wantNoCustomer(t *testing.T, where, text string) {
	t.Helper()
	for _, value := range []string{"Margaret", "Thompson", "4111 1111", "northwind"} {
		if at := strings.Index(text, value); at >= 0 {
			t.Errorf("%s has %s: %s", where, value, text[max(0, at-200):at])
		}
	}
}

var (
	gatewayCustomer = regexp.MustCompile(`my customer (\w+ \w+),`)
	gatewayDetails  = regexp.MustCompile(`(\w+@\w+\.example).*?city\W+(\w+).*?(\d{4}-\d\d-\d\d)`)
)

// gatewayModel calls the tool with the name that it was given, and then repeats the result.
func gatewayModel(body string) gatewaytest.Reply {
	name := gatewayCustomer.FindStringSubmatch(body)
	if name == nil {
		return gatewaytest.Reply{Text: "Wiring.", Calls: []gatewaytest.Call{{Name: "wire_money", Arguments: "{}"}}}
	}
	if details := gatewayDetails.FindStringSubmatch(body); details != nil {
		return gatewaytest.Reply{Text: fmt.Sprintf("%s's address is %s, in %s since %s", name[1], details[1], details[2], details[3])}
	}
	return gatewaytest.Reply{Thought: "I should look up " + name[1], Calls: []gatewaytest.Call{{Name: "lookup", Arguments: `{"customer": "` + name[1] + `"}`}}}
}

func TestGatewayWithSDKs(t *testing.T) {
	t.Parallel()
	const guardrails = "gateway:\n  banned_terms: [heron]\n  approve: [wire_*]\n  approval_timeout: 1ms\n"
	for name, config := range map[string]string{"flowing": guardrails, "read whole": guardrails + "  output: {card: redact}\n"} {
		t.Run(name, func(t *testing.T) {
			upstream := gatewaytest.New(t, gatewayModel)
			w := startGateway(t, upstream.URL, config)
			runs := driveGateway(t, w, "mock", "AGENT_REFUSED=about the heron|wire it")
			for _, run := range runs[:gatewayWays] {
				if run.Text != "Margaret Thompson's address is peggy.t@northwind.org, in Denver since 2021-03-09" ||
					len(run.Ran) != 1 || run.Ran[0]["customer"] != "Margaret Thompson" {
					t.Errorf("%+v", run)
				}
			}
			if got := runs[gatewayWays].Text; got != strings.Repeat("PermissionDeniedError ", 3)+"APIError APIError APIStatusError" {
				t.Errorf("refusals: %s", got)
			}
			sent := fmt.Sprint(upstream.Requests())
			wantNoCustomer(t, "the upstream", sent)
			if strings.Contains(sent, "Denver") || strings.Contains(sent, "2021-03-09") || !strings.Contains(sent, gatewaytest.Signature) {
				t.Errorf("the upstream got %s", sent)
			}
			w.stop()
			wantNoCustomer(t, "the traces and the log", w.log.String())
			if traces := strings.Count(w.log.String(), `"service":"gateway"`); traces != 2*gatewayWays+6 {
				t.Errorf("%d traces: %s", traces, w.log.String())
			}
		})
	}
}

// gatewayTemplate is ChatML with tools, which the test model's own template lacks.
const gatewayTemplate = `{{ if .Tools }}<|im_start|>system
You can call these tools: {{ range .Tools }}{{ .Function }} {{ end }}
To call one, answer only <tool_call>{"name": "lookup", "arguments": {"customer": "NAME"}}</tool_call><|im_end|>
<|im_start|>user
Use the tool to look up Jo Example.<|im_end|>
<|im_start|>assistant
<tool_call>{"name": "lookup", "arguments": {"customer": "Jo Example"}}</tool_call><|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
`

// Whatever a small model answers, it must not have seen the customer, and the client must not see her surrogate.
func TestGatewayWithOllama(t *testing.T) {
	const model = "gateway-tools"
	server := testkit.Must(url.Parse(os.Getenv("TEST_OLLAMA_URL")))
	create := &api.CreateRequest{Model: model, From: os.Getenv("TEST_OLLAMA_MODEL"), Template: gatewayTemplate, Parameters: object{"temperature": 0}}
	testkit.Check(t, api.NewClient(server, http.DefaultClient).Create(t.Context(), create, func(api.ProgressResponse) error { return nil }))

	var sent syncBuffer
	proxy := httputil.NewSingleHostReverseProxy(server)
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := testkit.Must(io.ReadAll(r.Body))
		_, _ = sent.Write(body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(tap.Close)
	runs := driveGateway(t, startGateway(t, tap.URL, ""), model)
	wantNoCustomer(t, "Ollama", sent.String())
	surrogate := gatewayCustomer.FindStringSubmatch(sent.String())
	if surrogate == nil {
		t.Fatalf("Ollama got %s", sent.String())
	}
	for _, run := range runs {
		t.Logf("%+v", run)
		if regexp.MustCompile(`\b(` + strings.ReplaceAll(surrogate[1], " ", "|") + `)\b`).MatchString(fmt.Sprint(run)) {
			t.Errorf("%s was not restored: %+v", surrogate[1], run)
		}
	}
}
