package console

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/audit"
)

const (
	sessionLife = 8 * time.Hour
	linkLife    = time.Hour
)

// localAdmin is whoever can read the console's data folder or its log.
func localAdmin() access.User { return access.User{Name: "local admin", Role: access.Admin} }

// passes are secrets that each stand for a user, for a while. They end with the process.
type passes struct {
	mu     sync.Mutex
	byHash map[[sha256.Size]byte]pass
}

type pass struct {
	user    access.User
	expires time.Time
}

func (p *passes) add(user access.User, now time.Time, life time.Duration) (secret string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byHash == nil {
		p.byHash = map[[sha256.Size]byte]pass{}
	}
	maps.DeleteFunc(p.byHash, func(_ [sha256.Size]byte, old pass) bool { return now.After(old.expires) })
	secret = rand.Text()
	p.byHash[sha256.Sum256([]byte(secret))] = pass{user, now.Add(life)}
	return secret
}

// get returns the user of a pass that is still good. With spend it ends the pass.
func (p *passes) get(secret string, now time.Time, spend bool) (access.User, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	hash := sha256.Sum256([]byte(secret))
	found := p.byHash[hash]
	if spend {
		delete(p.byHash, hash)
	}
	if !now.Before(found.expires) {
		return access.User{}, false
	}
	return found.user, true
}

// Link returns a URL that signs the local admin in, once and within an hour.
func (c *Console) Link() string {
	return c.URL + "/login?code=" + c.links.add(localAdmin(), c.Keeper.Now(), linkLife)
}

func (c *Console) addSignIn() {
	if c.OIDC.Issuer == "" {
		c.mux.HandleFunc("GET /login", c.followLink)
	} else {
		c.mux.HandleFunc("GET /login", c.goToProvider)
		c.mux.HandleFunc("GET "+callbackPath, c.backFromProvider)
	}
	c.page("POST /logout", access.Viewer, func(v visit) error {
		c.sessions.get(c.cookie(v.Request, "session"), c.Keeper.Now(), true)
		c.setCookie(v.w, "session", "", -time.Second)
		return v.redirect("/", nil)
	})
}

func (c *Console) followLink(w http.ResponseWriter, r *http.Request) {
	v := visit{Request: r, w: w}
	if _, signedIn := c.session(r); signedIn {
		_ = v.redirect("/", nil)
		return
	}
	// A HEAD request is some program looking the link over.
	user, ok := c.links.get(r.URL.Query().Get("code"), c.Keeper.Now(), r.Method == http.MethodGet)
	if !ok || r.Method != http.MethodGet {
		c.refuseSignIn(v, caller(r), "this link has been used, or has expired")
		return
	}
	c.signIn(v, user, "/")
}

func (c *Console) signIn(v visit, user access.User, next string) {
	if err := c.Keeper.Record(v.Context(), audit.Entry{Event: "sign-in", Actor: user.Name, Detail: "as " + user.Role}); err != nil {
		http.Error(v.w, "The audit log cannot be written.", c.status(err))
		return
	}
	c.setCookie(v.w, "session", c.sessions.add(user, c.Keeper.Now(), sessionLife), sessionLife)
	_ = v.redirect(next, nil)
}

func (c *Console) refuseSignIn(v visit, actor, why string) {
	c.askToSignIn(v, explain(c.Keeper.Refuse(v.Context(), audit.Entry{Event: "sign-in", Actor: actor}, why)))
}

func (c *Console) askToSignIn(v visit, problem string) {
	page := struct {
		OIDC          bool
		Problem, Next string
	}{c.OIDC.Issuer != "", problem, "/"}
	if problem == "" && v.Method == http.MethodGet {
		page.Next = v.URL.RequestURI()
	}
	c.respond(v, http.StatusUnauthorized, "signin", "Sign in", page)
}

func (c *Console) session(r *http.Request) (access.User, bool) {
	return c.sessions.get(c.cookie(r, "session"), c.Keeper.Now(), false)
}

// cookieName differs from console to console, since browsers do not keep ports apart.
func (c *Console) cookieName(name string) string {
	sum := sha256.Sum256([]byte(c.URL))
	if name = fmt.Sprintf("traceveil-%s-%x", name, sum[:4]); c.isSecure() {
		return "__Host-" + name
	}
	return name
}

func (c *Console) isSecure() bool { return strings.HasPrefix(c.URL, "https:") }

func (c *Console) cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(c.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (c *Console) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: c.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: c.isSecure(), SameSite: http.SameSiteLaxMode,
	})
}
