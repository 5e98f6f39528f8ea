package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/traceveil/traceveil/internal/gateway"
	"github.com/traceveil/traceveil/pipeline"
)

// A Call makes a case one for the gateway. The case's input is then the body of
// a request, and its Gone and Kept are about what the caller gets back.
type Call struct {
	// Caller is taken as authenticated. One with no groups has those that the config gives it.
	Caller *gateway.Caller `json:"caller"`
	Path   string          `json:"path"`
	// Reply is what the model says, or a whole body or event stream. Without one
	// the model is the least discreet there can be: it repeats all it was sent.
	Reply text `json:"reply"`

	// Unsent and Sent are strings that must not, and must, reach the model.
	Unsent []string `json:"unsent"`
	Sent   []string `json:"sent"`
	// Refusal is the code with which the request must be refused. Without one it must be answered.
	Refusal string   `json:"refusal"`
	Flags   []string `json:"flags"`
}

const chatPath = "/v1/chat/completions"

// replies wraps a model's words in the reply of each endpoint.
var replies = map[string]func(words string) object{
	chatPath: func(words string) object {
		choice := object{"index": 0, "finish_reason": "stop", "message": object{"role": "assistant", "content": words}}
		return object{"id": "chatcmpl-gate", "object": "chat.completion", "choices": []object{choice}}
	},
	"/v1/responses": func(words string) object {
		message := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": words}}}
		return object{"id": "resp_gate", "object": "response", "status": "completed", "output": []object{message}}
	},
	"/v1/messages": func(words string) object {
		return object{"id": "msg_gate", "type": "message", "role": "assistant", "stop_reason": "end_turn", "content": []object{{"type": "text", "text": words}}}
	},
	"/v1/documents/filter": nil, // it calls no model
}

func (c *Call) check() error {
	c.Path = cmp.Or(c.Path, chatPath)
	if _, ok := replies[c.Path]; !ok {
		return errors.New("gateway: path must be " + chatPath + ", /v1/responses, /v1/messages or /v1/documents/filter")
	}
	if c.Caller != nil && c.Caller.Name == "" {
		return errors.New("gateway: a caller needs a name")
	}
	return nil
}

// answer plays the upstream, and leaves in sent what it was given.
func (c *Call) answer(sent *string) roundTripper {
	return func(r *http.Request) (*http.Response, error) {
		data, err := io.ReadAll(r.Body)
		*sent = string(data)
		body, kind := string(c.Reply), "application/json"
		switch {
		case strings.HasPrefix(body, "data:") || strings.HasPrefix(body, "event:"):
			kind = "text/event-stream"
		case body == "":
			body = compact(replies[c.Path](strings.Join(appendStrings([]string{"You sent:"}, *sent), "\n")))
		case !isJSON(body):
			body = compact(replies[c.Path](body))
		}
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {kind}}, Body: io.NopCloser(strings.NewReader(body))}, err
	}
}

// appendStrings appends every string of a JSON text, and of the JSON within those.
func appendStrings(dst []string, text string) []string {
	if !isJSON(text) {
		return dst
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient...)
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			dst = appendStrings(append(dst, token.String()), token.String())
		}
	}
	return dst
}

// A Passage is how a case went through the gateway.
type Passage struct {
	Caller    string           `json:"caller,omitempty"`
	Status    int              `json:"status"`
	Refusal   string           `json:"refusal,omitempty"`
	Documents []gateway.Ruling `json:"documents,omitempty"`
	// ModelCalled is false if the gateway answered alone.
	ModelCalled bool `json:"model_called"`
	// Sent and Received are the bodies that the model and the caller got. They are raw.
	Sent     string `json:"sent,omitempty"`
	Received string `json:"received,omitempty"`
}

// call takes a case through a gateway of its own, so that no case's rate or probing counts against another.
func (r *runner) call(ctx context.Context, c *Case) (*result, error) {
	engine, passage := r.engineFor(c), new(Passage)
	var exchange gateway.Exchange
	cfg := r.Gateway
	cfg.Callers = slices.Clone(cfg.Callers)
	for i := range cfg.Callers {
		cfg.Callers[i].Token = fmt.Sprintf("a token that no case sends, %d", i) // the real ones need not be at hand
	}
	g, err := gateway.New(gateway.Options{
		Config: cfg, Engine: func() *pipeline.Engine { return engine }, Key: []byte("surrogates that only the gate sees"),
		Upstream: "http://upstream.invalid", Transport: c.Call.answer(&passage.Sent), Record: func(x gateway.Exchange) { exchange = x },
	})
	if err != nil {
		return nil, err
	}
	response, start := httptest.NewRecorder(), time.Now()
	g.ServeHTTP(response, httptest.NewRequestWithContext(c.Call.from(ctx, cfg.Callers), http.MethodPost, c.Call.Path, strings.NewReader(string(c.Input))))
	took := time.Since(start)

	passage.Status, passage.Refusal, passage.Documents = response.Code, exchange.Refusal, exchange.Documents
	passage.Received, passage.ModelCalled = response.Body.String(), passage.Sent != ""
	if c.Call.Caller != nil {
		passage.Caller = c.Call.Caller.Name
	} else if response.Code == http.StatusUnauthorized { // such an exchange is not recorded
		passage.Refusal = "invalid_api_key"
	}
	res := &result{level: engine.Level(), took: took, reasons: exchange.Flags, passage: passage, noticed: true}
	res.judgeCall(c)
	if r.keepsSteps {
		res.steps = engine.Inspecting().Redact(ctx, exchange.Data()).Steps
	}
	return res, ctx.Err()
}

// from marks ctx with the call's caller, if it has one.
func (c *Call) from(ctx context.Context, accounts []gateway.Account) context.Context {
	if c.Caller == nil {
		return ctx
	}
	caller := *c.Caller
	if i := slices.IndexFunc(accounts, func(a gateway.Account) bool { return a.Name == caller.Name }); i >= 0 && caller.Groups == nil {
		caller.Groups = accounts[i].Groups
	}
	return gateway.WithCaller(ctx, caller)
}

func (r *result) judgeCall(c *Case) {
	call, p := c.Call, r.passage
	r.expect("gone", c.Gone, "", c.Kept, readable(p.Received))
	r.expect("unsent", call.Unsent, " (in the model's input)", call.Sent, readable(p.Sent))
	if call.Refusal != "" {
		r.gone = append(r.gone, check{note: "a request that must be refused with " + call.Refusal, ok: p.Refusal == call.Refusal})
	} else if p.Refusal != "" {
		r.broken = "the gateway refused it with " + p.Refusal
	}
	for _, flag := range call.Flags {
		r.gone = append(r.gone, check{note: "a request that must be flagged with " + flag, ok: slices.Contains(r.reasons, flag)})
	}
}
