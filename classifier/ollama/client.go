// Package ollama asks a local model what the embedded ones cannot answer: it
// judges unsure findings, sweeps for personal data, compares text with protected
// skills and rewrites passages as harmless summaries.
//
// Neither the text nor the model is trusted. Every reply is checked, an error
// always means "could not look", and no error quotes text or reply. The client
// talks only to this machine, unless a private host is trusted by name.
package ollama

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/ollama/ollama/api"
)

var (
	// ErrRemote refuses a model or server that would take text off the machine.
	ErrRemote = errors.New("it would send trace text off this machine")
	// ErrUnavailable means that the model is down, slow or being rested.
	ErrUnavailable = errors.New("the model is unavailable")
	// ErrNonsense means that the model's reply cannot be used.
	ErrNonsense = errors.New("the model's reply is unusable")

	errMissing = errors.New("the server does not have it")
	errTooLong = fmt.Errorf("%w: it does not fit the context", ErrNonsense)
)

const (
	cacheEntries = 1 << 15
	maxReply     = 8 << 20
	// startTimeout bounds the look at the server in New.
	startTimeout = 3 * time.Second
)

// A Client is safe for concurrent use.
type Client struct {
	cfg   Config
	api   *api.Client
	slots chan struct{}
	pace  *pace
	// verified is set once the server has said that the models are local.
	verified atomic.Bool
	// cache maps the digest of a question to its answer.
	cache  *lru.Cache[[sha256.Size]byte, any]
	warned sync.Map
}

// New returns a client, or an error if cfg is wrong or names a model that is
// remote or missing. A server that is down is no error: its models are checked
// before it is first sent any text.
func New(ctx context.Context, cfg Config) (*Client, error) {
	cfg = cfg.withDefaults()
	if err := cfg.validate(); err != nil {
		return nil, fmt.Errorf("ollama: %w", err)
	}
	server, err := cfg.server()
	if err != nil {
		return nil, fmt.Errorf("ollama: %w", err)
	}
	web := httpClient(strings.EqualFold(server.Hostname(), cfg.TrustedHost))
	if cfg.Wrap != nil {
		web.Transport = cfg.Wrap(web.Transport)
	}
	c := &Client{cfg: cfg, api: api.NewClient(server, web), slots: make(chan struct{}, cfg.Concurrency)}
	c.pace = newPace(cfg, c.probe)
	if c.cache, err = lru.New[[sha256.Size]byte, any](cacheEntries); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, min(startTimeout, cfg.Timeout))
	defer cancel()
	if err := c.verify(ctx); errors.Is(err, ErrRemote) || errors.Is(err, errMissing) {
		return nil, fmt.Errorf("ollama: %w", err)
	} else if err != nil {
		c.pace.record(0, err)
	} else if status, err := c.api.CloudStatusExperimental(ctx); err == nil && !status.Cloud.Disabled {
		cfg.Log.Warn().Msg("Ollama's cloud features are on; Traceveil calls local models only, but OLLAMA_NO_CLOUD=1 on the server is safer")
	}
	return c, nil
}

// httpClient follows no proxy and no redirect, and checks each address after the
// name is resolved.
func httpClient(trusted bool) *http.Client {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !mayDial(to.Addr(), trusted) {
			return ErrRemote
		}
		return nil
	}}
	return &http.Client{
		Transport:     boundedTransport{&http.Transport{DialContext: dialer.DialContext, IdleConnTimeout: time.Minute}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return ErrRemote },
	}
}

// boundedTransport fails a reply that is longer than maxReply.
type boundedTransport struct{ http.RoundTripper }

func (t boundedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}

// verify makes sure that no model is an alias for one on another host.
func (c *Client) verify(ctx context.Context) error {
	if c.verified.Load() {
		return nil
	}
	list, err := c.api.List(ctx)
	if err != nil {
		return reword(err)
	}
	for _, name := range []string{c.cfg.Model, c.cfg.EmbeddingModel} {
		i := slices.IndexFunc(list.Models, func(m api.ListModelResponse) bool {
			return strings.EqualFold(m.Name, name) || strings.EqualFold(m.Name, name+":latest")
		})
		switch {
		case name == "":
		case i < 0:
			return fmt.Errorf("model %q: %w (run `ollama pull %[1]s`)", name, errMissing)
		case list.Models[i].RemoteHost != "" || list.Models[i].RemoteModel != "":
			return fmt.Errorf("model %q: %w", name, ErrRemote)
		}
	}
	c.verified.Store(true)
	return nil
}

// reword replaces the library's errors, which may quote the prompt or the reply.
func reword(err error) error {
	var status api.StatusError
	var network *net.OpError
	switch {
	case errors.Is(err, ErrRemote):
		return fmt.Errorf("the server's address or a redirect: %w", ErrRemote)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: it did not answer within the timeout", ErrUnavailable)
	case errors.As(err, &network):
		return fmt.Errorf("%w: cannot reach the server", ErrUnavailable)
	case !errors.As(err, &status):
		return ErrNonsense
	case status.StatusCode == http.StatusBadRequest:
		return errTooLong
	}
	return fmt.Errorf("%w: HTTP status %d", ErrUnavailable, status.StatusCode)
}

// call runs one request within the bounds on concurrency and time.
func (c *Client) call(ctx context.Context, request func(context.Context) error) error {
	if err := c.pace.admit(); err != nil {
		return err
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return ErrUnavailable
	}
	if err := c.pace.admit(); err != nil { // the call ahead may have failed
		return err
	}
	start := time.Now()
	err := c.attempt(ctx, request)
	if err != nil && ctx.Err() != nil { // the caller gave up, which says nothing about the model
		return ErrUnavailable
	}
	c.pace.record(time.Since(start), err)
	return err
}

func (c *Client) attempt(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	if err := c.verify(ctx); err != nil {
		return err
	}
	return request(ctx)
}

// probe tries the server with a question of our own.
func (c *Client) probe() error {
	c.verified.Store(false)
	return c.attempt(context.Background(), func(ctx context.Context) error {
		if c.cfg.Model == "" {
			_, err := c.embedBatch(ctx, []string{"Ready?"})
			return err
		}
		_, err := c.chat(ctx, questions["name"].prompt("Kubernetes"))
		return err
	})
}

// digest is the cache key of a question, so that the cache holds no question.
func digest(parts ...string) [sha256.Size]byte {
	joined, _ := json.Marshal(parts) // strings always marshal
	return sha256.Sum256(joined)
}

// warnOnce logs a lasting condition the first time it is met.
func (c *Client) warnOnce(message string) {
	if _, seen := c.warned.LoadOrStore(message, true); !seen {
		c.cfg.Log.Warn().Str("model", c.cfg.Model).Msg(message)
	}
}
