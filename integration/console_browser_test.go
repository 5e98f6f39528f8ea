//go:build integration

package integration

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/traceveil/traceveil/internal/testkit"
)

// A tab is a page in headless Chromium. Any error in its log, such as a breach of the
// content security policy, fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("TEST_CHROMIUM"), "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(context.Background(), patience)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	b, logged := tab{t, ctx}, make(chan struct{})
	b.do(chromedp.EmulateViewport(1280, 760))
	messages := chromedp.Console(ctx)
	go func() {
		defer close(logged)
		for m, err := range messages {
			isRefusal := strings.Contains(m.Text, "status of 401") || strings.Contains(m.Text, "status of 403")
			if err == nil && (m.Type == "error" || m.Type == chromedp.ConsoleException) && !isRefusal {
				t.Errorf("the browser says: %s", m.Text)
			}
		}
	}()
	t.Cleanup(func() { stop(); <-logged })
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testkit.Check(b.t, chromedp.Do(b.ctx, steps...))
}

// load takes steps that end in a new page, and waits for it.
func (b tab) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience/6)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, steps...)
	testkit.Check(b.t, err)
}

func (b tab) open(url string)       { b.t.Helper(); b.load(chromedp.Navigate(url)) }
func (b tab) press(keys string)     { b.t.Helper(); b.load(chromedp.KeyEvent(keys)) }
func (b tab) click(selector string) { b.t.Helper(); b.load(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) fill(selector, value string) {
	b.t.Helper()
	b.do(chromedp.SetValue(chromedp.CSS(selector), value))
}

// shows checks that an element's text has each string, or lacks it if it starts with "!".
func (b tab) shows(selector string, wants ...string) {
	b.t.Helper()
	text := testkit.Must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.querySelector("+strconv.Quote(selector)+")?.innerText ?? ''")))
	for _, want := range wants {
		if want, not := strings.CutPrefix(want, "!"); strings.Contains(text, want) == not {
			b.t.Fatalf("%s has %q: %v\n%s", selector, want, not, text)
		}
	}
}

// shoot saves the page, light and dark, if TEST_SCREENSHOTS names a folder.
func (b tab) shoot(name string) {
	dir := os.Getenv("TEST_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"light", "dark"} {
		testkit.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		}))

		testkit.Check(b.t, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), testkit.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
	}
}
