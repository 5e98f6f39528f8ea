package gateway

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

func newDesk(t *testing.T, dir string) *approval.Desk {
	t.Helper()
	store, err := vault.OpenFolder(dir)
	key, keyErr := vault.ParseStateKey([]byte(strings.Repeat("ab", 32)))
	testkit.Check(t, errors.Join(err, keyErr))
	return approval.NewDesk(store, key)
}

func awaitCall(desk *approval.Desk) approval.Call {
	for {
		if calls, _ := desk.Pending(context.Background()); len(calls) > 0 {
			return calls[0]
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func pays(body string) canned {
	return canned{Text: "Paying.", Calls: []gatewaytest.Call{{Name: "send_money", Arguments: toJSON(object{"to": quoted(body)})}}}
}

const payment = "Pay «Margaret Thompson» today"

func TestHeldCalls(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		t.Parallel()
		dir := t.TempDir()
		r := newRig(t, Options{Approvals: newDesk(t, dir), Config: Config{Approve: []string{"send_*"}}}, pays)
		for want, decision := range map[string]approval.Decision{
			`{"to":"Margaret Thompson"}`: {Approved: true}, `{"to":"the escrow"}`: {Approved: true, Arguments: `{"to":"the escrow"}`}, "": {},
		} {
			go func() {
				console := newDesk(t, dir)
				call := awaitCall(console)
				if err := console.Decide(t.Context(), call, decision); err != nil || call.Arguments != `{"to":"Margaret Thompson"}` {
					t.Errorf("%v: %v", call, err)
				}
			}()
			got := r.post(f, f.body(payment))
			if want == "" {
				r.wantRefusal(got, "approval_rejected")
				wantNone(t, "the reply", got.raw, "send_money")
			} else if !slices.Equal(got.arguments, []string{want}) || len(r.last.Approvals) != 1 || decision.Arguments != "" && strings.Contains(got.raw, "Margaret") {
				t.Errorf("want %s, got %s", want, got.raw)
			}
		}
		r.Config.ApprovalTimeout = time.Nanosecond
		r.wantRefusal(r.post(f, f.body(payment)), "approval_timeout")
		r.Approvals = nil
		r.wantRefusal(r.post(f, f.body(payment)), "approval_required")
	})
}

func TestHeldCallOutlastsARestart(t *testing.T) {
	dir := t.TempDir()
	start := func() *rig {
		return newRig(t, Options{Approvals: newDesk(t, dir), Config: Config{Approve: []string{"send_money"}}}, pays)
	}
	ctx, hangUp := context.WithCancel(t.Context())
	console := newDesk(t, dir)
	go func() {
		awaitCall(console)
		hangUp()
	}()
	start().ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodPost, chatPath, strings.NewReader(toJSON(plainChat.body(payment)))))
	call := awaitCall(console)
	if err := console.Decide(t.Context(), call, approval.Decision{Approved: true, Arguments: "[1"}); !errors.Is(err, approval.ErrNotJSON) {
		t.Errorf("a broken edit: %v", err)
	}
	testkit.Check(t, console.Decide(t.Context(), call, approval.Decision{Approved: true}))
	r := start()
	if got := r.post(plainChat, plainChat.body(payment)); len(got.arguments) != 1 {
		t.Error(got.raw)
	}
	r.Config.ApprovalTimeout = time.Nanosecond // the approval is used up
	r.wantRefusal(r.post(plainChat, plainChat.body(payment)), "approval_timeout")
}

func TestErasureDeletesOneConversationsSurrogates(t *testing.T) {
	dir, desk := t.TempDir(), newDesk(t, t.TempDir())
	r, f := newRig(t, Options{Dir: dir, Approvals: desk}, says("Noted.")), form{path: responsesPath}
	stored := func() int {
		testkit.Check(t, r.sweep(t.Context()))
		files, _ := os.ReadDir(dir)
		return len(files)
	}
	r.post(plainChat, plainChat.body("Write to Ines Roca."))
	others := stored()
	got := r.post(f, f.body(payment), "Traceveil-Conversation", "mine")
	before := stored()
	testkit.Check(t, desk.Erase(t.Context(), map[string]bool{r.last.Trace: true}))
	if after := stored(); others == 0 || before <= others || after != others {
		t.Errorf("%d files of others, %d in all, %d after the erasure", others, before, after)
	}
	next := f.body("And again")
	next["previous_response_id"] = literal(got.raw).str("id")
	r.wantRefusal(r.post(f, next), "previous_response_not_found")

	if r.post(f, f.body(payment), "Traceveil-Conversation", "mine"); stored() != before {
		t.Error("an erasure was carried out twice")
	}
}
