package look

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

const conversation = `{"id":"r1","messages":[
{"role":"system","content":"You handle refunds for the shop."},
{"role":"user","content":"<script>alert(1)</script> write to ana.k@mailbox.org or bo.t@mailbox.org please \u202e"},
{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"send","arguments":"{\"to\u202e\":\"ana.k@mailbox.org\"}"}}]},
{"role":"assistant","content":"Sent."}]}`

func sanitized(t *testing.T) []Step {
	t.Helper()
	engine, err := pipeline.New(pipeline.Config{})
	testkit.Check(t, err)
	result := engine.Redact(t.Context(), []byte(conversation))
	return Timeline(result.Data, result.Removals)
}

func TestCompareRecoversWhatEachMarkerReplaced(t *testing.T) {
	var roles []trace.Role
	var removed []string
	for _, pair := range Compare(Timeline([]byte(conversation), nil), sanitized(t)) {
		roles = append(roles, pair.Sanitized.Role)
		for _, line := range pair.Original.Lines {
			for _, part := range line.Parts {
				if part.Removal != nil {
					removed = append(removed, string(part.Removal.Role)+": "+part.Text)
				}
			}
		}
	}
	if want := []trace.Role{trace.System, trace.User, trace.ToolArguments, trace.Answer}; !slices.Equal(roles, want) {
		t.Errorf("roles = %q, want %q", roles, want)
	}
	want := []string{"system: You handle refunds for the shop.", "user: ana.k@mailbox.org", "user: bo.t@mailbox.org", "tool_arguments: ana.k@mailbox.org"}
	if !slices.Equal(removed, want) {
		t.Errorf("removed = %q, want %q", removed, want)
	}
}

func TestReportIsOneFileAndTextStaysText(t *testing.T) {
	pages := New(fstest.MapFS{"page.html": {Data: []byte(`{{define "main"}}{{template "timeline" .}}{{end}}`)}}, nil)
	var html strings.Builder
	testkit.Check(t, pages.Render(&html, "page.html", Page{Title: "Report", Data: sanitized(t)}))
	for _, want := range []string{"&lt;script&gt;", Stylesheet, `data-removal="2"`, "default-src"} {
		if !strings.Contains(html.String(), want) {
			t.Errorf("the page lacks %.40q", want)
		}
	}
	for _, unwanted := range []string{"<script", "\u202e", "/assets/", "mailbox.org"} {
		if strings.Contains(html.String(), unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
}

func TestColumnsStackWithinTheScale(t *testing.T) {
	chart := Columns([]string{"a", "b"}, Series{Values: []int{100, 0}}, Series{Values: []int{50, 20}})
	if chart.Top != 200 || len(chart.Boxes) != 3 || chart.Boxes[1].Y != 25 || chart.Boxes[2].Height != 10 {
		t.Errorf("chart = %+v", chart)
	}
}
