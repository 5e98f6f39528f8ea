package console

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/trace"
)

const maxTokensShown = 500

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
