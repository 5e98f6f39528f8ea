package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/internal/testkit"
)

func TestApprovals(t *testing.T) {
	s := newSite(t, OIDC{})
	desk, reviewer := approval.NewDesk(s.Config.Store, s.Config.Key), s.browser(access.Reviewer)
	for _, c := range []struct {
		id, verb, form string
		want           approval.Decision
	}{
		{"a1", "approve", "{\r\n  \"to\": \"</textarea>" + markup + "\"\r\n}", approval.Decision{Approved: true}},
		{"a2", "approve", `{"to": "the escrow"}`, approval.Decision{Approved: true, Arguments: `{"to":"the escrow"}`}},
		{"a3", "reject", "", approval.Decision{}},
	} {
		call := approval.Call{ID: c.id, Tool: "send_money", Arguments: `{"to":"</textarea>` + markup + `"}`, Time: time.Now(), Expires: time.Now().Add(time.Hour)}
		waiting, decided := make(chan struct{}, 8), make(chan approval.Decision)
		go func() { decided <- testkit.Must(desk.Hold(t.Context(), call, func() { waiting <- struct{}{} })) }()
		<-waiting
		path, form := "/approvals/"+c.id+"/", url.Values{"arguments": {c.form}}.Encode()
		s.browser(access.Viewer).get("/approvals").is(http.StatusForbidden, "!send_money")
		s.browser(access.Viewer).do(http.MethodPost, path+c.verb, form).is(http.StatusForbidden)
		reviewer.get("/approvals").is(http.StatusOK, "send_money", "!"+markup)
		reviewer.do(http.MethodPost, path+"approve", "arguments=%7Bbroken").is(http.StatusBadRequest, "JSON object")
		reviewer.do(http.MethodPost, path+c.verb, form).is(http.StatusOK, "No tool call is waiting")
		reviewer.do(http.MethodPost, path+c.verb, form).is(http.StatusNotFound)
		if got := <-decided; got.Approved != c.want.Approved || got.Arguments != c.want.Arguments || !strings.HasPrefix(got.By, access.Reviewer) {
			t.Errorf("%s: %+v", c.id, got)
		}
	}
	s.browser(access.Admin).get("/audit").is(http.StatusOK, "shown held call a1", "edited and approved held call a2", "rejected held call a3", "!escrow")
}

func TestArgumentsThatReadBackwardsArePointedOut(t *testing.T) {
	s := newSite(t, OIDC{})
	call := approval.Call{ID: "a1", Tool: "send_money", Arguments: "{\"amount\":\"\u202e9001\"}", Time: time.Now(), Expires: time.Now().Add(time.Hour)}
	desk, reviewer := approval.NewDesk(s.Config.Store, s.Config.Key), s.browser(access.Reviewer)
	waiting, decided := make(chan struct{}, 8), make(chan approval.Decision)
	go func() { decided <- testkit.Must(desk.Hold(t.Context(), call, func() { waiting <- struct{}{} })) }()
	<-waiting
	reviewer.get("/approvals").is(http.StatusOK, "may not be what they look like", "\uFFFD9001")
	reviewer.do(http.MethodPost, "/approvals/a1/reject", "").is(http.StatusOK)
	<-decided
}
