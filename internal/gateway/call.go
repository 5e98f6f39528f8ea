package gateway

import (
	"cmp"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A call is a tool call as the upstream made it. In reply.done, one with arguments alone is an answer.
type call struct {
	id, name, arguments string
	ran                 bool // the provider has already run it
}

// argumentsOf returns the input of a tool call, or nil if n is none.
func argumentsOf(n *node) *node {
	if kind := n.str("type"); strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "tool_use") || n.get("name").isString() {
		return cmp.Or(n.get("arguments"), n.get("input"), n.get("action"), n.get("operation"))
	}
	return nil
}

func callOf(n *node) call {
	kind := n.str("type")
	return call{
		id: cmp.Or(n.str("call_id"), n.str("id"), n.parent.str("id")), name: cmp.Or(n.str("name"), strings.TrimSuffix(kind, "_call")),
		ran: kind == "server_tool_use" || strings.HasPrefix(kind, "mcp_") || strings.HasSuffix(kind, "search_call"),
	}
}

func (x *exchange) visitCall(n, arguments *node) error {
	c := callOf(n)
	if c.arguments = arguments.String(); arguments.isString() {
		c.arguments = arguments.text()
	}
	text, err := x.call(c)
	if arguments.isString() {
		arguments.setText(text)
	} else if err == nil {
		arguments.set(text)
	}
	return err
}

// call finishes a tool call's arguments, which may mean waiting for a person.
func (x *exchange) call(c call) (string, error) {
	return x.once(c, func() (string, error) {
		var arguments string
		n, err := parse([]byte(c.arguments))
		if err == nil {
			x.restoreAll(n)
			arguments, err = x.sanitize(pipeline.Value{JSON: n.String(), Role: trace.ToolArguments}, c.name)
		} else {
			arguments, err = x.sanitize(pipeline.Value{JSON: quote(x.restore(c.arguments)), Role: trace.ToolArguments}, c.name)
			arguments = unquote(arguments)
		}
		if err == nil {
			arguments, err = x.approve(c, arguments)
		}
		if err == nil {
			x.outcome.say(`{"type":"tool_use","id":` + quote(c.id) + `,"name":` + quote(c.name) + `,"input":` + quote(arguments) + `}`)
		}
		return arguments, err
	})
}

func (x *exchange) ruleOn(c call) string {
	if c.ran {
		return allow
	}
	return x.ask(policies.Question{Check: checkToolCall, Side: output, Tool: c.name, Listed: x.listedTools.MatchString(c.name)})
}

// approve returns the arguments that a call may go on with.
func (x *exchange) approve(c call, arguments string) (string, error) {
	if action := x.ruleOn(c); action != hold {
		return arguments, x.obey(checkToolCall, action)
	}
	refuse := func(code, message string) (string, error) {
		x.outcome.Approvals = append(x.outcome.Approvals, Approval{Tool: c.name, Outcome: code})
		return "", &refusal{status: http.StatusForbidden, code: code, message: message}
	}
	if x.Approvals == nil {
		return refuse("approval_required", "a tool call needs approval, and there is nobody to ask")
	}
	// A client that sends the request again, as after a restart, finds the same call waiting.
	id := x.tableID("call", string(x.request.prefixes[len(x.request.prefixes)-1][:]), x.outcome.Trace, c.name, arguments)
	now := time.Now()
	decision, err := x.Approvals.Hold(x.ctx, approval.Call{
		ID: hex.EncodeToString(id[:16]), Caller: x.caller.Name, Trace: x.outcome.Trace, Tool: c.name, Arguments: arguments,
		Time: now, Expires: now.Add(cmp.Or(x.Config.ApprovalTimeout, 5*time.Minute)),
	}, x.keepAlive)
	switch {
	case errors.Is(err, approval.ErrExpired):
		return refuse("approval_timeout", "nobody approved a tool call in time")
	case err != nil:
		return "", err
	case !decision.Approved:
		return refuse("approval_rejected", "a reviewer rejected a tool call")
	}
	outcome := Approval{Tool: c.name, Outcome: "approved", By: decision.By}
	if decision.Arguments != "" {
		arguments, outcome.Outcome = decision.Arguments, "edited"
	}
	x.outcome.Approvals = append(x.outcome.Approvals, outcome)
	return arguments, nil
}
