package listener

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
)

const (
	// maskTimeout is inside the 500 ms that Langfuse waits by default.
	maskTimeout = 400 * time.Millisecond
	maxVersion  = 16 // bytes in a version header, which is passed on unread
)

// langfuseCredentials returns what a Langfuse SDK says of itself: its keys, and the
// versions by which Langfuse chooses how to ingest. A bearer token is our own, and
// is never passed on.
func langfuseCredentials(r *http.Request) map[string]string {
	if _, _, basic := r.BasicAuth(); !basic || !strings.HasPrefix(r.URL.Path, otlp.LangfusePath) {
		return nil
	}
	headers := map[string]string{"Authorization": r.Header.Get("Authorization")}
	for _, name := range []string{"X-Langfuse-Sdk-Name", "X-Langfuse-Sdk-Version", "X-Langfuse-Ingestion-Version"} {
		if value := r.Header.Get(name); value != "" && len(value) <= maxVersion {
			headers[name] = value
		}
	}
	return headers
}

// mask is Langfuse's ingestion masking callback. Langfuse stores the batch unmasked
// if the call fails or is late, so this answers 200 in time whatever happens: with
// the batch sanitized, or else with its spans blanked.
//
// Langfuse sends no credentials, so the token and a longer timeout come in the URL.
func (h *handler) mask(w http.ResponseWriter, r *http.Request) {
	timeout, err := time.ParseDuration(r.URL.Query().Get("timeout"))
	if err != nil || timeout <= 0 {
		timeout = maskTimeout
	}
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	reply, err := h.masked(ctx, r)
	if err != nil {
		h.Service.CountFailure("langfuse")
		h.Log.Error().Err(err).Msg("answered the Langfuse callback with its content blanked")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(delivery.PolicyHeader, h.Service.Engine().Version())
	_, _ = w.Write(reply)
}

// masked returns a reply even with an error.
func (h *handler) masked(ctx context.Context, r *http.Request) ([]byte, error) {
	if token := r.URL.Query().Get("token"); token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	if !h.authorized(r) {
		return []byte("[]"), errors.New("missing or wrong ?token=")
	}
	data, release, refused := h.transforming.read(ctx, r.Body, r.Header.Get("Content-Encoding"), r.ContentLength)
	defer release()
	if refused != nil {
		return []byte("[]"), refused
	}
	result, err := h.Service.Mask(ctx, data)
	switch {
	case errors.Is(err, service.ErrStarting):
		return h.blank(data, "not sanitized in time"), err
	case err != nil:
		return h.blank(data, "not sanitized in time"), errors.New("out of time; raise ?timeout= and Langfuse's own")
	case service.IsNotice(&result):
		return h.blank(data, string(result.Data)), result.Err
	case !json.Valid(result.Data):
		return []byte("[]"), errors.New("the body is not JSON")
	}
	return result.Data, nil
}

// blank keeps the shape that came: Langfuse documents an export request, and sends
// the bare array inside it.
func (h *handler) blank(data []byte, notice string) []byte {
	const before, after = `{"resourceSpans":`, `}`
	object := bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
	if !object {
		data = slices.Concat([]byte(before), data, []byte(after))
	}
	engine := h.Service.Engine()
	marks := otlp.Marks{Policy: engine.Version(), Level: string(engine.Level())}
	blanked := []byte(before + "[]" + after)
	if p := otlp.Open(data, delivery.Format{Signal: delivery.Traces, JSON: true}); p.Format.OTLP() {
		blanked = p.Skeleton(notice, marks)
	}
	if object {
		return blanked
	}
	return blanked[len(before) : len(blanked)-len(after)]
}
