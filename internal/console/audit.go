package console

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/audit"
)

func (c *Console) audit(v visit) (err error) {
	page := struct {
		Search  string
		Entries []audit.Entry
		Older   int // the number below which the next page starts, or 0
		Report  *audit.Report
	}{Search: v.FormValue("q")}
	if v.Form.Has("verify") {
		report, err := c.Keeper.Verify(v.Context())
		if err != nil {
			return err
		}
		page.Report = &report
	}
	before, _ := strconv.Atoi(v.FormValue("before"))
	words := strings.Fields(strings.ToLower(page.Search))
	page.Entries, err = c.Keeper.Entries(v.Context(), cmp.Or(before, math.MaxInt32), pageSize, func(e audit.Entry) bool {
		text := strings.ToLower(strings.Join([]string{e.Event, e.Actor, e.Trace, e.Record, e.Token, e.Reason, e.Detail}, " "))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	if err != nil {
		return err
	}
	if len(page.Entries) == pageSize {
		page.Older = page.Entries[pageSize-1].Seq
	}
	return c.show(v, "audit", "Audit log", page)
}
