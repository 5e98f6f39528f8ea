//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
)

func peakMegabytes(w *worker) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.cmd.Process.Pid))
	if err != nil {
		w.t.Skip("peak memory is read from /proc")
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	return testkit.Must(strconv.Atoi(strings.Fields(peak)[0])) * 1024 / 1e6
}

// A gigabyte waits in Kafka, highly compressed, and as much again is posted.
func TestStalledDestinationBoundsMemory(t *testing.T) {
	in, destination := newTopic(t, 16), newBackend(t)
	destination.stalled.Store(true)
	filler := strings.Repeat("The build finished and the tests passed. ", 2500)
	client := kafkaClient(t, kgo.DefaultProduceTopic(in), kgo.ProducerBatchMaxBytes(1<<20), kgo.ProducerBatchCompression(kgo.ZstdCompression()))
	value := toJSON(object{"log": filler})
	for i := range 10000 {
		client.Produce(t.Context(), &kgo.Record{Key: fmt.Append(nil, i), Value: value}, nil)
	}
	testkit.Check(t, client.Flush(t.Context()))

	w := startWorker(t, newVault(t), "--from", kafkaURL(in), "--to", destination.URL)
	w.awaitLog("joined")
	traces := genAISpans(1)
	traces.ResourceSpans().At(0).Resource().Attributes().PutStr("log", strings.Repeat(filler, 40))
	body := toProto(traces)
	statuses := make(chan int, 250)
	var posts sync.WaitGroup
	for range cap(statuses) {
		posts.Go(func() {
			status := 0 // a server that answers early may close the connection first
			if response, err := http.Post(w.url+"/v1/traces", "application/x-protobuf", bytes.NewReader(body)); err == nil {
				status = response.StatusCode
				response.Body.Close()
			}
			statuses <- status
		})
	}
	eventually(t, "most requests are turned away", func() bool { return len(statuses) > 230 })
	eventually(t, "the lag shows", func() bool { return w.metric("traceveil_lag_records") == 10000 })
	peak := peakMegabytes(w)
	w.stop()
	posts.Wait()
	close(statuses)
	for status := range statuses {
		if status != http.StatusServiceUnavailable && status != 0 {
			t.Fatalf("a request was answered %d", status)
		}
	}
	if t.Logf("peak memory: %d MB", peak); peak >= 400 {
		t.Error("over 400 MB")
	}
	if n := committed(t, client, in); n != 0 {
		t.Errorf("%d offsets were committed", n)
	}
}
