package console

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/traceveil/traceveil/internal/access"
)

const (
	callbackPath = "/login/callback"
	signInTime   = 10 * time.Minute
)

// OIDC describes the identity provider.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	Scopes                         []string // besides openid and email
	GroupsClaim                    string
	// Groups lists, for each role, the groups that have it.
	Groups map[string][]string
	Client *http.Client
}

// A provider is discovered when it is first needed, so that the API works while it is down.
type provider struct {
	mu    sync.Mutex
	found *oidc.Provider
}

func (c *Console) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	c.provider.mu.Lock()
	defer c.provider.mu.Unlock()
	if c.provider.found == nil {
		found, err := oidc.NewProvider(oidc.ClientContext(ctx, c.OIDC.Client), c.OIDC.Issuer)
		if err != nil {
			return nil, nil, err
		}
		c.provider.found = found
	}
	return c.provider.found, &oauth2.Config{
		ClientID: c.OIDC.ClientID, ClientSecret: c.OIDC.ClientSecret, Endpoint: c.provider.found.Endpoint(),
		RedirectURL: c.URL + callbackPath, Scopes: append([]string{oidc.ScopeOpenID, "email"}, c.OIDC.Scopes...),
	}, nil
}

func (c *Console) goToProvider(w http.ResponseWriter, r *http.Request) {
	_, config, err := c.discover(r.Context())
	if err != nil {
		c.Log.Error().Err(err).Msg("cannot reach the identity provider")
		c.askToSignIn(visit{Request: r, w: w}, "The identity provider cannot be reached.")
		return
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {r.URL.Query().Get("next")}}
	c.setCookie(w, "attempt", attempt.Encode(), signInTime)
	http.Redirect(w, r, config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
}

func (c *Console) backFromProvider(w http.ResponseWriter, r *http.Request) {
	v := visit{Request: r, w: w}
	attempt, _ := url.ParseQuery(c.cookie(r, "attempt"))
	c.setCookie(w, "attempt", "", -time.Second)
	if state := attempt.Get("state"); state == "" || state != r.URL.Query().Get("state") {
		c.refuseSignIn(v, caller(r), "this sign-in did not begin here, or took too long")
		return
	}
	user, err := c.identify(r.Context(), r.URL.Query().Get("code"), attempt)
	switch {
	case err != nil:
		c.Log.Warn().Err(err).Msg("a sign-in failed")
		c.refuseSignIn(v, caller(r), "the identity provider did not vouch for this sign-in")
	case user.Role == "":
		c.refuseSignIn(v, user.Name, "none of this account's groups has a role here")
	default: // with the console's own URL in front, next cannot lead elsewhere
		c.signIn(v, user, c.URL+"/"+strings.TrimLeft(attempt.Get("next"), "/"))
	}
}

func (c *Console) identify(ctx context.Context, code string, attempt url.Values) (user access.User, err error) {
	provider, config, err := c.discover(ctx)
	if err != nil {
		return user, err
	}
	tokens, err := config.Exchange(oidc.ClientContext(ctx, c.OIDC.Client), code, oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return user, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return user, err
	}
	if token.Nonce != attempt.Get("nonce") {
		return user, errors.New("the ID token has the wrong nonce")
	}
	var claims map[string]any
	if err := token.Claims(&claims); err != nil {
		return user, err
	}
	return c.OIDC.user(token.Subject, claims), nil
}

// user has the highest role that any of the groups has, and is named by a verified
// email address or else by the subject. So nobody can pick another's name.
func (o OIDC) user(subject string, claims map[string]any) access.User {
	user := access.User{Name: subject}
	if email, _ := claims["email"].(string); email != "" && claims["email_verified"] == true {
		user.Name = email
	}
	groups, isList := claims[o.GroupsClaim].([]any)
	if !isList {
		groups = []any{claims[o.GroupsClaim]}
	}
	for _, group := range groups {
		if name, ok := group.(string); ok {
			user.Groups = append(user.Groups, name)
		}
	}
	for _, role := range access.Roles {
		if slices.ContainsFunc(o.Groups[role], func(group string) bool { return slices.Contains(user.Groups, group) }) {
			user.Role = role
		}
	}
	return user
}
