package otlp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

var tracesProto = delivery.Format{Signal: delivery.Traces}

func exporterFor(t *testing.T, path string, serve func(w http.ResponseWriter, r *http.Request, body []byte)) *Exporter {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve(w, r, testkit.Must(io.ReadAll(r.Body)))
	}))
	t.Cleanup(server.Close)
	return NewExporter(ExportConfig{URL: testkit.Must(url.Parse(server.URL + path))})
}

func batchOf(words ...string) []delivery.Message {
	messages := make([]delivery.Message, len(words))
	for i, word := range words {
		messages[i] = delivery.Message{Format: tracesProto, Data: spansOf(tracesProto, map[string]any{"word": word})}
	}
	return messages
}

func TestExportRoutesAndMerges(t *testing.T) {
	var got []string
	exporter := exporterFor(t, "/base/v1/traces?tenant=a", func(_ http.ResponseWriter, r *http.Request, body []byte) {
		n := testkit.Must(Count(body, Sniff(body)))
		got = append(got, r.URL.String()+" "+strings.Repeat("x", n))
	})
	messages := append(batchOf("a", "b"), delivery.Message{Data: []byte("a plain log line")})
	if n, err := exporter.Publish(t.Context(), messages); n != 3 || err != nil {
		t.Fatal(n, err)
	}
	if want := []string{"/base/v1/traces?tenant=a xx", "/base/v1/logs?tenant=a x"}; !slices.Equal(got, want) {
		t.Errorf("requests = %q", got)
	}
}

func TestExportStatuses(t *testing.T) {
	for _, test := range []struct {
		status          int
		always, refused bool // always: for an empty request too
	}{
		{429, true, false}, {502, true, false}, {503, false, false}, {504, true, false},
		{400, true, true}, {413, false, true}, {500, false, true}, {404, false, true},
		{500, true, false}, {404, true, false}, {401, true, false}, {307, true, false},
	} {
		exporter := exporterFor(t, "", func(w http.ResponseWriter, _ *http.Request, body []byte) {
			if test.always || len(body) > 0 {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(test.status)
				_, _ = w.Write(body)
			}
		})
		n, err := exporter.Publish(t.Context(), batchOf("quoted"))
		if n != 0 || err == nil || errors.Is(err, delivery.ErrRefused) != test.refused || strings.Contains(err.Error(), "quoted") {
			t.Errorf("%+v: %d, %v", test, n, err)
		}
	}
}

func TestExportHoldsRecordsWhileTheDestinationIsBroken(t *testing.T) {
	status, withData := http.StatusUnauthorized, 0
	exporter := exporterFor(t, "", func(w http.ResponseWriter, _ *http.Request, body []byte) {
		withData += min(len(body), 1)
		w.WriteHeader(status)
	})
	for range 3 {
		if _, err := exporter.Publish(t.Context(), batchOf("a")); !errors.Is(err, delivery.ErrDenied) {
			t.Fatal(err)
		}
	}
	status = http.StatusOK
	if n, err := exporter.Publish(t.Context(), batchOf("a")); n != 1 || err != nil || withData != 2 {
		t.Errorf("%d, %v; the record was sent %d times", n, err, withData)
	}
}

func TestExportFindsTheBadMessage(t *testing.T) {
	exporter := exporterFor(t, "", func(w http.ResponseWriter, _ *http.Request, body []byte) {
		if bytes.Contains(body, []byte("poison")) {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	if n, err := exporter.Publish(t.Context(), batchOf("a", "b", "c", "poison", "d")); n != 3 || !errors.Is(err, delivery.ErrRefused) {
		t.Error(n, err)
	}
}

func TestExportHalvesWhatIsTooLarge(t *testing.T) {
	arrived := 0
	exporter := exporterFor(t, "", func(w http.ResponseWriter, _ *http.Request, body []byte) {
		if n := testkit.Must(Count(body, tracesProto)); n > 2 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		} else {
			arrived += n
			_, _ = w.Write(Success(tracesProto, 1, "one was odd"))
		}
	})
	message := delivery.Message{Format: tracesProto, Data: spansOf(tracesProto, make([]map[string]any, 7)...)}
	if n, err := exporter.Publish(t.Context(), []delivery.Message{message}); n != 1 || !errors.Is(err, delivery.Rejected(4)) || arrived != 7 {
		t.Error(n, err, arrived)
	}
}

func TestExportReadsRetryAfterAndPartialSuccess(t *testing.T) {
	exporter := exporterFor(t, "", func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	_, err := exporter.Publish(t.Context(), batchOf("a"))
	if busy, _ := errors.AsType[delivery.Busy](err); busy.Wait != 7*time.Second {
		t.Errorf("wait = %v", busy.Wait)
	}
	if wait := retryAfter(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)); wait < 59*time.Minute {
		t.Errorf("wait for a date = %v", wait)
	}
	if err := rejected(Success(delivery.Format{Signal: delivery.Logs, JSON: true}, 3, "no")); !errors.Is(err, delivery.Rejected(3)) {
		t.Errorf("partial success in JSON: %v", err)
	}
}

func TestCredentialsGoOnlyToLangfuse(t *testing.T) {
	for path, want := range map[string]string{LangfusePath: "Basic abc", "/other": ""} {
		var got string
		exporter := exporterFor(t, path, func(_ http.ResponseWriter, r *http.Request, _ []byte) { got = r.Header.Get("Authorization") })
		messages := batchOf("a")
		messages[0].Credentials = map[string]string{"Authorization": "Basic abc"}
		if testkit.Must(exporter.Publish(t.Context(), messages)); got != want {
			t.Errorf("%s got %q", path, got)
		}
	}
}
