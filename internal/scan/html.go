package scan

import (
	"embed"
	"html/template"
	"io"

	"github.com/traceveil/traceveil/internal/look"
)

//go:embed report.html
var page embed.FS

// maxPageRows bounds the findings on a page, so that it cannot stall a browser.
const maxPageRows = 2000

// WriteHTML writes one page that loads nothing and runs no script.
func (r *Report) WriteHTML(w io.Writer) error {
	funcs := template.FuncMap{"listed": func() []*Finding { return r.Findings[:min(len(r.Findings), maxPageRows)] }}
	return look.New(page, funcs).Render(w, "report.html", look.Page{Title: "Trace audit", Data: r})
}
