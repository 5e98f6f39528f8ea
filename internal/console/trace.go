package console

import (
	"strings"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/trace"
)

const maxPairs = 2000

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
