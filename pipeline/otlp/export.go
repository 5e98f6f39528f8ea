package otlp

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	// LangfusePath is where Langfuse takes OTLP, before /v1/traces.
	LangfusePath = "/api/public/otel"

	mergeBytes    = 1 << 20 // small messages are merged into requests of this size
	maxResponse   = 4 << 20
	exportTimeout = 30 * time.Second
)

// ExportConfig describes an OTLP/HTTP destination.
type ExportConfig struct {
	// URL is the base endpoint. A final /v1/traces or /v1/logs is ignored.
	URL     *url.URL
	Headers http.Header
	JSON    bool
	TLS     *tls.Config
}

// An Exporter is a [delivery.Sink] that posts to an OTLP/HTTP endpoint.
//
// OTLP allows a retry only after 429, 502, 503, 504 or a lost connection. Any
// other failure is either the record's fault or the destination's (a wrong path,
// an expired key). An empty request tells which: if that fails too, records wait
// until it works, instead of being refused one after another.
type Exporter struct {
	cfg    ExportConfig
	client *http.Client
	broken atomic.Bool // the last empty request failed
}

// NewExporter makes no connection.
func NewExporter(cfg ExportConfig) *Exporter {
	base := *cfg.URL
	base.Path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1/traces"), "/v1/logs")
	cfg.URL = &base
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.MaxIdleConnsPerHost = cfg.TLS, 32
	return &Exporter{cfg: cfg, client: &http.Client{
		Transport: transport, Timeout: exportTimeout,
		// Records and credentials go only where they were told to.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Relays reports whether the destination is a Langfuse with no credentials of its
// own, and so is sent those of each message.
func (e *Exporter) Relays() bool {
	return strings.HasSuffix(e.cfg.URL.Path, LangfusePath) && e.cfg.URL.User == nil && e.cfg.Headers.Get("Authorization") == ""
}

// Check sends an empty request.
func (e *Exporter) Check(ctx context.Context) error { return e.probe(ctx, nil) }

// Publish implements [delivery.Sink].
func (e *Exporter) Publish(ctx context.Context, messages []delivery.Message) (int, error) {
	if e.broken.Load() && len(messages) > 0 {
		if err := e.probe(ctx, messages[0].Credentials); err != nil {
			return 0, err
		}
	}
	done, limit := 0, len(messages)
	for done < len(messages) {
		request, n, err := merge(messages[done:min(done+limit, len(messages))])
		if err != nil {
			return done, fmt.Errorf("%w: %w", delivery.ErrRefused, err)
		}
		err = e.send(ctx, request)
		if _, partly := errors.AsType[delivery.Rejected](err); partly {
			return done + n, err
		}
		switch {
		case errors.Is(err, delivery.ErrRefused) && n > 1:
			limit = n / 2 // close in on the message at fault
		case err != nil:
			return done, err
		default:
			done += n
		}
	}
	return done, nil
}

// merge joins the first n messages into one request. Protobuf payloads of the
// same signal merge by concatenation.
func merge(messages []delivery.Message) (request delivery.Message, n int, err error) {
	if request, err = Encode(messages[0], false); err != nil {
		return request, 0, err
	}
	parts, size := [][]byte{request.Data}, len(request.Data)
	for _, m := range messages[1:] {
		if size += len(m.Data); size > mergeBytes || !maps.Equal(m.Credentials, request.Credentials) {
			break
		}
		next, _ := Encode(m, false) // a failure has no format, and is reported when it comes first
		if next.Format != request.Format {
			break
		}
		parts = append(parts, next.Data)
	}
	request.Data = bytes.Join(parts, nil)
	return request, len(parts), nil
}

// send posts one request, in halves if it is too large.
func (e *Exporter) send(ctx context.Context, request delivery.Message) error {
	status, err := e.post(ctx, request)
	switch status {
	case 0:
		return err
	case http.StatusBadRequest:
		return fmt.Errorf("%w: %w", delivery.ErrRefused, err)
	case http.StatusRequestEntityTooLarge:
		return e.sendHalves(ctx, request, err)
	}
	if err := e.probe(ctx, request.Credentials); err != nil {
		return err
	}
	return fmt.Errorf("%w: %w", delivery.ErrRefused, err)
}

func (e *Exporter) sendHalves(ctx context.Context, request delivery.Message, tooLarge error) error {
	halves := halve(request.Data, request.Format)
	if len(halves) < 2 {
		return fmt.Errorf("%w: %w", delivery.ErrRefused, tooLarge)
	}
	var dropped delivery.Rejected
	for _, half := range halves {
		request.Data = half.Data
		err := e.send(ctx, request)
		if n, partly := errors.AsType[delivery.Rejected](err); partly {
			dropped += n
		} else if err != nil {
			return err
		}
	}
	if dropped > 0 {
		return dropped
	}
	return nil
}

func (e *Exporter) probe(ctx context.Context, credentials map[string]string) error {
	status, err := e.post(ctx, delivery.Message{Format: delivery.Format{Signal: delivery.Traces}, Credentials: credentials})
	if status == http.StatusBadRequest { // alive, though it wants at least one span
		err = nil
	}
	e.broken.Store(err != nil)
	return err
}

// post returns a status only with a failure that OTLP forbids retrying. Its
// errors hold nothing of the reply's body, which may quote the request.
func (e *Exporter) post(ctx context.Context, m delivery.Message) (int, error) {
	request, err := e.request(ctx, m)
	if err != nil {
		return 0, err
	}
	response, err := e.client.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return 0, urlErr.Err // the URL may hold credentials
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	status := response.StatusCode
	if status/100 == 2 {
		return 0, rejected(body)
	}
	err = fmt.Errorf("POST /v1/%s: %d %s", m.Format.Signal, status, http.StatusText(status))
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return 0, delivery.Busy{Err: err, Wait: retryAfter(response.Header.Get("Retry-After"))}
	case http.StatusUnauthorized, http.StatusForbidden:
		err = fmt.Errorf("%w: %w", delivery.ErrDenied, err)
	}
	return status, err
}

func (e *Exporter) request(ctx context.Context, m delivery.Message) (*http.Request, error) {
	m, err := Encode(m, e.cfg.JSON)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", delivery.ErrRefused, err)
	}
	target := e.cfg.URL.JoinPath("v1", string(m.Format.Signal))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(m.Data))
	if err != nil {
		return nil, errors.New("the destination's URL is not valid")
	}
	maps.Copy(request.Header, e.cfg.Headers)
	request.Header.Set("Content-Type", ContentType(m.Format))
	request.Header.Set("User-Agent", "traceveil")
	if e.Relays() {
		for name, value := range m.Credentials {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}
