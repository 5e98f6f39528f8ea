package gateway

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
)

// behind puts a gateway in front of an upstream of the test's own.
func behind(t *testing.T, options Options, upstream http.HandlerFunc) *rig {
	server := httptest.NewServer(upstream)
	t.Cleanup(server.Close)
	options.Upstream = server.URL
	return newRig(t, options, nil)
}

func replies(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestWhatIsNotUnderstoodIsRefused(t *testing.T) {
	r := newRig(t, Options{}, says("ok"))
	for _, c := range [][3]string{
		{"/v1/embeddings", `{"input":"PLANTED"}`, "unknown_endpoint"},
		{chatPath, `PLANTED`, "invalid_request"},
		{chatPath, `["PLANTED"]`, "invalid_request"},
		{chatPath, `{"messages":[],"messages":["PLANTED"]}`, "invalid_request"},
		{chatPath, `{"messages":[]} "PLANTED"`, "invalid_request"},
		{chatPath, `{"PLANTED@firm.org":1}`, "invalid_request"},
		{chatPath, `{"x":` + strings.Repeat("[", 600) + `"PLANTED"` + strings.Repeat("]", 600) + `}`, "invalid_request"},
		{chatPath, `{"x":"` + strings.Repeat("a", maxBody) + `"}`, "too_large"},
		{responsesPath, `{"input":"PLANTED","background":true}`, "invalid_request"},
		{chatPath, `{"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"https://img.example/PLANTED"}}]}]}`, "blocked_content"},
		{messagesPath, `{"messages":[{"role":"user","content":[{"type":"document","source":{"type":"base64","data":"PLANTED"}}]}]}`, "blocked_content"},
	} {
		got := r.post(form{path: c[0]}, c[1])
		if got.code != c[2] || len(r.upstream.Requests()) > 0 || strings.HasPrefix(got.raw, `{"type":"error"`) != (c[0] == messagesPath) {
			t.Errorf("%.80s: %s", c[1], got.raw)
		}
		wantNone(t, "the refusal", got.raw, "PLANTED")
	}
}

func TestMediaPassesWhenAskedFor(t *testing.T) {
	r := newRig(t, Options{Config: Config{Input: Actions{kindMedia: "keep"}}}, says("ok"))
	const body = `{"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,iVBORw0KGgoAAAANSUhEUg=="}}]}]}`
	if r.post(plainChat, "\uFEFF"+body+"\r\n"); r.sent() != body {
		t.Error(r.sent())
	}
}

func TestOnlyKnownHeadersPass(t *testing.T) {
	r := newRig(t, Options{}, says("ok"))
	r.post(plainChat, plainChat.body("Hi"), "Authorization", "Bearer mine", "Cookie", "PLANTED", "X-User", "PLANTED", "Traceveil-Conversation", "PLANTED")
	header := fmt.Sprint(r.upstream.Requests()[0].Header)
	wantAll(t, "the header", header, "Bearer mine")
	wantNone(t, "the header", header, "PLANTED")
}

func TestUpstreamFailures(t *testing.T) {
	stream := form{chatPath, true}
	for _, c := range []struct {
		upstream http.HandlerFunc
		status   int
		code     string
	}{
		{replies(429, "application/json", `{"error":{"message":"slow down","code":"rate_limit_exceeded"}}`), 429, "rate_limit_exceeded"},
		{replies(500, "text/html", "<pre>PLANTED</pre>"), 500, "bad_upstream"},
		{replies(200, "text/plain", "PLANTED"), 502, "bad_upstream"},
		{replies(307, "application/json", "{}"), 502, "bad_upstream"},
		{replies(200, "text/event-stream", "data: PLANTED\n\n"), 200, "bad_upstream"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 502, "bad_upstream"},
	} {
		got := behind(t, Options{}, c.upstream).post(stream, stream.body("Hi"))
		if got.status != c.status || got.code != c.code || strings.Contains(got.raw, "PLANTED") {
			t.Errorf("got %d %s, want %d %s", got.status, got.raw, c.status, c.code)
		}
	}
}

func TestStreamsAsOtherServersWriteThem(t *testing.T) {
	f := form{chatPath, true}
	for name, events := range map[string]string{
		"text and end in one chunk": "data: {\"choices\":[{\"delta\":{\"content\":\"Hi $\"},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n",
		"CRLF and no end":           ": hello\r\n\r\ndata:{\"choices\":[{\"delta\":\r\ndata: {\"content\":\"Hi $\"}}]}",
	} {
		r := behind(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			replies(200, "text/event-stream", strings.ReplaceAll(events, "$", quoted(string(body))))(w, r)
		})
		if got := r.post(f, f.body("I am «Margaret Thompson»")); got.text != "Hi Margaret Thompson" {
			t.Errorf("%s: %s", name, got.raw)
		}
	}
}

func TestTextFlowsAndHangingUpCancels(t *testing.T) {
	cancelled := make(chan struct{})
	front := httptest.NewServer(behind(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		replies(200, "text/event-stream", `data: {"choices":[{"delta":{"content":"Hello there, "}}]}`+"\n\n")(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(cancelled)
	}))
	defer front.Close()
	response, err := http.Post(front.URL+chatPath, "application/json", strings.NewReader(toJSON(form{chatPath, true}.body("I am Margaret Thompson"))))
	testkit.Check(t, err)
	line, _ := bufio.NewReader(response.Body).ReadString('\n')
	wantAll(t, "the first event", line, "Hello there, ")
	response.Body.Close()
	<-cancelled
}

func TestExchangeBecomesATrace(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r := newRig(t, Options{}, func(body string) canned {
			return canned{Thought: "The user wants a refund, so I check the limit.", Text: "The refund goes to " + quoted(body)}
		})
		got := r.post(f, f.body("Please refund order 7731 to «ann@firm.org»"))
		wantAll(t, "the raw record", string(r.last.Data()), "The refund goes to ann@firm.org", "check the limit")
		result := r.Engine().Redact(t.Context(), r.last.Data())
		wantAll(t, "the trace", string(result.Data), "refund order 7731", "The refund goes to [REDACTED:email]", r.last.Caller, f.path)
		wantNone(t, "the trace", string(result.Data), "firm.org", "check the limit")
		if len(result.Traces) != 1 || result.Traces[0] != got.header.Get("Traceveil-Trace") {
			t.Errorf("traces %v", result.Traces)
		}
	})
}

func TestConfigMistakes(t *testing.T) {
	for want, cfg := range map[string]Config{
		`unknown check "injections"`: {Checks: map[string]string{"injections": block}},
		`unknown action "deny"`:      {Checks: map[string]string{checkInjection: "deny"}},
		`unknown kind "emial"`:       {Input: Actions{"emial": "block"}},
		"does not apply":             {Output: Actions{"name": "surrogate"}},
		"needs a local model":        {Safety: true},
		"the token is not set":       {Callers: []Account{{Caller: Caller{Name: "ann"}, TokenEnv: "TRACEVEIL_TEST_UNSET"}}},
		"undefined ref":              {Policies: []string{writeFile(t, "typo.rego", "package traceveil.custom\naction := \"block\" if input.calller == \"ann\"")}},
	} {
		_, err := New(Options{Config: cfg, Upstream: "http://upstream.invalid", Key: testKey, Engine: using(newEngine(t, pipeline.Config{}))})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
