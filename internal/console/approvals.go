package console

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/traceveil/traceveil/internal/gateway/approval"
)

// approvals lists the tool calls that a gateway holds.
func (c *Console) approvals(v visit) error {
	calls, err := c.Keeper.HeldCalls(v.Context(), v.user)
	if err != nil {
		return err
	}
	type row struct {
		approval.Call
		Rows int
	}
	rows := make([]row, len(calls))
	for i, call := range calls {
		var indented bytes.Buffer
		if json.Indent(&indented, []byte(call.Arguments), "", "  ") == nil {
			call.Arguments = indented.String()
		}
		rows[i] = row{call, min(strings.Count(call.Arguments, "\n")+len(call.Arguments)/120+2, 40)}
	}
	return c.show(v, "approvals", "Approvals", rows)
}

func (c *Console) decideCall(approved bool, done string) func(visit) error {
	return func(v visit) error {
		if err := c.Keeper.DecideCall(v.Context(), v.user, v.PathValue("id"), approved, v.PostFormValue("arguments")); err != nil {
			return err
		}
		return v.redirect("/approvals", url.Values{"done": {done}})
	}
}
