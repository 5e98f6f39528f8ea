// Package gateway is a proxy for the OpenAI chat and Responses APIs and for
// Anthropic Messages.
//
// An exchange goes one way through it: the caller is identified; cheap guardrails
// and document ACLs are checked; the engine finds what is sensitive, and personal
// data becomes surrogates; the upstream answers; the answer is restored and
// checked; and the exchange is handed on as a trace.
//
// This package knows only the envelopes of the three protocols. All text inside
// them is read and edited by the engine, and all decisions are the policy's.
package gateway

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/wildcard"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
)

// Options holds the parts of a [Gateway].
type Options struct {
	Config Config
	// Engine returns the engine in use, which may change between exchanges.
	Engine func() *pipeline.Engine
	// AwaitEngine, if set, returns nil once the engine has all that it must protect.
	AwaitEngine func(context.Context) error
	// Upstream is the base URL of the model or agent, without /v1.
	Upstream string
	// UpstreamKey, if set, is sent in place of the caller's API key.
	UpstreamKey string
	Transport   http.RoundTripper // nil means the network
	// Key is the secret, of at least 16 bytes, behind surrogates and their encryption.
	Key []byte
	// Dir is the folder for surrogates. Without one they are kept in memory.
	Dir string
	// Approvals holds tool calls. Without it, a call that needs approval is refused.
	Approvals *approval.Desk
	// Spool, if set, has each request before the upstream does, and each exchange before the
	// client has the end of its answer. Requests are turned away while it is full.
	Spool *Spool
	// Record, if set, is shown each exchange once it is over.
	Record func(Exchange)
	Log    zerolog.Logger
}

// A Gateway is an [http.Handler]. It is safe for concurrent use.
type Gateway struct {
	Options
	upstream                 *url.URL
	mux                      *http.ServeMux
	policy                   *policies.Gateway
	terms                    terms
	listedTools, clientTools *regexp.Regexp
	accounts                 map[[sha256.Size]byte]Account // by the hash of the token
	tables                   *tableStore
	locks                    [256]sync.Mutex // of named conversations, by the first byte of the id
	conduct                  *lru.Cache[string, *conduct]
	erased                   map[string]time.Time // the notices that have been carried out; only Expire uses it
}

// maxCallers is how many callers' rates and probes are remembered.
const maxCallers = 1 << 16

// New checks the options and compiles the policy. It makes no connection.
func New(options Options) (_ *Gateway, err error) {
	g := &Gateway{Options: options, mux: http.NewServeMux()}
	if g.upstream, err = parseUpstream(g.Upstream); err != nil {
		return nil, err
	}
	if len(g.Key) < 16 {
		return nil, errors.New("the gateway needs a key of at least 16 bytes")
	}
	if g.policy, g.terms, err = g.Config.compile(g.Engine(), g.Log); err == nil {
		g.accounts, err = readAccounts(g.Config.Callers)
	}
	if err != nil {
		return nil, fmt.Errorf("gateway: %w", err)
	}
	if g.tables, err = openTables(g.Dir, g.hash("stored surrogates"), cmp.Or(g.Config.Expiry, 24*time.Hour)); err != nil {
		return nil, err
	}
	if g.Transport == nil {
		g.Transport = NewTransport(nil)
	}
	g.listedTools, g.clientTools = wildcard.Whole(g.Config.Approve, ".*"), wildcard.Whole(g.Config.ClientTools, ".*")
	g.route()
	g.conduct, err = lru.New[string, *conduct](maxCallers)
	return g, err
}

func parseUpstream(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSuffix(strings.TrimRight(text, "/"), "/v1"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil {
		return nil, errors.New("--upstream must look like https://api.openai.com, without credentials")
	}
	return u, nil
}

// A protocol is one of the APIs.
type protocol uint8

const (
	chat protocol = iota
	responses
	messages
)

func (g *Gateway) route() {
	handle := func(pattern string, p protocol, serve func(*exchange) error) {
		g.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { g.serve(w, r, p, serve) })
	}
	handle("POST /v1/chat/completions", chat, (*exchange).converse)
	handle("POST /v1/responses", responses, (*exchange).converse)
	handle("POST /v1/messages", messages, (*exchange).converse)
	handle("POST /v1/messages/count_tokens", messages, (*exchange).converse)
	handle("POST /v1/documents/filter", chat, (*exchange).filter)
	handle("GET /v1/models", chat, (*exchange).listModels)
	handle("GET /v1/models/{model...}", chat, (*exchange).listModels)
	handle("/", chat, func(*exchange) error { return errUnknownEndpoint })
	g.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	g.mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := g.ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

// startWait is how long a request waits for a gateway that is starting.
const startWait = 3 * time.Second

// ready says why requests are turned away, or returns nil.
func (g *Gateway) ready(ctx context.Context) error {
	if g.AwaitEngine != nil {
		ctx, cancel := context.WithTimeout(ctx, startWait)
		defer cancel()
		if err := g.AwaitEngine(ctx); err != nil {
			return err
		}
	}
	return g.Spool.ready()
}

// ServeHTTP implements [http.Handler].
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.mux.ServeHTTP(w, r) }

// traceID names the conversation that a table belongs to.
func (g *Gateway) traceID(t *surrogate.Table) string {
	id := g.hash("trace", string(t.Seed()))
	return hex.EncodeToString(id[:16])
}

// hash returns a keyed hash of several parts.
func (g *Gateway) hash(parts ...string) [sha256.Size]byte {
	mac := hmac.New(sha256.New, g.Key)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return [sha256.Size]byte(mac.Sum(nil))
}
