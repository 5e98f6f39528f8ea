package console

import (
	"cmp"
	"html/template"
	"net/url"
	"strconv"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

const (
	pageSize = 50
	// maxShown bounds the bytes of a record that are shown as they are.
	maxShown = 256 << 10
)

// A filter is the queue's search form. It travels with the reviewer from record to record.
type filter struct{ Search, Status, Route, Tier string }

func filterOf(v visit) filter {
	return filter{v.FormValue("q"), cmp.Or(v.FormValue("status"), "waiting"), v.FormValue("route"), v.FormValue("tier")}
}

func (f filter) query() access.Query {
	q := access.Query{Search: f.Search, Status: f.Status}
	if f.Route != "" {
		q.Search += " route:" + f.Route
	}
	if f.Tier != "" {
		q.Search += " tier:" + f.Tier
	}
	return q
}

func (f filter) values() url.Values {
	values := url.Values{"status": {f.Status}}
	for name, value := range map[string]string{"q": f.Search, "route": f.Route, "tier": f.Tier} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

// Encoded is the filter as the query of a link.
func (f filter) Encoded() template.URL { return template.URL(f.values().Encode()) }

func (c *Console) queue(v visit) (err error) {
	page := struct {
		filter
		Items                    []access.Item
		Total, From, To, Earlier int
	}{filter: filterOf(v)}
	q := page.query()
	q.Offset, _ = strconv.Atoi(v.FormValue("from"))
	q.Offset, q.Limit = max(0, q.Offset), pageSize
	if page.Items, page.Total, err = c.Keeper.Queue(v.Context(), q); err != nil {
		return err
	}
	page.From, page.To, page.Earlier = q.Offset, q.Offset+len(page.Items), max(0, q.Offset-pageSize)
	return c.show(v, "queue", "Review queue", page)
}

func (c *Console) record(v visit) (err error) {
	page := struct {
		access.Flagged
		Filter filter
		Steps  []look.Step
		Text   string
		Cut    bool
		Wrong  []int
		Next   string
	}{Filter: filterOf(v)}
	if page.Flagged, err = c.Keeper.Flagged(v.Context(), v.user, v.PathValue("id")); err != nil {
		return err
	}
	if page.Next, err = c.after(v); err != nil {
		return err
	}
	text := otlp.Text(delivery.Message{Data: page.Data, Format: otlp.Sniff(page.Data)})
	page.Steps = look.Timeline(page.Data, page.Removals)
	page.Text, page.Cut = string(text[:min(len(text), maxShown)]), len(text) > maxShown
	if page.Decision != nil {
		page.Wrong = page.Decision.Wrong
	}
	return c.show(v, "record", "Review", page)
}

// after returns the path of the next record that passes the filter, or else of the queue.
func (c *Console) after(v visit) (string, error) {
	q := filterOf(v).query()
	q.Before, q.Limit = v.PathValue("id"), 1
	items, _, err := c.Keeper.Queue(v.Context(), q)
	if len(items) == 0 {
		return "/queue", err
	}
	return "/records/" + url.PathEscape(items[0].ID), err
}

func (c *Console) review(v visit) error {
	decision := access.Decision{Verdict: cmp.Or(v.FormValue("verdict"), v.FormValue("group")), Note: v.FormValue("note")}
	for _, text := range v.Form["wrong"] {
		number, err := strconv.Atoi(text)
		if err != nil {
			return errBadRequest
		}
		decision.Wrong = append(decision.Wrong, number)
	}
	if err := c.Keeper.Review(v.Context(), v.user, v.PathValue("id"), decision, v.Form.Has("group")); err != nil {
		return err
	}
	next, err := c.after(v)
	if err != nil {
		return err
	}
	query := filterOf(v).values()
	query.Set("done", decision.Verdict)
	return v.redirect(next, query)
}

func (c *Console) export(v visit) error {
	name := v.PathValue("name")
	data, err := c.Keeper.Export(v.Context(), v.user, name)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/octet-stream")
	v.w.Header().Set("Content-Disposition", "attachment; filename="+name) // one of three known names
	_, _ = v.w.Write(data)
	return nil
}
