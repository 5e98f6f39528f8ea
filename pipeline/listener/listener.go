// Package listener is the service's HTTP face: OTLP over HTTP and gRPC, the
// redaction endpoints, health and metrics.
package listener

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
	"github.com/traceveil/traceveil/trace"
)

// Config holds the parts of a handler.
type Config struct {
	Service *service.Service
	// Tokens are the credentials that clients may give. With none, all are let in.
	Tokens []string
	Log    zerolog.Logger
}

type handler struct {
	Config
	// A stalled destination fills the first budget. It must not stop the endpoints
	// that only transform.
	shipping, transforming *budget
}

// Handler returns every route of the listener.
func Handler(cfg Config) http.Handler {
	cfg.Log = cfg.Log.Sample(&zerolog.BurstSampler{Burst: 10, Period: 10 * time.Second})
	h := &handler{cfg, newBudget(24 << 20), newBudget(16 << 20)}
	mux := http.NewServeMux()
	for _, signal := range []delivery.Signal{delivery.Traces, delivery.Logs} {
		mux.Handle("POST /v1/"+string(signal), h.export(signal))
		mux.Handle("POST "+otlp.LangfusePath+"/v1/"+string(signal), h.export(signal))
	}
	mux.Handle("POST /opentelemetry.proto.collector.trace.v1.TraceService/Export", h.exportGRPC(delivery.Traces))
	mux.Handle("POST /opentelemetry.proto.collector.logs.v1.LogsService/Export", h.exportGRPC(delivery.Logs))
	mux.Handle("POST /v1/redact", h.guard(http.HandlerFunc(h.redact)))
	mux.HandleFunc("POST /v1/langfuse/mask", h.mask)
	mux.Handle("GET /metrics", h.guard(cfg.Service.Metrics()))
	mux.Handle("GET /healthz", probe(cfg.Service.Healthy))
	mux.Handle("GET /readyz", probe(cfg.Service.Ready))
	return mux
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// A refusal is a reply that turns a request down. Its text never quotes the request.
type refusal struct {
	status int
	text   string
	wait   time.Duration // for Retry-After
}

func (r *refusal) Error() string { return r.text }

func (r *refusal) setHeaders(header http.Header) {
	switch r.status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", fmt.Sprint(int(max(r.wait, time.Second).Seconds())))
	}
}

func (r *refusal) write(w http.ResponseWriter) {
	r.setHeaders(w.Header())
	http.Error(w, r.text, r.status)
}

var unauthorized = &refusal{status: http.StatusUnauthorized, text: "missing or wrong credentials; send Authorization: Bearer TOKEN"}

// authorized takes a bearer token, or basic credentials whose "user:password" is a
// token, which is how the Langfuse SDK sends its keys.
func (h *handler) authorized(r *http.Request) bool {
	if user, password, ok := r.BasicAuth(); ok {
		return h.knows(user + ":" + password)
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	return h.knows(token)
}

func (h *handler) knows(token string) bool {
	given, known := sha256.Sum256([]byte(token)), len(h.Tokens) == 0
	for _, candidate := range h.Tokens {
		want := sha256.Sum256([]byte(candidate))
		known = subtle.ConstantTimeCompare(given[:], want[:]) == 1 && token != "" || known
	}
	if !known {
		h.Service.CountFailure("authentication")
	}
	return known
}

func (h *handler) guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !h.authorized(r) {
			unauthorized.write(w)
			return
		}
		next.ServeHTTP(w, r)
	}
}

// redact answers with the sanitized record. One that cannot be processed gets a
// notice, and a status that says so.
func (h *handler) redact(w http.ResponseWriter, r *http.Request) {
	wait, cancel := context.WithTimeout(r.Context(), admitTimeout)
	defer cancel()
	if err := h.Service.AwaitEngine(wait); err != nil {
		(&refusal{status: http.StatusServiceUnavailable, text: err.Error()}).write(w)
		return
	}
	engine := h.Service.Engine()
	if name := r.URL.Query().Get("level"); name != "" {
		var level trace.Level
		if level.UnmarshalText([]byte(name)) != nil || level == trace.LevelNone {
			http.Error(w, "level must be low, medium or high", http.StatusBadRequest)
			return
		}
		engine = engine.At(level)
	}
	data, release, refused := h.transforming.read(wait, r.Body, r.Header.Get("Content-Encoding"), r.ContentLength)
	defer release()
	if refused != nil {
		refused.write(w)
		return
	}
	result := h.Service.Redact(r.Context(), engine, data)
	format, known := otlp.FormatOf(r, "")
	switch {
	case service.IsNotice(&result):
		w.Header().Set("Content-Type", "application/json")
	case known:
		w.Header().Set("Content-Type", otlp.ContentType(format))
	default: // whatever it claimed to be, a browser must not run it
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set(delivery.PolicyHeader, engine.Version())
	w.Header().Set(delivery.LevelHeader, string(engine.Level()))
	w.Header().Set("Traceveil-Route", string(result.Route))
	w.Header().Set("Content-Length", fmt.Sprint(len(result.Data)))
	if errors.Is(result.Err, pipeline.ErrTooLarge) {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	} else if result.Err != nil {
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_, _ = w.Write(result.Data)
}
