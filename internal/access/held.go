package access

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/gateway/approval"
)

const eventCall = "call"

func (k *Keeper) desk() *approval.Desk { return approval.NewDesk(k.cfg.Store, k.cfg.Key) }

// HeldCalls returns the tool calls that a gateway holds. Their arguments are raw,
// so each is logged as shown.
func (k *Keeper) HeldCalls(ctx context.Context, user User) ([]approval.Call, error) {
	if err := k.Require(ctx, user, Reviewer, audit.Entry{Event: eventCall}); err != nil {
		return nil, err
	}
	calls, err := k.desk().Pending(ctx)
	if err != nil || len(calls) == 0 {
		return nil, err
	}
	entries := make([]audit.Entry, len(calls))
	for i, call := range calls {
		entries[i] = callEntry(user, call, "shown")
	}
	if err := k.Record(ctx, entries...); err != nil {
		return nil, err
	}
	return calls, nil
}

func callEntry(user User, call approval.Call, what string) audit.Entry {
	return audit.Entry{Event: eventCall, Actor: user.Name, Trace: call.Trace, Detail: what + " held call " + call.ID}
}

// DecideCall approves or rejects a held call. Arguments that differ from the call's replace them.
func (k *Keeper) DecideCall(ctx context.Context, user User, id string, approved bool, arguments string) error {
	if err := k.Require(ctx, user, Reviewer, audit.Entry{Event: eventCall}); err != nil {
		return err
	}
	call, err := k.desk().Find(ctx, id)
	if errors.Is(err, approval.ErrExpired) {
		return fmt.Errorf("%w: %w", ErrNotFound, err)
	} else if err != nil {
		return err
	}
	decision, what := approval.Decision{Approved: approved, By: user.Name}, "rejected"
	if approved {
		what = "approved"
	}
	if approved && plainArguments(arguments) != plainArguments(call.Arguments) {
		decision.Arguments, what = plainArguments(arguments), "edited and approved"
		if decision.Arguments == "" || call.Check(decision.Arguments) != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, approval.ErrNotJSON)
		}
	}
	if err := k.Record(ctx, callEntry(user, call, what)); err != nil {
		return err
	}
	return k.desk().Decide(ctx, call, decision)
}

// plainArguments undoes what showing arguments in a form does to their white space.
func plainArguments(text string) string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil {
		return compact.String()
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
