//go:build integration

package integration

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/internal/testkit"
)

const (
	benchBytes      = 100 << 20
	benchPartitions = 4
	latencyRun      = 10 * time.Second
)

// benchRecords makes records in which a tool returns Go's own source code: real
// text that is on every machine and does not repeat, so that no cache serves it.
// A trace has 20 records, and one record in ten holds an email address.
func benchRecords(size, total int, wrap func(trace, content string) []byte) (records []*kgo.Record) {
	text := shapes.GoSource()
	const envelope, escaped = 220, 1.1
	for chunk := range slices.Chunk(text[:min(len(text), total)], int(float64(size-envelope)/escaped)) {
		trace, content := fmt.Sprintf("%032x", 1+len(records)/20), string(chunk)
		if len(records)%10 == 0 {
			content += " " + fmt.Sprint(len(records), plantedEmail)
		}
		records = append(records, &kgo.Record{Key: []byte(trace), Value: wrap(trace, content)})
	}
	return records
}

func asSessionLine(trace, content string) []byte {
	return sessionLine(trace, "user", []object{{"type": "tool_result", "tool_use_id": "toolu_1", "content": content}}, nil)
}

// asSpan costs the service more than a session line, since spans are marked.
func asSpan(trace, content string) []byte {
	const span = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":%q,"spanId":"00f067aa0ba902b7","name":"execute_tool",` +
		`"attributes":[{"key":"gen_ai.tool.call.result","value":{"stringValue":%s}}]}]}]}]}`
	return fmt.Appendf(nil, span, trace, toJSON(content))
}

func cpu(cmd *exec.Cmd) float64 {
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[len(times)*p/100].Seconds() * 1000
}

// BenchmarkServiceKafka compares Kafka to Kafka, sealing in MinIO, with `redact` on
// the same records. It then offers half of the rate that it reached.
func BenchmarkServiceKafka(b *testing.B) {
	for _, test := range []struct {
		name string
		size int
		wrap func(trace, content string) []byte
	}{{"1KB", 1000, asSessionLine}, {"200KB", 200_000, asSessionLine}, {"1KB-OTLP", 1000, asSpan}} {
		b.Run(test.name, func(b *testing.B) {
			records := benchRecords(test.size, benchBytes, test.wrap)
			var lines []byte
			for _, record := range records {
				lines = append(append(lines, record.Value...), '\n')
			}
			redact := command(b, "redact", "in.jsonl")
			testkit.Check(b, os.WriteFile(filepath.Join(redact.Dir, "in.jsonl"), lines, 0o600))
			testkit.Check(b, redact.Run())

			seconds, rate, stored := backlog(b, records)
			megabytes := float64(len(lines)) / 1e6
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(megabytes/cpu(redact), "redact-MB/cpu-s")
			b.ReportMetric(megabytes/seconds, "run-MB/cpu-s")
			b.ReportMetric(seconds/cpu(redact), "cpu-ratio")
			b.ReportMetric(rate, "full-load-records/s")
			b.ReportMetric(float64(stored)/float64(len(lines)), "vault/raw")
			b.ReportMetric(percentile(latencies(b, records, rate/2), 99), "p99-ms-at-half")
		})
	}
}

// backlog returns the CPU seconds and the records a second with which a worker
// clears a full topic, and the bytes that it leaves in the vault.
func backlog(b *testing.B, records []*kgo.Record) (seconds, rate float64, stored int64) {
	in, out, v := newTopic(b, benchPartitions), newTopic(b, benchPartitions), newVault(b)
	client := kafkaClient(b, kgo.DefaultProduceTopic(in), kgo.ProducerBatchMaxBytes(1<<20), kgo.ProducerBatchCompression(kgo.NoCompression()))
	testkit.Check(b, client.ProduceSync(b.Context(), records...).FirstErr())
	w := startWorker(b, v, "--from", kafkaURL(in), "--to", kafkaURL(out))
	w.awaitLog("joined")
	start := time.Now()
	eventually(b, "the backlog is cleared", func() bool { return length(b, client, out) >= len(records) })
	rate = float64(len(records)) / time.Since(start).Seconds()
	w.stop()
	for object, err := range v.store.List(b.Context(), "") {
		testkit.Check(b, err)
		stored += object.Size
	}
	return cpu(w.cmd), rate, stored
}

// length asks the broker, since scraping the worker would count as its CPU time.
func length(b *testing.B, client *kgo.Client, topic string) (sum int) {
	request := kmsg.NewPtrListOffsetsRequest()
	request.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: topic}}
	for i := range int32(benchPartitions) {
		newest := kmsg.ListOffsetsRequestTopicPartition{Partition: i, CurrentLeaderEpoch: -1, Timestamp: -1}
		request.Topics[0].Partitions = append(request.Topics[0].Partitions, newest)
	}
	for _, partition := range testkit.Must(request.RequestWith(b.Context(), client)).Topics[0].Partitions {
		sum += int(partition.Offset)
	}
	return sum
}

// latencies times each record from when it was due to be produced until a consumer
// of the output has it.
func latencies(b *testing.B, records []*kgo.Record, rate float64) (times []time.Duration) {
	in, out := newTopic(b, benchPartitions), newTopic(b, benchPartitions)
	w := startWorker(b, newVault(b), "--from", kafkaURL(in), "--to", kafkaURL(out))
	defer w.stop()
	producer := kafkaClient(b, kgo.DefaultProduceTopic(in), kgo.ProducerLinger(5*time.Millisecond), kgo.ProducerBatchMaxBytes(1<<20),
		kgo.ProducerBatchCompression(kgo.NoCompression()))
	consumer := kafkaClient(b, kgo.ConsumeTopics(out))
	w.awaitLog("joined")
	warmUp := int(rate) // one second, for connections
	count, start := warmUp+int(rate*latencyRun.Seconds()), time.Now()
	due := func(i int) time.Time { return start.Add(time.Duration(float64(i) / rate * float64(time.Second))) }
	go func() {
		for i := range count {
			time.Sleep(time.Until(due(i)))
			record := records[i%len(records)]
			producer.Produce(b.Context(), &kgo.Record{
				Key: record.Key, Value: record.Value, Headers: []kgo.RecordHeader{{Key: "n", Value: fmt.Append(nil, i)}},
			}, func(_ *kgo.Record, err error) {
				if err != nil {
					b.Error("producing:", err)
				}
			})
		}
	}()
	ctx, cancel := context.WithTimeout(b.Context(), latencyRun+time.Minute)
	defer cancel()
	for seen := 0; seen < count; {
		fetched, now := consumer.PollFetches(ctx).Records(), time.Now()
		if ctx.Err() != nil {
			b.Fatalf("only %d of %d records came out", seen, count)
		}
		for _, record := range fetched {
			if i := testkit.Must(strconv.Atoi(header(record, "n"))); i >= warmUp {
				times = append(times, now.Sub(due(i)))
			}
		}
		seen += len(fetched)
	}
	return times
}

// BenchmarkServiceRedact times whole round trips of distinct 4 KB records on loopback.
func BenchmarkServiceRedact(b *testing.B) {
	w := startWorker(b, newVault(b))
	var times []time.Duration
	for _, record := range benchRecords(4000, 20<<20, asSessionLine) {
		times = append(times, roundTrip(b, w.url+"/v1/redact", "application/json", record.Value))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(times, 50), "median-ms")
	b.ReportMetric(percentile(times, 99), "p99-ms")
}

func roundTrip(b testing.TB, url, contentType string, body []byte) time.Duration {
	start := time.Now()
	response, err := http.Post(url, contentType, bytes.NewReader(body))
	testkit.Check(b, err)
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		b.Fatal(response.Status, err)
	}
	return time.Since(start)
}
