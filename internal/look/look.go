// Package look is what Traceveil's pages have in common: one stylesheet, light and
// dark, the frame of a page, charts, and the timeline of a trace. It serves the
// console and self-contained reports alike.
//
// Pages use no inline styles, so that they work under a strict content security
// policy. Everything passes through html/template, so trace text stays text.
package look

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// Stylesheet is inlined in a report, and served by the console.
//
//go:embed style.css
var Stylesheet string

//go:embed parts.html
var parts string

// A Page fills the frame.
type Page struct {
	Title string
	// Served makes the page link to /assets/style.css. Without it the page is one
	// file that loads nothing and runs no script.
	Served bool
	// Data is the dot of the page's "main", and of its "head" and "nav" if it has them.
	Data any
}

// Pages are templates that share the frame and the parts in parts.html.
type Pages struct {
	files  fs.FS
	funcs  template.FuncMap
	shared []string
	parsed sync.Map // file name → *template.Template
}

// New parses nothing yet. Every page may also use funcs and the templates in the shared files.
func New(files fs.FS, funcs template.FuncMap, shared ...string) *Pages {
	return &Pages{files: files, funcs: funcs, shared: shared}
}

// Render writes the page in the named file, which must define "main".
func (p *Pages) Render(w io.Writer, file string, page Page) error {
	if t, ok := p.parsed.Load(file); ok {
		return t.(*template.Template).ExecuteTemplate(w, "frame", page)
	}
	t, err := template.New("parts").Funcs(funcs()).Funcs(p.funcs).Parse(parts)
	if err == nil {
		t, err = t.ParseFS(p.files, append([]string{file}, p.shared...)...)
	}
	if err != nil {
		return err
	}
	p.parsed.Store(file, t)
	return t.ExecuteTemplate(w, "frame", page)
}

func funcs() template.FuncMap {
	return template.FuncMap{
		"stylesheet": func() template.CSS { return template.CSS(Stylesheet) },
		"reportPolicy": func() string {
			sum := sha256.Sum256([]byte(Stylesheet))
			return "default-src 'none'; img-src data:; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
		},
		"number":  func(n int) string { return humanize.Comma(int64(n)) },
		"bytes":   func(n int) string { return humanize.Bytes(uint64(n)) },
		"percent": func(share float32) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 15:04:05 UTC") },
		"shown":   shown,
		"ago":     humanize.Time,
		"words":   func(name any) string { return strings.NewReplacer("_", " ", "-", " ").Replace(fmt.Sprint(name)) },
	}
}

// shown returns trace text with its control and direction-changing characters made plain to see.
func shown(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
