package console

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/access/accesstest"
	"github.com/traceveil/traceveil/internal/testkit"
)

const (
	markup  = `<img src=x onerror=alert(1)>`
	flagged = `{"trace_id":"t1","messages":[{"role":"system","content":"Be brief with customers."},{"role":"user","content":"` + markup + ` from ines.roca@fernmail.net"}]}`
	held    = `{"trace_id":"t2","role":"user","content":"Charge 4111 1111 1111 1111"}`
)

type site struct {
	*accesstest.Rig
	console *Console
	t       *testing.T
}

func newSite(t *testing.T, oidc OIDC) site {
	s, server := site{Rig: accesstest.New(t, ""), t: t}, httptest.NewUnstartedServer(nil)
	s.console = New(Config{Keeper: s.Keeper, URL: "http://" + server.Listener.Addr().String(), AdminSecret: "admin-secret", OIDC: oidc})
	server.Config.Handler = s.console
	server.Start()
	t.Cleanup(server.Close)
	return s
}

type browser struct {
	site
	client *http.Client
	header http.Header
}

// browser returns one that is signed in with a role, unless that is empty.
func (s site) browser(role string) browser {
	b := browser{s, &http.Client{Jar: testkit.Must(cookiejar.New(nil))}, http.Header{}}
	if role != "" {
		b.get("/login?code=" + s.console.links.add(access.User{Name: role + "@example.org", Role: role}, s.Now(), time.Minute))
	}
	return b
}

type reply struct {
	t      *testing.T
	what   string
	status int
	header http.Header
	body   string
}

func (b browser) get(path string) reply { return b.do(http.MethodGet, path, "") }

func (b browser) do(method, path, body string) reply {
	request := testkit.Must(http.NewRequest(method, b.console.URL+path, strings.NewReader(body)))
	request.Header = b.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(request)
	testkit.Check(b.t, err)
	defer response.Body.Close()
	return reply{b.t, method + " " + path, response.StatusCode, response.Header, string(testkit.Must(io.ReadAll(response.Body)))}
}

// is checks the status, and that the body has each string, or lacks it if it starts with "!".
func (r reply) is(status int, wants ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("%s: status %d, want %d", r.what, r.status, status)
	}
	for _, want := range wants {
		if want, not := strings.CutPrefix(want, "!"); strings.Contains(r.body, want) == not {
			r.t.Errorf("%s: has %q: %v", r.what, want, not)
		}
	}
	return r
}

func (r reply) token() string { return regexp.MustCompile(`tvt_[A-Z2-7]+`).FindString(r.body) }

func TestEveryRouteNeedsItsRole(t *testing.T) {
	s := newSite(t, OIDC{})
	flaggedID, heldID := s.Send(flagged), s.Send(held)
	browsers := []browser{s.browser(""), s.browser(access.Viewer), s.browser(access.Reviewer), s.browser(access.Admin)}
	const viewer, reviewer, admin = 1, 2, 3
	for _, route := range []struct {
		role               int
		method, path, form string
	}{
		{viewer, "GET", "/", ""},
		{viewer, "GET", "/?span=Week", ""},
		{viewer, "GET", "/queue?status=all&from=-4", ""},
		{viewer, "GET", "/records/" + flaggedID, ""},
		{viewer, "GET", "/traces/t1", ""},
		{viewer, "GET", "/tokens", ""},
		{reviewer, "GET", "/records/" + heldID, ""},
		{reviewer, "POST", "/records/" + heldID, "verdict=kept-back"},
		{reviewer, "POST", "/tokens", "trace=t1&reason=why&ttl=5m"},
		{reviewer, "GET", "/playground", ""},
		{reviewer, "POST", "/playground", "text=hello"},
		{admin, "POST", "/tokens", "trace=t1&reason=why&ttl=5m&level=none"},
		{admin, "POST", "/exports/allow.yaml", ""},
		{admin, "GET", "/audit?verify", ""},
		{admin, "POST", "/erase", "trace=t9&reason=why"},
	} {
		for role, b := range browsers {
			switch got := b.do(route.method, route.path, route.form); {
			case role == 0:
				got.is(http.StatusUnauthorized, "Sign in")
			case role < route.role:
				got.is(http.StatusForbidden, "the role")
			default:
				got.is(http.StatusOK)
			}
		}
	}
	browsers[reviewer].do("POST", "/skills", "name=any").is(http.StatusForbidden)
	browsers[admin].do("POST", "/api/v1/tokens/list", "{}").is(http.StatusUnauthorized) // a session is not a credential
	browsers[admin].get("/api/v1/traces/t1").is(http.StatusUnauthorized)
}

func TestALinkWorksOnceAndASessionEnds(t *testing.T) {
	s := newSite(t, OIDC{})
	link, b := strings.TrimPrefix(s.console.Link(), s.console.URL), s.browser("")
	b.get(link).is(http.StatusOK, "local admin")
	s.browser("").get(link).is(http.StatusUnauthorized, "has been used")
	s.browser("").get("/login").is(http.StatusUnauthorized)
	b.do("POST", "/logout", "").is(http.StatusUnauthorized)

	b = s.browser(access.Admin)
	s.Advance(sessionLife)
	b.get("/").is(http.StatusUnauthorized)
}

func TestAFormFromAnotherOriginDoesNothing(t *testing.T) {
	s := newSite(t, OIDC{})
	id, b := s.Send(held), s.browser(access.Admin)
	b.header.Set("Sec-Fetch-Site", "same-site")
	b.do("POST", "/records/"+id, "verdict=released").is(http.StatusForbidden)
	if len(s.Published()) != 1 {
		t.Error("the record was released")
	}
}

func TestTraceTextStaysTextAndIsNotCached(t *testing.T) {
	s := newSite(t, OIDC{})
	id, b := s.Send(flagged), s.browser(access.Admin)
	escaped := url.QueryEscape(markup)
	issued := b.do("POST", "/tokens", "trace=t1&ttl=1m&reason="+escaped)
	for _, r := range []reply{
		issued, b.get("/records/" + id), b.get("/tokens"), b.get("/audit"), b.get("/queue?q=" + escaped), b.get("/traces/" + url.PathEscape(markup)),
		b.do("POST", "/playground", "text=</textarea>"+escaped),
		b.do("POST", "/reveal", "token="+issued.token()).is(http.StatusOK, "Be brief", "[WITHHELD:system]", "!fernmail"),
	} {
		r.is(http.StatusOK, "&lt;img", "!<img")
		if r.header.Get("Cache-Control") != "no-store" || !strings.HasPrefix(r.header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: headers %v", r.what, r.header)
		}
	}
}

func TestAPI(t *testing.T) {
	s := newSite(t, OIDC{})
	s.Send(flagged, held)
	b := s.browser("")
	b.header.Set("Authorization", "Bearer wrong")
	b.do("POST", "/api/v1/tokens/issue", `{}`).is(http.StatusForbidden)
	b.header.Set("Authorization", "Bearer admin-secret")
	b.get("/api/v1/traces/t1").is(http.StatusForbidden)
	b.do("POST", "/api/v1/tokens/issue", `{"trace":"t1"`).is(http.StatusBadRequest)
	b.do("POST", "/api/v1/tokens/issue", `{"trace":"t1","ttl_ns":60000000000}`).is(http.StatusBadRequest, "reason")
	token := b.do("POST", "/api/v1/tokens/issue", `{"trace":"t1","ttl_ns":60000000000,"reason":"why","level":"none"}`).token()

	b.header.Set("Authorization", "Bearer "+token)
	if r := b.get("/api/v1/traces/t1?exact"); r.body != flagged {
		t.Errorf("body = %s", r.body)
	}
	b.get("/api/v1/traces/t2").is(http.StatusForbidden, "another trace", "!4111")
	b.do("POST", "/api/v1/erase", `{"trace":"t1","reason":"why"}`).is(http.StatusForbidden)
}
