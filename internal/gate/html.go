package gate

import (
	"embed"
	"html/template"
	"io"
	"slices"

	"github.com/traceveil/traceveil/internal/look"
)

//go:embed report.html
var page embed.FS

// WriteHTML writes one page that loads nothing and runs no script. It has the
// cases' steps if [Options.Replay] was set.
func (r *Report) WriteHTML(w io.Writer) error {
	funcs := template.FuncMap{
		"millis": millis,
		"add":    func(a, b int) int { return a + b },
		"failedFirst": func(outcomes []*Outcome) []*Outcome {
			return slices.SortedStableFunc(slices.Values(outcomes), func(a, b *Outcome) int { return falseFirst(a.Passed, b.Passed) })
		},
	}
	return look.New(page, funcs).Render(w, "report.html", look.Page{Title: "Release gate: " + string(r.Result), Data: r})
}
