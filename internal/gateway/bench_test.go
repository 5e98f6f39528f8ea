//go:build unix

package gateway

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
)

// instant is an upstream that takes no time, so that all the time measured is the gateway's.
type instant struct{}

func (instant) RoundTrip(r *http.Request) (*http.Response, error) {
	const reply = `{"id":"chatcmpl-1","object":"chat.completion","model":"mock","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant",` +
		`"content":"Thank you. The booking is confirmed, and a receipt is on its way to the address on file."}}],"usage":{"total_tokens":40}}`
	_, err := io.Copy(io.Discard, r.Body)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(reply)), ContentLength: int64(len(reply))}, err
}

// prose returns text that no cache has seen.
func prose(dice *rand.Rand, size int) string {
	words := strings.Fields("the order was sent to our depot and then held because a label had come off so we asked for it to be checked " +
		"again before noon while another parcel of 12 items is waiting with no reply from them about delivery")
	var text strings.Builder
	for text.Len() < size {
		text.WriteString([]string{"The", "Our", "After", "It"}[dice.IntN(4)])
		for range 6 + dice.IntN(14) {
			text.WriteString(" " + words[dice.IntN(len(words))])
		}
		text.WriteString([]string{". ", ". ", ".\n"}[dice.IntN(3)])
	}
	return text.String()
}

// cpuTime is the processor time that all threads have used, which other programs disturb little.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure reports the median time of a request, with surrogates stored on disk. Next is not timed.
func measure(b *testing.B, next func(send func([]string)) []string) {
	g, err := New(Options{Engine: using(newEngine(b, pipeline.Config{})), Upstream: "http://upstream.invalid", Transport: instant{}, Key: testKey, Dir: b.TempDir()})
	testkit.Check(b, err)
	var took, used time.Duration
	send := func(turns []string) {
		request, recorder := httptest.NewRequest(http.MethodPost, chatPath, strings.NewReader(toJSON(plainChat.body(turns...)))), httptest.NewRecorder()
		start, before := time.Now(), cpuTime()
		g.ServeHTTP(recorder, request)
		if took, used = time.Since(start), cpuTime()-before; recorder.Code != http.StatusOK {
			b.Fatal(recorder.Body)
		}
	}
	var times, cpu []time.Duration
	for b.Loop() {
		send(next(send))
		times, cpu = append(times, took), append(cpu, used)
	}
	slices.Sort(times)
	slices.Sort(cpu)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(cpu[len(cpu)/2].Seconds()*1000, "median-cpu-ms")
}

// history returns 200 messages of 2 KB, of which one in ten brings a new customer.
func history(dice *rand.Rand) (turns []string) {
	for i := range 200 {
		turns = append(turns, prose(dice, 2000))
		if i%10 == 0 {
			turns[i] += newCustomer(dice).story()
		}
	}
	return turns
}

func BenchmarkGateway(b *testing.B) {
	dice := rand.New(rand.NewPCG(1, 1))
	b.Run("4KB-new", func(b *testing.B) {
		measure(b, func(func([]string)) []string { return []string{prose(dice, 3900) + newCustomer(dice).story()} })
	})
	b.Run("400KB-history", func(b *testing.B) {
		var turns []string
		measure(b, func(send func([]string)) []string {
			if len(turns) == 0 || len(turns) > 220 {
				turns = append(history(dice), "Go on.")
				send(turns)
			}
			turns = append(turns, prose(dice, 300), fmt.Sprint(prose(dice, 300), newCustomer(dice).story()))
			return turns
		})
	})
	b.Run("400KB-new", func(b *testing.B) {
		measure(b, func(func([]string)) []string { return history(dice) })
	})
}
