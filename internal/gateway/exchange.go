package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/hidden"
	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// maxBody is the size of the largest request or reply.
const maxBody = 32 << 20

// An exchange is one request on its way through the gateway.
type exchange struct {
	*Gateway
	outcome  Exchange
	ctx      context.Context
	w        http.ResponseWriter
	r        *http.Request
	protocol protocol
	engine   *pipeline.Engine
	caller   identity

	body     *node
	request  request
	question string // the user's latest words
	sent     string // the body as the upstream got it
	table    *surrogate.Table
	saved    func() error // waits until the table is stored

	reply
	streaming  bool // the client has been sent a header
	probed     bool
	kept       bool
	keptSaid   int           // how much of the answer was kept; a stream may go on after its last event
	unfinished *vault.Object // the request in the spool, until the exchange is kept
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request, p protocol, serve func(*exchange) error) {
	if r.Header.Get("Anthropic-Version") != "" && r.Pattern != "POST /v1/chat/completions" && p == chat {
		p = messages
	}
	x := &exchange{Gateway: g, ctx: r.Context(), w: w, r: r, protocol: p, saved: func() error { return nil }}
	x.outcome = Exchange{Time: time.Now(), Endpoint: strings.TrimPrefix(r.Pattern, "POST "), hidden: hidden.Set{}}
	defer x.shipUnfinished()
	// A model may think, and a person may decide, for longer than the server allows a reply.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	err := x.admit()
	if err == nil {
		err = serve(x)
	}
	if err != nil {
		x.refuse(err)
	}
	_ = x.saved()
	if x.Record != nil && x.kept {
		x.Record(x.outcome)
	}
}

// admit makes the checks that need no body.
func (x *exchange) admit() (err error) {
	unready := x.ready(x.ctx)
	x.engine = x.Engine()
	if x.caller, err = x.identify(x.r); err != nil {
		return err
	}
	x.outcome.Caller = x.caller.Name
	if unready != nil {
		return &refusal{status: http.StatusServiceUnavailable, code: "unavailable", message: unready.Error(), wait: time.Second}
	}
	return x.pace()
}

func (x *exchange) readBody() error {
	// A web page can post text to a loopback port without asking, but not JSON.
	if x.r.Header.Get("Origin") != "" && !strings.Contains(x.r.Header.Get("Content-Type"), "json") {
		return invalid("the content type must be application/json")
	}
	if encoding := x.r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return invalid("the body must not be compressed")
	}
	data, err := readAll(x.r.Body, x.r.ContentLength)
	if errors.Is(err, errTooLarge) {
		return err
	} else if err != nil {
		return invalid("the body is cut short")
	}
	body, err := parse(data)
	if err != nil {
		return invalid("the body is refused: " + err.Error())
	}
	if !body.isObject() {
		return invalid("the body must be a JSON object")
	}
	x.body = body
	return nil
}

func readAll(r io.Reader, length int64) ([]byte, error) {
	if length > maxBody {
		return nil, errTooLarge
	}
	const trusted = 1 << 20 // of an announced length
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(length, 0), trusted)+bytes.MinRead))
	if n, err := buffer.ReadFrom(io.LimitReader(r, maxBody+1)); n <= maxBody {
		return buffer.Bytes(), err
	}
	return nil, errTooLarge
}

// converse serves a request to the model.
func (x *exchange) converse() error {
	if err := x.readBody(); err != nil {
		return err
	}
	if x.body.get("background").isTrue() {
		return invalid("a background response could not be restored; leave out background")
	}
	supplied, err := x.checkDocuments()
	if err != nil {
		return err
	}
	x.outcome.request = x.body.String()
	if talk, err := x.prepare(supplied); err != nil {
		x.noteUnsent(cmp.Or(talk.table, emptyTable))
		return err
	}
	if err := x.keepRequest(); err != nil {
		return err
	}
	x.sent = x.body.String()
	return x.forward()
}

// prepare checks the body, and rewrites it for the upstream.
func (x *exchange) prepare(supplied *node) (talk conversation, err error) {
	if err := x.request.read(x.body, supplied); err != nil {
		return talk, err
	}
	x.question = x.request.question()
	if talk, err = x.findConversation(); err != nil {
		return talk, err
	}
	if err := x.checkRequest(talk); err != nil {
		return talk, err
	}
	return talk, x.protect(talk)
}

// ask puts a question to the policy.
func (x *exchange) ask(q policies.Question) string {
	q.Public, q.Caller = x.Config.Public, x.caller.Name
	if q.Configured == "" {
		q.Configured = x.Config.Checks[q.Check]
	}
	if x.policy.Custom() {
		q.Groups = strings.Join(x.caller.Groups, "\n")
	}
	return x.policy.Decide(q)
}

// enforce asks the policy about a check that has failed, and does as it says.
func (x *exchange) enforce(check, side string) error {
	return x.obey(check, x.ask(policies.Question{Check: check, Side: side}))
}

func (x *exchange) obey(check, action string) error {
	if action == allow {
		return nil
	}
	if x.flag(check); action == flag {
		return nil
	}
	return &refusal{status: http.StatusForbidden, code: check, message: refusals[check]}
}

func (x *exchange) flag(reason string) {
	if !slices.Contains(x.outcome.Flags, reason) {
		x.outcome.Flags = append(x.outcome.Flags, reason)
	}
}

func (x *exchange) actionFor(f *trace.Finding, side, tool string) trace.Action {
	configured := cmp.Or(x.Config.actions(side)[f.Kind], f.Action)
	return trace.Action(x.ask(policies.Question{Check: checkFinding, Side: side, Kind: f.Kind, Tool: tool, Configured: string(configured)}))
}

// decide gives a finding its action. It returns a refusal if that is to block.
func (x *exchange) decide(f *trace.Finding, side, tool string) error {
	if f.Action = x.actionFor(f, side, tool); f.Action != trace.Block && slices.Contains(findingActions, f.Action) {
		return nil
	}
	x.flag("blocked_content")
	message := "the " + strings.ReplaceAll(side, "_", " ") + " holds content of the kind " + f.Kind + ", which the policy blocks"
	if f.Kind == kindMedia {
		message += "; images, audio and files cannot be scrubbed, and pass only with the gateway setting media: keep"
	}
	return &refusal{status: http.StatusForbidden, code: "blocked_content", message: message}
}
