// Package console serves the pages on which flagged traces are reviewed, and the
// vault's HTTP API. What may be seen or done is decided by [access.Keeper].
//
// Pages are Go templates, with one small script for shortcuts and the countdown.
// They load nothing from anywhere else.
package console

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/look"
)

//go:embed pages assets
var files embed.FS

// maxBody bounds a form or an API request. The largest is a trace for the playground.
const maxBody = 4 << 20

// Config holds the parts of a Console.
type Config struct {
	Keeper *access.Keeper
	// URL is where browsers reach the console, without a final slash.
	URL string
	// AdminSecret is the bearer credential of the local admin, for the API.
	AdminSecret string
	// OIDC, if it has an issuer, takes the place of one-time links.
	OIDC OIDC
	Log  zerolog.Logger
}

// A Console is an [http.Handler].
type Console struct {
	Config
	mux      *http.ServeMux
	handler  http.Handler
	pages    *look.Pages
	sections []section
	// sessions and links hold who is signed in, and the one-time links not yet used.
	sessions, links passes
	provider        provider
}

// A section is a link in the navigation.
type section struct{ Path, Label, role string }

// New returns a console. It makes no connection.
func New(cfg Config) *Console {
	c := &Console{Config: cfg, mux: http.NewServeMux()}
	c.pages = look.New(files, template.FuncMap{
		"can": access.Has, "duration": access.Duration, "segment": url.PathEscape, "tone": tone,
		"inc": func(n int) int { return n + 1 }, "ticked": slices.Contains[[]int],
	}, "pages/shared.html")
	c.handler = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(c.mux, maxBody))

	c.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	c.mux.Handle("GET /assets/console.js", http.FileServerFS(files))
	c.mux.HandleFunc("GET /assets/style.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, look.Stylesheet)
	})
	c.addSignIn()
	c.addAPI()

	c.section("/", "Overview", access.Viewer, c.overview)
	c.page("POST /skills", access.Admin, c.register)
	c.section("/queue", "Review queue", access.Viewer, c.queue)
	c.page("GET /records/{id}", access.Viewer, c.record)
	c.page("POST /records/{id}", access.Reviewer, c.review)
	c.page("POST /exports/{name}", access.Viewer, c.export)
	c.page("GET /traces/{id...}", access.Viewer, c.trace)
	c.page("POST /erase", access.Admin, c.erase)
	c.page("POST /reveal", access.Viewer, c.reveal)
	c.section("/approvals", "Approvals", access.Reviewer, c.approvals)
	c.page("POST /approvals/{id}/approve", access.Reviewer, c.decideCall(true, "call-approved"))
	c.page("POST /approvals/{id}/reject", access.Reviewer, c.decideCall(false, "call-rejected"))
	c.section("/tokens", "Tokens", access.Viewer, c.tokens)
	c.page("POST /tokens", access.Viewer, c.issue)
	c.page("POST /tokens/{id}/approve", access.Viewer, c.changeToken("approved", cfg.Keeper.Approve))
	c.page("POST /tokens/{id}/revoke", access.Viewer, c.changeToken("revoked", cfg.Keeper.Revoke))
	c.section("/audit", "Audit log", access.Admin, c.audit)
	c.section("/playground", "Playground", access.Reviewer, c.playground)
	c.page("POST /playground", access.Reviewer, c.playground)
	c.page("/", access.Viewer, func(visit) error { return errNoPage })
	return c
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy",
		"default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	c.handler.ServeHTTP(w, r)
}

// A visit is a request for a page.
type visit struct {
	*http.Request
	w    http.ResponseWriter
	user access.User
}

// section adds a page that the navigation links to.
func (c *Console) section(path, label, role string, serve func(visit) error) {
	c.sections = append(c.sections, section{path, label, role})
	if path == "/" {
		path += "{$}"
	}
	c.page("GET "+path, role, serve)
}

// page adds a route for those who are signed in and have the role.
func (c *Console) page(pattern, role string, serve func(visit) error) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := visit{Request: r, w: w}
		var signedIn bool
		if v.user, signedIn = c.session(r); !signedIn {
			c.askToSignIn(v, "")
			return
		}
		err := c.Keeper.Require(r.Context(), v.user, role, audit.Entry{Event: pattern})
		if err == nil && r.ParseForm() != nil {
			err = errBadRequest
		}
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			status := c.status(err)
			c.respond(v, status, "message", http.StatusText(status), struct{ Title, Text string }{http.StatusText(status), explain(err)})
		}
	})
}

// A view is the dot of a template. Page is what its handler gave.
type view struct {
	User     access.User
	Sections []section
	Current  string // the path of the section that the page belongs to
	Done     string // what the last form did
	Page     any
}

// show answers with the template pages/NAME.html.
func (c *Console) show(v visit, name, title string, page any) error {
	c.respond(v, http.StatusOK, name, title, page)
	return nil
}

func (c *Console) respond(v visit, status int, name, title string, page any) {
	top, _, _ := strings.Cut(strings.TrimPrefix(v.URL.Path, "/"), "/")
	data := view{User: v.user, Current: "/" + top, Done: doneText(v.URL.Query().Get("done")), Page: page}
	if parent, ok := map[string]string{"records": "/queue", "traces": "/queue", "reveal": "/tokens"}[top]; ok {
		data.Current = parent
	}
	data.Sections = slices.DeleteFunc(slices.Clone(c.sections), func(s section) bool { return !access.Has(v.user, s.role) })
	var html bytes.Buffer
	if err := c.pages.Render(&html, "pages/"+name+".html", look.Page{Title: title, Served: true, Data: data}); err != nil {
		http.Error(v.w, "The page could not be made.", c.status(err))
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w)
}

// redirect sends the browser on after a form, to a page that says what was done.
func (v visit) redirect(path string, query url.Values) error {
	http.Redirect(v.w, v.Request, strings.TrimSuffix(path+"?"+query.Encode(), "?"), http.StatusSeeOther)
	return nil
}

// status classifies an error, and logs it unless it is the caller's doing.
func (c *Console) status(err error) int {
	switch {
	case errors.Is(err, access.ErrRefused):
		return http.StatusForbidden
	case errors.Is(err, access.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, access.ErrInvalid):
		return http.StatusBadRequest
	}
	c.Log.Error().Err(err).Msg("a request to the console failed")
	return http.StatusInternalServerError
}
