package console

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/trace"
)

const (
	maxTokensShown = 500
	maxPairs       = 2000
)

// trace says what is known of a trace without opening it, and offers a token.
func (c *Console) trace(v visit) (err error) {
	page := struct {
		ID     string
		Stored bool
		Items  []access.Item
	}{ID: v.PathValue("id")}
	if page.ID == "" {
		return errNoPage
	}
	if page.Stored, err = c.Keeper.Holds(v.Context(), page.ID); err != nil {
		return err
	}
	search := "trace:" + strings.Join(strings.Fields(c.Keeper.Label(v.Context(), page.ID)), "-")
	if page.Items, _, err = c.Keeper.Queue(v.Context(), access.Query{Search: search, Limit: pageSize}); err != nil {
		return err
	}
	return c.show(v, "trace", "Trace", page)
}

func (c *Console) erase(v visit) error {
	outcome, err := c.Keeper.Erase(v.Context(), v.user, v.FormValue("trace"), v.FormValue("reason"))
	if err != nil {
		return err
	}
	return c.show(v, "message", "Erased", struct{ Title, Text string }{"Erased", outcome.Summary("Erased")})
}

func (c *Console) tokens(v visit) error {
	tokens := c.Keeper.Tokens(v.user)
	return c.show(v, "tokens", "Tokens", struct {
		Tokens []access.Token
		Now    time.Time
	}{tokens[:min(len(tokens), maxTokensShown)], c.Keeper.Now()})
}

func (c *Console) issue(v visit) error {
	ttl, err := time.ParseDuration(strings.TrimSpace(v.FormValue("ttl")))
	if err != nil {
		return fmt.Errorf("%w: write the time like 15m or 1h", access.ErrInvalid)
	}
	token, secret, err := c.Keeper.Issue(v.Context(), v.user, access.Request{
		Trace: v.FormValue("trace"), Reason: v.FormValue("reason"), Holder: v.FormValue("holder"),
		Level: trace.Level(v.FormValue("level")), Skills: v.Form.Has("skills"), TTL: ttl,
	})
	if err != nil {
		return err
	}
	return c.show(v, "issued", "New token", struct {
		Issued
		Asked, URL string
	}{Issued{Token: token, Secret: secret}, strings.TrimSpace(v.FormValue("trace")), c.URL})
}

func (c *Console) changeToken(done string, change func(context.Context, access.User, string) (access.Token, error)) func(visit) error {
	return func(v visit) error {
		if _, err := change(v.Context(), v.user, v.PathValue("id")); err != nil {
			return err
		}
		return v.redirect("/tokens", url.Values{"done": {done}})
	}
}

// reveal takes the token from a form, so that it is in no URL, cookie or history.
func (c *Console) reveal(v visit) error {
	revealed, err := c.Keeper.Reveal(v.Context(), v.user.Name, v.PostFormValue("token"), v.PostFormValue("trace"))
	if err != nil {
		return err
	}
	page := struct {
		access.Revealed
		Level   trace.Level
		Pairs   []look.Pair
		Cut     bool
		Seconds int
		Secret  string
		Asked   string
	}{Revealed: revealed, Secret: v.PostFormValue("token"), Asked: v.PostFormValue("trace")}
	sanitized, level := c.Keeper.Sanitized(v.Context(), revealed)
	for i, result := range sanitized {
		if page.Cut = len(page.Pairs) > maxPairs; page.Cut {
			break
		}
		page.Pairs = append(page.Pairs, look.Compare(look.Timeline(revealed.Records[i], nil), look.Timeline(result.Data, result.Removals))...)
	}
	page.Level, page.Seconds = level, max(0, int(revealed.Token.Expires.Sub(c.Keeper.Now()).Seconds()))
	return c.show(v, "reveal", "Revealed trace", page)
}
