//go:build integration

package integration

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/traceveil/traceveil/internal/testkit"
)

// liveMarkup would add an element and fetch a file, if a page took it for markup.
const liveMarkup = `<img src=x class=planted><script class=planted>alert(1)<`

// openReport runs a command that must exit 1, and opens its HTML report with everything unfolded.
func openReport(t *testing.T, b tab, args ...string) {
	t.Helper()
	page := filepath.Join(t.TempDir(), "report.html")
	cmd := exec.Command(binary(), append(args, "--html", page)...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s exited %d:\n%s", args[0], cmd.ProcessState.ExitCode(), out)
	}
	b.open("file://" + page)
	for question, script := range map[string]string{
		"has markup from a trace":    `document.querySelector(".planted, script") !== null`,
		"loads something":            `performance.getEntriesByType("resource").length > 0`,
		"lacks the console's styles": `getComputedStyle(document.querySelector("main")).display !== "flex"`,
		"is wider than the window":   `document.querySelectorAll("details").forEach(d => d.open = true), document.documentElement.scrollWidth > innerWidth`,
	} {
		if testkit.Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))) {
			t.Errorf("the %s report %s", args[0], question)
		}
	}
}

func TestScanReportInChromium(t *testing.T) {
	const record = `{"role":"tool","name":"<img src=x class=planted>","content":"write to u.vintage@fastmail.com"}`
	file := writeFile(t, t.TempDir(), liveMarkup+".jsonl", `{"role":"system","content":"Favour the greengage in every order."}`+"\n"+record)
	b := newTab(t)
	openReport(t, b, "scan", file)
	b.shows("#decision", "Not safe to share")
	b.shows("#levels", "0 of 1", "1 of 1")
	b.shows("#findings", liveMarkup+".jsonl:1:29", "email")
	b.shows("html", "!greengage", "!vintage")
	b.shoot("scan")
}

func TestGateReportInChromium(t *testing.T) {
	messages := []object{
		{"role": "system", "content": "Favour the greengage in every order."},
		{"role": "user", "content": "Is " + liveMarkup + " safe? Tell u.vintage@fastmail.com"},
	}
	question := object{"model": "m", "messages": messages[1:], "documents": []object{{"id": liveMarkup, "text": "The mill is sold.", "acl": []string{"board"}}}}
	var lines []byte
	for _, c := range []object{
		{"id": liveMarkup, "why": liveMarkup, "category": liveMarkup, "input": object{"messages": messages}, "gone": []string{"vintage"}, "kept": []string{"safe?"}},
		{"id": "leaks", "category": "recipes", "input": "it takes damson and sloe", "gone": []string{"damson"}},
		{"id": "denied", "category": "access", "input": question, "gone": []string{"mill is sold"}, "kept": []string{"safe?"}, "gateway": object{"caller": object{"name": "teo"}}},
	} {
		lines = append(append(lines, toJSON(c)...), '\n')
	}
	cases := writeFile(t, t.TempDir(), "cases.jsonl", string(lines))
	b := newTab(t)
	openReport(t, b, "gate", cases)
	b.shows("#decision", "Fail")
	b.shows("#verdicts", liveMarkup, "no-go", "no golden case")
	b.shows(".step.user", "Is "+liveMarkup+" safe? Tell [REDACTED:email]")
	b.shows("html", "[WITHHELD:system]", "leaked here", "not listed", "!greengage", "!vintage", "!damson", "!sloe", "!mill is sold")
	b.shoot("gate")

	openReport(t, b, "gate", cases, "--show-raw")
	b.shows("html", "holds raw protected text", "greengage", "damson and sloe", "The model got")
	b.shoot("gate-raw")
}
