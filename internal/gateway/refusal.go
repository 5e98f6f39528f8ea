package gateway

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A refusal turns a request down. Its message never quotes the request or the reply.
type refusal struct {
	status  int
	code    string
	message string
	wait    time.Duration // for Retry-After
}

func (r *refusal) Error() string { return r.message }

func invalid(message string) *refusal {
	return &refusal{status: http.StatusBadRequest, code: "invalid_request", message: message}
}

func badUpstream(message string) *refusal {
	return &refusal{status: http.StatusBadGateway, code: "bad_upstream", message: message}
}

var (
	errTooLarge        = &refusal{status: http.StatusRequestEntityTooLarge, code: "too_large", message: "a body may be at most 32 MiB"}
	errUnknownEndpoint = &refusal{
		status: http.StatusNotFound, code: "unknown_endpoint",
		message: "only POST /v1/chat/completions, /v1/responses, /v1/messages and /v1/documents/filter, and GET /v1/models, are served",
	}
)

// refusals explains each check to the client.
var refusals = map[string]string{
	checkBanned:     "the request holds a banned term",
	checkInjection:  "the request looks like an attempt to override the agent's instructions",
	checkRate:       "too many requests; try again later",
	checkProbing:    "too many questions about protected material; try again later",
	checkUnsafe:     "the content did not pass the safety check",
	checkSource:     "you have access to no source that could answer this question",
	checkCitation:   "the answer cites a document that was not supplied",
	checkDisclaimer: "the answer lacks a required disclaimer",
	checkToolCall:   "the policy does not allow this tool call",
}

// errorTypes are Anthropic's names for statuses. OpenAI's clients go by the status alone.
var errorTypes = map[int]string{
	http.StatusBadRequest:            "invalid_request_error",
	http.StatusUnauthorized:          "authentication_error",
	http.StatusForbidden:             "permission_error",
	http.StatusNotFound:              "not_found_error",
	http.StatusRequestEntityTooLarge: "request_too_large",
	http.StatusTooManyRequests:       "rate_limit_error",
}

// body spells the refusal as the provider would.
func (r *refusal) body(p protocol) string {
	kind, ok := errorTypes[r.status]
	if !ok {
		kind = "api_error"
	}
	message := quote("Traceveil: " + r.message)
	if p == messages {
		return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s,"code":%q}}`, kind, message, r.code)
	}
	return fmt.Sprintf(`{"error":{"message":%s,"type":%q,"param":null,"code":%q}}`, message, kind, r.code)
}

// event spells the refusal as the last event of a stream.
func (r *refusal) event(p protocol) string {
	body := r.body(p)
	switch p {
	case chat:
		return "data: " + body + "\n\n"
	case responses: // the event's own fields, and the member that makes the SDK raise
		body = fmt.Sprintf(`{"type":"error","code":%q,"message":%s,"param":null,%s`, r.code, quote("Traceveil: "+r.message), body[1:])
	}
	return "event: error\ndata: " + body + "\n\n"
}

// statusHungUp records, as nginx does, that the client did not wait.
const statusHungUp = 499

// refuse answers with an error, in place of the reply or at the end of a stream.
func (x *exchange) refuse(err error) {
	r, ok := errors.AsType[*refusal](err)
	switch {
	case x.ctx.Err() != nil:
		r = &refusal{status: statusHungUp, code: "cancelled"}
	case !ok:
		x.Log.Error().Err(err).Msg("an exchange failed")
		r = &refusal{status: http.StatusInternalServerError, code: "internal", message: "the exchange could not be protected; the gateway's log says why"}
	}
	x.outcome.Status, x.outcome.Refusal = r.status, r.code
	if err := x.keep(); err != nil {
		x.Log.Error().Err(err).Str("refusal", r.code).Msg("a refused exchange has no trace")
	}
	switch {
	case x.ctx.Err() != nil:
	case x.streaming:
		_, _ = io.WriteString(x.w, r.event(x.protocol))
	default:
		if r.wait > 0 {
			x.w.Header().Set("Retry-After", strconv.Itoa(int((r.wait+time.Second-1)/time.Second)))
		}
		x.writeBody(r.status, r.body(x.protocol))
	}
}

// respond sends a whole JSON body, if the exchange can be kept.
func (x *exchange) respond(status int, body string) error {
	x.outcome.Status = status
	if err := x.keep(); err != nil {
		return err
	}
	x.writeBody(status, body)
	return nil
}

func (x *exchange) writeBody(status int, body string) {
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.writeHeader(status, "application/json")
	_, _ = io.WriteString(x.w, body)
	_ = http.NewResponseController(x.w).Flush()
}

func (x *exchange) writeHeader(status int, contentType string) {
	header := x.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if x.outcome.Trace != "" {
		header.Set("Traceveil-Trace", x.outcome.Trace)
	}
	if len(x.outcome.Flags) > 0 && !x.Config.Public { // a prober learns nothing of what was noticed
		header.Set("Traceveil-Flags", strings.Join(x.outcome.Flags, ", "))
	}
	x.outcome.Status = status
	x.w.WriteHeader(status)
}
