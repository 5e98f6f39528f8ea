package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
)

// A Caller is who a request is from. An ACL may name the caller or one of the groups.
type Caller struct {
	Name   string   `yaml:"name"`
	Groups []string `yaml:"groups"`
}

type callerKey struct{}

// WithCaller marks a request as coming from a caller whom the program has already authenticated.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// An identity is a caller and how it was established.
type identity struct {
	Caller
	known bool   // it was authenticated here
	scope string // no two callers share one
	// hasOwnKey says that the request's API key is meant for the upstream.
	hasOwnKey bool
}

func readAccounts(list []Account) (map[[sha256.Size]byte]Account, error) {
	accounts := map[[sha256.Size]byte]Account{}
	for i, account := range list {
		token := cmp.Or(account.Token, os.Getenv(account.TokenEnv))
		hash := sha256.Sum256([]byte(token))
		switch _, taken := accounts[hash]; {
		case account.Name == "" || account.TokenEnv == "" && account.Token == "":
			return nil, fmt.Errorf("callers: entry %d needs a name and a token_env", i+1)
		case len(token) < 16:
			return nil, fmt.Errorf("callers: %s: the token is not set, or has fewer than 16 characters", account.Name)
		case taken:
			return nil, fmt.Errorf("callers: %s has the token of another caller", account.Name)
		}
		accounts[hash] = account
	}
	return accounts, nil
}

func apiKey(header http.Header) string {
	_, bearer, _ := strings.Cut(header.Get("Authorization"), " ")
	return cmp.Or(header.Get("X-Api-Key"), header.Get("Api-Key"), bearer)
}

func (g *Gateway) identify(r *http.Request) (identity, error) {
	if caller, ok := r.Context().Value(callerKey{}).(Caller); ok {
		return identity{Caller: caller, known: true, scope: "caller\x00" + caller.Name, hasOwnKey: true}, nil
	}
	if len(g.accounts) == 0 {
		hash := g.hash("caller", r.Header.Get("Authorization"), apiKey(r.Header))
		name := "key-" + hex.EncodeToString(hash[:6])
		return identity{Caller: Caller{Name: name}, scope: string(hash[:]), hasOwnKey: true}, nil
	}
	token := r.Header.Get("Traceveil-Token")
	account, ok := g.accounts[sha256.Sum256([]byte(cmp.Or(token, apiKey(r.Header))))]
	if !ok {
		return identity{}, &refusal{status: http.StatusUnauthorized, code: "invalid_api_key", message: "the API key is not the token of any caller"}
	}
	id := identity{Caller: account.Caller, known: true, scope: "caller\x00" + account.Name, hasOwnKey: token != "" && token != apiKey(r.Header)}
	user, groups := r.Header.Get("Traceveil-User"), r.Header.Get("Traceveil-Groups")
	if user == "" && groups == "" {
		return id, nil
	}
	if !account.Delegates || user == "" {
		return identity{}, &refusal{
			status: http.StatusForbidden, code: "no_delegation", message: "Traceveil-User needs a caller that delegates, and Traceveil-Groups needs Traceveil-User",
		}
	}
	id.Caller, id.scope = Caller{user, splitList(groups)}, id.scope+"\x00"+user
	return id, nil
}

func splitList(text string) []string {
	items := strings.Split(text, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}
