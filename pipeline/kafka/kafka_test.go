package kafka

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

func broker(t *testing.T, partitions int32, options ...kfake.Opt) Config {
	fake := testkit.Must(kfake.NewCluster(append(options, kfake.NumBrokers(1), kfake.SeedTopics(partitions, "topic"))...))
	t.Cleanup(fake.Close)
	return Config{Brokers: fake.ListenAddrs(), Topics: []string{"topic"}}
}

func publish(t *testing.T, w *Writer, messages ...delivery.Message) {
	t.Helper()
	for len(messages) > 0 {
		n, err := w.Publish(t.Context(), messages)
		testkit.Check(t, err)
		messages = messages[n:]
	}
}

type consumerFunc func(context.Context, delivery.Source) error

func (f consumerFunc) Consume(ctx context.Context, s delivery.Source) error { return f(ctx, s) }
func (consumerFunc) InputFailed(error)                                      {}

// consume reads and commits as group "g" until it has want messages.
func consume(t *testing.T, cfg Config, want int) (messages []delivery.Message, lost int64) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var mu sync.Mutex
	testkit.Check(t, NewGroup(cfg, "g", 6*time.Second, zerolog.Nop()).Run(ctx, consumerFunc(func(ctx context.Context, source delivery.Source) error {
		for {
			batch, err := source.Next(ctx)
			if err == nil {
				err = source.(delivery.Resumable).Commit(ctx, batch.Next)
			}
			if err != nil {
				return err
			}
			mu.Lock()
			if messages, lost = append(messages, batch.Messages...), lost+batch.Lost; len(messages) >= want {
				stop()
			}
			mu.Unlock()
		}
	})))

	if len(messages) != want {
		t.Fatalf("read %d messages, want %d", len(messages), want)
	}
	return messages, lost
}

func recordID(m delivery.Message) string { return string(m.Headers[len(m.Headers)-1].Value) }

func TestRoundTripKeepsOrderAndResumes(t *testing.T) {
	cfg := broker(t, 3)
	writer := NewWriter(cfg, AsReceived, kafkago.Zstd)
	var sent []delivery.Message
	for i := range 900 {
		sent = append(sent, delivery.Message{
			ID: fmt.Sprint(i), Key: []byte("k"), Data: bytes.Repeat([]byte("a"), 10*i), Partition: i % 3,
			Headers: []delivery.Header{{Name: "h", Value: []byte("v")}},
		})
	}
	publish(t, writer, sent...)
	got, _ := consume(t, cfg, len(sent))
	for _, m := range got {
		want := sent[int(m.Position)*3+m.Partition]
		if recordID(m) != want.ID || !bytes.Equal(m.Data, want.Data) || string(m.Key) != "k" || m.Headers[0].Name != "h" {
			t.Fatalf("%s is record %s, want %s", m.Origin, recordID(m), want.ID)
		}
	}
	publish(t, writer, delivery.Message{ID: "tombstone"})
	if got, _ := consume(t, cfg, 1); recordID(got[0]) != "tombstone" || got[0].Data != nil {
		t.Errorf("after a restart read %+v", got[0])
	}
}

func TestSmallRecordBatchesAreReadTogether(t *testing.T) {
	cfg := broker(t, 1)
	w := NewWriter(cfg, AsReceived, 0)
	for range 20 {
		publish(t, w, delivery.Message{Data: []byte("record")})
	}
	p := partition{cluster: w.cluster, topic: "topic", fetchBytes: minFetch, ask: 1}
	if batch := testkit.Must(p.Next(t.Context())); len(batch.Messages) != 20 || batch.Next != 20 || !batch.CaughtUp {
		t.Errorf("read %d, to %d; caught up: %v", len(batch.Messages), batch.Next, batch.CaughtUp)
	}
}

func TestOTLPIsKeyedByTrace(t *testing.T) {
	cfg := broker(t, 1)
	a, b := strings.Repeat("a", 32), strings.Repeat("b", 32)
	data := fmt.Appendf(nil, `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":%q},{"traceId":%q},{"traceId":%[1]q}]}]}]}`, a, b)
	publish(t, NewWriter(cfg, OTLPProto, 0), delivery.Message{ID: "r", Data: data, Format: otlp.Sniff(data), Partition: delivery.ByKey})
	messages, _ := consume(t, cfg, 2)
	var got []string
	for _, m := range messages {
		got = append(got, fmt.Sprintf("%s %s %d", recordID(m), m.Key, testkit.Must(otlp.Count(m.Data, delivery.Format{Signal: delivery.Traces}))))
	}
	if want := []string{"r.1 " + a + " 2", "r.2 " + b + " 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSmallTopicLimit(t *testing.T) {
	cfg := broker(t, 1, kfake.BrokerConfigs(map[string]string{"message.max.bytes": "10000"}))
	noise := func(n int) delivery.Message {
		m := delivery.Message{Data: make([]byte, n)}
		_, _ = rand.Read(m.Data)
		return m
	}
	writer := NewWriter(cfg, AsReceived, 0)
	publish(t, writer, noise(4000), noise(4000), noise(4000), delivery.Message{Data: make([]byte, 1<<20)})
	if n, err := writer.Publish(t.Context(), []delivery.Message{noise(10), noise(20000), noise(10)}); n != 1 || !errors.Is(err, delivery.ErrRefused) {
		t.Errorf("an incompressible record: %d, %v", n, err)
	}
	consume(t, cfg, 5)
}

func TestTransactionMarkersAreSkipped(t *testing.T) {
	cfg := broker(t, 1)
	client := testkit.Must(kgo.NewClient(kgo.SeedBrokers(cfg.Brokers...), kgo.TransactionalID("producer")))
	defer client.Close()
	for _, value := range []string{"first", "second"} {
		testkit.Check(t, client.BeginTransaction())
		testkit.Check(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: "topic", Value: []byte(value)}).FirstErr())
		testkit.Check(t, client.EndTransaction(t.Context(), kgo.TryCommit))
	}
	if got, _ := consume(t, cfg, 2); string(got[1].Data) != "second" || got[1].Position != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestRecordsDeletedByRetentionAreCounted(t *testing.T) {
	fake := testkit.Must(kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "topic")))
	defer fake.Close()
	cfg := Config{Brokers: fake.ListenAddrs(), Topics: []string{"topic"}}
	writer := NewWriter(cfg, AsReceived, 0)
	publish(t, writer, delivery.Message{})
	consume(t, cfg, 1)
	for range 4 {
		publish(t, writer, delivery.Message{})
	}
	testkit.Check(t, fake.DeleteRecords("topic", 0, 4))
	if _, lost := consume(t, cfg, 1); lost != 3 {
		t.Errorf("lost = %d", lost)
	}
}

func TestSASL(t *testing.T) {
	password := rand.Text()
	cfg := broker(t, 1, kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "worker", password))
	cfg.SASL = testkit.Must(SASL("scram-sha-256", "worker", password))
	publish(t, NewWriter(cfg, AsReceived, 0), delivery.Message{})
	consume(t, cfg, 1)
	if _, err := SASL("scram-sha-512", "worker", password+"\x07"); err == nil || strings.Contains(err.Error(), password) {
		t.Errorf("a password with a control character: %v", err)
	}
}

func TestMissingTopic(t *testing.T) {
	cfg := broker(t, 1)
	cfg.Topics = []string{"absent"}
	writer := NewWriter(cfg, AsReceived, 0)
	if err := writer.Check(t.Context()); !errors.Is(err, ErrNoTopic) {
		t.Errorf("before: %v", err)
	}
	testkit.Check(t, writer.Create(t.Context()))
	publish(t, writer, delivery.Message{})
}
