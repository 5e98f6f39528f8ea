//go:build integration

package integration

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

// newModel returns an upstream that answers at once.
func newModel(b *testing.B) *httptest.Server {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, `{"id":"chatcmpl-1","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"The booking is confirmed."}}]}`)
	}))
	b.Cleanup(upstream.Close)
	return upstream
}

// BenchmarkGateway sends each request straight to an upstream and through a gateway
// process, which also seals and publishes it, and reports the difference of the medians.
func BenchmarkGateway(b *testing.B) {
	upstream := newModel(b)
	gateway := startGateway(b, upstream.URL, "")
	message := func(role string, n, size int) object {
		const sentence = "The order was held at our depot because a label had come off, so we asked for it to be checked again.\n"
		text := fmt.Sprint("Note ", n, ". ", strings.Repeat(sentence, size/len(sentence)))
		if role == "user" && (n%10 == 0 || size != 2000) {
			text += fmt.Sprintf("Write to Margaret Thompson in Denver at buyer%d@northwind.org by 5 March 2025.", n)
		}
		return object{"role": role, "content": text}
	}
	measure := func(b *testing.B, pause time.Duration, next func(n int) []object) {
		var times [2][]time.Duration
		for n := 0; b.Loop(); n++ {
			body := toJSON(object{"model": "mock", "messages": next(n)})
			for i, base := range []string{upstream.URL, gateway.url} {
				times[i] = append(times[i], roundTrip(b, base+"/v1/chat/completions", "application/json", body))
			}
			time.Sleep(pause) // a model takes far longer
		}
		slices.Sort(times[0])
		slices.Sort(times[1])
		b.ReportMetric(0, "ns/op")
		b.ReportMetric((times[1][b.N/2]-times[0][b.N/2]).Seconds()*1000, "added-ms")
	}
	b.Run("4KB-new", func(b *testing.B) {
		measure(b, 5*time.Millisecond, func(n int) []object { return []object{message("user", n, 4000)} })
	})
	b.Run("400KB-history", func(b *testing.B) {
		var history []object
		for n := range 201 {
			history = append(history, message([]string{"user", "assistant"}[n%2], n, 2000))
		}
		measure(b, 30*time.Millisecond, func(n int) []object {
			history = append(history, message("assistant", n, 0), message("user", 1000+n, 0))
			return history
		})
	})
}
