package console

import (
	_ "embed"
	"net/http"
	"strings"

	"github.com/traceveil/traceveil/internal/look"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

//go:embed assets/sample.json
var sample string

// playground shows a pasted trace at each level. It stores nothing.
func (c *Console) playground(v visit) error {
	type column struct {
		pipeline.Result
		Level trace.Level
		Steps []look.Step
		Text  string
	}
	page := struct {
		Text    string
		Columns []column
	}{Text: sample}
	if v.Method == http.MethodPost {
		page.Text = strings.ReplaceAll(v.PostFormValue("text"), "\r\n", "\n") // as browsers send a text area
	}
	for _, level := range trace.Levels[1:] {
		result := c.Keeper.Engine().At(level).Redact(v.Context(), []byte(page.Text))
		if result.Route == trace.Hold {
			result.Data = result.Held
		}
		page.Columns = append(page.Columns, column{result, level, look.Timeline(result.Data, result.Removals), string(result.Data)})
	}
	return c.show(v, "playground", "Playground", page)
}
