package console

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/testkit"
)

// A mockProvider signs anyone in at once, with the claims that it is given.
type mockProvider struct {
	url    string
	key    *ecdsa.PrivateKey
	claims map[string]any
	asked  url.Values
}

func newKey() *ecdsa.PrivateKey {
	return testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
}

func newProvider(t *testing.T) *mockProvider {
	p, mux := &mockProvider{key: newKey()}, http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	discovery := &oidctest.Server{Algorithms: []string{oidc.ES256}, PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "k", Algorithm: oidc.ES256}}}
	p.url = server.URL
	discovery.SetIssuer(p.url)
	mux.Handle("/", discovery)
	mux.HandleFunc("/auth", func(w http.ResponseWriter, r *http.Request) {
		p.asked = r.URL.Query()
		http.Redirect(w, r, p.asked.Get("redirect_uri")+"?code=c&state="+p.asked.Get("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		if oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != p.asked.Get("code_challenge") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		claims := map[string]any{"iss": p.url, "aud": "console", "sub": "user-17", "nonce": p.asked.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}
		maps.Copy(claims, p.claims)
		token := oidctest.SignIDToken(p.key, "k", oidc.ES256, string(testkit.Must(json.Marshal(claims))))
		writeJSON(w, http.StatusOK, map[string]string{"access_token": "a", "token_type": "Bearer", "id_token": token})
	})
	return p
}

func TestOIDC(t *testing.T) {
	p := newProvider(t)
	s := newSite(t, OIDC{
		Issuer: p.url, ClientID: "console", GroupsClaim: "groups", Client: http.DefaultClient,
		Groups: map[string][]string{access.Viewer: {"staff"}, access.Reviewer: {"security"}, access.Admin: {"owners"}},
	})
	s.browser("").get("/tokens").is(http.StatusUnauthorized, "/login?next=%2ftokens")
	s.browser("").get("/login/callback?code=c&state=").is(http.StatusUnauthorized, "did not begin here")
	type claims = map[string]any
	for _, c := range []struct {
		claims claims
		status int
		want   []string
	}{
		{claims{"groups": []string{"staff", "security"}, "email": "rae@example.org", "email_verified": true}, 200, []string{"<h1>Tokens", "rae@example.org", ">reviewer<"}},
		{claims{"groups": "owners", "email": "rae@example.org"}, 200, []string{"user-17", "!rae@", ">admin<"}},
		{claims{"groups": []string{"sales"}}, 401, []string{"groups has a role"}},
		{claims{}, 401, []string{"groups has a role"}},
		{claims{"groups": "owners", "aud": "other"}, 401, []string{"did not vouch"}},
		{claims{"groups": "owners", "nonce": "other"}, 401, []string{"did not vouch"}},
		{claims{"groups": "owners", "exp": 1}, 401, []string{"did not vouch"}},
	} {
		p.claims = c.claims
		s.browser("").get("/login?next=/tokens").is(c.status, c.want...)
	}

	p.claims = claims{"groups": "staff"}
	s.browser("").get("/login?next=//"+p.url[len("http://"):]+"/keys").is(http.StatusNotFound, "no such page")
	p.key = newKey()
	s.browser("").get("/login").is(http.StatusUnauthorized, "did not vouch")
}
