//go:build integration

package integration

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/kafka"
)

const kills = 22

// A chaos is a pipeline under steady load, and everything that it has shown.
type chaos struct {
	t       *testing.T
	random  *rand.Rand
	vault   *testVault
	backend *backend
	out     *tail
	flags   []string
	workers []*worker
	metrics strings.Builder
	varied  atomic.Bool // each record of the load has new prose
}

// TestChaos is not parallel, since it stops servers that the other tests use.
func TestChaos(t *testing.T) {
	in, out, review := newTopic(t, 4), newTopic(t, 4), newTopic(t, 1)
	c := &chaos{t: t, random: rand.New(rand.NewPCG(5, 6)), vault: newVault(t), backend: newBackend(t), out: follow(t, out)}
	c.flags = []string{
		"--from", kafkaURL(in) + "?session=2s", "--review", kafkaURL(review),
		"--to", kafkaURL(out), "--to", c.backend.URL + "?level=high",
	}
	reviews, stopLoad := follow(t, review), c.steadyLoad(in)

	w := c.start()
	for range kills {
		w = c.crash(w)
	}
	second := c.start()
	c.progress()
	second.stop()
	c.progress()

	w = c.outage(w, func() { script(t, "minio", "stop") }, func() { script(t, "minio", "start") })
	w = c.outage(w, func() { script(t, "kafka", "stop") }, func() { script(t, "kafka", "start") })
	w = c.outage(w, func() { c.backend.down.Store(true) }, func() { c.backend.down.Store(false) })
	w = c.modelOutage(w, reviews)

	sent := stopLoad()
	awaitCommit(t, in, len(sent))
	c.scrape(w)
	w.stop()
	c.wantNothingLost(sent)
	c.wantNothingLeaked(reviews)
}

// steadyLoad produces until stop is called, which returns the records by number.
func (c *chaos) steadyLoad(topic string) (stop func() [][]byte) {
	t := c.t
	client := kafkaClient(t, kgo.DefaultProduceTopic(topic))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan [][]byte, 1)
	go func() {
		var sent [][]byte
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			record := &kgo.Record{Key: fmt.Append(nil, len(sent)%50, plantedEmail), Value: chatRequest(len(sent))}
			if c.varied.Load() {
				record.Value = bytes.Replace(record.Value, []byte("your parcel"), fmt.Append(nil, "your parcel number ", len(sent)), 1)
			}
			sent = append(sent, record.Value)
			client.Produce(t.Context(), record, nil) // idempotent, and retried through outages
		}
		done <- sent
	}()
	return func() [][]byte {
		cancel()
		sent := <-done
		testkit.Check(t, client.Flush(t.Context()))
		return sent
	}
}

func (c *chaos) start() *worker {
	w := startWorker(c.t, c.vault, c.flags...)
	c.workers = append(c.workers, w)
	w.awaitLog("joined")
	return w
}

// crash kills a worker at a random moment: often in its first batch, which is the
// largest, and otherwise before or after a commit.
func (c *chaos) crash(w *worker) *worker {
	window := []time.Duration{100 * time.Millisecond, 1500 * time.Millisecond}[c.random.IntN(2)]
	time.Sleep(time.Duration(c.random.Int64N(int64(window))))
	w.kill()
	return c.start()
}

func (c *chaos) progress() {
	c.t.Helper()
	c.out.await(c.t, len(c.out.all())+100)
}

func (c *chaos) scrape(w *worker) {
	_, text := w.get("/metrics")
	c.metrics.WriteString(text)
}

// outage expects a worker to notice a failure and recover by itself, and then
// crashes it while it catches up.
func (c *chaos) outage(w *worker, begin, end func()) *worker {
	c.t.Helper()
	begin()
	func() {
		defer end() // even after a failure, for the other tests' sake
		w.awaitStatus("/readyz", http.StatusServiceUnavailable)
		time.Sleep(2 * time.Second)
		w.awaitStatus("/healthz", http.StatusOK)
	}()
	w.awaitStatus("/readyz", http.StatusOK)
	c.progress()
	c.scrape(w)
	return c.crash(w)
}

func (c *chaos) wantNothingLost(sent [][]byte) {
	ids, last := map[int]string{}, map[int32]int{}
	eventually(c.t, "every input is on the output", func() bool {
		clear(ids)
		clear(last)
		for _, record := range c.out.all() {
			var request struct{ Seed int }
			testkit.Check(c.t, json.Unmarshal(record.Value, &request))
			id, duplicate := ids[request.Seed]
			if duplicate && id != header(record, kafka.RecordHeader) {
				c.t.Fatalf("record %d has two ids", request.Seed)
			}
			if !duplicate {
				if request.Seed < last[record.Partition] {
					c.t.Fatalf("record %d first came after %d", request.Seed, last[record.Partition])
				}
				ids[request.Seed], last[record.Partition] = header(record, kafka.RecordHeader), request.Seed
			}
		}
		return len(ids) == len(sent)
	})
	sealed, exported := c.vault.records(c.t), c.backend.received.String()
	for number, raw := range sent {
		if !bytes.Equal(sealed[ids[number]].Data, raw) {
			c.t.Fatalf("record %d is not in the vault", number)
		}
		if !strings.Contains(exported, fmt.Sprintf(`"seed":%d}`, number)) {
			c.t.Fatalf("record %d did not reach the OTLP destination", number)
		}
	}
	c.t.Logf("%d records, %d duplicates, %d workers", len(sent), len(c.out.all())-len(sent), len(c.workers))
}

func (c *chaos) wantNothingLeaked(reviews *tail) {
	for _, record := range append(reviews.all(), c.out.all()...) {
		wantNoMarker(c.t, record.Topic, fmt.Sprintf("%s %s %s", record.Key, record.Value, record.Headers))
	}
	for key, data := range c.vault.objects(c.t) {
		wantNoMarker(c.t, key, key+string(data))
	}
	for _, w := range c.workers {
		wantNoMarker(c.t, "a log", w.log.String())
	}
	wantNoMarker(c.t, "the metrics", c.metrics.String())
	wantNoMarker(c.t, "the OTLP destination", c.backend.received.String())
}
