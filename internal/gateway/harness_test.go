package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
)

type (
	object = map[string]any
	canned = gatewaytest.Reply
)

var testKey = []byte("a key for these tests, and no others")

func newEngine(t testing.TB, cfg pipeline.Config) *pipeline.Engine {
	t.Helper()
	cfg.Key = testKey
	engine, err := pipeline.New(cfg)
	testkit.Check(t, err)
	return engine
}

// A rig is a gateway in front of a recording upstream.
type rig struct {
	*Gateway
	t        testing.TB
	upstream *gatewaytest.Upstream
	mu       sync.Mutex
	last     Exchange
}

func newRig(t testing.TB, options Options, model func(body string) canned) *rig {
	t.Helper()
	r := &rig{t: t, upstream: gatewaytest.New(t, model)}
	if options.Engine == nil {
		options.Engine = using(newEngine(t, pipeline.Config{}))
	}
	if options.Upstream == "" {
		options.Upstream = r.upstream.URL
	}
	options.Key, options.Record = testKey, func(e Exchange) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.last = e
	}
	var err error
	if r.Gateway, err = New(options); err != nil {
		t.Fatal(err)
	}
	return r
}

func using(engine *pipeline.Engine) func() *pipeline.Engine {
	return func() *pipeline.Engine { return engine }
}

func says(text string) func(string) canned { return func(string) canned { return canned{Text: text} } }

var bracketed = regexp.MustCompile(`«(.*?)»`)

// quoted returns the last passage of a body that stands between « and ».
func quoted(body string) string {
	all := bracketed.FindAllStringSubmatch(body, -1)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1][1]
}

// parrot says the quoted passage again, in its answer and in a tool call.
func parrot(body string) canned {
	text := quoted(body)
	return canned{Text: text, Calls: []gatewaytest.Call{{Name: "note", Arguments: toJSON(object{"text": text})}}}
}

func toJSON(value any) string { return string(testkit.Must(json.Marshal(value))) }

// sent returns the last body that the upstream got.
func (r *rig) sent() string {
	r.t.Helper()
	all := r.upstream.Requests()
	if len(all) == 0 {
		r.t.Fatal("the upstream was not called")
	}
	return all[len(all)-1].Body
}

// A form is a protocol, streamed or not.
type form struct {
	path   string
	stream bool
}

const chatPath, responsesPath, messagesPath = "/v1/chat/completions", "/v1/responses", "/v1/messages"

var plainChat = form{path: chatPath}

func eachForm(t *testing.T, test func(*testing.T, form)) {
	for _, path := range []string{chatPath, responsesPath, messagesPath} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(path[4:], " stream=", stream), func(t *testing.T) { test(t, form{path, stream}) })
		}
	}
}

// body makes a request of turns that alternate between user and assistant.
func (f form) body(turns ...string) object {
	var history []object
	for i, text := range turns {
		history = append(history, object{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	if f.path == responsesPath {
		return object{"model": "mock", "stream": f.stream, "input": history}
	}
	return object{"model": "mock", "stream": f.stream, "max_tokens": 100, "messages": history}
}

// A result is a reply as a client would put it together.
type result struct {
	status    int
	header    http.Header
	raw       string
	text      string
	arguments []string
	code      string
}

// post sends a body, with headers given as name and value in turn.
func (r *rig) post(f form, body any, headers ...string) result {
	text, ok := body.(string)
	if !ok {
		text = toJSON(body)
	}
	request, recorder := httptest.NewRequest(http.MethodPost, f.path, strings.NewReader(text)), httptest.NewRecorder()
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	r.ServeHTTP(recorder, request)
	got := result{status: recorder.Code, header: recorder.Header(), raw: recorder.Body.String()}
	if recorder.Header().Get("Content-Type") != "text/event-stream" {
		got.readWhole(literal(got.raw))
		return got
	}
	for line := range strings.Lines(got.raw) {
		if data, ok := strings.CutPrefix(line, "data: {"); ok {
			got.readEvent(literal("{" + data))
		}
	}
	return got
}

func (r *result) readWhole(n *node) {
	switch n.key {
	case "error":
		r.code = n.str("code")
	case "summary":
		return
	case "arguments":
		r.arguments = append(r.arguments, n.text())
	case "input":
		r.arguments = append(r.arguments, n.raw)
		return
	case "content", "text":
		r.text += n.text()
	}
	for _, kid := range n.kids {
		r.readWhole(kid)
	}
}

func (r *result) readEvent(event *node) {
	opens, piece := event.get("content_block").str("type") == "tool_use", event.get("delta").str("partial_json")
	r.code += event.get("error").str("code")
	r.text += event.get("delta").str("text")
	switch event.str("type") {
	case "response.output_text.delta":
		r.text += event.str("delta")
	case "response.function_call_arguments.delta":
		piece = event.str("delta")
	case "response.output_item.added":
		opens = event.get("item").str("type") == "function_call"
	}
	for _, choice := range event.get("choices").members() {
		r.text += choice.get("delta").str("content")
		for _, call := range choice.get("delta").get("tool_calls").members() {
			opens, piece = call.get("id") != nil, call.get("function").str("arguments")
		}
	}
	if opens {
		r.arguments = append(r.arguments, "")
	}
	if piece != "" {
		r.arguments[len(r.arguments)-1] += piece
	}
}

func wantNone(t testing.TB, where, text string, values ...string) {
	t.Helper()
	for _, value := range values {
		if strings.Contains(strings.ToLower(text), strings.ToLower(value)) {
			t.Errorf("%s has %q: %s", where, value, text)
		}
	}
}

func wantAll(t testing.TB, where, text string, values ...string) {
	t.Helper()
	for _, value := range values {
		if !strings.Contains(text, value) {
			t.Errorf("%s lacks %q: %s", where, value, text)
		}
	}
}

func (r *rig) wantRefusal(got result, code string) {
	r.t.Helper()
	if got.code != code || r.last.Refusal != code {
		r.t.Errorf("want the refusal %q, got %d %s", code, got.status, got.raw)
	}
}
