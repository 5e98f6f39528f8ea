package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/catalog"
	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/trace"
)

// A span is a stretch of time that the overview can show.
type span struct {
	Name    string
	period  time.Duration
	columns int
	layout  string
}

type overviewPage struct {
	access.Overview
	Span                 string
	Spans                []span
	Waiting, Held, Found int
	Volume, Tiers, Kinds look.Chart
	Services             []look.Bar
	Skills               []seenSkill
}

type seenSkill struct {
	look.Bar
	Protected bool
}

func (c *Console) overview(v visit) (err error) {
	page := overviewPage{Spans: []span{
		{"Hour", 2 * time.Minute, 30, "15:04"}, {"Day", 30 * time.Minute, 48, "15:04"}, {"Week", 4 * time.Hour, 42, "2 Jan 15:04"},
	}}
	name := cmp.Or(v.FormValue("span"), "Day")
	s := page.Spans[max(0, slices.IndexFunc(page.Spans, func(s span) bool { return s.Name == name }))]
	page.Span = s.Name
	if page.Overview, err = c.Keeper.Overview(v.Context(), s.period, s.columns); err != nil {
		return err
	}
	for search, total := range map[string]*int{"": &page.Waiting, "route:hold": &page.Held} {
		if _, *total, err = c.Keeper.Queue(v.Context(), access.Query{Search: search, Status: "waiting"}); err != nil {
			return err
		}
	}
	page.Found, page.Services = sum(page.Total.Tiers), look.Bars(page.Total.Services, 6)
	for _, bar := range look.Bars(page.Total.Skills, 20) {
		page.Skills = append(page.Skills, seenSkill{bar, c.Keeper.Engine().Protects(bar.Label)})
	}
	page.draw(s)
	return c.show(v, "overview", "Overview", page)
}

func (p *overviewPage) draw(s span) {
	var labels []string
	for i := range p.Periods {
		labels = append(labels, p.Start.Add(time.Duration(i)*s.period).Format(s.layout))
	}
	series := func(name, tone string, value func(*catalog.Tally) int) look.Series {
		one := look.Series{Name: strings.ReplaceAll(name, "_", " "), Tone: tone}
		for _, tally := range p.Periods {
			one.Values = append(one.Values, value(tally))
		}
		return one
	}
	p.Volume = look.Columns(labels,
		series("published", "c0", func(t *catalog.Tally) int { return t.Records - t.Flagged }),
		series("flagged or held", "warn", func(t *catalog.Tally) int { return t.Flagged }))

	var tiers, kinds []look.Series
	for _, tier := range slices.Backward(trace.Tiers) {
		tiers = append(tiers, series(string(tier), string(tier), func(t *catalog.Tally) int { return t.Tiers[string(tier)] }))
	}
	top := look.Bars(p.Total.Kinds, 5)
	for i, bar := range top {
		kinds = append(kinds, series(bar.Label, "c"+string(rune('0'+i)), func(t *catalog.Tally) int { return t.Kinds[bar.Label] }))
	}
	if len(p.Total.Kinds) > len(top) {
		kinds = append(kinds, series("all others", "c5", func(t *catalog.Tally) int {
			rest := sum(t.Kinds)
			for _, bar := range top {
				rest -= t.Kinds[bar.Label]
			}
			return rest
		}))
	}
	p.Tiers, p.Kinds = look.Columns(labels, tiers...), look.Columns(labels, kinds...)
}

func sum(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func (c *Console) register(v visit) error {
	if err := c.Keeper.Register(v.Context(), v.user, v.FormValue("name")); err != nil {
		return err
	}
	return v.redirect("/", url.Values{"done": {"registered"}})
}
